// A cursor's life, for the driver and for the automatic index, which scans with a cursor of its own.
#pragma once

#include "tables/driver/table.h"

Cursor *cursor_create(Connection *connection, const Table *table, const Text *declared); // NULL without memory
void cursor_free(Cursor *cursor);                                                        // accepts NULL

// Starts the table with the plan that has been applied. False after an error, or if there are no rows.
bool cursor_start(Cursor *cursor);
void cursor_stop(Cursor *cursor); // also forgets the plan

// The value as SQL sees it: a text is repaired, since it may come from any file.
Value cursor_read(Cursor *cursor, const Column *column);
