#include "tables/driver/cursor.h"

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
