// `jitsql analyze`: jit-analyze's flags, its summary, and the files that it writes.
#include <stdio.h>

#include "cli/command.h"

static int write_files(Invocation *invocation) {
  static const char *const formats[] = {"md", "tsv", "json"};
  int status = 0;
  for (size_t i = 0; !status && i < COUNT_OF(formats); i++) {
    char script[32];
    sqlite3_snprintf(sizeof script, script, "analyze_%s.sql", formats[i]);
    const char *path = value_of(invocation, formats[i]);
    if (path) status = run_script_into(invocation, script, path);
  }
  return status;
}

static int run_analyze(Invocation *invocation) {
  int status = run_script(invocation, "analyze_open.sql");
  if (!status) status = run_script(invocation, "analyze.sql");
  if (!status) status = write_files(invocation);
  return status ? status : run_script(invocation, "analyze_status.sql");
}

// clang-format off
const Command analyze_command = {"analyze", "jit-analyze's summary, with its flags and exit status.", {
  {"base", PARAMETER_TEXT, .letter = 'b', .doc = "the base file or directory"},
  {"diff", PARAMETER_TEXT, .letter = 'd', .doc = "the one to compare it with"},
  {"recursive", PARAMETER_SWITCH, .letter = 'r', .doc = "look in subdirectories too"},
  {"count", PARAMETER_COUNT, .letter = 'c', .doc = "rows in each list; 20 by default"},
  {"metrics", PARAMETER_LIST, .letter = 'm', .doc = "may be repeated; CodeSize by default",
   .choices = "CodeSize PrologSize PerfScore InstrCount AllocSize ExtraAllocBytes DebugClauseCount DebugVarCount "
              "SpillCount SpillWeight ResolutionCount ResolutionWeight"},
  {"warn", PARAMETER_SWITCH, .letter = 'w', .doc = "list the files and methods that are on one side only"},
  {"file-extension", PARAMETER_TEXT, .doc = "of the files to read in a directory; .dasm by default"},
  {"filter", PARAMETER_TEXT, .doc = "a pattern, with * and ?, for their names without the extension"},
  {"note", PARAMETER_TEXT, .doc = "text to print above the summary"},
  {"no-reconcile", PARAMETER_SWITCH, .doc = "leave out methods that are on one side only"},
  {"skip-text-diff", PARAMETER_SWITCH, .doc = "do not report files whose text alone differs"},
  {"concat-files", PARAMETER_SWITCH, .doc = "treat each side as one file"},
  {"md", PARAMETER_TEXT, .doc = "also write the summary to this file, as Markdown"},
  {"tsv", PARAMETER_TEXT, .doc = "write the changed methods to this file, with all metrics"},
  {"json", PARAMETER_TEXT, .doc = "write the changed files and methods to this file"},
  {"override-total-base-metric", PARAMETER_AMOUNT, .doc = "the true total, when only some methods are listed"},
  {"override-total-diff-metric", PARAMETER_AMOUNT, .doc = "the same for the diff side"},
  {"is-diffs-only", PARAMETER_SWITCH, .doc = "only changed methods are listed: do not count unchanged ones"},
  {"is-subset-of-diffs", PARAMETER_SWITCH, .doc = "only some changed methods are listed: do not count methods"},
  {"retain-only-top-files", PARAMETER_SWITCH, .doc = "refused, since it would delete your files"},
  SCRIPT_FLAG,
}, run_analyze};
// clang-format on
