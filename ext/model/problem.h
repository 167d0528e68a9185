// Something that could not be read, or does not add up.
#pragma once

#include "base/text.h"

// Kinds that more than one reader reports. docs/input.md lists them all.
#define PROBLEM_UNREADABLE "unreadable"
#define PROBLEM_UNRECOGNISED "unrecognised"
#define PROBLEM_TOO_LARGE "too-large"
#define PROBLEM_CUT_OFF "cut-off"
#define PROBLEM_INTERLEAVED "interleaved"
#define PROBLEM_FOREIGN_TEXT "foreign-text"
#define PROBLEM_MISMATCH "mismatch"
#define PROBLEM_NO_HEADER "no-header"
#define PROBLEM_NO_CODE "no-code"
#define PROBLEM_BAD_LINE "bad-line"

typedef struct {
  const char *kind;
  Text message;
  int64_t line;    // in the file; UNKNOWN for the file as a whole
  int64_t listing; // a position among the listings of its batch or index, or UNKNOWN
  uint32_t file;
} Problem;
