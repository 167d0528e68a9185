// What the command and its hooks agree on. A hook is a library of its own, which has only the inline parts of base/.
#pragma once

#include "base/text.h"

// What DOTNET_JitStdOutFile names, in the folder of the recording. Only a process without a hook writes to it.
#define SHARED_FILE "dotnet.jitsql-0.dasm"
// On Windows, where the hook changes that setting, this one names the folder, with its last separator.
#define FOLDER_VARIABLE "JITSQL_RECORDING"
// The SDK tells the processes that it starts where it lies.
#define SDK_VARIABLE "MSBuildExtensionsPath"
// Of the folder, the program's name, and the first number from 1 that is free.
#define OWN_FILE_FORMAT "%.*s%.*s.%d.dasm"

static inline Text file_stem(Text path) {
  size_t start = path.length;
  while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\') start--;
  Text name = text_from(path, start);
  if (text_ends(name, LITERAL(".dll")) || text_ends(name, LITERAL(".exe"))) name.length -= strlen(".dll");
  return name.length ? name : LITERAL("dotnet");
}

// The name for a process's file, from its words, each of which ends in a NUL: for `dotnet App.dll`, App. Unknown for
// the SDK's own command, as in `dotnet run`, and for the tools that it starts from its folder `sdk`.
static inline Text name_program(Text words, Text sdk) {
  Text program = text_take_until(&words, '\0');
  bool is_host =
      text_equal(file_stem(program), LITERAL("dotnet")) || text_equal(file_stem(program), LITERAL("corerun"));
  for (bool is_first = true; is_host && words.length; is_first = false) {
    Text word = text_take_until(&words, '\0');
    if (text_ends(word, LITERAL(".dll")) || text_ends(word, LITERAL(".exe"))) {
      program = word;
      break;
    }
    if (is_first && text_at(word, 0) != '-' && !text_equal(word, LITERAL("exec"))) return NO_TEXT;
  }
  return sdk.length && text_starts(program, sdk) ? NO_TEXT : file_stem(program);
}
