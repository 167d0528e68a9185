// What calls and returns do with the registers, on each platform.
#pragma once

#include "isa/isa.h"

// Where the platform is not known, `arguments` and `results` hold those of any, and the other two those of all.
typedef struct {
  Families arguments; // a call may read them
  Families results;   // a caller may read them after a return
  Families clobbered; // a call leaves nothing of use in them, but for its result
  Families preserved; // a callee hands them back as it got them
} Convention;

Convention convention_of(const Body *body);
// The same for one call, which may be of a helper with a convention of its own.
Convention convention_of_call(const Body *body, const Convention *usual, size_t index);
