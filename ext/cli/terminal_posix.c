// What the command needs of the operating system.
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/os.h"
#include "cli/command.h"

void terminal_prepare(void) {}

const int stop_signals[MOST_STOP_SIGNALS] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

void fail_writes_past_size_limit(void) {
  (void)signal(SIGXFSZ, SIG_IGN);
}

int descriptor_named(const char *path) {
  Text rest = text_of(path);
  if (text_equal(rest, LITERAL("/dev/stdout"))) return STDOUT_FILENO;
  if (text_equal(rest, LITERAL("/dev/stderr"))) return STDERR_FILENO;
  if (!text_take(&rest, LITERAL("/dev/fd/")) && !text_take(&rest, LITERAL("/proc/self/fd/"))) return UNKNOWN;
  int descriptor = text_take_int32(&rest);
  return rest.length ? UNKNOWN : descriptor;
}

// Opening a descriptor's file anew would truncate it, or write over what the shell has put there.
FILE *open_stream(const char *path) {
  int descriptor = descriptor_named(path);
  if (descriptor < 0) return fopen(path, "wb");
  int copy = dup(descriptor);
  return copy < 0 ? NULL : fdopen(copy, "wb");
}

bool is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

int terminal_width(void) {
  struct winsize size;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

int progress_width(void) {
  enum { USUAL_WIDTH = 80 };
  struct winsize size;
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (foreground > 0 && foreground != getpgrp())) return 0;
  return size.ws_col ? size.ws_col : USUAL_WIDTH;
}

Text find_program(const char *program, Arena *arena) {
  Text found = NO_TEXT;
  if (os_absolute_path("/proc/self/exe", arena, &found) == 0) return found;
  if (strchr(program, '/')) return os_absolute_path(program, arena, &found) == 0 ? found : NO_TEXT;
  for (Text path = text_of(getenv("PATH")); path.length && !found.data;) {
    Text directory = text_take_until(&path, ':');
    const char *candidate = arena_format(arena, "%.*s/%s", (int)directory.length, directory.data, program).data;
    if (candidate && access(candidate, X_OK) == 0) os_absolute_path(candidate, arena, &found);
  }
  return found;
}
