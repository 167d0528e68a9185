// True basic blocks. A RyuJIT group may branch in its middle, and a call that throws ends its block in any format.
#pragma once

#include "model/body.h"

typedef enum {
  EXIT_NONE, // it goes on to its successors
  EXIT_RETURN,
  EXIT_TAIL_CALL,
  EXIT_THROW,   // by a trap, or a call that does not return
  EXIT_UNKNOWN, // it may also go to a place that the text does not show
} Exit;

typedef struct {
  uint32_t first, end;                       // its instructions; never none
  uint32_t first_successor, successor_count; // the target of a branch comes before the block that it falls into
  Exit exit;
  bool is_root;          // the first, or one that no earlier root reaches: a handler, or where one resumes
  bool is_filler;        // a root that is only padding or traps, and so never runs
  bool follows_gap;      // lines that are left out may fall into it
  bool has_unseen_cases; // it jumps through a table that is not printed, or not wholly
  bool handles_fault;    // see handler_of
} BasicBlock;

typedef struct BasicBlocks {
  BasicBlock *items;
  uint32_t count;
  uint32_t *successors;
  uint32_t *block_of;      // for each instruction
  bool has_unseen_entries; // code or a table that is not shown may lead to any block
  // For each instruction, the block that takes over if it faults, with the registers as they were before it; else 0.
  // NULL if no instruction has one. Only HotSpot names them.
  uint32_t *handler_of;
} BasicBlocks;

static inline BlockKind kind_of_block_at(const Body *body, size_t index) {
  return body->blocks.items[body->instructions.items[index].block].kind;
}
// A stub is the runtime's code, not the method's, and counts in no finding.
static inline bool is_in_stub(const Body *body, size_t index) {
  return kind_of_block_at(body, index) == BLOCK_STUB;
}
static inline uint32_t successor_of(const BasicBlocks *blocks, uint32_t block, uint32_t number) {
  return blocks->successors[blocks->items[block].first_successor + number];
}

// Sets body->basic_blocks. Needs PART_FLOW.
void find_basic_blocks(Body *body);
