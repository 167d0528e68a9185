// What an export may be written over: an empty file that is no input, or an export that holds nothing of the user's and
// that no program is changing.
#include "tables/export/export.h"

enum { MOST_NAMED = 20 };

// Every export lists its own tables, views and columns in `help`, whichever release wrote it and at whatever detail.
// Its indexes have one form, and it has no triggers. ANALYZE ran last, so what follows sqlite_stat1 in the schema came
// later, even under one of our names; but VACUUM moves all views there.
static const char additions_sql[] =
    "WITH objects AS (SELECT rowid AS place, * FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'),"
    "last AS (SELECT rowid AS place FROM sqlite_schema AS s WHERE name = 'sqlite_stat1'"
    "         AND EXISTS (SELECT 1 FROM objects WHERE type = 'view' AND place < s.rowid)),"
    "ours AS MATERIALIZED ("
    "  SELECT * FROM objects AS o WHERE place < coalesce((SELECT place FROM last), place + 1) AND CASE type"
    "    WHEN 'trigger' THEN 0"
    "    WHEN 'index' THEN replace(sql, 'CREATE UNIQUE', 'CREATE') = printf('CREATE INDEX %s_by_%s ON %s (\"%s\")',"
    "      tbl_name, substr(name, length(tbl_name) + 5), tbl_name, substr(name, length(tbl_name) + 5))"
    "    ELSE name IN (SELECT object FROM help) AND sql NOT GLOB 'CREATE VIRTUAL*' END)"
    "SELECT type || ' ' || name FROM objects WHERE place NOT IN (SELECT place FROM ours) "
    "UNION ALL "
    "SELECT 'column ' || t.name || '.' || c.name FROM ours AS t CROSS JOIN pragma_table_xinfo(t.name) AS c "
    "WHERE t.type = 'table' AND (t.name, c.name) NOT IN (SELECT object, name FROM help)";

static int read_application_id(sqlite3 *db, int *id) {
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(db, "PRAGMA application_id", -1, &statement, NULL);
  if (code == SQLITE_OK && sqlite3_step(statement) == SQLITE_ROW) *id = sqlite3_column_int(statement, 0);
  return code == SQLITE_OK ? sqlite3_finalize(statement) : code;
}

// One that is being written is empty or locked; once whole, it is renamed within moments.
bool export_is_abandoned(const char *partial) {
  sqlite3 *db = NULL;
  int id;
  int code = sqlite3_open_v2(partial, &db, SQLITE_OPEN_READONLY, NULL);
  if (code == SQLITE_OK) code = read_application_id(db, &id);
  sqlite3_close(db);
  return code == SQLITE_NOTADB || code == SQLITE_CORRUPT || (code == SQLITE_OK && is_long_untouched(partial));
}

static bool refuse_stranger(Export *export) {
  return fail(export->error, "%s: it exists and is not a jitsql export, so it is not replaced", export->failure);
}

static bool fail_unreadable(Export *export, sqlite3 *db) {
  const char *doing = arena_format(export->arena, "%s: it exists and cannot be read", export->failure).data;
  return doing ? fail_sqlite(export->error, db, doing) : fail_memory(export->error);
}

static bool require_no_additions(Export *export, sqlite3 *db) {
  sqlite3_stmt *rows = NULL;
  if (sqlite3_prepare_v2(db, additions_sql, -1, &rows, NULL) != SQLITE_OK) return fail_unreadable(export, db);
  Buffer list = {0};
  int count = 0;
  while (sqlite3_step(rows) == SQLITE_ROW) {
    Text addition = value_text(sqlite3_column_value(rows, 0));
    if (count++ < MOST_NAMED) buffer_format(&list, "%s%.*s", count > 1 ? ", " : "", TEXT_ARGS(addition));
  }
  if (count > MOST_NAMED) buffer_format(&list, ", and %d more", count - MOST_NAMED);
  if (sqlite3_finalize(rows) != SQLITE_OK) fail_unreadable(export, db);
  if (count && !buffer_string(&list)) fail_memory(export->error);
  if (count) {
    fail(export->error, "%s: that would drop what was added to it: %s. Export to another file, or drop %s first",
         export->failure, list.data, count == 1 ? "that" : "those");
  }
  buffer_free(&list);
  return !export->error->kind;
}

// Through SQLite, because closing a descriptor of our own would drop the locks that this process holds on the file. It
// is opened for writing so that the last connection to a file in WAL mode removes the log, as a reader cannot.
static bool require_plain_export(Export *export, const char *target) {
  sqlite3 *db = NULL;
  int id = 0;
  int code = sqlite3_open_v2(target, &db, SQLITE_OPEN_READWRITE, NULL);
  if (code == SQLITE_OK) code = read_application_id(db, &id);
  bool ok = code != SQLITE_OK && code != SQLITE_NOTADB ? fail_unreadable(export, db)
            : id != EXPORT_APPLICATION_ID              ? refuse_stranger(export)
                                                       : require_no_additions(export, db);
  sqlite3_close(db);
  return ok;
}

// Sets `size` to that of the file beside the target that has this suffix, or to UNKNOWN. Returns its path.
static const char *look_beside(Export *export, const char *target, const char *suffix, int64_t *size) {
  const char *path = arena_format(export->arena, "%s%s", target, suffix).data;
  FileStatus status;
  *size = path && os_status(path, &status) == 0 ? (int64_t)status.size : UNKNOWN;
  if (!path) fail_memory(export->error);
  return path;
}

// What a journal holds may be the user's, and SQLite would apply it to the new file, and so ruin that.
static bool require_no_journal(Export *export, const char *target) {
  static const char *const suffixes[] = {"-journal", "-wal"};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    int64_t size;
    const char *journal = look_beside(export, target, suffixes[i], &size);
    if (size > 0) return fail(export->error, "%s: another program has changes to it in '%s'", export->failure, journal);
  }
  return !export->error->kind;
}

// A log that outlasts our own connection has another, whose later changes would land in the new file.
static bool require_no_other_user(Export *export, const char *target) {
  int64_t size;
  look_beside(export, target, "-wal", &size);
  if (size != UNKNOWN) fail(export->error, "%s: another program has it open in WAL mode", export->failure);
  return !export->error->kind;
}

static bool require_no_input(Export *export, uint64_t identity) {
  const Catalog *catalog = &export->source->catalog;
  for (size_t i = 0; i < catalog->ranges.count; i++) {
    const Dump *dump = catalog->ranges.items[i].dump;
    for (size_t f = 0; dump && f < dump->index->tree.files.count; f++) {
      const SourceFile *file = &dump->index->tree.files.items[f];
      FileStatus status;
      if (!file->size && os_status(file->path, &status) == 0 && status.identity == identity) {
        return fail(export->error, "%s: it is a file of the input '%s', so it is not replaced", export->failure,
                    dump->spec.path.data);
      }
    }
  }
  return true;
}

bool export_may_replace(Export *export, const Replacement *place) {
  const char *target = place->target.data;
  if (!target) return refuse_stranger(export);
  if (!require_no_journal(export, target)) return false;
  FileStatus status;
  if (os_status(target, &status) != 0) return true;
  if (status.kind != FILE_REGULAR) return refuse_stranger(export);
  // An empty file, such as mktemp leaves, has nothing to lose.
  if (!status.size) return require_no_input(export, status.identity);
  return require_plain_export(export, target) && require_no_other_user(export, target);
}
