// What the .NET runtime's helpers do.
#pragma once

#include "base/text.h"

// The first four are counted as checks.
typedef enum {
  HELPER_ALLOCATES,
  HELPER_FAILS_BOUNDS_CHECK,
  HELPER_INITIALISES_CLASS,
  HELPER_IS_WRITE_BARRIER,
  HELPER_THROWS,
  HELPER_NONE
} HelperKind;

enum { CHECK_KINDS = HELPER_THROWS };

typedef struct {
  const char *pattern; // `*` stands for any run of characters
  HelperKind kind;
} Helper;

extern const Helper helpers[]; // ends with HELPER_NONE
extern const char *const check_names[CHECK_KINDS];

HelperKind helper_kind(Text callee);
static inline bool never_returns(HelperKind kind) {
  return kind == HELPER_THROWS || kind == HELPER_FAILS_BOUNDS_CHECK;
}
