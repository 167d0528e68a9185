// Values that SQLite may call equal must hash alike. So numbers hash as reals, and texts without case and trailing
// spaces, which serves BINARY, NOCASE and RTRIM at once.
#include "tables/driver/row_copy.h"

#include <assert.h>

#include "base/hash.h"
#include "base/sorted.h"
#include "tables/driver/cursor.h"

enum { OFFSET_BITS = 36, ROWS_BETWEEN_POLLS = 4096 };

#define OFFSET_MASK ((UINT64_C(1) << OFFSET_BITS) - 1)

static uint64_t hash_folded(Buffer *folded, Text text) {
  while (text_last(text) == ' ') text.length--;
  buffer_clear(folded);
  char *bytes = buffer_space(folded, text.length + 1);
  if (!bytes) return 0;
  for (size_t i = 0; i < text.length; i++) bytes[i] = (char)(text.data[i] | ('a' - 'A'));
  return hash_text((Text){bytes, text.length});
}

static uint64_t hash_value(RowCopy *copy, Value value) {
  if (value.type == TYPE_TEXT) return hash_folded(&copy->folded, value.text);
  if (value.type == TYPE_NULL) return 1;
  double real = (value.type == TYPE_REAL ? value.real : (double)value.integer) + 0.0; // -0.0 becomes 0.0
  return hash_text((Text){(const char *)&real, sizeof real});
}

// The texts of all listings would not fit in memory. The copy holds the listing's id in their place.
static bool is_read_again(const Column *column) {
  return column->needs == PART_TEXT;
}

// False if no lookup can ask for the row.
static bool hash_row(RowCopy *copy, Cursor *reader, uint64_t *hash) {
  *hash = 0;
  for (const Term *term = copy->plan->terms; term < copy->plan->terms + copy->plan->term_count; term++) {
    const Column *column = &reader->table->columns[term->column];
    Value value = cursor_read(reader, column);
    if (!value.type && term->test != TEST_IS) return false;
    assert(!value.type || (value.type == TYPE_TEXT) == (column->type == TYPE_TEXT));
    *hash = hash_mix(*hash, hash_value(copy, value));
  }
  return true;
}

static bool add_row(RowCopy *copy, Cursor *reader) {
  uint64_t hash;
  if (!hash_row(copy, reader, &hash)) return true;
  size_t offset = copy->rows.codes.length;
  if (offset >= OFFSET_MASK || !vector_push(&copy->entries, (hash & ~OFFSET_MASK) | offset)) return false;
  value_log_append(&copy->rows, signed_value(reader->rowid));
  for (size_t i = 0; i < copy->used.count; i++) {
    const Column *column = &reader->table->columns[copy->used.items[i]];
    value_log_append(&copy->rows, is_read_again(column) ? get_method_id(reader, column) : cursor_read(reader, column));
  }
  return !value_log_failed(&copy->rows) && !copy->folded.failed;
}

static bool list_used_columns(RowCopy *copy, const Table *table) {
  copy->values = calloc(table->column_count, sizeof(Value));
  for (size_t i = 0; i < table_width(table); i++) {
    size_t argument;
    const Column *column = table_column(table, (int)i, &argument);
    if (column && is_column_used(copy->plan->used_columns, i) &&
        !vector_push(&copy->used, (size_t)(column - table->columns)))
      return false;
  }
  return copy->values != NULL;
}

RowSpan row_copy_add(RowCopy *copy, Cursor *reader) {
  size_t first = copy->entries.count;
  if (!copy->values && !list_used_columns(copy, reader->table)) fail_memory(&reader->error);
  for (size_t rows = 1; !reader->error.kind && reader->table->next(reader); rows++) {
    if (!add_row(copy, reader)) fail_memory(&reader->error);
    if (rows % ROWS_BETWEEN_POLLS == 0) may_continue(&reader->connection->catalog.engine.interrupt, &reader->error);
  }
  size_t count = copy->entries.count - first;
  if (count && !reader->error.kind) sort_numbers(copy->entries.items + first, count);
  return (RowSpan){first, first + count};
}

void row_copy_clear(RowCopy *copy) {
  value_log_free(&copy->rows);
  vector_free(&copy->entries);
  buffer_free(&copy->folded);
  vector_free(&copy->used);
  free(copy->values);
  copy->values = NULL;
}

size_t row_copy_bytes(const RowCopy *copy) {
  return value_log_bytes(&copy->rows) + copy->entries.count * sizeof(uint64_t);
}

