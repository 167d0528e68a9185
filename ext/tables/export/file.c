// An export is written beside its target, and renamed when it is whole, so the target is never half done.
#include <errno.h>

#include "tables/export/export.h"

static bool succeeded(Export *export, int code) {
  if (code == ENOMEM) return fail_memory(export->error);
  if (code == ENOENT) return fail(export->error, "%s: its directory is missing", export->failure);
  return !code || fail(export->error, "%s: %s", export->failure, os_reason(code).text);
}

bool export_find_place(Export *export, Text path, Replacement *place) {
  const char *string = arena_copy(export->arena, path).data;
  return succeeded(export, string ? replacement_find(place, string, export->arena) : ENOMEM) &&
         export_may_replace(export, place) && succeeded(export, replacement_check_access(place, export->arena));
}

// The path is absolute, so SQLite takes it neither as a URI nor as `:memory:`.
static bool write_file(Export *export, const char *path, bool (*fill)(Export *export)) {
  int code = sqlite3_open_v2(path, &export->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  bool ok = code == SQLITE_OK ? fill(export) : export_failed(export);
  sqlite3_close(export->db);
  return ok;
}

bool export_replace(Export *export, Replacement *place, bool (*fill)(Export *export)) {
  bool ok = succeeded(export, replacement_begin(place, export_is_abandoned, export->arena, &export->file)) &&
            write_file(export, place->partial, fill);
  os_close(&export->file);
  // The target is checked again, because the writing takes time.
  ok = ok && export_may_replace(export, place) && succeeded(export, replacement_commit(place));
  replacement_cancel(place);
  return ok;
}
