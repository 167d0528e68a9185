// Files that the build compiles in, with scripts/embed. A list ends with a NULL name.
#pragma once

#include <stddef.h>

typedef struct {
  const char *name; // without its directory
  const char *text; // ends in a NUL
  size_t size;      // without that
} Resource;
