// `jitsql assert`: the rules of assert.sql, on the methods of one dump.
#include "cli/command.h"

static int run_assert(Invocation *invocation) {
  return run_main_script(invocation, "assert.sql");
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
