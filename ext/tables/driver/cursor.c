#include "tables/driver/cursor.h"

#include "base/utf8.h"
#include "tables/driver/plan.h"
#include "tables/driver/statement.h"

Cursor *cursor_create(Connection *connection, const Table *table, const Text *declared) {
  Cursor *cursor = calloc(1, sizeof *cursor + table->state_size);
  if (!cursor) return NULL;
  cursor->table = table;
  cursor->connection = connection;
  cursor->declared = declared;
  cursor->state = cursor + 1;
  connection_enter(connection);
  statement_add_cursor(cursor);
  return cursor;
}

void cursor_free(Cursor *cursor) {
  if (!cursor) return;
  cursor_stop(cursor);
  statement_remove_cursor(cursor);
  connection_leave(cursor->connection);
  buffer_free(&cursor->text);
  buffer_free(&cursor->repaired);
  free(cursor);
}

bool cursor_start(Cursor *cursor) {
  memset(cursor->state, 0, cursor->table->state_size);
  cursor->is_started = true;
  return cursor->table->start(cursor);
}

void cursor_stop(Cursor *cursor) {
  cursor_set_listing(cursor, NULL, NULL, NULL);
  if (cursor->is_started && cursor->table->stop) cursor->table->stop(cursor);
  cursor->is_started = false;
  plan_clear(cursor);
}

Value cursor_read(Cursor *cursor, const Column *column) {
  unsigned parts = column->needs & ALL_PARTS;
  if (parts && !(cursor->body && (cursor->body->parts & parts) == parts) && !cursor_body(cursor, parts))
    return NULL_VALUE;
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
