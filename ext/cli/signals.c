// While a partial file exists, a signal to stop only interrupts the work, so that the file is removed.
#include <signal.h>

#include "cli/command.h"

// A handler has no other way to these.
static sqlite3 *volatile running;
static volatile sig_atomic_t was_signalled;
static void (*handlers_before[MOST_STOP_SIGNALS])(int);

static void interrupt(int number) {
  was_signalled = true;
  sqlite3_interrupt(running);      // NOLINT(bugprone-signal-handler,cert-sig30-c): it only sets a flag
  (void)signal(number, interrupt); // standard C may have reset it, and Ctrl-C is often pressed twice
}

void catch_stop_signals(sqlite3 *db) {
  running = db;
  for (size_t i = 0; i < MOST_STOP_SIGNALS && stop_signals[i]; i++) {
    handlers_before[i] = signal(stop_signals[i], interrupt);
    if (handlers_before[i] == SIG_IGN) (void)signal(stop_signals[i], SIG_IGN); // as under nohup
  }
}

bool was_asked_to_stop(void) {
  return was_signalled;
}

void release_stop_signals(void) {
  for (size_t i = 0; i < MOST_STOP_SIGNALS && stop_signals[i]; i++) (void)signal(stop_signals[i], handlers_before[i]);
}
