// The commands. Those declared here are nothing but their script.
#include "cli/command.h"

// clang-format off
static const Command summary_command = {"summary", "Totals, and the largest changes.", .parameters = {
  COMPARISON_OPERANDS,
  {"top", PARAMETER_NUMBER, .letter = 'n', .doc = "rows in each list; 10 by default"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  SCRIPT_FLAG,
}};

static const Command explain_command = {"explain", "The change in one screen: top edits, calls and loops.", .parameters = {
  COMPARISON_OPERANDS,
  {"top", PARAMETER_NUMBER, .letter = 'n', .doc = "rows in each list; 5 by default"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  SCRIPT_FLAG,
}};

static const Command show_command = {"show", "The diff of each changed method whose name matches.", .parameters = {
  COMPARISON_OPERANDS,
  {"pattern", PARAMETER_OPERAND, .doc = "a part of the name, in any case; * stands for any text"},
  {"ignore", PARAMETER_TEXT, .doc = "what to leave out; addresses by default", .choices = "nothing comments addresses stack registers"},
  {"side-by-side", PARAMETER_SWITCH, .letter = 'y', .doc = "two columns, not a unified diff"},
  {"context", PARAMETER_NUMBER, .letter = 'U', .doc = "lines around each edit; 3 by default"},
  {"width", PARAMETER_NUMBER, .doc = "of both columns together; by default the terminal's, or 160"},
  {"top", PARAMETER_NUMBER, .letter = 'n', .doc = "methods to show, largest change first; 20 by default"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  SCRIPT_FLAG,
}};
// clang-format on

extern const Command query_command, shell_command;

extern const Command analyze_command;
extern const Command comment_command;
extern const Command asmdiffs_command;
extern const Command check_command;
extern const Command profile_command;
extern const Command graph_command;
extern const Command export_command;
extern const Command history_command;
extern const Command html_command;

const Command *const commands[] = {&summary_command,
                                   &explain_command,
                                   &show_command,
                                   &query_command,
                                   &shell_command,
#if __has_include("cli/analyze.c")
                                   &analyze_command,
#endif
#if __has_include("cli/comment.c")
                                   &comment_command,
#endif
#if __has_include("cli/asmdiffs.c")
                                   &asmdiffs_command,
#endif
#if __has_include("cli/check.c")
                                   &check_command,
#endif
#if __has_include("cli/profile.c")
                                   &profile_command,
#endif
#if __has_include("cli/graph.c")
                                   &graph_command,
#endif
#if __has_include("cli/export.c")
                                   &export_command,
#endif
#if __has_include("cli/history.c")
                                   &history_command,
#endif
#if __has_include("cli/html.c")
                                   &html_command,
#endif
                                   NULL};
