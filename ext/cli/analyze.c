// `jitsql analyze`: jit-analyze's flags, its summary, and the files that it writes.
#include "cli/output.h"

static const struct {
  OutputKind kind;
  const char *script;
  Audience audience;
} files[] = {
    {{"md", {"```*\nSummary of *```\n<details>\n\n<summary>Detail diffs</summary>\n*"}, .is_format = true},
     "analyze/md.sql",
     FOR_PEOPLE},
    {{"tsv", .heads = {"File\tMethod\tBase *"}}, "analyze/tsv.sql", FOR_PROGRAMS},
    {{"json", .heads = {"[{\"metric\":*", "[]\n"}}, "analyze/json.sql", FOR_PROGRAMS},
};

enum { FILES = COUNT_OF(files) };

static int run_analyze(Invocation *invocation) {
  Output outputs[FILES];
  for (size_t i = 0; i < FILES; i++)
    outputs[i] = (Output){&files[i].kind, .path = value_of(invocation, files[i].kind.flag)};
  int status = outputs_check(invocation, outputs, FILES);
  if (!status) status = run_script(invocation, "analyze/open.sql");
  if (!status) status = run_script(invocation, "analyze/preface.sql");
  if (!status) status = run_main_script(invocation, "analyze.sql");
  for (size_t i = 0; !status && i < FILES; i++) {
    if (outputs[i].path) status = run_script_into(invocation, files[i].script, files[i].audience, &outputs[i].text);
  }
  if (!status) status = outputs_write(invocation, outputs, FILES);
  for (size_t i = 0; i < FILES; i++) buffer_free(&outputs[i].text);
  return status ? status : run_script(invocation, "analyze/status.sql");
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
  {"note", PARAMETER_TEXT, .doc = "text to print above the summary", .is_prose = true},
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
