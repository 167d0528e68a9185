// Usage: failing_allocations ours|sqlite STEP SQL
// Runs the SQL again and again, with every STEP-th allocation of the extension, or of SQLite, failing in its turn. Each
// run must give SQLITE_NOMEM or the right rows, and free everything. Prints those that do not, then the number of runs.
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static bool is_sqlite_failing;
static atomic_long allocations_left, live_blocks;
static sqlite3_mem_methods sqlite_memory;

static bool fails(bool is_sqlite) {
  return is_sqlite == is_sqlite_failing && --allocations_left == 0;
}

static void *counted(void *block) {
  live_blocks += block != NULL;
  return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap chooses these names.
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
  return fails(false) ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
  return fails(false) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
  if (!block) return __wrap_malloc(size);
  return fails(false) ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
  live_blocks -= block != NULL;
  __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void *sqlite_malloc(int size) {
  return fails(true) ? NULL : sqlite_memory.xMalloc(size);
}

static void *sqlite_realloc(void *block, int size) {
  return fails(true) ? NULL : sqlite_memory.xRealloc(block, size);
}

static bool start(void) {
  sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_memory);
  sqlite3_mem_methods failing = sqlite_memory;
  failing.xMalloc = sqlite_malloc;
  failing.xRealloc = sqlite_realloc;
  return sqlite3_config(SQLITE_CONFIG_MALLOC, &failing) == SQLITE_OK && host_start() == SQLITE_OK;
}

int main(int count, char **words) {
  uint64_t expected;
  if (count != 4 || !start() || host_run(words[3], &expected) != SQLITE_OK || !expected) return 1;
  is_sqlite_failing = strcmp(words[1], "sqlite") == 0;
  long step = strtol(words[2], NULL, 10);
  long runs = 0;
  for (long failing = 1; allocations_left <= 0; failing += step, runs++) {
    long blocks = live_blocks;
    sqlite3_int64 bytes = sqlite3_memory_used();
    uint64_t digest;
    allocations_left = failing;
    int code = host_run(words[3], &digest);
    if (code != SQLITE_NOMEM && code != SQLITE_OK) printf("allocation %ld: %s\n", failing, sqlite3_errstr(code));
    if (code == SQLITE_OK && digest != expected) printf("allocation %ld: other rows\n", failing);
    if (live_blocks != blocks || sqlite3_memory_used() != bytes) printf("allocation %ld: a leak\n", failing);
  }
  allocations_left = 0; // what runs at exit, such as gcov, must not fail
  printf("%ld\n", runs);
  return 0;
}
