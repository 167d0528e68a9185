// Registers in the pieces that an instruction can write apart: `sete al` leaves the rest of rax, and `inc` the carry.
#pragma once

#include "isa/isa.h"

// Only x86's first 16 general and vector registers have further pieces.
enum { SECOND_BYTES = 0, GENERAL_TOPS = 16, VECTOR_TOPS = 32, CARRY_PIECE = 48, OVERFLOW_PIECE = 49 };

static inline Pieces pieces_of(Families set) {
  uint64_t general = set.bits[0] & 0xFFFF;
  uint64_t vectors = set.bits[0] >> FIRST_VECTOR & 0xFFFF;
  uint64_t flags = families_have(&set, FAMILY_FLAGS) ? 3 : 0;
  return (Pieces){set,
                  general << SECOND_BYTES | general << GENERAL_TOPS | vectors << VECTOR_TOPS | flags << CARRY_PIECE};
}
static inline Families families_of(Pieces pieces) {
  uint64_t general = (pieces.rest >> SECOND_BYTES | pieces.rest >> GENERAL_TOPS) & 0xFFFF;
  pieces.low.bits[0] |= general | (pieces.rest >> VECTOR_TOPS & 0xFFFF) << FIRST_VECTOR;
  if (pieces.rest >> CARRY_PIECE) families_add(&pieces.low, FAMILY_FLAGS);
  return pieces.low;
}
static inline Pieces pieces_of_family(unsigned family) {
  Families set = {{0}};
  families_add(&set, family);
  return pieces_of(set);
}
// For a value of unknown width: whatever sets a vector sets its low part, but SSE code never sets the rest.
static inline Pieces pieces_of_values(Families set) {
  Pieces pieces = pieces_of(set);
  pieces.rest &= ~(UINT64_C(0xFFFF) << VECTOR_TOPS);
  return pieces;
}

static inline Pieces pieces_union(Pieces a, Pieces b) {
  return (Pieces){families_union(a.low, b.low), a.rest | b.rest};
}
static inline Pieces pieces_common(Pieces a, Pieces b) {
  return (Pieces){families_common(a.low, b.low), a.rest & b.rest};
}
static inline Pieces pieces_without(Pieces a, Pieces b) {
  return (Pieces){families_without(a.low, b.low), a.rest & ~b.rest};
}
static inline bool pieces_are_empty(Pieces pieces) {
  return families_are_empty(pieces.low) && !pieces.rest;
}
static inline bool pieces_meet(Pieces a, Pieces b) {
  return !pieces_are_empty(pieces_common(a, b));
}

// For an instruction that `has_effects`.
Dependence dependence_of(const Body *body, size_t index);
