// What the columns and cursors of all tables share.
#include "analysis/flow/flow.h"
#include "tables/driver/helper_rules.h"
#include "tables/driver/table.h"

const char *const type_names[] = {"", "INTEGER", "REAL", "TEXT", "NUMERIC"};

static const void *field_of(const Cursor *cursor, const Column *column) {
  return (const char *)cursor->item + column->field;
}

Value get_text(Cursor *cursor, const Column *column) {
  return text_value(*(const Text *)field_of(cursor, column));
}

Value get_real(Cursor *cursor, const Column *column) {
  return real_value(*(const double *)field_of(cursor, column));
}

Value get_int64(Cursor *cursor, const Column *column) {
  return count_value(*(const int64_t *)field_of(cursor, column));
}

Value get_int32(Cursor *cursor, const Column *column) {
  return count_value(*(const int32_t *)field_of(cursor, column));
}

Value get_int16(Cursor *cursor, const Column *column) {
  return count_value(*(const int16_t *)field_of(cursor, column));
}

Value get_int8(Cursor *cursor, const Column *column) {
  return count_value(*(const int8_t *)field_of(cursor, column));
}

Value get_bool(Cursor *cursor, const Column *column) {
  return signed_value(*(const bool *)field_of(cursor, column));
}

Value get_ordinal(Cursor *cursor, const Column *column) {
  return ordinal_value(*(const int32_t *)field_of(cursor, column));
}

Value get_index(Cursor *cursor, const Column *column) {
  return ordinal_value((int64_t)cursor->index);
}

Value get_dump_name(Cursor *cursor, const Column *column) {
  return text_value(dump_label(cursor->dump));
}

Value get_method_id(Cursor *cursor, const Column *column) {
  return cursor->listing ? signed_value(dump_id_of(cursor->dump, cursor->listing)) : NULL_VALUE;
}

Text cursor_argument(const Cursor *cursor, size_t number) {
  return cursor->arguments[number] ? value_text(cursor->arguments[number]) : cursor->declared[number];
}

void cursor_set_listing(Cursor *cursor, Dump *dump, const Listing *listing, Body *body) {
  if (cursor->body_is_cached) body_cache_release(cursor->body);
  cursor->body_is_cached = false;
  cursor->dump = dump;
  cursor->listing = listing;
  cursor->body = body;
}

Body *cursor_body(Cursor *cursor, unsigned parts) {
  Catalog *catalog = &cursor->connection->catalog;
  if (!cursor->body) {
    cursor->body =
        body_cache_acquire(&catalog->cache, &catalog->loader, cursor->dump->index, cursor->listing, &cursor->error);
    cursor->body_is_cached = true;
  }
  if (!cursor->body) return NULL;
  if (parts & PART_SITES) {
    catalog->loader.memo.helpers.rules = connection_helper_rules(cursor->connection, &cursor->error);
    if (cursor->error.kind) return NULL;
  }
  if (body_prepare(cursor->body, parts & ALL_PARTS, &catalog->loader.memo)) return cursor->body;
  fail_memory(&cursor->error);
  return NULL;
}
