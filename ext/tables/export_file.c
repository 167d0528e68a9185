// An export is written beside its target, and renamed when it is whole, so the target is never half done.
#include "tables/export.h"

#define PARTIAL_SUFFIX ".partial"
#define ABANDONED_AFTER_NS INT64_C(600000000000)

enum { UNIQUE_DIGITS = 8 };

// Through SQLite, because closing a descriptor of our own would drop the locks that this process holds on the file.
static int read_application_id(const char *path, int *id) {
  sqlite3 *db = NULL;
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL);
  if (code == SQLITE_OK) code = sqlite3_prepare_v2(db, "PRAGMA application_id", -1, &statement, NULL);
  if (code == SQLITE_OK && sqlite3_step(statement) == SQLITE_ROW) *id = sqlite3_column_int(statement, 0);
  if (code == SQLITE_OK) code = sqlite3_finalize(statement);
  sqlite3_close(db);
  return code;
}

// SQLite would apply the old file's journal to the new one, and so ruin it.
static bool require_no_journal(Export *export, const char *target) {
  static const char *const suffixes[] = {"-journal", "-wal"};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    FileStatus status;
    const char *journal = arena_format(export->arena, "%s%s", target, suffixes[i]).data;
    if (!journal) return fail_memory(export->error);
    if (os_status(journal, &status) == 0 && status.size)
      return fail(export->error, "%s: another program has changes to it in '%s'", export->failure, journal);
  }
  return true;
}

// An empty file, such as mktemp leaves, has nothing to lose.
static bool require_replaceable(Export *export, const char *target) {
  FileStatus status;
  if (os_status(target, &status) == 0 && (status.kind != FILE_REGULAR || status.size)) {
    int id = 0;
    int code = status.kind == FILE_REGULAR ? read_application_id(target, &id) : SQLITE_NOTADB;
    if (code == SQLITE_NOMEM) return fail_memory(export->error);
    if (code != SQLITE_OK && code != SQLITE_NOTADB)
      return fail(export->error, "%s: it exists and cannot be read: %s", export->failure, sqlite3_errstr(code));
    if (id != EXPORT_APPLICATION_ID)
      return fail(export->error, "%s: it exists and is not a jitsql export, so it is not replaced", export->failure);
  }
  return require_no_journal(export, target);
}

static bool is_partial_of(Text name, Text target_name) {
  return text_take(&name, target_name) && text_take(&name, LITERAL(".")) &&
         strspn(name.data, "0123456789abcdef") == UNIQUE_DIGITS &&
         text_equal(text_from(name, UNIQUE_DIGITS), LITERAL(PARTIAL_SUFFIX));
}

// One that is being written is empty or locked; once whole, it is renamed within moments.
static bool is_abandoned(const char *path) {
  FileStatus status;
  if (os_status(path, &status) != 0 || status.kind != FILE_REGULAR) return false;
  int id;
  int code = read_application_id(path, &id);
  return code == SQLITE_NOTADB || code == SQLITE_CORRUPT ||
         (code == SQLITE_OK && os_now_ns() - status.changed_ns > ABANDONED_AFTER_NS);
}

// Removes what killed exports to this target have left.
static void remove_abandoned(Arena *arena, Text target) {
  Text directory = target;
  while (directory.length && !os_is_separator(text_last(directory))) directory.length--;
  const char *listed = arena_format(arena, "%.*s.", (int)directory.length, directory.data).data;
  TextList names = {0};
  if (!listed || os_list_directory(listed, arena, &names) != 0) return;
  for (size_t i = 0; i < names.count; i++) {
    if (!is_partial_of(names.items[i], text_from(target, directory.length))) continue;
    const char *path = arena_format(arena, "%s/%s", listed, names.items[i].data).data;
    if (path && is_abandoned(path)) (void)os_remove(path);
  }
}

static bool write_file(Export *export, const char *path, bool (*fill)(Export *export)) {
  int code = sqlite3_open_v2(path, &export->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL);
  if (code == SQLITE_CANTOPEN)
    fail(export->error, "%s: its directory is missing or cannot be written to", export->failure);
  bool ok = code == SQLITE_OK ? fill(export) : export_failed(export);
  sqlite3_close(export->db);
  return ok;
}

// If the path is a link, what it leads to is replaced. SQLite must take it neither as a URI nor as `:memory:`.
static Text resolve(Arena *arena, Text path) {
  bool is_special = text_starts(path, LITERAL("file:")) || text_starts(path, LITERAL(":"));
  Text plain = arena_format(arena, "%s%.*s", is_special ? "./" : "", (int)path.length, path.data);
  Text resolved;
  return plain.data && os_absolute_path(plain.data, arena, &resolved) == 0 ? resolved : plain;
}

bool export_replace(Export *export, Text path, bool (*fill)(Export *export)) {
  unsigned unique;
  sqlite3_randomness(sizeof unique, &unique);
  Text target = resolve(export->arena, path);
  if (!target.data) return fail_memory(export->error);
  const char *partial = arena_format(export->arena, "%s.%0*x" PARTIAL_SUFFIX, target.data, UNIQUE_DIGITS, unique).data;
  if (export->arena->failed) return fail_memory(export->error);
  if (!require_replaceable(export, target.data)) return false;
  remove_abandoned(export->arena, target);
  // Checked again, because the writing takes time.
  bool ok = write_file(export, partial, fill) && require_replaceable(export, target.data);
  int code = ok ? os_rename(partial, target.data) : 0;
  if (code) ok = fail(export->error, "%s: %s", export->failure, os_reason(code).text);
  if (!ok) (void)os_remove(partial);
  return ok;
}
