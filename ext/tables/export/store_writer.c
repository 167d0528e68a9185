#include "tables/export/store_writer.h"

#include "tables/driver/cursor.h"
#include "tables/export/store_labels.h"

// Maps of that many keys take 6 and 25 MB. Without shortcuts, forgetting is the rule.
enum { MOST_KEYS = 349000, MOST_PIECES = 1398000, MOST_KEYS_WITHOUT_SHORTCUTS = 50 };

static bool prepare_twins(StoreWriter *writer) {
  Buffer runs = {0};
  for (const CodeStore *store = NULL; (store = next_listing_store(writer->stores, store)) != NULL;)
    buffer_format(&runs, ", %s_origin, %s_count", store->plan->name + 1, store->plan->name + 1);
  if (buffer_string(&runs)) {
    writer->add_twin =
        export_prepare(writer->export,
                       "INSERT OR FAIL INTO _listings SELECT ?, ?, line_origin - methods.line + ?, label,"
                       " stored_label, texts_id%s FROM _listings JOIN methods USING (method_id)"
                       " WHERE method_id = ?",
                       runs.data);
  }
  buffer_free(&runs);
  return writer->add_twin || fail_memory(writer->export->error);
}

static void start_rows(RowWriter *rows, Export *export, const char *table, bool numbers_rows) {
  rows->export = export;
  rows->table = table;
  rows->numbers_rows = numbers_rows;
}

bool store_writer_start(StoreWriter *writer, Export *export, const CodeStores *stores) {
  bool takes_shortcuts = export->source->catalog.engine.takes_shortcuts;
  writer->export = export;
  writer->stores = stores;
  for (size_t i = 0; i < STORE_COUNT; i++) {
    const StorePlan *plan = stores->items[i].plan;
    writer->fills[i].ids.most_keys = takes_shortcuts ? MOST_KEYS : MOST_KEYS_WITHOUT_SHORTCUTS;
    start_rows(&writer->fills[i].rows, export, plan->name, plan->kind != STORE_OF_INSTRUCTION);
  }
  writer->pieces.ids.most_keys = takes_shortcuts ? MOST_PIECES : MOST_KEYS_WITHOUT_SHORTCUTS;
  start_rows(&writer->pieces.rows, export, "_pieces", true);
  start_rows(&writer->texts, export, "_texts", true);
  start_rows(&writer->listings, export, "_listings", false);
  return prepare_twins(writer);
}

static StoreFill *fill_of(StoreWriter *writer, const CodeStore *store) {
  return &writer->fills[store_number(writer->stores, store)];
}

// Ids are given in the order in which their rows are written.
static bool take_if_new(StoreFill *fill, int64_t id) {
  if (id <= fill->last_id) return false;
  fill->last_id = id;
  return true;
}

static void add_piece(StoreWriter *writer, const Piece *piece) {
  buffer_clear(&writer->piece);
  utf8_repair(piece->text, &writer->piece);
  if (piece->ends_line) buffer_append_char(&writer->piece, '\n');
  row_writer_add_text(&writer->pieces.rows, buffer_text(&writer->piece));
  row_writer_end_row(&writer->pieces.rows);
}

// Returns its id.
static int64_t store_piece(StoreWriter *writer, Text text) {
  Piece piece = {text, false};
  int64_t id = numbering_id(&writer->pieces.ids, piece_key(piece));
  if (take_if_new(&writer->pieces, id)) add_piece(writer, &piece);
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
      row_writer_add_id(rows, store_piece(writer, value.text));
    } else {
      row_writer_add(rows, &value);
    }
  }
}

static void add_instruction_rows(StoreWriter *writer, const CodeStore *store, const KeyedListing *listing, int64_t id) {
  RowWriter *rows = &fill_of(writer, store)->rows;
  RowRange left;
  Cursor *cursor = row_reader_start(&writer->reader, store, &left);
  for (int64_t place = 1; row_reader_next(cursor, &left); place++) {
    if (!cursor_read_prepared(cursor, store->seq).type)
      writer->traits.has_unplaced_rows[store_number(writer->stores, store)] = true;
    row_writer_add_id(rows, id);
    row_writer_add_integer(rows, place);
    add_columns(writer, store, cursor, store_origin(store, &writer->reader, listing));
    row_writer_end_row(rows);
  }
}

static void add_part(StoreWriter *writer, const CodeStore *part, const KeyedListing *listing, int64_t id) {
  if (part->plan->kind == STORE_OF_INSTRUCTION) {
    add_instruction_rows(writer, part, listing, id);
  } else {
    add_columns(writer, part, &writer->reader.rows, store_origin(part, &writer->reader, listing));
    row_writer_end_row(&fill_of(writer, part)->rows);
  }
}

