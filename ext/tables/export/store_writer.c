#include "tables/export/store_writer.h"

#include "tables/driver/cursor.h"
#include "tables/export/store_labels.h"

// Maps of that many keys take 6 and 25 MB. Without shortcuts, forgetting is the rule.
enum { MOST_KEYS = 349000, MOST_PIECES = 1398000, MOST_KEYS_WITHOUT_SHORTCUTS = 50 };
// How many keys before its turn one is fetched into the cache.
enum { AHEAD = 6 };

static size_t width_of(const CodeStore *store) {
  size_t width = (store->plan->kind == STORE_OF_INSTRUCTION ? 2 : 0) + store->column_count;
  for (size_t i = 0; i < store->part_count; i++) width += !store_part(store, i)->plan->has_id_of_previous;
  return width;
}

static bool prepare_twins(StoreWriter *writer) {
  Buffer ids = {0};
  for (const CodeStore *store = NULL; (store = next_listing_store(writer->stores, store)) != NULL;)
    buffer_format(&ids, ", %s_origin, %s_count", store->plan->name + 1, store->plan->name + 1);
  if (buffer_string(&ids)) {
    writer->add_twin =
        export_prepare(writer->export,
                       "INSERT OR FAIL INTO _listings SELECT ?, ?, line_origin - methods.line + ?, label,"
                       " stored_label, texts_id%s FROM _listings JOIN methods USING (method_id)"
                       " WHERE method_id = ?",
                       ids.data);
  }
  buffer_free(&ids);
  return writer->add_twin || fail_memory(writer->export->error);
}

bool store_writer_start(StoreWriter *writer, Export *export, const CodeStores *stores) {
  enum { LISTING_COLUMNS = 6 };
  bool takes_shortcuts = export->source->catalog.engine.takes_shortcuts;
  *writer = (StoreWriter){.export = export,
                          .stores = stores,
                          .pieces.ids.most_keys = takes_shortcuts ? MOST_PIECES : MOST_KEYS_WITHOUT_SHORTCUTS,
                          .pieces.rows = {"_pieces", .width = 1, .numbers_rows = true},
                          .texts = {"_texts", .width = 1, .numbers_rows = true},
                          .listings = {"_listings", .width = LISTING_COLUMNS}};
  for (size_t i = 0; i < STORE_COUNT; i++) {
    const StorePlan *plan = stores->items[i].plan;
    writer->fills[i].rows = (RowWriter){plan->name, .width = width_of(&stores->items[i]),
                                        .numbers_rows = plan->kind != STORE_OF_INSTRUCTION};
    writer->fills[i].ids.most_keys = takes_shortcuts ? MOST_KEYS : MOST_KEYS_WITHOUT_SHORTCUTS;
    writer->listings.width += plan->kind == STORE_OF_LISTING ? 2 : 0;
  }
  return prepare_twins(writer);
}

// Returns whether the key is new.
static bool number_key(StoreWriter *writer, Numbering *ids, uint64_t key, Value *id) {
  *id = NULL_VALUE;
  if (!key) return false;
  if (ids->recent.count == ids->most_keys) {
    ids->forgotten += ids->recent.count;
    growing_map_free(&ids->recent);
  }
  uint32_t known = ids->recent.count;
  uint32_t number = growing_map_add(&ids->recent, key);
  if (!number) return fail_memory(writer->export->error);
  *id = signed_value(ids->forgotten + number);
  return number > known;
}

static StoreFill *fill_of(StoreWriter *writer, const CodeStore *store) {
  return &writer->fills[store_number(writer->stores, store)];
}

// Returns its id.
static Value store_piece(StoreWriter *writer, const Piece *piece) {
  Value id;
  if (!number_key(writer, &writer->pieces.ids, piece->key, &id)) return id;
  buffer_clear(&writer->piece);
  utf8_repair(piece->text, &writer->piece);
  if (piece->ends_line) buffer_append_char(&writer->piece, '\n');
  row_writer_add(writer->export, &writer->pieces.rows, text_value(buffer_text(&writer->piece)));
  row_writer_end_row(writer->export, &writer->pieces.rows);
  return id;
}

