// From SQLite's constraints to a cursor's arguments and keys.
//
// idxStr has a letter for each value that xFilter gets: 'A' plus the number of an argument, or 'a' plus a Key. The
// StatementId follows. idxNum holds the needs of the columns that the query mentions, and the PLAN_ bits.
#pragma once

#include "tables/driver/table.h"

// SQLite numbers the visible columns, then the arguments, then the hidden columns, since arguments fill the first
// hidden ones. Returns the column with that number, or NULL and sets `argument`.
const Column *table_column(const Table *table, int number, size_t *argument);
size_t table_width(const Table *table); // columns and arguments

// `declared` are the arguments that CREATE VIRTUAL TABLE gave.
int plan_choose(Connection *connection, const Table *table, const Text *declared, sqlite3_index_info *info);
// False after an error, or if a key rules out every row.
bool plan_apply(Cursor *cursor, int number, const char *letters, sqlite3_value **values);
void plan_clear(Cursor *cursor);
