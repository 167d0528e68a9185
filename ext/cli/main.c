// The jitsql command: loads the extension, binds the command line as parameters, and runs a script of sql/reports.
#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/os.h"
#include "cli/command.h"
#include "cli/progress.h"

// It lies in the directory above the program's, or in `lib` there.
static const char *find_library(const char *program, Arena *arena) {
  static const char *const places[] = {"../" JITSQL_LIBRARY, "../lib/" JITSQL_LIBRARY};
  Text directory = find_program(program, arena);
  while (directory.length && text_last(directory) != '/') directory.length--;
  for (size_t i = 0; directory.length && i < COUNT_OF(places); i++) {
    const char *candidate = arena_format(arena, "%.*s%s", (int)directory.length, directory.data, places[i]).data;
    Text found;
    if (candidate && os_absolute_path(candidate, arena, &found) == 0) return found.data;
  }
  return NULL;
}

int open_connection(const char *library, sqlite3 **db) {
  if (sqlite3_open(":memory:", db) != SQLITE_OK) return complain("out of memory");
  // SQLite would take a misspelt "column" for a string, and a query that tests it could never fail.
  sqlite3_db_config(*db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
  sqlite3_db_config(*db, SQLITE_DBCONFIG_DQS_DDL, 0, NULL);
  sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 1, NULL);
  char *message = NULL;
  int status = sqlite3_load_extension(*db, library, NULL, &message) == SQLITE_OK
                   ? 0
                   : complain("%s", message ? message : "cannot load the extension");
  sqlite3_free(message);
  return status;
}

static int run(Invocation *invocation, const char *program) {
  invocation->library = find_library(program, &invocation->arena);
  if (!invocation->library)
    return complain("cannot find " JITSQL_LIBRARY " in the directory above this program's, or in lib there");
  // One thread uses SQLite here, so it need not lock, nor count its memory.
  sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
#ifdef __GLIBC__
  // Left to itself, glibc raises these as it goes, and then holds on to each thread's large buffers.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
  int status = open_connection(invocation->library, &invocation->db);
  if (status) return status;
  ProgressLine progress;
  progress_start(&progress, invocation->db);
  status = (invocation->command->run ? invocation->command->run : run_report)(invocation);
  progress_stop(&progress);
  return status;
}

static bool asks_for_help(int count, char *const *words) {
  for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
    if (text_is_one_of(text_of(words[i]), "--help -h")) return true;
  }
  return false;
}

static int dispatch(int count, char **words) {
  if (count < 2) return complain("a command is needed; try 'jitsql --help'");
  Text first = text_of(words[1]);
  const Command *const *command = commands;
  while (*command && !text_equal(first, text_of((*command)->name))) command++;
  if (text_equal(first, LITERAL("--version"))) {
    puts("jitsql " JITSQL_VERSION);
  } else if (text_is_one_of(first, "--help -h help")) {
    print_overview();
  } else if (!*command) {
    return complain("there is no command '%s'; try 'jitsql --help'", words[1]);
  } else if (asks_for_help(count, words)) {
    print_command_help(*command);
  } else {
    Invocation invocation = {.command = *command};
    int status = parse_arguments(&invocation, count - 2, words + 2) ? run(&invocation, words[0]) : EXIT_USAGE;
    sqlite3_close(invocation.db);
    arena_free(&invocation.arena);
    return status;
  }
  return 0;
}

int main(int count, char **words) {
  terminal_prepare();
  int status = dispatch(count, words);
  return fflush(stdout) == 0 && !ferror(stdout) ? status : complain("cannot write the output");
}
