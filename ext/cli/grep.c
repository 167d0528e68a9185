// `jitsql grep`: the rows of `matches`, by method.
#include "cli/command.h"

static int run_grep(Invocation *invocation) {
  return run_main_script(invocation, "grep.sql");
}

// clang-format off
const Command grep_command = {"grep", "Where a pattern of instructions occurs; exits with 1 if nowhere.", {
  {"pattern", PARAMETER_OPERAND, .doc = "instructions joined by ; with *, $a, _, [$m], ... and dead $a, as in 'mov [$m], $a; ...; mov _, [$m]'"},
  {"dump", PARAMETER_OPERAND, .doc = "a directory, file, glob or archive"},
  {"count", PARAMETER_SWITCH, .letter = 'c', .doc = "print only the number of matches"},
  {"filter", PARAMETER_TEXT, .doc = "keep the listings that match, as in tier=Tier1"},
  COLOR_FLAG,
  SCRIPT_FLAG,
}, run_grep};
// clang-format on
