// What the command needs of the operating system.
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/os.h"
#include "cli/command.h"

bool output_is_terminal(void) {
  return isatty(STDOUT_FILENO);
}

int terminal_width(void) {
  struct winsize size;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static Text find_program(const char *program, Arena *arena) {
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

// It lies in the directory above the program's, or in `lib` there.
const char *find_library(const char *program, Arena *arena) {
  static const char *const places[] = {"../jitsql.so", "../lib/jitsql.so"};
  Text directory = find_program(program, arena);
  while (directory.length && text_last(directory) != '/') directory.length--;
  for (size_t i = 0; directory.length && i < COUNT_OF(places); i++) {
    const char *candidate = arena_format(arena, "%.*s%s", (int)directory.length, directory.data, places[i]).data;
    Text found;
    if (candidate && os_absolute_path(candidate, arena, &found) == 0) return found.data;
  }
  return NULL;
}

int replace_process(const char *const *words) {
  execvp(words[0], (char *const *)words);
  return complain("cannot run %s: is it installed, and on the PATH?", words[0]);
}
