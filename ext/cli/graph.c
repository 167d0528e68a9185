// `jitsql graph`: one row of the view `graphs`.
#include "cli/command.h"

static int run_graph(Invocation *invocation) {
  return run_main_script(invocation, "graph.sql");
}

// clang-format off
const Command graph_command = {"graph", "A method's control flow as Graphviz text, shaded by weight or samples.", {
  {"path", PARAMETER_OPERAND, .doc = "a directory, file or glob"},
  {"pattern", PARAMETER_OPERAND, .doc = "the name, or a part of it in any case; * stands for any text"},
  {"filter", PARAMETER_TEXT, .doc = "keep the listings that match, as in tier=Tier1"},
  {"pick", PARAMETER_SIZE, .doc = "which of several matches to draw, from 1"},
  SCRIPT_FLAG,
}, run_graph};
// clang-format on
