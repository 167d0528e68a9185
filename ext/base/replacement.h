// The one way in which jitsql writes over a file: the new one is written beside it, and renamed when it is whole. What
// may be replaced is for the caller to judge. A function that returns int gives 0 or an errno.
#pragma once

#include "base/os.h"

typedef struct {
  Text target; // absolute, at the end of any links; unknown if what is there is not a regular file
  bool exists;
  FileStatus status;   // of what is there
  const char *partial; // the new file, from `begin` until `commit` or `cancel`
} Replacement;

int replacement_find(Replacement *replacement, const char *path, Arena *arena); // changes nothing on disk
int replacement_check_access(const Replacement *replacement, Arena *arena);
// Creates the new file, with the old one's permissions. First it removes those that killed writers of this target have
// left, and of which `is_abandoned` is true.
int replacement_begin(Replacement *replacement, bool (*is_abandoned)(const char *path), Arena *arena, File *file);
int replacement_commit(Replacement *replacement);
void replacement_cancel(Replacement *replacement); // harmless at any time

bool is_long_untouched(const char *path); // for longer than any writer pauses
