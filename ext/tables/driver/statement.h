// What the cursors of one statement know of each other.
//
// A table without a path finds any listing by its id, but a scan of it covers only the dumps that are open by name.
// Joined to a table with a path, such a scan would lose rows in silence. SQLite does not tell a table of a join that
// goes through a materialised view or a subquery, so the statement fails as soon as it has the ids of both.
#pragma once

#include "tables/driver/table.h"

// The statement that is being prepared. Its plans carry this to their cursors.
StatementId statement_being_planned(Connection *connection);
// It has the ids of a table that is given dumps. An argument that is no literal is unknown.
void statement_note_arguments(Connection *connection, const Table *table, const Text arguments[SIDES]);

// Around each cursor's life.
void statement_add_cursor(Cursor *cursor);
void statement_remove_cursor(Cursor *cursor);
// The other open cursors of the cursor's statement. Start with NULL, which also marks the end.
const Cursor *statement_next_cursor(const Cursor *cursor, const Cursor *after);

// These note what the cursor is about to give, and fail if the statement would then lose rows.
bool statement_note_scan(Cursor *cursor, Scanned scanned);
bool statement_note_dump(Cursor *cursor, Dump *dump);
bool statement_note_comparison(Cursor *cursor, Comparison *comparison); // one other than the open one
