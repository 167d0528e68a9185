// `jitsql export`: the flags of jit_export, which also judges what may be replaced.
#include "cli/command.h"

// With no dump open yet, jit_export checks the place, and then fails for want of one.
static int check_place(sqlite3_stmt *statement, void *context) {
  int code = sqlite3_step(statement);
  return sqlite3_extended_errcode(sqlite3_db_handle(statement)) == RESULT_NO_DUMP ? SQLITE_OK : code;
}

static int run_export(Invocation *invocation) {
  Text path = text_of(value_of(invocation, "output"));
  if (!path.length) return complain("export needs a file to write: -o FILE");
  if (text_equal(path, LITERAL("-"))) return complain("an export is a database, and cannot go to standard output");
  int status = run_sql(invocation, "SELECT 1 FROM jit_export(:output)", check_place, NULL);
  return status ? status : run_report(invocation);
}

// clang-format off
const Command export_command = {"export", "Write the tables and views to a SQLite file that needs no extension.", {
  COMPARISON_OPERANDS,
  {"output", PARAMETER_TEXT, .letter = 'o', .doc = "the file; one that exists is replaced only if it is an export, with nothing added"},
  {"detail", PARAMETER_TEXT, .doc = "whose code to include; all by default", .choices = "methods changed all"},
  COMPARISON_FLAGS,
  SCRIPT_FLAG,
}, run_export};
// clang-format on
