// Usage: connections SQL    Runs it in several connections at once, and prints how many got the rows of a lone run.
#include <pthread.h>
#include <stdio.h>

#include "base/os.h"
#include "host.h"

enum { CONNECTIONS = 4 };

typedef struct {
  pthread_t thread;
  const char *sql;
  uint64_t digest;
  int code;
} Run;

static void *run_sql(void *argument) {
  Run *run = argument;
  run->code = host_run(run->sql, &run->digest);
  return NULL;
}

int main(int count, char **words) {
  uint64_t expected;
  if (count != 2 || host_start() != SQLITE_OK || host_run(words[1], &expected) != SQLITE_OK || !expected) return 1;
  // Else glibc frees the locale of archives with its last user, under a lock that ThreadSanitizer cannot see.
  void *locale = os_enter_utf8_locale();
  Run runs[CONNECTIONS];
  for (Run *run = runs; run < runs + CONNECTIONS; run++) {
    run->sql = words[1];
    if (pthread_create(&run->thread, NULL, run_sql, run)) return 1;
  }
  int agreeing = 0;
  for (Run *run = runs; run < runs + CONNECTIONS; run++) {
    pthread_join(run->thread, NULL);
    agreeing += run->code == SQLITE_OK && run->digest == expected;
  }
  os_leave_locale(locale);
  printf("%d\n", agreeing);
  return 0;
}
