// The checks, allocations, barriers and polls of a listing, and what runs in each of its loops.
#pragma once

#include "analysis/flow/loops.h"
#include "isa/shapes.h"

typedef struct {
  Text detail; // the helper, or a word for a site that calls none
  uint32_t instruction;
  SiteKind kind;
  bool is_inside_helper; // which does more than this, or would not be called for it alone
  bool is_at_handler;    // the instruction that may fault is not known
} Site;

typedef enum { LOOP_PLAIN, LOOP_FAST, LOOP_SLOW } LoopRole;

// Of the instructions that are no padding.
typedef struct {
  int32_t sites[SITE_KINDS];
  int32_t instructions, calls, stack_loads, stack_stores, simd_instructions, simd_bits;
  int32_t stores, branches;           // but those to the stack, and those that only check
  int32_t accesses, indexed_accesses; // loads and stores, but not of the stack
} LoopCounts;

typedef struct {
  LoopCounts own, all; // without the loops inside it, and with them
  LoopRole role;       // a loop inside a copy is a copy too
  bool starts_copy;    // it is the one that was cloned
} LoopWork;

typedef struct Sites {
  uint64_t rules_hash;
  VECTOR(Site) found;     // ordered by instruction
  LoopWork *loops;        // as body->loops has them
  bool *works_on_vectors; // for each basic block; NULL if none does
} Sites;

// Sets body->sites. Needs PART_LOOPS.
void find_sites(Body *body, HelperMemo *memo);

// Whether it goes to another method, by a call or a tail call.
static inline bool leaves_for_method(const Meaning *meaning) {
  return meaning->target.block == UNKNOWN &&
         (meaning->category == CATEGORY_CALL || (meaning->category == CATEGORY_JUMP && meaning->callee.data));
}
// Pushes and pops do not count.
static inline bool may_use_slot(const Meaning *meaning) {
  return (((meaning->traits & TRAIT_NAMES_SLOT) != 0) | (meaning->uses_stack == UNKNOWN)) &
         (meaning->category != CATEGORY_STACK);
}
static inline int32_t add_known(int32_t sum, int64_t more) {
  return sum == UNKNOWN || more == UNKNOWN || sum + more > INT32_MAX ? UNKNOWN : (int32_t)(sum + more);
}
static inline bool is_hot_loop(const Body *body, int32_t loop) {
  return loop != UNKNOWN && body->sites->loops[loop].role != LOOP_SLOW;
}

// In a loop that is no slow copy: 0, 1 or UNKNOWN. No path that only throws is in a loop.
int is_in_hot_loop(const Body *body, size_t index);
static inline int is_hot_site(const Body *body, const Site *site) {
  return site->is_at_handler && body->loops->count ? UNKNOWN : is_in_hot_loop(body, site->instruction);
}
int32_t simd_bits_of(const Body *body, size_t index); // the width of its vector arithmetic, or 0

// loop_work.c
void add_loop_counts(LoopCounts *sum, const LoopCounts *more);
void count_loop_work(const Body *body, Sites *sites);
const LoopExtent *loop_extents(const Body *body); // of each loop; needs PART_LAYOUT. NULL without memory.

// clones.c
void find_clones(const Body *body, Sites *sites);
