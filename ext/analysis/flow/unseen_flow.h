// Control flow that the text does not show, and what that leaves unknown of its loops.
#pragma once

#include "isa/isa.h"

// For find_loops: a block that is in no loop by the edges, but may be in one by other ways, gets an UNKNOWN depth.
void doubt_loop_depths(Body *body);

// flow.c
int64_t last_instruction(const Body *body, const Block *block); // that is no padding, or UNKNOWN
static inline bool ends_flow(const Meaning *meaning) {
  enum { ALWAYS = 1 << CATEGORY_JUMP | 1 << CATEGORY_RETURN | 1 << CATEGORY_TRAP };
  return meaning->category == CATEGORY_CALL ? never_returns(meaning->callee) : ALWAYS >> meaning->category & 1;
}
bool falls_through(const Body *body, const Block *block);
static inline bool moves_stack_pointer(const Body *body, size_t index) {
  return body->meanings[index].traits & TRAIT_MOVES_STACK_POINTER;
}