static void add_columns(StoreWriter *writer, const CodeStore *store, Cursor *cursor, int64_t origin) {
  RowWriter *rows = &fill_of(writer, store)->rows;
  bool *holds_labels = writer->traits.holds_labels[store_number(writer->stores, store)];
  for (size_t i = 0; i < store->column_count; i++) {
    Value value = cursor_read_prepared(cursor, store->columns[i]);
    if (store->columns[i] == store->relative && value.type) value.integer -= origin;
    if (value.type == TYPE_TEXT && !holds_labels[i]) holds_labels[i] = may_hold_blank_label(value.text);
    if (value.type == TYPE_TEXT && store->is_piece[i]) {
      Piece piece = piece_of(value.text, false);
      value = store_piece(writer, &piece);
    }
    row_writer_add(writer->export, rows, value);
  }
}

static void add_instruction_rows(StoreWriter *writer, const CodeStore *store, const KeyedListing *listing, Value id) {
  RowWriter *rows = &fill_of(writer, store)->rows;
  RowRange left;
  Cursor *cursor = row_reader_start(&writer->reader, store, &left);
  for (int64_t place = 1; row_reader_next(cursor, &left); place++) {
    writer->traits.has_unplaced_rows[store_number(writer->stores, store)] |=
        !cursor_read_prepared(cursor, store->seq).type;
    row_writer_add(writer->export, rows, id);
    row_writer_add(writer->export, rows, signed_value(place));
    add_columns(writer, store, cursor, store_origin(store, &writer->reader, listing));
    row_writer_end_row(writer->export, rows);
  }
}

static void add_part(StoreWriter *writer, const CodeStore *part, const KeyedListing *listing, Value id) {
  if (part->plan->kind == STORE_OF_INSTRUCTION) {
    add_instruction_rows(writer, part, listing, id);
    return;
  }
  RowWriter *rows = &fill_of(writer, part)->rows;
  add_columns(writer, part, &writer->reader.rows, store_origin(part, &writer->reader, listing));
  row_writer_end_row(writer->export, rows);
}

static void add_references(StoreWriter *writer, const CodeStore *store, const KeyedListing *listing,
                           const uint64_t *keys) {
  Value id = NULL_VALUE;
  bool is_new = false;
  for (size_t i = 0; i < store->part_count; i++) {
    const CodeStore *part = store_part(store, i);
    if (!part->plan->has_id_of_previous) {
      is_new = number_key(writer, &fill_of(writer, part)->ids, keys[i], &id);
      row_writer_add(writer->export, &fill_of(writer, store)->rows, id);
    }
    if (is_new) add_part(writer, part, listing, id);
  }
}

static void prefetch_parts(StoreWriter *writer, const CodeStore *store, const uint64_t *keys) {
  for (size_t i = 0; i < store->part_count; i++)
    growing_map_prefetch(&fill_of(writer, store_part(store, i))->ids.recent, keys[i]);
}

// Returns the id before theirs.
static Value store_rows(StoreWriter *writer, const CodeStore *store, const KeyedListing *listing) {
  const RowKeys *keys = &listing->rows[store_number(writer->stores, store)];
  StoreFill *fill = fill_of(writer, store);
  Value number;
  if (!number_key(writer, &fill->ids, keys->key, &number))
    return number.type ? signed_value(fill->run_origins.items[number.integer - fill->ids.forgotten - 1]) : NULL_VALUE;
  int64_t origin = fill->rows.count;
  fill->run_origins.count = fill->ids.recent.count - 1;
  if (!vector_push(&fill->run_origins, origin)) fail_memory(writer->export->error);
  if (store->plan->ordinal) writer->traits.longest_run = MAX_OF(writer->traits.longest_run, keys->count);
  RowRange left;
  Cursor *cursor = row_reader_start(&writer->reader, store, &left);
  for (const uint64_t *row = keys->part_keys; row_reader_next(cursor, &left); row += store->part_count) {
    if ((int64_t)cursor->index + AHEAD < keys->count) prefetch_parts(writer, store, row + AHEAD * store->part_count);
    add_columns(writer, store, cursor, 0);
    add_references(writer, store, listing, row);
    row_writer_end_row(writer->export, &fill->rows);
  }
  return signed_value(origin);
}

