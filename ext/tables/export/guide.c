// Fills `contents` and `start_here`, which tell the reader of an export where to begin.
#include "base/resource.h"
#include "tables/export/export.h"

extern const Resource guide_files[];

// Some views work through all the code before their first row. Steps, unlike time, give the same file each time.
enum { MOST_STEPS_TO_FIRST_ROW = 300000 };

static int give_up(void *context) {
  return 1;
}

// A view of the code has rows if its store has.
static bool note_view(Export *export, const char *view, bool has_store) {
  sqlite3_stmt *rows = export_prepare(export, "SELECT 1 FROM \"%s%w\"", has_store ? "_" : "", view);
  if (!rows) return false;
  sqlite3_progress_handler(export->db, MOST_STEPS_TO_FIRST_ROW, give_up, NULL);
  int code = sqlite3_step(rows);
  export_poll_for_interrupts(export);
  bool ok = code == SQLITE_ROW || code == SQLITE_DONE || code == SQLITE_INTERRUPT || export_failed(export);
  sqlite3_finalize(rows);
  if (!ok || code == SQLITE_INTERRUPT) return ok;
  return export_run(export, "UPDATE contents SET has_rows = %d, row_count = nullif(%d, 1) WHERE name = %Q",
                    code == SQLITE_ROW, code == SQLITE_ROW, view);
}

static bool note_table(Export *export, const char *table) {
  return export_run(export,
                    "UPDATE contents SET (row_count, has_rows) = (SELECT count(*), count(*) > 0 FROM \"%w\")"
                    " WHERE name = %Q",
                    table, table);
}

static bool note_objects(Export *export) {
  sqlite3_stmt *objects = export_prepare(
      export, "SELECT name, type = 'view', '_' || name IN (SELECT object FROM help) FROM contents ORDER BY +name");
  bool ok = objects != NULL;
  while (ok && sqlite3_step(objects) == SQLITE_ROW) {
    const char *name = (const char *)sqlite3_column_text(objects, 0);
    if (!name) {
      ok = fail_memory(export->error);
    } else {
      ok = sqlite3_column_int(objects, 1) ? note_view(export, name, sqlite3_column_int(objects, 2))
                                          : note_table(export, name);
    }
  }
  return (sqlite3_finalize(objects) == SQLITE_OK || export_failed(export)) && ok;
}

bool export_guide(Export *export) {
  return export_run(export, "INSERT INTO contents (name, type, doc) SELECT s.name, s.type, h.doc FROM jit_help AS h"
                            " JOIN sqlite_schema AS s ON s.name = h.object"
                            " WHERE h.name = h.object AND h.type IN ('table', 'view') ORDER BY h.rowid") &&
         note_objects(export) && export_run(export, "%s", guide_files[0].text);
}
