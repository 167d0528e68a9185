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

// A helper's name in the newest runtime. Any other name stays as it is.
Text current_helper_name(Text callee);
bool is_cookie_failure(Text callee);
bool takes_handle_first(Text callee);
// Whether whatever it takes that needs more than 32 bits is an address. Any method of which that is not known does not.
bool takes_no_wide_number(Text callee);

HelperKind helper_kind(Text callee);
static inline bool never_returns(HelperKind kind) {
  return kind == HELPER_THROWS || kind == HELPER_FAILS_BOUNDS_CHECK;
}
