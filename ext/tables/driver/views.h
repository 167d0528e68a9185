// The views of sql/views, which are compiled in. Each is written in one form, which jit_help and exports read:
//
//   -- What a row is.
//   -- @needs changed code
//   CREATE TEMP VIEW IF NOT EXISTS example (
//     name,          a column without a comment is the column of that name in `diff` or another table
//     bytes -- INTEGER What it holds.
//   ) AS ...;
//
// The tags, each on a line of its own:
//
//   @needs changed code   It reads the code of no listings but those that differ, so the detail `changed` keeps it.
//   @needs sampled code   The same for the listings that have samples.
//   @needs all code       It reads that of any listing, so an export that lacks some leaves it out.
//   @private              It only serves other views and reports. jit_help describes it only when asked for by name.
//
// A view has @needs if it names a table of code, such as jit_blocks, or a view that needs all code. It names other
// views after FROM or JOIN.
#pragma once

#include "base/resource.h"
#include "tables/driver/connection.h"

extern const Resource view_files[];

// Creates those that are missing, as TEMP views. Under PRAGMA query_only there can be none, which is no error.
bool views_install(sqlite3 *db, Error *error);

typedef struct {
  Text name;
  Text doc;
  bool is_table; // of the user's settings
  bool is_private;
  bool needs_some_code_only;
  Text columns;    // the lines that list them
  Text definition; // from the name to the end, without the semicolon
} View;

typedef VECTOR(View) Views;

// In the order of their creation. Failure sticks in the arena.
Views views_read(Arena *arena);

typedef struct {
  Text name;
  Text type, doc; // empty if it has no comment
} ViewColumn;

// Takes the first of a view's columns; false after the last.
bool view_take_column(Text *columns, ViewColumn *column);