// printf would take longer than all the rest of a piece.
static void append_item(Buffer *array, int64_t number) {
  char digits[24];
  char *start = digits + sizeof digits;
  for (; number; number /= 10) *--start = (char)('0' + number % 10);
  if (array->length > 1) *--start = ',';
  buffer_append(array, text_between(start, digits + sizeof digits));
}

// Returns its id.
static Value store_text(StoreWriter *writer, const KeyedListing *listing) {
  buffer_clear(&writer->text);
  buffer_append_char(&writer->text, '[');
  for (size_t i = 0; i < listing->pieces.count; i++) {
    if (i + AHEAD < listing->pieces.count)
      growing_map_prefetch(&writer->pieces.ids.recent, listing->pieces.items[i + AHEAD].key);
    append_item(&writer->text, store_piece(writer, &listing->pieces.items[i]).integer);
  }
  buffer_append_char(&writer->text, ']');
  row_writer_add(writer->export, &writer->texts, text_value(buffer_text(&writer->text)));
  row_writer_end_row(writer->export, &writer->texts);
  return signed_value(writer->texts.count);
}

bool store_listing(StoreWriter *writer, Dump *dump, KeyedListing *listing) {
  Export *export = writer->export;
  RowWriter *row = &writer->listings;
  row_reader_enter(&writer->reader, export->source, dump, &listing->body);
  writer->traits.has_blank_labels |= listing->label.length > 0;
  row_writer_add(export, row, signed_value(dump_id_of(dump, listing->body.listing)));
  row_writer_add(export, row, text_value(dump_label(dump)));
  row_writer_add(export, row, signed_value(listing->line_origin));
  row_writer_add(export, row, text_value(listing->label));
  row_writer_add(export, row, text_value(listing->stored_label));
  row_writer_add(export, row, store_text(writer, listing));
  for (const CodeStore *store = NULL; (store = next_listing_store(writer->stores, store)) != NULL;) {
    row_writer_add(export, row, store_rows(writer, store, listing));
    row_writer_add(export, row, signed_value(listing->rows[store_number(writer->stores, store)].count));
  }
  row_writer_end_row(export, row);
  if (row_reader_failed(&writer->reader) || writer->text.failed || writer->piece.failed || listing->body.arena->failed)
    fail_memory(export->error);
  return !export->error->kind;
}

bool store_twin(StoreWriter *writer, const Dump *dump, const Listing *listing, int64_t original_id) {
  sqlite3_stmt *insert = writer->add_twin;
  sqlite3_bind_int64(insert, 1, dump_id_of(dump, listing));
  sqlite3_bind_text64(insert, 2, dump_label(dump).data, dump_label(dump).length, SQLITE_STATIC, SQLITE_UTF8);
  sqlite3_bind_int64(insert, 3, listing->line);
  sqlite3_bind_int64(insert, 4, original_id);
  sqlite3_step(insert);
  return sqlite3_reset(insert) == SQLITE_OK || export_failed(writer->export);
}

bool store_writer_flush(StoreWriter *writer) {
  for (size_t i = 0; i < STORE_COUNT; i++) row_writer_flush(writer->export, &writer->fills[i].rows);
  row_writer_flush(writer->export, &writer->pieces.rows);
  row_writer_flush(writer->export, &writer->texts);
  return row_writer_flush(writer->export, &writer->listings);
}

static void free_fill(StoreFill *fill) {
  growing_map_free(&fill->ids.recent);
  vector_free(&fill->run_origins);
  row_writer_free(&fill->rows);
}

void store_writer_free(StoreWriter *writer) {
  for (size_t i = 0; i < STORE_COUNT; i++) free_fill(&writer->fills[i]);
  free_fill(&writer->pieces);
  row_writer_free(&writer->texts);
  row_writer_free(&writer->listings);
  sqlite3_finalize(writer->add_twin);
  row_reader_free(&writer->reader);
  buffer_free(&writer->text);
  buffer_free(&writer->piece);
}
