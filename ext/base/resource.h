// Files that the build compiles in, with scripts/embed. A list ends with a NULL name.
#pragma once

typedef struct {
  const char *name; // without its directory
  const char *text;
} Resource;
