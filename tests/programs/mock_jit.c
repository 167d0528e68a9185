// Prints listings as the JIT of .NET does: a word at a time, from several threads, to the end of DOTNET_JitStdOutFile.
// Usage: mock_jit NAME THREADS LISTINGS [cut]    With `cut`, the process is killed in the middle of one more.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_THREADS = 16 };

static FILE *output;
static long listings;
static char shared_label[32]; // as in the JIT, which its threads all write to

static void print_head(long thread, long number) {
  (void)fprintf(output, "; Assembly listing for method T%ld:M%ld() (FullOpts)\n", thread, number);
  (void)fprintf(output, "; Emitting BLENDED_CODE for X64 with AVX - Unix\n; optimized code\n\n");
}

static void *compile(void *argument) {
  long thread = *(long *)argument;
  for (long number = 0; number < listings; number++) {
    print_head(thread, number);
    for (int group = 1; group <= 3; group++) {
      (void)snprintf(shared_label, sizeof shared_label, "G_M000_IG%02d", group);
      sched_yield();
      (void)fprintf(output, "%s:\n       mov      ", shared_label);
      sched_yield();
      (void)fprintf(output, "eax, %ld\n", thread);
    }
    (void)fprintf(output, "       ret      \n");
    (void)fprintf(output, "\n; Total bytes of code %d\n\n", 16);
  }
  return NULL;
}

int main(int count, char **words) {
  const char *path = getenv("DOTNET_JitStdOutFile");
  if (count < 4 || !path || !(output = fopen(path, "a"))) return 1;
  long thread_count = strtol(words[2], NULL, 10);
  listings = strtol(words[3], NULL, 10);
  if (thread_count > MOST_THREADS) return 1;
  pthread_t threads[MOST_THREADS];
  long numbers[MOST_THREADS];
  for (long i = 0; i < thread_count; i++) {
    numbers[i] = i;
    if (pthread_create(&threads[i], NULL, compile, &numbers[i]) != 0) return 1;
  }
  for (long i = 0; i < thread_count; i++) pthread_join(threads[i], NULL);
  if (count == 4) return 0;
  print_head(0, listings);
  return raise(SIGKILL);
}
