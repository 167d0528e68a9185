// `jitsql check`: the limits of check.sql, and then the user's own queries, each of which must return no row.
#include <stdio.h>

#include "cli/command.h"

enum { EXIT_FAILED_CHECK = 1 };

typedef struct {
  size_t queries;
  bool failed;
} Verdict;

static int judge_statement(sqlite3_stmt *statement, void *context) {
  Verdict *verdict = context;
  int code = sqlite3_step(statement);
  if (!sqlite3_column_count(statement) || (code != SQLITE_ROW && code != SQLITE_DONE)) return code;
  printf("%s  query %lu returns %s\n", code == SQLITE_ROW ? "FAIL" : "ok  ", (unsigned long)++verdict->queries,
         code == SQLITE_ROW ? "rows:" : "no row");
  if (code == SQLITE_DONE) return code;
  verdict->failed = true;
  sqlite3_reset(statement);
  return print_table(statement, NULL);
}

static int judge_queries(Invocation *invocation, const char *flag, bool names_files, Verdict *verdict) {
  const char *value;
  for (size_t i = 0; (value = nth_value_of(invocation, flag, i)) != NULL; i++) {
    const char *sql = names_files ? read_sql_file(invocation, value) : value;
    size_t before = verdict->queries;
    int status = sql ? run_sql(invocation, sql, judge_statement, verdict) : EXIT_USAGE;
    if (status) return status;
    if (verdict->queries == before) return complain("--%s '%s' holds no SELECT, so it could never fail", flag, value);
  }
  return 0;
}

static int run_check(Invocation *invocation) {
  int status = run_report_on_one_or_two(invocation);
  if (status == EXIT_USAGE) return status;
  Verdict verdict = {.failed = status != 0};
  status = judge_queries(invocation, "query", false, &verdict);
  if (!status) status = judge_queries(invocation, "query-file", true, &verdict);
  if (status) return status;
  puts(verdict.failed ? "The check failed." : "The check passed.");
  return verdict.failed ? EXIT_FAILED_CHECK : 0;
}

// clang-format off
const Command check_command = {"check", "A gate for CI: exits with 1 past a limit, or on a row of your query.", {
  ONE_OR_TWO_OPERANDS,
  {"max-total-bytes", PARAMETER_NUMBER, .doc = "the most that all pairs may grow together"},
  {"max-total-pct", PARAMETER_NUMBER, .doc = "the same in percent"},
  {"max-method-bytes", PARAMETER_NUMBER, .doc = "the most that any one method may grow"},
  {"max-method-pct", PARAMETER_NUMBER, .doc = "the same in percent"},
  {"max-perf-score-pct", PARAMETER_NUMBER, .doc = "the most that PerfScore's geometric mean may rise, in percent"},
  {"max-method-perf-score-pct", PARAMETER_NUMBER, .doc = "the same for any one method"},
  {"max-added-bytes", PARAMETER_NUMBER, .doc = "the most that new methods may add, less removed ones"},
  {"max-problems", PARAMETER_COUNT, .doc = "rows of `problems` to bear with; 0 by default"},
  COMPARABLE_FLAGS,
  {"query", PARAMETER_LIST, .letter = 'q', .doc = "SQL that must return no row; may be repeated"},
  {"query-file", PARAMETER_LIST, .doc = "the same from a file"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "offending rows to print for each limit; 20 by default"},
  TOTAL_FLAG,
  COMPARISON_FLAGS,
  SCRIPT_FLAG,
}, run_check};
// clang-format on
