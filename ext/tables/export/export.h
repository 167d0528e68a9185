// An export being written. It has a connection of its own, on which the live tables are registered too, so that rows
// go from table to table inside SQLite, and the user's connection and transaction are left alone.
#pragma once

#include "base/file_kinds.h"
#include "base/replacement.h"
#include "tables/driver/table.h"

typedef enum { DETAIL_METHODS, DETAIL_CHANGED, DETAIL_ALL } Detail;

typedef struct {
  Connection *source;
  sqlite3 *db;
  File file; // the same; closing it any earlier would drop the lock of `db`
  Detail detail;
  bool has_diff;
  bool lacks_code; // of some listing
  Progress progress;
  Arena *arena;
  Error *error;
  const char *failure; // how a message starts
  Text missing;        // see missing.c
  int64_t bytes, listings, views, omitted_views;
} Export;

// export.c
void export_poll_for_interrupts(Export *export);

// sql.c. Formats are those of sqlite3_mprintf. All report failure in export->error.
bool export_failed(Export *export); // takes the connection's latest error; returns false
bool export_run(Export *export, const char *format, ...);
sqlite3_stmt *export_prepare(Export *export, const char *format, ...);
bool export_integer(Export *export, const char *sql, int64_t *integer);

// schema.c
bool export_create_catalog(Export *export); // the tables that describe the file
// With the visible columns, their descriptions and the keys.
bool export_create_table(Export *export, const Table *table);
bool export_create_indexes(Export *export, const Table *table);
bool export_create_view(Export *export, const Table *table, const char *select); // that stands for the table

// rows.c
bool export_tables(Export *export);
bool export_lacks_rows(const Export *export, const Table *table); // has the table, but not all of it

// code.c
bool export_code(Export *export);

// views.c. Of the live tables, only the functions may still be registered.
bool export_views(Export *export);

// guide.c. After export_analyze.
bool export_guide(Export *export);

// missing.c
bool export_watch_name(Export *export, const char *name); // of a table or view that the file may lack
// `rows` is a name or a subquery, or NULL for want of memory. Sets `obstacle` to why they cannot be read, or to NULL.
bool export_try_reading(Export *export, const char *rows, const char **obstacle);

// target.c
bool export_may_replace(Export *export, const Replacement *place); // says why not
bool export_is_abandoned(const char *partial);

// file.c
bool export_find_place(Export *export, Text path, Replacement *place); // fails if nothing may be written there
// Has `fill` write to export->db, and only then puts that file in its place.
bool export_replace(Export *export, Replacement *place, bool (*fill)(Export *export));
