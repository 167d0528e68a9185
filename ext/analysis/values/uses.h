// Which writes can reach each read of a register.
#pragma once

#include "isa/operand.h"

typedef enum {
  USE_OPERAND,  // the instruction itself reads it
  USE_ARGUMENT, // the rest are only possible
  USE_RESULT,   // or a register that is handed back
  USE_STATE,    // at a safepoint, or by an instruction that is not understood
} UseKind;

extern const char *const use_kind_names[];

typedef struct {
  int32_t instruction;
  int32_t definition; // UNKNOWN for the value on entry
  uint8_t family;
  uint8_t kind; // a UseKind
} Use;

typedef struct {
  uint32_t first, end;
} UseSpan;

typedef struct Uses {
  const Use *items; // ordered by instruction, family and definition
  size_t count;
  const UseSpan *spans; // for each instruction, the items among which those that it defines lie; NULL if none are known
  const uint32_t *starts; // likewise the first of those that it reads, and one more for the end
} Uses;

// Past either limit, a listing has only one use, whose instruction is UNKNOWN.
enum { MOST_USES = 1000000, MOST_USE_STEPS = 20000000 };

// Sets body->uses. Needs PART_LIVENESS, and finds none where that tells nothing.
void find_uses(Body *body);