static void add_run(StoreWriter *writer, const CodeStore *store, const KeyedListing *listing, const RowKeys *keys) {
  StoreFill *fill = fill_of(writer, store);
  StoreFill *part_fills = fill + 1;
  for (size_t i = 0; i < store->part_count; i++)
    numbering_replace(&part_fills[i].ids, keys->part_keys + i, keys->count, store->part_count);
  RowRange left;
  Cursor *cursor = row_reader_start(&writer->reader, store, &left);
  for (const uint64_t *ids = keys->part_keys; row_reader_next(cursor, &left); ids += store->part_count) {
    add_columns(writer, store, cursor, 0);
    for (size_t i = 0; i < store->part_count; i++) {
      const CodeStore *part = store_part(store, i);
      int64_t id = (int64_t)ids[part->plan->has_id_of_previous ? i - 1 : i];
      if (!part->plan->has_id_of_previous) row_writer_add_id(&fill->rows, id);
      if (take_if_new(&part_fills[i], id)) add_part(writer, part, listing, id);
    }
    row_writer_end_row(&fill->rows);
  }
}

// Returns the id before theirs.
static int64_t store_rows(StoreWriter *writer, const CodeStore *store, const KeyedListing *listing) {
  const RowKeys *keys = &listing->rows[store_number(writer->stores, store)];
  StoreFill *fill = fill_of(writer, store);
  int64_t id = numbering_id(&fill->ids, keys->key);
  if (!id) return 0;
  size_t recent = (size_t)(id - fill->ids.forgotten - 1);
  if (!take_if_new(fill, id)) return fill->run_origins.items[recent];
  int64_t origin = fill->rows.rows;
  fill->run_origins.count = recent;
  fill->ids.failed |= !vector_push(&fill->run_origins, origin);
  if (store->plan->ordinal) writer->traits.longest_run = MAX_OF(writer->traits.longest_run, keys->count);
  add_run(writer, store, listing, keys);
  return origin;
}

// printf would take longer than all the rest of a piece.
static void append_item(Buffer *array, uint64_t number) {
  char digits[24];
  char *start = digits + sizeof digits;
  for (; number; number /= 10) *--start = (char)('0' + number % 10);
  if (array->length > 1) *--start = ',';
  buffer_append(array, text_between(start, digits + sizeof digits));
}

// Returns its id.
static int64_t store_text(StoreWriter *writer, const KeyedListing *listing) {
  uint64_t *ids = listing->piece_keys;
  numbering_replace(&writer->pieces.ids, ids, listing->pieces.count, 1);
  buffer_clear(&writer->text);
  buffer_append_char(&writer->text, '[');
  for (size_t i = 0; i < listing->pieces.count; i++) {
    if (take_if_new(&writer->pieces, (int64_t)ids[i])) add_piece(writer, &listing->pieces.items[i]);
    append_item(&writer->text, ids[i]);
  }
  buffer_append_char(&writer->text, ']');
  row_writer_add_text(&writer->texts, buffer_text(&writer->text));
  row_writer_end_row(&writer->texts);
  return writer->texts.rows;
}

static bool lacks_memory(const StoreWriter *writer) {
  bool failed = row_reader_failed(&writer->reader) || writer->text.failed || writer->piece.failed;
  for (size_t i = 0; i < STORE_COUNT; i++) failed |= writer->fills[i].ids.failed;
  return failed || writer->pieces.ids.failed;
}

bool store_listing(StoreWriter *writer, Dump *dump, KeyedListing *listing) {
  RowWriter *row = &writer->listings;
  row_reader_enter(&writer->reader, writer->export->source, dump, &listing->body);
  writer->traits.has_blank_labels |= listing->label.length > 0;
  row_writer_add_integer(row, dump_id_of(dump, listing->body.listing));
  row_writer_add_text(row, dump_label(dump));
  row_writer_add_integer(row, listing->line_origin);
  row_writer_add_text(row, listing->label);
  row_writer_add_text(row, listing->stored_label);
  row_writer_add_id(row, store_text(writer, listing));
  for (const CodeStore *store = NULL; (store = next_listing_store(writer->stores, store)) != NULL;) {
    row_writer_add_integer(row, store_rows(writer, store, listing));
    row_writer_add_integer(row, listing->rows[store_number(writer->stores, store)].count);
  }
  row_writer_end_row(row);
  if (lacks_memory(writer) || listing->body.arena->failed) fail_memory(writer->export->error);
  return !writer->export->error->kind;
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
  for (size_t i = 0; i < STORE_COUNT; i++) row_writer_flush(&writer->fills[i].rows);
  row_writer_flush(&writer->pieces.rows);
  row_writer_flush(&writer->texts);
  return row_writer_flush(&writer->listings);
}

static void free_fill(StoreFill *fill) {
  numbering_free(&fill->ids);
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
