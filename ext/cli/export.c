// `jitsql export`. Ctrl-C interrupts SQLite and does not kill the process, so that the unfinished file is removed.
#include <signal.h>

#include "cli/command.h"

static sqlite3 *volatile running; // a signal handler has no other way to it

static void interrupt(int number) {
  sqlite3_interrupt(running); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only sets a flag
}

static int run_export(Invocation *invocation) {
  if (!value_of(invocation, "output")) return complain("export needs a file to write: -o FILE");
  int status = run_script(invocation, "open.sql");
  if (status) return status;
  running = invocation->db;
  void (*on_interrupt)(int) = signal(SIGINT, interrupt);
  void (*on_terminate)(int) = signal(SIGTERM, interrupt);
  status = run_script(invocation, "export.sql");
  (void)signal(SIGINT, on_interrupt);
  (void)signal(SIGTERM, on_terminate);
  return status;
}

// clang-format off
const Command export_command = {"export", "Write the tables and views to a SQLite file that needs no extension.", {
  COMPARISON_OPERANDS,
  {"output", PARAMETER_TEXT, .letter = 'o', .doc = "the file; one that exists is replaced only if it is an export"},
  {"detail", PARAMETER_TEXT, .doc = "whose code to include; changed by default", .choices = "methods changed all"},
  COMPARISON_FLAGS,
}, run_export};
// clang-format on
