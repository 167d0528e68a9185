// A cursor's life, for the driver and for the automatic index, which scans with a cursor of its own.
#pragma once

#include "base/utf8.h"
#include "tables/driver/table.h"

Cursor *cursor_create(Connection *connection, const Table *table, const Text *declared); // NULL without memory
void cursor_free(Cursor *cursor);                                                        // accepts NULL

// Starts the table with the plan that has been applied. False after an error, or if there are no rows.
bool cursor_start(Cursor *cursor);
void cursor_stop(Cursor *cursor); // also forgets the plan

// The value as SQL sees it: a text is repaired, since it may come from any file. The body has the parts that it needs.
static inline Value cursor_read_prepared(Cursor *cursor, const Column *column) {
  buffer_clear(&cursor->text);
  Value value = column->get(cursor, column);
  if (value.type == TYPE_TEXT && !utf8_is_valid(value.text)) {
    buffer_clear(&cursor->repaired);
    utf8_repair(value.text, &cursor->repaired);
    value.text = buffer_text(&cursor->repaired);
  }
  if (cursor->text.failed || cursor->repaired.failed) fail_memory(&cursor->error);
  return value;
}

static inline Value cursor_read(Cursor *cursor, const Column *column) {
  unsigned parts = column->needs & ALL_PARTS;
  if (parts && !(cursor->body && (cursor->body->parts & parts) == parts) && !cursor_body(cursor, parts))
    return NULL_VALUE;
  return cursor_read_prepared(cursor, column);
}
