// Finds what a query lacks. SQLite turns to a module only for a name that no table or view has, so each name gets a
// module that notes the attempt and fails.
#include "tables/export/export.h"

static int note_attempt(sqlite3 *db, void *data, int count, const char *const *words, sqlite3_vtab **table,
                        char **message) {
  Export *export = data;
  if (!export->missing.data) export->missing = arena_copy(export->arena, text_of(words[0]));
  return export->missing.data ? SQLITE_ERROR : SQLITE_NOMEM;
}

bool export_watch_name(Export *export, const char *name) {
  static const sqlite3_module watcher = {.xConnect = note_attempt};
  return (name && sqlite3_create_module(export->db, name, &watcher, export) == SQLITE_OK) || fail_memory(export->error);
}

bool export_try_reading(Export *export, const char *rows, const char **obstacle) {
  const char *sql = rows ? arena_format(export->arena, "SELECT * FROM %s", rows).data : NULL;
  if (!sql) return fail_memory(export->error);
  export->missing = NO_TEXT;
  *obstacle = NULL;
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(export->db, sql, -1, &statement, NULL);
  sqlite3_finalize(statement);
  if (code != SQLITE_ERROR) return code == SQLITE_OK || export_failed(export);
  // Else this SQLite was built without a function.
  *obstacle = export->missing.data ? arena_format(export->arena, "needs %s", export->missing.data).data
                                   : arena_copy(export->arena, text_of(sqlite3_errmsg(export->db))).data;
  return !export->arena->failed || fail_memory(export->error);
}
