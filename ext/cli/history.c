// `jitsql history`: gathers a run from two dumps or from exports, adds it to the history, and prints from that.
#include "base/file_kinds.h"
#include "base/os.h"
#include "cli/command.h"

enum { USER_VERSION_AT = 60, APPLICATION_ID_AT = 68, HEADER_BYTES = 100, LOCK_WAIT_MS = 60000 };

typedef struct {
  bool exists; // and is not empty
  bool is_sqlite;
  uint32_t application_id, format;
} Identity;

static uint32_t big_endian(const unsigned char *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// From the header, because ATTACH would create the file, and SQL cannot read the pragmas of an attached one. Only a
// regular file is read, so that a pipe keeps its bytes for the extension.
static Identity identify(const char *path) {
  static const char magic[] = "SQLite format 3";
  FileStatus status;
  if (os_status(path, &status) != 0 || (status.kind == FILE_REGULAR && !status.size)) return (Identity){0};
  unsigned char header[HEADER_BYTES] = {0};
  File file = {0};
  if (status.kind == FILE_REGULAR && os_open(path, &file) == 0) {
    size_t got;
    (void)os_read(file, 0, (char *)header, sizeof header, &got);
    os_close(&file);
  }
  if (memcmp(header, magic, sizeof magic) != 0) return (Identity){.exists = true};
  return (Identity){true, true, big_endian(header + APPLICATION_ID_AT), big_endian(header + USER_VERSION_AT)};
}

static int require_kind(const char *path, const char *kind, uint32_t application_id, uint32_t format) {
  Identity found = identify(path);
  if (!found.exists) return complain("there is no %s in '%s'", kind, path);
  if (found.application_id != application_id) return complain("'%s' is not a jitsql %s", path, kind);
  if (found.format > format)
    return complain("the %s '%s' has format %u, which needs a later jitsql", kind, path, (unsigned)found.format);
  return 0;
}

typedef struct {
  Arena *arena;
  TextList list;
} Paths;

static int keep_paths(sqlite3_stmt *statement, void *context) {
  Paths *paths = context;
  int code;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    Text path = arena_copy(paths->arena, text_of((const char *)sqlite3_column_text(statement, 0)));
    arena_push(paths->arena, &paths->list, path);
  }
  return code;
}

static int note_row(sqlite3_stmt *statement, void *has_row) {
  int code = sqlite3_step(statement);
  *(bool *)has_row = code == SQLITE_ROW;
  return code == SQLITE_ROW ? SQLITE_DONE : code;
}

static int gather_export(const Invocation *invocation, const char *path) {
  static const Command step = {"history", .parameters = {{"export", PARAMETER_TEXT}}};
  Invocation shard = {.command = &step, .values = {path}, .db = invocation->db};
  int status = require_kind(path, "export", EXPORT_APPLICATION_ID, EXPORT_FORMAT);
  if (!status) status = run_script(&shard, "history/attach.sql");
  if (!status) status = run_script(&shard, "history/gather.sql");
  bool has_preface = false; // which views an export has is no part of its format
  if (!status)
    status = run_sql(&shard, "SELECT 1 FROM export.sqlite_schema WHERE name = 'preface'", note_row, &has_preface);
  if (!status && has_preface) status = run_script(&shard, "history/gather_preface.sql");
  if (!status && sqlite3_exec(shard.db, "DETACH export", NULL, NULL, NULL) != SQLITE_OK)
    status = complain("%s", sqlite3_errmsg(shard.db));
  return status;
}

static int gather(Invocation *invocation) {
  Paths paths = {.arena = &invocation->arena};
  int status = run_sql(invocation,
                       "SELECT :base UNION ALL SELECT :diff WHERE :diff IS NOT NULL "
                       "UNION ALL SELECT value FROM json_each(:more)",
                       keep_paths, &paths);
  if (status || invocation->arena.failed) return status ? status : complain("out of memory");
  size_t exports = 0;
  for (size_t i = 0; i < paths.list.count; i++) exports += identify(paths.list.items[i].data).is_sqlite;
  if (!exports && paths.list.count <= 2) {
    status = run_script(invocation, "common/open.sql");
    if (!status) status = run_script(invocation, "history/check_dumps.sql");
    if (!status) status = run_script(invocation, "history/gather.sql");
    return status ? status : run_script(invocation, "history/gather_preface.sql");
  }
  if (value_of(invocation, "exact") || value_of(invocation, "ignore-files") || value_of(invocation, "base-filter") ||
      value_of(invocation, "diff-filter"))
    return complain("an export is already paired: give filters and pairing flags to 'jitsql export'");
  for (size_t i = 0; !status && i < paths.list.count; i++) status = gather_export(invocation, paths.list.items[i].data);
  return status;
}

static int run_history(Invocation *invocation) {
  const char *history = value_of(invocation, "output");
  bool adds = value_of(invocation, "base") != NULL;
  if (!text_of(history).length) return complain("history needs the file that holds it: -o FILE");
  if (text_equal(text_of(history), LITERAL("-")))
    return complain("a history is a database, and cannot go to standard output");
  if (adds && !text_of(value_of(invocation, "label")).length) return complain("a run needs a name: --label LABEL");
  if (!adds && value_of(invocation, "label")) return complain("a run needs two dumps, or exports");
  if (adds && value_of(invocation, "script")) return complain("--script prints a history, and cannot add a run");
  bool creates = adds && !identify(history).exists;
  int status = creates ? 0 : require_kind(history, "history", HISTORY_APPLICATION_ID, HISTORY_FORMAT);
  fail_writes_past_size_limit();
  sqlite3_busy_timeout(invocation->db, LOCK_WAIT_MS); // jobs that end together take turns
  // The history is attached last, so that bad input leaves no empty file.
  if (!status && adds) status = run_script(invocation, "history/begin.sql");
  if (!status && adds) status = gather(invocation);
  if (!status && adds) status = run_script(invocation, "history/check.sql");
  if (!status) status = run_script(invocation, "history/open.sql");
  if (!status && adds) status = run_script(invocation, "history/schema.sql");
  if (status) return status;
  return adds ? run_script(invocation, "history/add.sql") : run_main_script(invocation, "history.sql");
}

// clang-format off
const Command history_command = {"history", "Add a run to a long-lived database, or print its trend.", {
  {"base", PARAMETER_OPTIONAL_OPERAND, .doc = "a directory, file or glob; a posted diff; or an export. Without it, print"},
  {"diff", PARAMETER_OPTIONAL_OPERAND, .doc = "the one to compare it with; after an export, another shard of the run"},
  {"more", PARAMETER_OPERANDS, .doc = "further exports"},
  {"output", PARAMETER_TEXT, .letter = 'o', .doc = "the history; the first run creates it"},
  {"label", PARAMETER_TEXT, .doc = "the run's name; an earlier run of that name is replaced"},
  {"commit", PARAMETER_TEXT, .doc = "the commit that the diff side was built from"},
  {"time", PARAMETER_TEXT, .doc = "its place in the trend, in ISO 8601 or Unix seconds; by default when the label was first added"},
  {"allow-overlap", PARAMETER_SWITCH, .doc = "count a method in each export that has it, where that would be an error"},
  COMPARABLE_FLAGS,
  {"method", PARAMETER_TEXT, .doc = "print the changes of the methods whose key has this text, not the trend"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "how many of the latest rows to print; 20 by default"},
  COMPARISON_FLAGS,
  {"script", PARAMETER_TEXT, .doc = "print with this file, your copy of history.sql in sql/reports"},
}, run_history};
// clang-format on
