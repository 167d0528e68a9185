// `jitsql same`: whether two methods or benchmarks of one dump are the same code.
#include "cli/command.h"

static int run_same(Invocation *invocation) {
  int status = run_script(invocation, "same/choose.sql");
  return status ? status : run_main_script(invocation, "same.sql");
}

// clang-format off
const Command same_command = {"same", "Whether two methods or benchmarks are the same code: exits with 1 if not.", {
  {"dump", PARAMETER_OPERAND, .doc = "a directory, file, glob or archive"},
  {"a", PARAMETER_OPERAND, .doc = "a method's or JMH benchmark's name, or a part of it in any case; * stands for any text"},
  {"b", PARAMETER_OPERAND, .doc = "the one to compare it with"},
  {"filter", PARAMETER_TEXT, .doc = "keep the listings that match, as in tier=Tier1"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "differing lines to print for each listing; 20 by default"},
  COLOR_FLAG,
  SCRIPT_FLAG,
}, run_same};
// clang-format on
