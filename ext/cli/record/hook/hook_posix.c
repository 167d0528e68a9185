// Preloaded into the programs that `jitsql record` runs. The JIT of .NET appends to one file, whichever process or
// thread it runs in, a word at a time. When it opens that file it gets a stream of ours instead, which leads to a file
// of this process alone, and which one thread keeps locked from a listing's header to its footer. To sort the threads'
// words afterwards would not do: the JIT spells labels in buffers that its threads share.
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

typedef struct {
  FILE *stream; // the JIT's
  int file;
  bool is_in_listing;
  char *text; // kept back until the listing is whole, since the process may end at any time
  size_t length, capacity;
} Gate;

static bool keep_back(Gate *gate, Text text) {
  if (gate->length + text.length > gate->capacity) {
    size_t capacity = 2 * (gate->length + text.length);
    char *grown = realloc(gate->text, capacity);
    if (!grown) return false;
    gate->text = grown;
    gate->capacity = capacity;
  }
  memcpy(gate->text + gate->length, text.data, text.length);
  gate->length += text.length;
  return true;
}

static bool pass_on(Gate *gate) {
  Text rest = {gate->text, gate->length};
  gate->length = 0;
  for (ssize_t count; rest.length; rest = text_from(rest, (size_t)MAX_OF(count, 0))) {
    count = write(gate->file, rest.data, rest.length);
    if (count < 0 && errno != EINTR) return false;
  }
  return true;
}

// It runs on the thread that prints, at each of its calls, under the stream's lock. That lock counts, so to take it
// once more is to keep it.
static ssize_t print(void *context, const char *bytes, size_t count) {
  Gate *gate = context;
  Text text = {bytes, count};
  bool is_kept = count && keep_back(gate, text);
  while (text_take(&text, LITERAL("\n"))) continue;
  if (!gate->is_in_listing && text_starts(text, LITERAL("; Assembly listing for method "))) {
    gate->is_in_listing = true;
    flockfile(gate->stream);
  } else if (gate->is_in_listing && text_starts(text, LITERAL("; Total bytes of code"))) {
    gate->is_in_listing = false;
    funlockfile(gate->stream);
  }
  return is_kept && (gate->is_in_listing || pass_on(gate)) ? (ssize_t)count : 0;
}

static int finish(void *context) {
  Gate *gate = context;
  int result = close(gate->file);
  free(gate->text);
  free(gate);
  return result;
}

static Text read_own_words(char *words, size_t capacity) {
  int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? 0 : read(file, words, capacity);
  if (file >= 0) close(file);
  return (Text){words, (size_t)MAX_OF(length, 0)};
}

static int create_own_file(Text folder) {
  char words[4 * PATH_MAX];
  Text name = name_program(read_own_words(words, sizeof words), text_of(getenv(SDK_VARIABLE)));
  if (!name.data) return open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (int number = 1;; number++) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, OWN_FILE_FORMAT, (int)folder.length, folder.data, TEXT_ARGS(name), number);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

static FILE *open_gate(Text folder) {
  Gate *gate = calloc(1, sizeof *gate);
  if (!gate) return NULL;
  gate->file = create_own_file(folder);
  if (gate->file >= 0) gate->stream = fopencookie(gate, "w", (cookie_io_functions_t){.write = print, .close = finish});
  FILE *stream = gate->stream;
  if (stream) (void)setvbuf(stream, NULL, _IONBF, 0);
  if (!stream) finish(gate);
  return stream;
}

static FILE *open_file(const char *function, const char *path, const char *mode) {
  Text name = text_of(path);
  if (text_ends(name, LITERAL("/" SHARED_FILE)) && mode[0] == 'a')
    return open_gate(text_head(name, name.length - strlen(SHARED_FILE)));
  FILE *(*next)(const char *, const char *) = (FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, function);
  return next(path, mode);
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
