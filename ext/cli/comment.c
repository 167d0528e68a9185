// `jitsql comment`: the flags of comment.sql.
#include "cli/command.h"

// The script counts a control character as it is, and spelling it out takes more. So text that has grown past the
// limit is made again, for less room.
static int fit_comment(Invocation *invocation, Buffer *text) {
  const char *given = value_of(invocation, "max-bytes");
  double limit = strtod(given ? given : "65536", NULL);
  for (double room = limit;;) {
    int status = run_script_into(invocation, "comment.sql", FOR_PEOPLE, text);
    if (status || (double)text->length <= limit) return status;
    room = floor(room * limit / (double)text->length);
    replace_value(invocation, "max-bytes", arena_format(&invocation->arena, "%.0f", room).data);
    if (invocation->arena.failed) return complain("out of memory");
    buffer_clear(text);
  }
}

static int run_comment(Invocation *invocation) {
  if (value_of(invocation, "script")) return run_report(invocation);
  Buffer text = {0};
  int status = run_script(invocation, "common/open.sql");
  if (!status) status = fit_comment(invocation, &text);
  if (!status && text.length) (void)fwrite(text.data, 1, text.length, stdout); // main reports a failure
  buffer_free(&text);
  return status;
}

// clang-format off
const Command comment_command = {"comment", "Markdown for a pull request: edits, findings, totals and diffs.", {
  COMPARISON_OPERANDS,
  {"max-bytes", PARAMETER_SIZE, .doc = "the most to write; GitHub's 65536 by default"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "regressions to show, and as many improvements; 10 by default"},
  {"context", PARAMETER_COUNT, .letter = 'U', .doc = "lines around each edit; by default the whole method if it fits, else 3"},
  {"title", PARAMETER_TEXT, .doc = "the heading, as Markdown", .is_prose = true},
  {"keep-noise", PARAMETER_SWITCH, .doc = "also show the methods whose only edits are known churn"},
  TOTAL_FLAG,
  COMPARISON_FLAGS,
  SCRIPT_FLAG,
}, run_comment};
// clang-format on
