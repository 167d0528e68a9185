// Copies of a table's rows, which are found by a hash of the columns that a plan's terms name. See auto_index.h.
#pragma once

#include "tables/driver/plan.h"
#include "tables/driver/value_log.h"

enum { MOST_WANTED = 64 };

typedef struct {
  size_t first, end; // in `entries`
} RowSpan;

// A hash for each combination of the terms' values. Only IN gives several.
typedef struct {
  uint64_t hashes[MOST_WANTED];
  size_t count;
} Wanted;

typedef struct {
  const IndexPlan *plan;
  ValueLog rows;            // each is its rowid, then the columns that the query uses
  VECTOR(uint64_t) entries; // a row's hash in the high bits and its offset in the low ones; sorted within a span
  Buffer folded;

  // The current lookup.
  RowSpan found[MOST_WANTED];
  size_t found_count;
  VECTOR(size_t) used; // the places of the copied columns in the table's declaration
  Value *values;       // of the current row, by those places
} RowCopy;

// Takes all rows from a cursor that has been started. Reports failure in its error.
RowSpan row_copy_add(RowCopy *copy, Cursor *reader);
void row_copy_clear(RowCopy *copy);
size_t row_copy_bytes(const RowCopy *copy);

// From the values that xFilter got. False after an error, or with `unfit` set to a term that no hash can serve.
bool row_copy_hash_values(RowCopy *copy, Cursor *cursor, sqlite3_value **values, Wanted *wanted, size_t *unfit);
void row_copy_find(RowCopy *copy, RowSpan rows, const Wanted *wanted);
bool row_copy_next(RowCopy *copy, Cursor *cursor);
Value row_copy_read(const RowCopy *copy, Cursor *cursor, const Column *column);
