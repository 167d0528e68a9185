// What the command and its hooks agree on. A hook is a library of its own, which has only the inline parts of base/.
#pragma once

#include "base/text.h"

// What DOTNET_JitStdOutFile names, in the folder of the recording. Only a process without a hook writes to it.
#define SHARED_FILE "dotnet.jitsql-0.dasm"
// On Windows, where the hook changes that setting, this one names the folder, with its last separator.
#define FOLDER_VARIABLE "JITSQL_RECORDING"
// Of the folder, the program's name, and the first number from 1 that is free.
#define OWN_FILE_FORMAT "%.*s%.*s.%d.dasm"

static inline Text program_name(Text path) {
  size_t start = path.length;
  while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\') start--;
  Text name = text_from(path, start);
  if (text_ends(name, LITERAL(".dll")) || text_ends(name, LITERAL(".exe"))) name.length -= strlen(".dll");
  return name.length ? name : LITERAL("dotnet");
}

// It runs the first assembly among its arguments.
static inline bool is_host(Text name) {
  return text_equal(name, LITERAL("dotnet")) || text_equal(name, LITERAL("corerun"));
}
