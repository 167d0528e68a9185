// What each instruction does with the registers, with what the calling convention adds to calls and returns.
#pragma once

#include "isa/pieces.h"

typedef struct Effect {
  Pieces needs, changes, replaces; // as in Dependence; a call changes its results, and replaces what it clobbers
  Families may_need;               // a call's arguments, a return's results: those that may hold a value there
  Families spoils;                 // a call clobbers them, unless later code shows otherwise by reading them
  Families unlikely;               // results of a call that count only if later code reads them so
  bool is_opaque;                  // it, or a line before it, is not understood, and may need anything
} Effect;

typedef struct Effects {
  Effect *items;        // for each instruction
  Families always_live; // the runtime's own, and the caller's that the method leaves alone
  Families handed_back; // the caller's that it saves and restores
} Effects;

// Needs PART_BASIC_BLOCKS and PART_UNREAD. NULL on a target without a convention, and for rows that cannot be trusted.
const Effects *find_effects(const Body *body, MeaningMemo *memo);

static inline Pieces all_needed(const Effect *effect) {
  return pieces_union(effect->needs, pieces_of_values(effect->may_need));
}
