// The text files that a command writes. Each is checked before any work, gathered in memory, and put in place only when
// all of them are on the disk.
#pragma once

#include "base/buffer.h"
#include "base/replacement.h"
#include "cli/command.h"

typedef struct {
  const char *flag;
  const char *heads[2]; // patterns, with `*`, for the start of the files that it writes
  bool is_format;       // jitsql reads such files, so the head alone does not show that one holds nothing else
} OutputKind;

typedef struct {
  const OutputKind *kind;
  const char *path; // NULL if it is not asked for; `-` for standard output
  Buffer text;
  bool is_stream;
  Replacement place; // unless it is a stream
} Output;

// These return 0, or EXIT_USAGE after saying what is wrong.
int outputs_check(Invocation *invocation, Output *outputs, size_t count);
int outputs_write(Invocation *invocation, Output *outputs, size_t count);

// output_guard.c. Fails if writing over what is at output->place would lose something.
int require_nothing_to_lose(Invocation *invocation, const Output *output);
