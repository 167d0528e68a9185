// `jitsql profile`: one profile with a heat column, or two compared.
#include "cli/command.h"

static int run_profile(Invocation *invocation) {
  int status = run_script(invocation, "common/open_any.sql");
  if (!status) status = run_script(invocation, "profile/choose.sql");
  if (!status) status = run_main_script(invocation, value_of(invocation, "diff") ? "profile/two.sql" : "profile.sql");
  return status ? status : run_script(invocation, "profile/problems.sql");
}

// clang-format off
const Command profile_command = {"profile", "A profile with a heat column, or two compared.", {
  {"base", PARAMETER_OPERAND, .doc = "perf script with its listings, perf annotate or JMH perfasm: a file, directory or glob"},
  {"diff", PARAMETER_OPTIONAL_OPERAND, .doc = "the one to compare it with"},
  {"method", PARAMETER_TEXT, .letter = 'm', .doc = "a part of the method's or benchmark's name, in any case; * stands for any text"},
  {"event", PARAMETER_TEXT, .letter = 'e', .doc = "the event to show; by default cycles or a clock"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "listings to show, hottest first; 10 by default"},
  {"ignore", PARAMETER_TEXT, .doc = "what to leave out in aligning two; registers by default", .choices = "addresses stack registers"},
  {"context", PARAMETER_COUNT, .letter = 'U', .doc = "lines around samples; by default all, or 3 in a listing of over 200"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  {"script", PARAMETER_TEXT, .doc = "run this file, your copy of profile.sql in sql/reports, or for two of profile/two.sql"},
}, run_profile};
// clang-format on
