// The parts of `jitsql record`. The runtimes write into a temporary folder, from which the files that hold listings are
// copied to the user's. A function that returns int gives 0, or EXIT_USAGE after saying what is wrong.
#pragma once

#include "base/os.h"
#include "cli/command.h"

// The list in the user's folder, and how those of its lines start that name a library's method that was not compiled.
#define LIST_NAME ".jitsql-recording"
#define UNCOMPILED_MARK "not compiled: "

typedef struct {
  Invocation *invocation;
  Arena *arena;
  const char *folder;  // the user's
  const char *scratch; // ours, which is removed at the end
  const char *printed; // in that, where the runtimes write NAME.NUMBER.EXTENSION; words may precede the number
} Recording;

extern const Resource record_files[]; // the hook, and the driver's sources

// scratch.c
int scratch_create(Recording *recording);
void scratch_remove(const Recording *recording);
const char *path_in(const Recording *recording, const char *folder, const char *name); // empty without memory
int unpack_files(const Recording *recording, const char *prefix); // those of record_files, into the scratch folder
int read_whole_file(Arena *arena, const char *path, Text *text);  // gives an errno, and says nothing

// patterns.c: the values of --methods, in each runtime's language. NULL without memory.
const char *dotnet_patterns(const Recording *recording);
const char *java_print_options(const Recording *recording);

// program.c and library.c
int record_program(const Recording *recording, int *exit_status);
int record_libraries(const Recording *recording);

// folder.c
int folder_check(const Recording *recording);
int folder_replace(const Recording *recording, size_t *count); // the earlier recording by what was printed

// attach_posix.c and attach_windows.c: has each .NET process that starts from now on load the hook.
int attach_hook(const Recording *recording);
