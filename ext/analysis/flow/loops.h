// The loops among the basic blocks, and the paths that only throw.
#pragma once

#include "analysis/flow/basic_blocks.h"

typedef struct {
  uint32_t header;       // a basic block
  int32_t parent;        // or UNKNOWN
  int32_t depth;         // from 1
  int32_t entries;       // its blocks that are reached from outside
  uint32_t enter, count; // its interval in the tree of loops
  bool is_tested_at_top;
} Loop;

typedef struct {
  int32_t size;      // or UNKNOWN
  double perf_score; // or NAN
} LoopExtent;

typedef struct Loops {
  Loop *items; // in the order of the code
  uint32_t count;
  uint32_t *parents_first;
  int32_t *loop_of;  // for each basic block, the innermost loop around it or UNKNOWN; NULL without loops
  bool *is_throwing; // for each basic block: every way on from it ends in a throw or a trap
  // With loops: the sources of the edges into block b are predecessors[first_predecessor[b] .. first_predecessor[b+1]].
  uint32_t *first_predecessor, *predecessors;
  LoopExtent *extents; // see loop_extents
} Loops;

// Sets body->loops, the loop depths and headers of body->blocks, and Edge.is_back. Needs PART_BASIC_BLOCKS.
void find_loops(Body *body);

static inline int32_t loop_of_block(const Loops *loops, uint32_t basic_block) {
  return loops->loop_of ? loops->loop_of[basic_block] : UNKNOWN;
}
static inline int32_t loop_of_instruction(const Body *body, size_t index) {
  return loop_of_block(body->loops, body->basic_blocks->block_of[index]);
}
static inline bool loop_holds(const Loops *loops, const Loop *loop, uint32_t basic_block) {
  int32_t inner = loops->loop_of[basic_block];
  return inner != UNKNOWN && loops->items[inner].enter - loop->enter < loop->count;
}
// The labelled block that starts the loop, which is its name in SQL; UNKNOWN for no loop.
static inline int32_t loop_label(const Body *body, int32_t loop) {
  if (loop == UNKNOWN) return UNKNOWN;
  return (int32_t)body->instructions.items[body->basic_blocks->items[body->loops->items[loop].header].first].block;
}
static inline bool is_throwing(const Body *body, size_t index) {
  return body->loops->is_throwing[body->basic_blocks->block_of[index]];
}
int32_t loop_depth_of(const Body *body, size_t index); // UNKNOWN if it may be in a loop that the text does not show

// nesting.c
void find_nesting(const Body *body, Loops *loops); // fills all but `is_throwing`, `entries` and `is_tested_at_top`
