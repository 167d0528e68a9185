// What the fuzz targets share: one connection, and input files in the working directory.
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../programs/host.h"

enum { PATH_SIZE = 32 };

static inline sqlite3 *connection(void) {
  static sqlite3 *db;
  if (!db && (host_start() != SQLITE_OK || sqlite3_open(":memory:", &db) != SQLITE_OK)) abort();
  return db;
}

// jitsql waits for a fresh file's time to pass, which the times below make needless.
void __wrap_os_sleep_ns(int64_t time) { // NOLINT(bugprone-reserved-identifier,cert-dcl*,misc-definitions-in-headers)
}

// Each input gets a time of its own, by which jitsql notices that the file has changed.
static inline const char *put_file(int number, const uint8_t *bytes, size_t size) {
  static FILE *files[2];
  static char paths[2][PATH_SIZE];
  static time_t inputs;
  if (!files[number]) {
    (void)snprintf(paths[number], PATH_SIZE, "input-%d-%d", getpid(), number);
    files[number] = fopen(paths[number], "wb");
  }
  int file = files[number] ? fileno(files[number]) : -1;
  inputs++;
  struct timespec times[2] = {{inputs, 0}, {inputs, 0}};
  if (pwrite(file, bytes, size, 0) != (ssize_t)size || ftruncate(file, (off_t)size) || futimens(file, times)) abort();
  return paths[number];
}

// Steps through the rows, which computes their columns, and returns the number of rows, or -1 for an error.
static inline int run_query(sqlite3_stmt **statement, const char *sql, const char *first, const char *second) {
  if (!*statement && sqlite3_prepare_v2(connection(), sql, -1, statement, NULL) != SQLITE_OK) abort();
  sqlite3_bind_text(*statement, 1, first, -1, SQLITE_STATIC);
  if (second) sqlite3_bind_text(*statement, 2, second, -1, SQLITE_STATIC);
  int rows = 0;
  while (sqlite3_step(*statement) == SQLITE_ROW) rows++;
  return sqlite3_reset(*statement) == SQLITE_OK ? rows : -1;
}
