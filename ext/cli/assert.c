// `jitsql assert`: the rules of assert.sql, on the methods of one dump.
#include "cli/record/record.h"

static int insert_uncompiled(sqlite3_stmt *statement, void *context) {
  int code = SQLITE_DONE;
  for (Text rest = *(const Text *)context; rest.length && code == SQLITE_DONE;) {
    Text line = text_take_line(&rest);
    if (!text_take(&line, LITERAL(UNCOMPILED_MARK))) continue;
    sqlite3_reset(statement);
    sqlite3_bind_text(statement, 1, line.data, (int)line.length, SQLITE_STATIC);
    code = sqlite3_step(statement);
  }
  return code;
}

// A method that `record` could not compile has no listing, so only the folder's list knows of it.
static int load_uncompiled(Invocation *invocation) {
  const char *path = arena_format(&invocation->arena, "%s/" LIST_NAME, value_of(invocation, "dump")).data;
  Text list;
  if (!path) return complain("out of memory");
  if (read_whole_file(&invocation->arena, path, &list) != 0) return 0;
  int status = run_sql(invocation, "CREATE TEMP TABLE assert_uncompiled (line TEXT)", print_table, NULL);
  return status ? status : run_sql(invocation, "INSERT INTO assert_uncompiled VALUES (?)", insert_uncompiled, &list);
}

static int run_assert(Invocation *invocation) {
  int status = load_uncompiled(invocation);
  return status ? status : run_main_script(invocation, "assert.sql");
}

// clang-format off
const Command assert_command = {"assert", "A gate for CI on some methods' code: exits with 1 if one breaks a rule.", {
  {"dump", PARAMETER_OPERAND, .doc = "a directory, file, glob or archive"},
  {"pattern", PARAMETER_OPERAND, .doc = "a part of the name, in any case; * stands for any text"},
  {"no-loop-checks", PARAMETER_SWITCH, .doc = "no bounds check in a hot loop"},
  {"no-loop-calls", PARAMETER_SWITCH, .doc = "no call in a hot loop"},
  {"no-allocations", PARAMETER_SWITCH, .doc = "no allocation, but on the way to a throw"},
  {"simd", PARAMETER_SWITCH, .doc = "vector arithmetic in a hot loop; in a method without loops, anywhere"},
  {"max-bytes", PARAMETER_COUNT, .doc = "the most code that each method may have"},
  {"no-call", PARAMETER_LIST, .doc = "no call of a method whose name matches this pattern; may be repeated"},
  {"filter", PARAMETER_TEXT, .doc = "keep the listings that match, as in file=App.dasm"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "offending instructions to print for each rule; 20 by default"},
  SCRIPT_FLAG,
}, run_assert};
// clang-format on
