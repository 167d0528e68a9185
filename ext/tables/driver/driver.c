// The one virtual-table module. Every table reads files, so each is DIRECTONLY: the views and triggers of a database
// from a stranger cannot reach it. Nothing here touches a file before xFilter.
#include "tables/driver/auto_index.h"
#include "tables/driver/cursor.h"
#include "tables/driver/plan.h"

typedef struct {
  const Table *table;
  Connection *connection;
} Module;

typedef struct {
  sqlite3_vtab base;
  Module module;
  Arena arena;
  Text declared[MOST_ARGUMENTS];
} VirtualTable;

enum { FIRST_DECLARED_ARGUMENT = 3 };

static int declare(sqlite3 *db, const Table *table) {
  sqlite3_str *sql = sqlite3_str_new(db);
  sqlite3_str_appendall(sql, "CREATE TABLE x(");
  for (size_t i = 0; i < table_width(table); i++) {
    size_t argument;
    const Column *column = table_column(table, (int)i, &argument);
    if (!column) sqlite3_str_appendf(sql, ", \"arg_%w\" HIDDEN", table->arguments[argument].name);
    if (column)
      sqlite3_str_appendf(sql, "%s\"%w\" %s%s", i ? ", " : "", column->name, type_names[column->type],
                          column->is_hidden ? " HIDDEN" : "");
  }
  sqlite3_str_appendall(sql, ")");
  char *text = sqlite3_str_finish(sql);
  int code = text ? sqlite3_declare_vtab(db, text) : SQLITE_NOMEM;
  sqlite3_free(text);
  return code == SQLITE_OK ? sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY) : code;
}

static Text unquote(Arena *arena, const char *word) {
  char quote = word[0];
  if (quote != '\'' && quote != '"') return arena_copy(arena, text_of(word));
  char *text = arena_array(arena, char, strlen(word));
  if (!text) return NO_TEXT;
  size_t length = 0;
  for (word++; *word && (*word != quote || *++word == quote); word++) text[length++] = *word;
  text[length] = '\0';
  return (Text){text, length};
}

static int disconnect(sqlite3_vtab *base) {
  VirtualTable *table = (VirtualTable *)base;
  connection_release(table->module.connection);
  arena_free(&table->arena);
  free(table);
  return SQLITE_OK;
}

static int connect(sqlite3 *db, void *data, int count, const char *const *words, sqlite3_vtab **result,
                   char **message) {
  const Module *module = data;
  size_t declared = (size_t)(count - FIRST_DECLARED_ARGUMENT);
  if (declared && (declared > MOST_ARGUMENTS || !module->table->arguments[declared - 1].name)) {
    *message = sqlite3_mprintf("too many arguments for %s", module->table->name);
    return SQLITE_ERROR;
  }
  VirtualTable *table = malloc(sizeof *table);
  if (!table) return SQLITE_NOMEM;
  *table = (VirtualTable){.module = *module};
  module->connection->references++;
  for (size_t i = 0; i < declared; i++) table->declared[i] = unquote(&table->arena, words[FIRST_DECLARED_ARGUMENT + i]);
  int code = table->arena.failed ? SQLITE_NOMEM : declare(db, module->table);
  if (code != SQLITE_OK) disconnect(&table->base);
  if (code == SQLITE_OK) *result = &table->base;
  return code;
}

static int best_index(sqlite3_vtab *base, sqlite3_index_info *info) {
  const VirtualTable *table = (VirtualTable *)base;
  return plan_choose(table->module.connection, table->module.table, table->declared, info);
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
  const VirtualTable *table = (VirtualTable *)base;
  Cursor *cursor = cursor_create(table->module.connection, table->module.table, table->declared);
  if (!cursor) return SQLITE_NOMEM;
  *result = &cursor->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  auto_index_close((Cursor *)base);
  cursor_free((Cursor *)base);
  return SQLITE_OK;
}

static int report(Cursor *cursor) {
  if (!cursor->error.kind) return SQLITE_OK;
  sqlite3_free(cursor->base.pVtab->zErrMsg);
  cursor->base.pVtab->zErrMsg = error_message(&cursor->error);
  return error_code(&cursor->error);
}

static int next(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  cursor->is_at_end = !(cursor->auto_index ? auto_index_next(cursor) : cursor->table->next(cursor));
  return report(cursor);
}

static int filter(sqlite3_vtab_cursor *base, int number, const char *letters, int count, sqlite3_value **values) {
  Cursor *cursor = (Cursor *)base;
  cursor_stop(cursor);
  cursor->auto_index = NULL;
  cursor->error.kind = ERROR_NONE;
  cursor->is_at_end = true;
  bool has_rows = plan_apply(cursor, number, letters, values) && auto_index_start(cursor, number, letters, values);
  return has_rows ? next(base) : report(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *base) {
  return ((Cursor *)base)->is_at_end;
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number) {
  Cursor *cursor = (Cursor *)base;
  size_t argument;
  const Column *found = table_column(cursor->table, number, &argument);
  if (!found) {
    if (cursor->arguments[argument]) sqlite3_result_value(context, cursor->arguments[argument]);
    if (!cursor->arguments[argument] && cursor->declared[argument].data)
      result_text(context, cursor->declared[argument], &cursor->repaired);
    return SQLITE_OK;
  }
  Value value = cursor->auto_index ? auto_index_read(cursor, found) : cursor_read(cursor, found);
  if (value.type == TYPE_INTEGER) sqlite3_result_int64(context, value.integer);
  if (value.type == TYPE_REAL) sqlite3_result_double(context, value.real);
  if (value.type == TYPE_TEXT)
    sqlite3_result_text64(context, value.text.data, value.text.length, SQLITE_TRANSIENT, SQLITE_UTF8);
  return report(cursor);
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *result) {
  *result = ((Cursor *)base)->rowid;
  return SQLITE_OK;
}

static void free_module(void *data) {
  connection_release(((Module *)data)->connection);
  free(data);
}

#define METHODS                                                                                                        \
  .xConnect = connect, .xBestIndex = best_index, .xDisconnect = disconnect, .xDestroy = disconnect,                    \
  .xOpen = open_cursor, .xClose = close_cursor, .xFilter = filter, .xNext = next, .xEof = is_at_end,                   \
  .xColumn = column, .xRowid = rowid

static int register_as(sqlite3 *db, Connection *connection, const Table *table, const char *name) {
  static const sqlite3_module table_methods = {.xCreate = connect, METHODS};
  static const sqlite3_module function_methods = {METHODS};
  Module *module = malloc(sizeof *module);
  if (!module) return SQLITE_NOMEM;
  *module = (Module){table, connection};
  connection->references++;
  return sqlite3_create_module_v2(db, name, table->is_function ? &function_methods : &table_methods, module,
                                  free_module);
}

typedef struct {
  char text[64];
} SecondName;

static SecondName second_name(const Table *table) {
  SecondName name;
  sqlite3_snprintf(sizeof name.text, name.text, "jit_%s", table->name);
  return name;
}

int table_register(sqlite3 *db, Connection *connection, const Table *table) {
  int code = register_as(db, connection, table, table->name);
  return code == SQLITE_OK && !table->is_function ? register_as(db, connection, table, second_name(table).text) : code;
}

void table_unregister(sqlite3 *db, const Table *table) {
  sqlite3_create_module(db, table->name, NULL, NULL);
  sqlite3_create_module(db, second_name(table).text, NULL, NULL);
}
