// The commands. Those declared here are nothing but their script.
#include "cli/command.h"

// clang-format off
static const Command summary_command = {"summary", "Totals, and the largest changes; of one dump, its largest methods.", .run = run_report_on_one_or_two, .parameters = {
  ONE_OR_TWO_OPERANDS,
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "rows in each list; 10 by default"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  SCRIPT_FLAG,
}};

static const Command explain_command = {"explain", "The change in one screen: top edits, calls and loops.", .parameters = {
  COMPARISON_OPERANDS,
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "rows in each list; 5 by default"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  SCRIPT_FLAG,
}};

static const Command show_command = {"show", "The diff of each changed method whose name matches; of one dump, the code.", .run = run_report_on_one_or_two, .parameters = {
  ONE_OR_TWO_OPERANDS,
  {"pattern", PARAMETER_OPERAND, .doc = "a part of the name, in any case; * stands for any text"},
  {"ignore", PARAMETER_TEXT, .doc = "what to leave out; addresses by default", .choices = "nothing comments addresses stack registers"},
  {"side-by-side", PARAMETER_SWITCH, .letter = 'y', .doc = "two columns, not a unified diff"},
  {"context", PARAMETER_COUNT, .letter = 'U', .doc = "lines around each edit; 3 by default"},
  {"width", PARAMETER_SIZE, .doc = "of both columns together; by default the terminal's, or 160"},
  {"top", PARAMETER_COUNT, .letter = 'n', .doc = "methods to show, largest change first; 20 by default"},
  COMPARISON_FLAGS,
  COLOR_FLAG,
  SCRIPT_FLAG,
}};
// clang-format on

extern const Command same_command, query_command, shell_command, analyze_command, comment_command, asmdiffs_command,
    check_command, profile_command, graph_command, grep_command, export_command, history_command, html_command,
    record_command, assert_command;

const Command *const commands[] = {&summary_command,
                                   &explain_command,
                                   &show_command,
                                   &same_command,
                                   &query_command,
                                   &shell_command,
                                   &analyze_command,
                                   &comment_command,
                                   &asmdiffs_command,
                                   &check_command,
                                   &profile_command,
                                   &graph_command,
                                   &grep_command,
                                   &export_command,
                                   &history_command,
                                   &html_command,
                                   &record_command,
                                   &assert_command,
                                   NULL};
