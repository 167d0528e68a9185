// What the programs share that have the extension linked in.
#pragma once

#include <sqlite3.h>
#include <stdint.h>

int sqlite3_jitsql_init(sqlite3 *db, char **message, const sqlite3_api_routines *api);

// From here on, each new connection has the extension.
static inline int host_start(void) {
  return sqlite3_auto_extension((void (*)(void))sqlite3_jitsql_init);
}

static inline int add_row_to_digest(void *digest, int count, char **values, char **names) {
  uint64_t *sum = digest;
  for (int i = 0; i < count; i++) {
    for (const char *at = values[i] ? values[i] : "NULL"; *at; at++) *sum = *sum * 1099511628211U + (unsigned char)*at;
    *sum = *sum * 1099511628211U + 1;
  }
  return 0;
}

// Runs SQL in a connection of its own, and sums up its rows. Returns SQLite's code.
static inline int host_run(const char *sql, uint64_t *digest) {
  sqlite3 *db = NULL;
  *digest = 0;
  int code = sqlite3_open(":memory:", &db);
  if (code == SQLITE_OK) code = sqlite3_exec(db, sql, add_row_to_digest, digest, NULL);
  return sqlite3_close(db) == SQLITE_OK ? code : SQLITE_MISUSE;
}
