// What a report may be written over: one of its own kind, an empty file, or text that is neither an input nor a dump.
#include <errno.h>

#include "base/file_kinds.h"
#include "cli/output.h"
#include "source/packing.h"
#include "source/tree.h"

enum { HEAD_BYTES = 64 << 10, APPLICATION_ID_AT = 68 };

static int refuse(const Output *output, const char *cause) {
  return complain("cannot write '%s': %s, so it is not replaced", output->path, cause);
}

typedef enum { NOT_INPUT, IN_INPUT_DIRECTORY, NAMED_INPUT } Role;

typedef struct {
  uint64_t wanted;
  Arena arena;
  size_t depth;
  uint64_t ancestors[DEEPEST_DIRECTORY];
} Search;

// By identity, so that links of any kind are seen through.
static Role role_under(Search *search, const char *path) { // NOLINT(misc-no-recursion): bounded
  FileStatus status;
  if (!path || os_status(path, &status) != 0) return NOT_INPUT;
  if (status.kind != FILE_DIRECTORY) return status.identity == search->wanted ? NAMED_INPUT : NOT_INPUT;
  for (size_t i = 0; i < search->depth; i++) {
    if (search->ancestors[i] == status.identity) return NOT_INPUT;
  }
  TextList names = {0};
  if (search->depth == DEEPEST_DIRECTORY || os_list_directory(path, &search->arena, &names) != 0) return NOT_INPUT;
  search->ancestors[search->depth++] = status.identity;
  bool is_found = false;
  for (size_t i = 0; !is_found && i < names.count; i++)
    is_found = role_under(search, arena_format(&search->arena, "%s/%s", path, names.items[i].data).data);
  search->depth--;
  return is_found ? IN_INPUT_DIRECTORY : NOT_INPUT;
}

// The input is a path, a glob, or a path that goes on into an archive. Nothing is read, since it may be a pipe.
static Role role_in(Search *search, const char *input) {
  Text path = text_of(strcmp(input, "-") == 0 ? "/dev/stdin" : input);
  FileStatus status;
  int code = os_status(path.data, &status);
  while (code == ENOTDIR && os_directory_of(path).length > 1) {
    path = arena_copy(&search->arena, text_head(path, os_directory_of(path).length - 1));
    code = path.data ? os_status(path.data, &status) : ENOMEM;
  }
  if (!code) return role_under(search, path.data);
  Role role = NOT_INPUT;
  TextList matches = {0};
  if (os_glob(input, &search->arena, &matches) != 0) return role;
  for (size_t i = 0; i < matches.count; i++) {
    Role found = role_under(search, matches.items[i].data);
    role = MAX_OF(role, found);
  }
  return role;
}

// A report may be kept in a dump's directory, as SuperPMI keeps its summaries, and be written again.
static int require_no_input(const Invocation *invocation, const Output *output, bool is_own) {
  static const char *const parameters[] = {"base", "diff", "script"};
  Search search = {.wanted = output->place.status.identity};
  int status = 0;
  for (size_t i = 0; !status && i < COUNT_OF(parameters); i++) {
    const char *input = value_of(invocation, parameters[i]);
    Role role = input ? role_in(&search, input) : NOT_INPUT;
    if (role == NAMED_INPUT || (role == IN_INPUT_DIRECTORY && !is_own)) {
      status = complain("cannot write '%s': it is %s input '%s', so it is not replaced", output->path,
                        role == NAMED_INPUT ? "the" : "a file of the", input);
    }
  }
  if (!status && search.arena.failed) status = complain("out of memory");
  arena_free(&search.arena);
  return status;
}

static const char *describe_database(Text head) {
  uint32_t id = 0;
  for (size_t i = 0; i < sizeof id; i++) id = id << 8 | (uint8_t)text_at(head, APPLICATION_ID_AT + i);
  if (id == EXPORT_APPLICATION_ID) return "it is a database, a jitsql export";
  return id == HISTORY_APPLICATION_ID ? "it is a database, a jitsql history" : "it is a SQLite database";
}

// NULL for text, which has a NUL only in UTF-16 and UTF-32.
static const char *describe_binary(Text head) {
  if (text_starts(head, LITERAL("SQLite format 3\0"))) return describe_database(head);
  if (packing_of(head)) return "it is an archive or a compressed file";
  bool is_wide = text_starts(head, LITERAL("\xFF\xFE")) || text_starts(head, LITERAL("\xFE\xFF")) ||
                 text_starts(head, LITERAL("\0\0\xFE\xFF"));
  return !is_wide && text_find_char(head, '\0') ? "it is a binary file and no report" : NULL;
}

// The extension is asked, on a connection of its own, so that the command's method ids do not depend on the old file.
static int require_no_dump(const Invocation *invocation, const Output *output, bool is_own) {
  sqlite3 *db = NULL;
  sqlite3_stmt *statement = NULL;
  int status = open_connection(invocation->library, &db);
  if (!status) {
    int code = sqlite3_prepare_v2(db, "SELECT listings FROM jit_dumps(?)", -1, &statement, NULL);
    if (code == SQLITE_OK) code = sqlite3_bind_text(statement, 1, output->place.target.data, -1, SQLITE_STATIC);
    if (code == SQLITE_OK) code = sqlite3_step(statement);
    if (code == SQLITE_ROW && sqlite3_column_int64(statement, 0)) {
      status = refuse(output, "it is a dump, with listings in it");
    } else if (code == SQLITE_ROW && !is_own) {
      status = refuse(output, "it is a summary or table that jitsql reads as a dump");
    } else if (code != SQLITE_ROW && sqlite3_extended_errcode(db) != RESULT_NO_DUMP) {
      status = complain("cannot write '%s': it exists and cannot be read: %s", output->path, sqlite3_errmsg(db));
    }
  }
  sqlite3_finalize(statement);
  sqlite3_close(db);
  return status;
}

static int read_head(const Output *output, Arena *arena, Text *head) {
  char *bytes = arena_array(arena, char, HEAD_BYTES);
  *head = (Text){bytes, 0};
  File file = {0};
  int code = bytes ? os_open(output->place.target.data, &file) : ENOMEM;
  if (!code) code = os_read(file, 0, bytes, HEAD_BYTES, &head->length);
  os_close(&file);
  return code;
}

static bool is_of_kind(Text head, const OutputKind *kind) {
  for (size_t i = 0; i < COUNT_OF(kind->heads) && kind->heads[i]; i++) {
    if (text_matches(head, text_of(kind->heads[i]))) return true;
  }
  return false;
}

int require_nothing_to_lose(Invocation *invocation, const Output *output) {
  const FileStatus *target = &output->place.status;
  Text head;
  int code = read_head(output, &invocation->arena, &head);
  if (code) return complain("cannot write '%s': it exists and cannot be read: %s", output->path, os_reason(code).text);
  bool is_own = is_of_kind(head, output->kind);
  int status = require_no_input(invocation, output, is_own);
  if (status) return status;
  FileStatus printed;
  if (os_status("/dev/stdout", &printed) == 0 && printed.identity == target->identity)
    return refuse(output, "standard output goes there too");
  if (!head.length || (is_own && !output->kind->is_format)) return 0;
  const char *binary = describe_binary(head);
  if (binary) return refuse(output, binary);
  if (target->size > INT32_MAX) return refuse(output, "it is too large to be a report");
  return require_no_dump(invocation, output, is_own);
}
