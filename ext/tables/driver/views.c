#include "tables/driver/views.h"

bool views_install(sqlite3 *db, Error *error) {
  for (const Resource *file = view_files; file->name; file++) {
    int code = sqlite3_exec(db, file->text, NULL, NULL, NULL);
    if (code == SQLITE_READONLY) return true;
    if (code != SQLITE_OK) return fail_sqlite(error, db, "cannot create the views");
  }
  return true;
}
