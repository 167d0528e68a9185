// `jitsql comment`: the flags of comment.sql.
#include "cli/command.h"

// clang-format off
const Command comment_command = {"comment", "Markdown for a pull request: edits, findings, totals and diffs.", .parameters = {
  COMPARISON_OPERANDS,
  {"max-bytes", PARAMETER_SIZE, .doc = "the most to write; GitHub's 65536 by default"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "regressions to show, and as many improvements; 10 by default"},
  {"context", PARAMETER_COUNT, .letter = 'U', .doc = "lines around each edit; by default the whole method if it fits, else 3"},
  {"title", PARAMETER_TEXT, .doc = "the heading, as Markdown"},
  {"keep-noise", PARAMETER_SWITCH, .doc = "also show the methods whose only edits are known churn"},
  TOTAL_FLAG,
  COMPARISON_FLAGS,
  SCRIPT_FLAG,
}};
// clang-format on
