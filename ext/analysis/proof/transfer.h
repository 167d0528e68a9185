// What one step does to its side of the state.
#pragma once

#include "analysis/proof/state.h"

enum { MOST_TRACED = MOST_INPUTS + 3 };

// The values that a step read and made when it last ran.
typedef struct {
  ValueName address; // of its memory; ZERO_BYTES without any
  ValueName inputs;  // all of them together, without the address
  ValueName result;
  ValueName zero_flag;            // a comparison's, which is the same for swapped operands
  ValueName sources[MOST_TRACED]; // the first byte of each input
  uint8_t source_count;
} Trace;

typedef struct {
  Side side;
  bool is_lenient; // see proof.c
} Machine;

// `loaded` names what it finds in memory that is not private, or is ZERO_BYTES if that follows from the address.
void run_step(const Machine *machine, const Step *step, ValueName loaded, Trace *trace);
ValueName name_frame_address(const Machine *machine, int32_t offset);
void set_pointers(const Machine *machine, Pointers pointers);
ValueName name_low_bytes(const Machine *machine, const ValueName *bytes, unsigned size);
