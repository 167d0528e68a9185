// The views of sql/views, which are compiled in. Each is written in one form, from which jit_help takes its text:
//
//   -- What a row is.
//   CREATE TEMP VIEW IF NOT EXISTS example (
//     name,          a column without a comment is the column of that name in `diff` or another table
//     bytes -- INTEGER What it holds.
//   ) AS ...;
#pragma once

#include "base/resource.h"
#include "tables/driver/connection.h"

extern const Resource view_files[];

// Creates those that are missing, as TEMP views. Under PRAGMA query_only there can be none, which is no error.
bool views_install(sqlite3 *db, Error *error);
