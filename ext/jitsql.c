// jitsql shows JIT disassembly as tables, with a native diff:
//
//   .load build/jitsql
//   SELECT name, size_delta FROM diff('samples/base', 'samples/diff') WHERE status = 'changed';
#include "tables/driver/functions.h"

SQLITE_EXTENSION_INIT1

enum { OLDEST_SQLITE = 3040000 };

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

// The function registered last tells that all the rest is there.
static bool is_loaded(sqlite3 *db) {
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(db, "SELECT jit_version()", -1, &statement, NULL);
  sqlite3_finalize(statement);
  // An error that is left on the connection would fail sqlite3_open, where this is an automatic extension.
  sqlite3_exec(db, "", NULL, NULL, NULL);
  return code == SQLITE_OK;
}

static void unregister_all(sqlite3 *db) {
  for (const Table *const *table = tables; *table; table++) table_unregister(db, *table);
  for (const Function *const *function = functions; *function; function++) {
    for (int count = 0; count < MOST_ARGUMENTS; count++) {
      sqlite3_create_function(db, (*function)->name, count, SQLITE_UTF8, NULL, NULL, NULL, NULL);
    }
  }
}

EXPORTED int sqlite3_jitsql_init(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
  // The table of SQLite's functions is the one thing that all connections share. Written once, it is safe to read.
  if (sqlite3_api != api) SQLITE_EXTENSION_INIT2(api)
  if (sqlite3_libversion_number() < OLDEST_SQLITE) {
    *message = sqlite3_mprintf("jitsql needs SQLite 3.40 or later, and this is %s", sqlite3_libversion());
    return SQLITE_ERROR;
  }
  if (is_loaded(db)) return SQLITE_OK;
  Connection *connection = connection_create(db);
  if (!connection) return SQLITE_NOMEM;
  int code = SQLITE_OK;
  for (const Table *const *table = tables; code == SQLITE_OK && *table; table++)
    code = table_register(db, connection, *table);
  for (const Function *const *function = functions; code == SQLITE_OK && *function; function++)
    code = function_register(connection, *function);
  connection_release(connection);
  // SQLite unloads the library after a failure, so nothing that points into it may stay registered.
  if (code != SQLITE_OK) unregister_all(db);
  return code;
}
