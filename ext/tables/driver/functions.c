#include "tables/driver/functions.h"

typedef struct {
  const Function *function;
  Connection *connection;
} Binding;

static void call(sqlite3_context *context, int count, sqlite3_value **values) {
  const Binding *binding = sqlite3_user_data(context);
  Buffer text = {0};
  Buffer repaired = {0};
  Error error = {0};
  bool is_pure = binding->function->is_pure;
  if (!is_pure) connection_enter(binding->connection);
  bool has_result = binding->function->write(binding->connection, count, values, &text, &error);
  if (!is_pure) connection_leave(binding->connection);
  if (text.failed) fail_memory(&error);
  if (error.kind) {
    result_error(context, &error);
  } else if (has_result && is_pure) { // no repair, which would spoil the command's marks for colours
    sqlite3_result_text64(context, buffer_text(&text).data, text.length, SQLITE_TRANSIENT, SQLITE_UTF8);
  } else if (has_result) {
    result_text(context, buffer_text(&text), &repaired);
  }
  buffer_free(&text);
  buffer_free(&repaired);
}

static void free_binding(void *binding) {
  connection_release(((Binding *)binding)->connection);
  free(binding);
}

int function_register(Connection *connection, const Function *function) {
  int flags = SQLITE_UTF8 | (function->is_pure ? SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS : SQLITE_DIRECTONLY);
  int code = SQLITE_OK;
  for (int count = 0; code == SQLITE_OK && count < MOST_ARGUMENTS && (!count || function->arguments[count - 1].name);
       count++) {
    if (function->arguments[count].is_required) continue;
    Binding *binding = malloc(sizeof *binding);
    if (!binding) return SQLITE_NOMEM;
    *binding = (Binding){function, connection};
    connection->references++;
    code = sqlite3_create_function_v2(connection->db, function->name, count, flags, binding, call, NULL, NULL,
                                      free_binding);
  }
  return code;
}

static bool write_version(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  buffer_append(text, LITERAL(JITSQL_VERSION));
  return true;
}

const Function jit_version_function = {"jit_version", "The version of jitsql.", .write = write_version};
