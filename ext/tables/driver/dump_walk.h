// The dumps that a cursor covers: its argument's, the one that holds the id it looks for, or all that have names.
#pragma once

#include "tables/driver/table.h"

typedef struct {
  Dump *single;
  VECTOR(Dump *) several;
  size_t next;
} DumpWalk;

bool dump_walk_start(DumpWalk *walk, Cursor *cursor);
Dump *dump_walk_next(DumpWalk *walk); // NULL after the last
void dump_walk_stop(DumpWalk *walk, Cursor *cursor);

// The dump that an argument names, or NULL after an error.
Dump *resolve_argument(Cursor *cursor, size_t number);
// For a lookup in `dump` of an id that it lacks. False, with an error, if the id is stale, or is that of the
// same files under another path.
bool check_foreign_id(Cursor *cursor, const Dump *dump, int64_t id);

// For tables with a few rows in each dump or file: `kind` is a DumpRows, and the state a DumpRowWalk.
typedef struct {
  size_t (*count)(const Cursor *cursor); // in cursor->dump
  const void *(*row)(Cursor *cursor);    // the one at cursor->index; NULL to skip it
} DumpRows;

typedef struct {
  DumpWalk dumps;
  size_t next;
} DumpRowWalk;

bool dump_rows_start(Cursor *cursor);
bool dump_rows_next(Cursor *cursor);
void dump_rows_stop(Cursor *cursor);

#define DUMP_ROWS(rows)                                                                                                \
  .arguments = {DUMP_ARGUMENT}, .state_size = sizeof(DumpRowWalk), .start = dump_rows_start, .next = dump_rows_next,   \
  .stop = dump_rows_stop, .kind = (rows)

// For tables whose rows are the Records that readers give that kind.
typedef struct {
  DumpRows rows;
  const void *kind;
} RecordRows;

size_t count_records(const Cursor *cursor);
const void *record_row(Cursor *cursor);
Value get_record_file(Cursor *cursor, const Column *column);

// clang-format off
#define RECORD_ROWS(record_kind) DUMP_ROWS((&(const RecordRows){{count_records, record_row}, (record_kind)}))
#define RECORD_FILE_COLUMN {"file", TYPE_TEXT, get_record_file, .doc = "The file, relative to the dump."}
// clang-format on

// Fails unless the dump holds a posted diff or summary.
bool require_report(const Dump *dump, Error *error);
// Fails if both are all that came through one pipe, which would always compare as the same.
bool require_two_inputs(const Dump *base, const Dump *diff, Error *error);
