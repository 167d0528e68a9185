#include "base/replacement.h"

#include <errno.h>

#include "base/hash.h"

#define PARTIAL_SUFFIX ".partial"
#define LONGEST_PAUSE_NS INT64_C(600000000000)

enum { UNIQUE_DIGITS = 8, LONGEST_STEM = 200, MOST_TRIES = 100 };

int replacement_find(Replacement *replacement, const char *path, Arena *arena) {
  *replacement = (Replacement){0};
  int code = os_status(path, &replacement->status);
  replacement->exists = !code;
  if (code && (code != ENOENT || !*path)) return code;
  if (replacement->exists && replacement->status.kind != FILE_REGULAR) return 0;
  return os_final_path(path, arena, &replacement->target);
}

// Renaming asks only the directory, but a file that was made read-only is meant to stay.
int replacement_check_access(const Replacement *replacement, Arena *arena) {
  const char *directory = arena_copy(arena, os_directory_of(replacement->target)).data;
  int code = directory ? os_may_write(directory) : ENOMEM;
  return code || !replacement->exists ? code : os_may_write(replacement->target.data);
}

// How the names of the target's partial files start. It leaves room for the rest in the longest name that a file may
// have.
static Text stem_of(Text target) {
  Text name = text_from(target, os_directory_of(target).length);
  Text stem = text_head(name, LONGEST_STEM);
  while (stem.length && (text_at(name, stem.length) & 0xC0) == 0x80) stem.length--;
  return stem;
}

static bool is_partial_name(Text name, Text stem) {
  return text_take(&name, stem) && text_take(&name, LITERAL(".")) &&
         strspn(name.data, "0123456789abcdef") == UNIQUE_DIGITS &&
         text_equal(text_from(name, UNIQUE_DIGITS), LITERAL(PARTIAL_SUFFIX));
}

bool is_long_untouched(const char *path) {
  FileStatus status;
  return os_status(path, &status) == 0 && os_now_ns() - status.changed_ns > LONGEST_PAUSE_NS;
}

static void remove_abandoned(const char *directory, Text stem, bool (*is_abandoned)(const char *path), Arena *arena) {
  TextList names = {0};
  if (os_list_directory(directory, arena, &names) != 0) return;
  for (size_t i = 0; i < names.count; i++) {
    if (!is_partial_name(names.items[i], stem)) continue;
    const char *path = arena_format(arena, "%s%s", directory, names.items[i].data).data;
    FileStatus status;
    if (path && os_status(path, &status) == 0 && status.kind == FILE_REGULAR && is_abandoned(path))
      (void)os_remove(path);
  }
}

int replacement_begin(Replacement *replacement, bool (*is_abandoned)(const char *path), Arena *arena, File *file) {
  *file = (File){0};
  const char *directory = arena_copy(arena, os_directory_of(replacement->target)).data;
  if (!directory) return ENOMEM;
  Text stem = stem_of(replacement->target);
  remove_abandoned(directory, stem, is_abandoned, arena);
  int code = EEXIST;
  for (uint64_t tries = 0; code == EEXIST && tries < MOST_TRIES; tries++) {
    unsigned unique = (unsigned)hash_mix(hash_mix(tries, (uintptr_t)file), (uint64_t)os_now_ns());
    const char *path =
        arena_format(arena, "%s%.*s.%0*x" PARTIAL_SUFFIX, directory, (int)stem.length, stem.data, UNIQUE_DIGITS, unique)
            .data;
    code = path ? os_create(path, replacement->target.data, file) : ENOMEM;
    if (!code) replacement->partial = path;
  }
  return code;
}

int replacement_commit(Replacement *replacement) {
  int code = os_rename(replacement->partial, replacement->target.data);
  if (!code) replacement->partial = NULL;
  return code;
}

void replacement_cancel(Replacement *replacement) {
  if (replacement->partial) (void)os_remove(replacement->partial);
  replacement->partial = NULL;
}
