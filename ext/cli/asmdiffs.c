// `jitsql asmdiffs`: the flags of asmdiffs.sql.
#include "cli/command.h"

static int run_asmdiffs(Invocation *invocation) {
  int status = run_script(invocation, "asmdiffs/open.sql");
  return status ? status : run_main_script(invocation, "asmdiffs.sql");
}

// clang-format off
const Command asmdiffs_command = {"asmdiffs", "SuperPMI's summary, from its directories and details CSVs.", {
  {"paths", PARAMETER_OPERANDS, .doc = "asm.* directories and details CSVs, or directories and archives that hold them. "
                                       "superpmi.py deletes its CSVs unless it is run with --skip_cleanup"},
  {"examples", PARAMETER_COUNT, .doc = "improvements to show for each collection, and as many regressions; 3 by default"},
  {"max-lines", PARAMETER_COUNT, .doc = "of each example; 250 by default"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "rows in each list of methods; 20 by default"},
  {"short", PARAMETER_SWITCH, .doc = "the totals alone, without examples and details"},
  SCRIPT_FLAG,
}, run_asmdiffs};
// clang-format on
