// Statements on the file being written.
#include "tables/export/export.h"

bool export_failed(Export *export) {
  return fail_sqlite(export->error, export->db, export->failure);
}

bool export_run(Export *export, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *sql = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  if (!sql) return fail_memory(export->error);
  int code = sqlite3_exec(export->db, sql, NULL, NULL, NULL);
  sqlite3_free(sql);
  return code == SQLITE_OK || export_failed(export);
}

sqlite3_stmt *export_prepare(Export *export, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *sql = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  sqlite3_stmt *statement = NULL;
  if (!sql) fail_memory(export->error);
  if (sql && sqlite3_prepare_v2(export->db, sql, -1, &statement, NULL) != SQLITE_OK) export_failed(export);
  sqlite3_free(sql);
  return statement;
}

bool export_integer(Export *export, const char *sql, int64_t *integer) {
  sqlite3_stmt *statement = export_prepare(export, "%s", sql);
  bool ok = statement && (sqlite3_step(statement) == SQLITE_ROW || export_failed(export));
  if (ok) *integer = sqlite3_column_int64(statement, 0);
  sqlite3_finalize(statement);
  return ok;
}
