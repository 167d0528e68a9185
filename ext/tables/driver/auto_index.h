// SQLite never indexes a virtual table: for each row of a join, or each run of a correlated subquery, it scans the
// table again. So when a scan is repeated, the driver copies the columns that the query uses, and from then on finds
// the rows by a hash of the values that the plan's terms ask for. Tables declare nothing for this.
//
// - A *scope* is what a scan's keys leave of the table: one listing, one file, the changed pairs, or all of it. Each
//   scope is counted and copied by itself, so that no more is read than the scans would have read.
// - A lookup gives at least the rows that meet the terms, in the order and with the rowids of a scan. SQLite checks
//   them again.
// - An index belongs to a cursor, and so ends with the run of its statement. It starts afresh when the arguments
//   change, and when a dump is opened or closed.
//
// SQLite offers the parts of `(a, b) IN (SELECT ...)` as plain equalities, and then checks them without the affinity
// and collation of the right side. There, '012' no longer equals the 12 of an INTEGER column.
#pragma once

#include "tables/driver/table.h"

// After plan_apply, with the same plan and values. Sets cursor->auto_index if it is to give the rows, and then starts
// it. False after an error, or if there are no rows.
bool auto_index_start(Cursor *cursor, int number, const char *plan, sqlite3_value **values);
bool auto_index_next(Cursor *cursor);
Value auto_index_read(Cursor *cursor, const Column *column);

// Before the cursor is freed.
void auto_index_close(Cursor *cursor);
