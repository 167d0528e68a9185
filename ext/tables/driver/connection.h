// All the state that jitsql has: there is one of these for each connection, and nothing global.
#pragma once

#include <sqlite3ext.h>

#include "analysis/pairing/comparison.h"
#include "catalog/catalog.h"

SQLITE_EXTENSION_INIT3

typedef struct {
  uint64_t number;
  uintptr_t address; // of its sqlite3_stmt, unless SQLite has had to prepare it anew
} StatementId;

typedef struct {
  size_t references; // one for each module and function
  sqlite3 *db;
  Catalog catalog;
  Workbench bench;
  VECTOR(Comparison *) comparisons; // the most recently used comes last
  uint64_t next_serial;
  unsigned compare_options; // of jit_compare
  uint64_t openings;        // counts the calls that open or close a dump by name
  struct Cursor *cursors;   // those that are open, the newest first
  StatementId planned;      // the latest
  unsigned planned_needs;   // of its scans: a hint, so that a pair is read once for all of them
  unsigned foreseen_needs;  // the same of the statements to come, in an export
  uint64_t last_with_dumps; // the number of the latest that has the ids of a table with arguments
  struct Rehearsal *rehearsal;
  Arena scratch;                             // freed when no cursor is open
  const struct ProblemOrder *problem_orders; // in it
  const HelperRules *helper_rules;           // likewise
  int64_t polled_ns;
} Connection;

Connection *connection_create(sqlite3 *db); // with one reference; NULL without memory
void connection_release(void *connection);

// Around each cursor's life and each call of a function.
void connection_enter(Connection *connection);
void connection_leave(Connection *connection);

// Pairs two dumps once, however many queries ask. The connection keeps the reference. NULL after an error.
Comparison *connection_compare(Connection *connection, Dump *base, Dump *diff, bool is_report, unsigned options,
                               Error *error);
void connection_drop_retired(Connection *connection); // frees what is held for dumps that were closed or replaced

// A new comparison of the listings with these ids. NULL after an error, or without one if an id is NULL.
Comparison *connection_compare_two(Connection *connection, sqlite3_value *const ids[SIDES], Error *error);

Text value_text(sqlite3_value *value);
int error_code(const Error *error); // SQLITE_OK if there is no error
// Repairs the text, which may come from any file, and sets it as the result.
void result_text(sqlite3_context *context, Text text, Buffer *scratch);
void result_error(sqlite3_context *context, const Error *error);
char *error_message(const Error *error); // from sqlite3_malloc, in valid UTF-8; NULL unless it is an ERROR_INPUT
// Fails with the connection's own latest error.
bool fail_sqlite(Error *error, sqlite3 *db, const char *doing);
