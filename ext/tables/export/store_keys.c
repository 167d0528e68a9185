#include "tables/export/store_keys.h"

#include "analysis/flow/flow.h"
#include "tables/export/store_labels.h"

enum { SHORTEST_FIRST_PIECE = 40, LONGEST_FIRST_PIECE = 56, USUAL_PIECE = 24 };

void row_reader_enter(RowReader *reader, Connection *connection, Dump *dump, Body *body) {
  reader->rows.connection = reader->instruction_rows.connection = connection;
  cursor_set_listing(&reader->rows, dump, body->listing, body);
  cursor_set_listing(&reader->instruction_rows, dump, body->listing, body);
}

static bool cursor_failed(const Cursor *cursor) {
  return cursor->error.kind || cursor->text.failed || cursor->repaired.failed;
}

bool row_reader_failed(const RowReader *reader) {
  return cursor_failed(&reader->rows) || cursor_failed(&reader->instruction_rows);
}

void row_reader_free(RowReader *reader) {
  buffer_free(&reader->rows.text);
  buffer_free(&reader->rows.repaired);
  buffer_free(&reader->instruction_rows.text);
  buffer_free(&reader->instruction_rows.repaired);
}

Cursor *row_reader_start(RowReader *reader, const CodeStore *store, RowRange *left) {
  const BodyRows *rows = store->plan->table->kind;
  bool is_of_listing = store->plan->kind == STORE_OF_LISTING;
  Cursor *cursor = is_of_listing ? &reader->rows : &reader->instruction_rows;
  cursor->table = store->plan->table;
  cursor->keys[KEY_SEQ] = is_of_listing ? NULL_VALUE : ordinal_value((int64_t)reader->rows.index);
  *left = rows->range(cursor, cursor->body);
  // The row of `uses` that names no instruction goes with the first.
  if (!is_of_listing && reader->rows.index == 0) left->first = 0;
  return cursor;
}

static uint64_t mix_value(uint64_t key, Value value) {
  if (value.type == TYPE_NULL) return hash_mix(key, UINT64_C(0xA24BAED4963EE407));
  // A real's bits are in `integer` too.
  return hash_mix(key, value.type == TYPE_TEXT ? hash_text(value.text) : (uint64_t)value.integer);
}

static uint64_t mix_row(uint64_t key, const CodeStore *store, Cursor *cursor, int64_t origin) {
  for (size_t i = 0; i < store->column_count; i++) {
    const Column *column = store->columns[i];
    buffer_clear(&cursor->text);
    Value value = column->get(cursor, column);
    if (column == store->relative && value.type) value.integer -= origin;
    key = mix_value(key, value);
  }
  return key;
}

// Unlike 0, which stands for no rows, and far from any small number that is mixed into it.
#define FIRST_KEY UINT64_C(0x9FB21C651E98DF25)

static uint64_t instruction_rows_key(const CodeStore *store, RowReader *reader, const KeyedListing *listing) {
  RowRange left;
  Cursor *cursor = row_reader_start(reader, store, &left);
  uint64_t key = 0;
  while (row_reader_next(cursor, &left))
    key = mix_row(key ? key : FIRST_KEY, store, cursor, store_origin(store, reader, listing));
  return key;
}

// Sets a key for each part of the row that reader->rows is at. One that has the id of another is in that one's key.
static void find_part_keys(const CodeStore *store, RowReader *reader, const KeyedListing *listing, uint64_t *keys) {
  bool is_quick = false;
  for (size_t i = 0; i < store->part_count; i++) {
    const CodeStore *part = store_part(store, i);
    const StorePlan *plan = part->plan;
    if (plan->has_id_of_previous) {
      if (!is_quick) keys[i - 1] = hash_mix(keys[i - 1], instruction_rows_key(part, reader, listing));
      keys[i] = 0;
      continue;
    }
    keys[i] = plan->quick_key && listing->body.takes_shortcuts ? plan->quick_key(&reader->rows) : 0;
    is_quick = keys[i] != 0;
    if (is_quick) continue;
    keys[i] = plan->kind == STORE_SHARED ? mix_row(FIRST_KEY, part, &reader->rows, store_origin(part, reader, listing))
                                         : instruction_rows_key(part, reader, listing);
  }
}

static RowKeys find_row_keys(const CodeStore *store, RowReader *reader, const KeyedListing *listing) {
  RowRange left;
  Cursor *cursor = row_reader_start(reader, store, &left);
  RowKeys found = {.part_keys =
                       arena_array(listing->body.arena, uint64_t, (left.end - left.first) * store->part_count)};
  for (uint64_t *keys = found.part_keys; keys && row_reader_next(cursor, &left); keys += store->part_count) {
    found.key = mix_row(found.key ? found.key : FIRST_KEY, store, cursor, 0);
    found.count++;
    find_part_keys(store, reader, listing, keys);
    for (size_t i = 0; i < store->part_count; i++) found.key = hash_mix(found.key, keys[i]);
  }
  return found;
}

static void add_piece(KeyedListing *listing, Text text, bool ends_line) {
  arena_push(listing->body.arena, &listing->pieces, piece_of(text, ends_line));
}

// A long line is mostly two columns, each of which comes far more often than the two together; or it
// ends in the method's name, as another does.
static size_t first_piece_length(Text line) {
  Text name =
      text_at(line, 0) == ';' && is_upper(text_at(line, 2)) ? text_after(line, LITERAL("for method ")) : NO_TEXT;
  if (name.data) return line.length - name.length;
  for (size_t i = SHORTEST_FIRST_PIECE; i + 1 < MIN_OF(line.length, LONGEST_FIRST_PIECE); i++) {
    if (line.data[i] == ' ' && line.data[i + 1] == ' ') return i;
  }
  return 0;
}

static void find_pieces(KeyedListing *listing) {
  Text rest = listing->body.text;
  if (!arena_reserve(listing->body.arena, &listing->pieces, rest.length / USUAL_PIECE)) return;
  while (rest.length) {
    Text line = text_take_line(&rest);
    size_t first = first_piece_length(line);
    if (first) add_piece(listing, text_head(line, first), false);
    add_piece(listing, text_from(line, first), true);
  }
}

bool find_store_keys(const CodeStores *stores, RowReader *reader, MeaningMemo *memo, KeyedListing *listing) {
  Body *body = &listing->body;
  blank_label_number(body, &listing->label, &listing->stored_label);
  if (!body_prepare(body, stores->body_parts, memo)) return false;
  if (body->instructions.count)
    listing->line_origin = MAX_OF(body_file_line(body, body->instructions.items[0].line) - 1, 0);
  for (const CodeStore *store = NULL; (store = next_listing_store(stores, store)) != NULL;)
    listing->rows[store_number(stores, store)] = find_row_keys(store, reader, listing);
  find_pieces(listing);
  return !body->arena->failed && !row_reader_failed(reader);
}
