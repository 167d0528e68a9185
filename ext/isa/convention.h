// What calls and returns do with the registers, on each platform.
#pragma once

#include "isa/isa.h"

// Where the platform is not known, `arguments` and `results` hold those of any, and the next two those of all.
// A register that is neither clobbered nor preserved may or may not outlast a call.
typedef struct {
  Families arguments;      // a call may read them
  Families results;        // a caller may read them after a return
  Families clobbered;      // a call leaves nothing of use in them, but for its result
  Families preserved;      // a callee hands them back as it got them
  Families half_preserved; // of those, the vectors of which only the low part is handed back
  Families pinned;         // the runtime may read them at any time
  Families frame_pointer;
  Families hidden;      // of the arguments, those that only stubs take
  Families returned;    // of the results, those that the callee's type allows
  Families overwritten; // of the clobbered, those that no caller can count on; it may know the callee better
} Convention;

// Only x64 and arm64 have one.
bool has_convention(const Body *body);
Families all_families(const Body *body); // that a calling convention speaks of
Convention convention_of(const Body *body);
// The same for one call or tail call, which may be of a helper with a convention of its own.
Convention convention_of_call(const Body *body, const Convention *usual, size_t index);
// Which of the registers that an earlier call returned can be arguments of this one. `held` have been set since.
Families results_passed_on(const Body *body, size_t index, Families held, Families returned);
// Whether the text says that a jump is a tail call, or that it is none.
bool is_marked_as_tail_call(const Body *body, size_t index);
bool jumps_to_cold_part(const Body *body, size_t index);
// Whether the runtime may stop here and take any register as a variable's value, as HotSpot does to deoptimise.
static inline bool shows_state(const Body *body, size_t index) {
  return body->meanings[index].traits & TRAIT_SHOWS_STATE;
}
int64_t fault_handler_address(const Body *body, size_t index); // of an implicit exception, or UNKNOWN
bool is_uncommon_trap(const Body *body, size_t index);         // HotSpot goes on in the interpreter
