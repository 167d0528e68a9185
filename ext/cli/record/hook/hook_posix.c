// Preloaded into the programs that `jitsql record` runs. The JIT of .NET appends to one file, whichever process or
// thread it runs in, a word at a time. When it opens that file it gets a stream of ours instead, which gathers what each
// thread prints, and adds only whole listings to a file of this process alone.
#undef _FILE_OFFSET_BITS // it would make fopen another name for fopen64
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/record/hook/hook.h"

// Other systems ignore LD_PRELOAD, and their JITs write to the one file.
#ifdef __linux__

#define FOOTER "\n; Total bytes of code"

typedef struct {
  char *text;
  size_t length, capacity;
  bool has_footer;
} Listing;

static _Thread_local Listing pending;

static bool gather(const char *bytes, size_t count) {
  if (pending.length + count > pending.capacity) {
    size_t capacity = 2 * (pending.length + count);
    char *text = realloc(pending.text, capacity);
    if (!text) return false;
    pending.text = text;
    pending.capacity = capacity;
  }
  size_t from = pending.length - MIN_OF(pending.length, sizeof FOOTER);
  memcpy(pending.text + pending.length, bytes, count);
  pending.length += count;
  pending.has_footer |= memmem(pending.text + from, pending.length - from, FOOTER, strlen(FOOTER)) != NULL;
  return true;
}

// It runs on the thread that prints, under the stream's lock.
static ssize_t print(void *file, const char *bytes, size_t count) {
  if (!count || !gather(bytes, count)) return 0;
  if (!pending.has_footer || bytes[count - 1] != '\n') return (ssize_t)count;
  bool is_written = fwrite(pending.text, 1, pending.length, file) == pending.length && fflush(file) == 0;
  free(pending.text);
  pending = (Listing){0};
  return is_written ? (ssize_t)count : 0;
}

static int finish(void *file) {
  return fclose(file);
}

// For `dotnet App.dll`, App.
static Text name_program(char *words, size_t capacity) {
  int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  ssize_t length = descriptor < 0 ? 0 : read(descriptor, words, capacity);
  if (descriptor >= 0) close(descriptor);
  Text rest = {words, (size_t)MAX_OF(length, 0)};
  Text name = program_name(text_take_until(&rest, '\0'));
  while (is_host(name) && rest.length) {
    Text word = text_take_until(&rest, '\0');
    if (text_ends(word, LITERAL(".dll"))) name = program_name(word);
  }
  return name;
}

static FILE *open_own_file(Text folder) {
  char words[4 * PATH_MAX];
  Text name = name_program(words, sizeof words);
  for (int number = 1;; number++) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, OWN_FILE_FORMAT, (int)folder.length, folder.data, TEXT_ARGS(name), number);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) return fdopen(descriptor, "w");
    if (errno != EEXIST) return NULL;
  }
}

static FILE *open_file(const char *function, const char *path, const char *mode) {
  Text folder = text_of(path);
  if (!text_ends(folder, LITERAL("/" SHARED_FILE)) || mode[0] != 'a') {
    FILE *(*next)(const char *, const char *) = (FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, function);
    return next(path, mode);
  }
  folder.length -= strlen(SHARED_FILE);
  FILE *file = open_own_file(folder);
  FILE *stream = file ? fopencookie(file, "w", (cookie_io_functions_t){.write = print, .close = finish}) : NULL;
  if (stream) (void)setvbuf(stream, NULL, _IONBF, 0);
  return stream;
}

FILE *fopen(const char *path, const char *mode) {
  return open_file("fopen", path, mode);
}

#ifdef __GLIBC__
FILE *fopen64(const char *path, const char *mode) {
  return open_file("fopen64", path, mode);
}
#endif

#endif
