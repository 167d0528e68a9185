#include "source/piped.h"

#include <errno.h>

#include "base/stream.h"

enum { BLOCK = 256 << 10 };
#define STANDARD_INPUT "stdin"

static bool is_standard_input(const char *path) {
  return text_is_one_of(text_of(path), "- /dev/stdin /dev/fd/0");
}

// Standard input has the stamp 0.
static bool find_stamp(const char *path, uint64_t *stamp) {
  *stamp = 0;
  return is_standard_input(path) || os_is_pipe(path, stamp);
}

static Piped *find_copy(const Pipes *pipes, const char *path) {
  uint64_t stamp;
  FileStatus status;
  bool is_pipe = find_stamp(path, &stamp);
  for (size_t i = pipes->read.count; i-- > 0;) {
    Piped *piped = pipes->read.items[i];
    if (is_pipe ? piped->stamp == stamp : piped->stamp && !strcmp(piped->path, path) && os_status(path, &status))
      return piped;
  }
  return NULL;
}

bool pipes_take(const Pipes *pipes, const char *path) {
  uint64_t stamp;
  return find_stamp(path, &stamp) || find_copy(pipes, path);
}

static bool copy_stream(File stream, const char *path, Spool *content, const Interrupt *interrupt, Error *error) {
  char *block = malloc(BLOCK);
  if (!block) return fail_memory(error);
  while (!error->kind && may_continue(interrupt, error)) {
    size_t got = 0;
    uint64_t offset;
    int code = os_read_stream(stream, block, BLOCK, &got);
    if (code == EAGAIN) continue;
    if (code) fail(error, "cannot read '%s': %s", path, os_reason(code).text);
    if (!got) break;
    spool_append(content, (Text){block, got}, &offset, error);
  }
  free(block);
  return !error->kind;
}

static bool read_whole(Piped *piped, const char *path, const Interrupt *interrupt, Error *error) {
  File stream;
  int code = is_standard_input(path) ? os_open_standard_input(&stream) : os_open(path, &stream);
  if (code) return fail(error, "cannot read '%s': %s", path, os_reason(code).text);
  bool ok = copy_stream(stream, path, &piped->content, interrupt, error);
  os_close(&stream);
  return ok;
}

static Piped *add_copy(Pipes *pipes, const char *path, Store *store, const Interrupt *interrupt, Error *error) {
  const char *name = is_standard_input(path) ? STANDARD_INPUT : path;
  size_t name_size = strlen(name) + 1;
  Piped *piped = calloc(1, sizeof *piped + name_size);
  if (!piped || !vector_push(&pipes->read, piped)) {
    free(piped);
    fail_memory(error);
    return NULL;
  }
  piped->references = 1;
  piped->serial = ++pipes->last_serial;
  memcpy(piped->path, name, name_size);
  spool_start(&piped->content, store);
  find_stamp(path, &piped->stamp);
  piped->is_whole = read_whole(piped, path, interrupt, error);
  uint64_t stamp;
  if (find_stamp(path, &stamp)) piped->stamp = stamp; // writing has changed it
  // Nothing is lost by trying again, if nothing had come when the wait was interrupted.
  if (error->kind != ERROR_INTERRUPTED || piped->content.file.is_open) return piped;
  pipes_forget(pipes, piped);
  return NULL;
}

Piped *pipes_read(Pipes *pipes, const char *path, Store *store, const Interrupt *interrupt, Error *error) {
  Piped *piped = find_copy(pipes, path);
  if (!piped) piped = add_copy(pipes, path, store, interrupt, error);
  if (!piped || !piped->is_whole) {
    fail(error, "cannot read '%s': an earlier query stopped part of the way through it", path);
    return NULL;
  }
  piped->references++;
  // There is nothing to keep, and the next writer may do better.
  if (!piped->content.file.is_open) pipes_forget(pipes, piped);
  return piped;
}

void pipes_forget(Pipes *pipes, const Piped *piped) {
  size_t kept = 0;
  for (size_t i = 0; i < pipes->read.count; i++) {
    Piped *known = pipes->read.items[i];
    if (known != piped) pipes->read.items[kept++] = known;
    if (known == piped) piped_release(known);
  }
  pipes->read.count = kept;
}

void pipes_free(Pipes *pipes) {
  for (size_t i = 0; i < pipes->read.count; i++) piped_release(pipes->read.items[i]);
  vector_free(&pipes->read);
}

void piped_release(Piped *piped) {
  if (!piped || --piped->references) return;
  spool_free(&piped->content);
  free(piped);
}
