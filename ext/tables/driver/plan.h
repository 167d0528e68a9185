// From SQLite's constraints to a cursor's arguments and keys, and to the terms of its automatic index.
//
// idxStr has a letter for each argument and key that xFilter gets: 'A' plus the number of an argument, or 'a' plus a
// Key. The numbers of an IndexPlan may follow, each after a comma, and then come a blank and the StatementId. idxNum
// holds the needs of the columns that the query mentions, and the PLAN_ bits.
#pragma once

#include "tables/driver/table.h"

// SQLite numbers the visible columns, then the arguments, then the hidden columns, since arguments fill the first
// hidden ones. Returns the column with that number, or NULL and sets `argument`.
const Column *table_column(const Table *table, int number, size_t *argument);
size_t table_width(const Table *table); // columns and arguments

// For a mask such as colUsed, whose last bit stands for all later columns.
static inline bool is_column_used(uint64_t mask, size_t number) {
  return mask >> MIN_OF(number, 63) & 1;
}

// `declared` are the arguments that CREATE VIRTUAL TABLE gave.
int plan_choose(Connection *connection, const Table *table, const Text *declared, sqlite3_index_info *info);
// False after an error, or if a key rules out every row.
bool plan_apply(Cursor *cursor, int number, const char *letters, sqlite3_value **values);
void plan_clear(Cursor *cursor);

typedef enum { TEST_EQUAL, TEST_IS, TEST_IN } Test;

// An equality for which the table has no lookup of its own.
typedef struct {
  size_t column; // its place in the table's declaration
  size_t value;  // among those that xFilter gets
  Test test;
} Term;

enum { MOST_TERMS = 12 };

// What auto_index.h may do if the scan is repeated.
typedef struct {
  uint64_t used_columns;
  unsigned loose_keys;   // a bit for each Key that is no part of the scope, so that a copy is made without it
  bool has_small_scopes; // an id or a name picks the listings
  size_t term_count;
  Term terms[MOST_TERMS];
} IndexPlan;

bool plan_has_index(int number);
IndexPlan plan_read_index(const char *letters);