// Adds the value to each of the hashes `before`, unless it equals nothing in the column. False if there is no room, or
// for a number against a text: whether 12 equals '12.0' depends on an affinity of which SQLite tells nothing.
static bool want_value(RowCopy *copy, Cursor *cursor, const Term *term, sqlite3_value *given, const Wanted *before,
                       Wanted *wanted) {
  bool is_text_column = cursor->table->columns[term->column].type == TYPE_TEXT;
  int type = sqlite3_value_type(given);
  if (type == SQLITE_TEXT && !is_text_column) type = sqlite3_value_numeric_type(given);
  Value value = NULL_VALUE;
  if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
    if (is_text_column) return false;
    value = real_value(sqlite3_value_double(given));
  } else if (type == SQLITE_TEXT && is_text_column) {
    value = text_value(value_text(given));
    if (!value.type) return fail_memory(&cursor->error);
  } else if (type != SQLITE_NULL || term->test != TEST_IS) {
    return true;
  }
  if (wanted->count + before->count > MOST_WANTED) return false;
  uint64_t hash = hash_value(copy, value);
  for (size_t i = 0; i < before->count; i++) wanted->hashes[wanted->count++] = hash_mix(before->hashes[i], hash);
  return !copy->folded.failed || fail_memory(&cursor->error);
}

static bool want_term(RowCopy *copy, Cursor *cursor, const Term *term, sqlite3_value *given, Wanted *wanted) {
  Wanted before;
  before.count = wanted->count;
  memcpy(before.hashes, wanted->hashes, wanted->count * sizeof(uint64_t));
  wanted->count = 0;
  if (term->test != TEST_IN) return want_value(copy, cursor, term, given, &before, wanted);
  sqlite3_value *item;
  int code = sqlite3_vtab_in_first(given, &item);
  for (; code == SQLITE_OK; code = sqlite3_vtab_in_next(given, &item)) {
    if (!want_value(copy, cursor, term, item, &before, wanted)) return false;
  }
  return code == SQLITE_DONE || (code == SQLITE_NOMEM && fail_memory(&cursor->error));
}

bool row_copy_hash_values(RowCopy *copy, Cursor *cursor, sqlite3_value **values, Wanted *wanted, size_t *unfit) {
  wanted->hashes[0] = 0;
  wanted->count = 1;
  for (*unfit = 0; *unfit < copy->plan->term_count && wanted->count; ++*unfit) {
    const Term *term = &copy->plan->terms[*unfit];
    if (!want_term(copy, cursor, term, values[term->value], wanted)) return false;
  }
  return true;
}

void row_copy_find(RowCopy *copy, RowSpan rows, const Wanted *wanted) {
  copy->found_count = wanted->count;
  for (size_t i = 0; i < wanted->count; i++) {
    size_t first = first_at_least(copy->entries.items, rows.first, rows.end, wanted->hashes[i] & ~OFFSET_MASK);
    size_t end = first_at_least(copy->entries.items, rows.first, rows.end, wanted->hashes[i] | OFFSET_MASK);
    copy->found[i] = (RowSpan){first, end};
  }
}

static uint64_t next_offset(const RowCopy *copy, RowSpan span) {
  return span.first < span.end ? copy->entries.items[span.first] & OFFSET_MASK : UINT64_MAX;
}

// Merges the spans in the order of the scan. Two values of a list may have found the same span.
bool row_copy_next(RowCopy *copy, Cursor *cursor) {
  uint64_t lowest = UINT64_MAX;
  for (size_t i = 0; i < copy->found_count; i++) lowest = MIN_OF(lowest, next_offset(copy, copy->found[i]));
  if (lowest == UINT64_MAX) return false;
  for (size_t i = 0; i < copy->found_count; i++) copy->found[i].first += next_offset(copy, copy->found[i]) == lowest;
  size_t offset = (size_t)lowest;
  cursor->rowid = value_log_read(&copy->rows, &offset).integer;
  for (size_t i = 0; i < copy->used.count; i++)
    copy->values[copy->used.items[i]] = value_log_read(&copy->rows, &offset);
  return true;
}

Value row_copy_read(const RowCopy *copy, Cursor *cursor, const Column *column) {
  Value value = copy->values[column - cursor->table->columns];
  if (!is_read_again(column)) return value;
  Dump *dump;
  if (!catalog_find_id(&cursor->connection->catalog, value.integer, &dump, &cursor->error)) return NULL_VALUE;
  cursor_set_listing(cursor, dump, dump_listing(dump, value.integer), NULL);
  value = cursor_read(cursor, column);
  // The text is in the cursor's buffer, and nothing here keeps the dump open.
  cursor_set_listing(cursor, NULL, NULL, NULL);
  return value;
}
