// A block leaks if control may leave it for a place in the method that no edge names: by a branch whose target cannot
// be placed, or by falling into lines that are left out. Any block that reaches a leak may be reached again from there.
#include "analysis/flow/unseen_flow.h"

#include "analysis/flow/basic_blocks.h"
#include "formats/native_binary.h"

typedef enum {
  LEAK_NONE,
  LEAK_TO_ORPHANS,  // a jump through a table that is not printed goes to the blocks that nothing else reaches
  LEAK_PAST_PROLOG, // a compiler has moved rare code out of the function, and it may jump back
  LEAK_ANYWHERE,
} Leak;

static Leak leak_of(const Body *body, uint32_t index) {
  const Meaning *meaning = &body->meanings[index];
  const Instruction *instruction = &body->instructions.items[index];
  bool is_jump = meaning->category == CATEGORY_JUMP;
  if ((!is_jump && meaning->category != CATEGORY_BRANCH) || meaning->target.block != UNKNOWN) return LEAK_NONE;
  if (meaning->target.spelling.data) return meaning->target.data == UNKNOWN ? LEAK_ANYWHERE : LEAK_NONE;
  // Among known addresses, a target that was not found lies outside the method.
  bool is_placed = instruction->address != UNKNOWN;
  if (may_leave_for_own_part(body, index)) return is_placed ? LEAK_PAST_PROLOG : LEAK_ANYWHERE;
  if (!is_jump) return is_placed ? LEAK_NONE : LEAK_ANYWHERE;
  bool is_tail_call = meaning->callee.data || (index && moves_stack_pointer(body, index - 1));
  if (is_tail_call || body->has_groups) return LEAK_NONE;
  if (meaning->traits & TRAIT_INDIRECT) return LEAK_TO_ORPHANS;
  return is_placed ? LEAK_NONE : LEAK_ANYWHERE;
}

static Leak leak_of_block(const Body *body, uint32_t number) {
  const Block *block = &body->blocks.items[number];
  if (block->kind == BLOCK_STUB) return LEAK_NONE;
  bool meets_gap = number + 1 < body->blocks.count ? block[1].after_gap : body->listing->extent != EXTENT_WHOLE;
  if (meets_gap && falls_through(body, block)) return LEAK_ANYWHERE;
  Leak leak = LEAK_NONE;
  for (uint32_t i = block->first; i < block->first + block->count; i++) {
    Leak own = leak_of(body, i);
    leak = MAX_OF(leak, own);
  }
  return leak;
}

// Marks all that the marked blocks reach, or with `backward` all that reach them. No mark goes on from the block
// `last`, which may be UNKNOWN.
static void spread(const Body *body, bool *is_marked, bool backward, int64_t last) {
  // Edges are chained by the block that they are followed from, and numbered from 1.
  uint32_t *first = arena_zeros(body->arena, uint32_t, body->blocks.count);
  uint32_t *next = arena_array(body->arena, uint32_t, body->edges.count + 1);
  uint32_t *stack = arena_array(body->arena, uint32_t, body->blocks.count);
  if (!first || !next || !stack) return;
  for (uint32_t i = 0; i < body->edges.count; i++) {
    uint32_t *chain = &first[backward ? body->edges.items[i].to : body->edges.items[i].from];
    next[i + 1] = *chain;
    *chain = i + 1;
  }
  uint32_t depth = 0;
  for (uint32_t block = 0; block < body->blocks.count; block++) {
    if (is_marked[block]) stack[depth++] = block;
  }
  while (depth) {
    if (stack[--depth] == last) continue;
    for (uint32_t edge = first[stack[depth]]; edge; edge = next[edge]) {
      uint32_t block = backward ? body->edges.items[edge - 1].from : body->edges.items[edge - 1].to;
      if (!is_marked[block]) stack[depth++] = block;
      is_marked[block] = true;
    }
  }
}

// Padding is reached by nothing either, but is no case of a switch.
static bool is_orphan(const Body *body, const Block *block) {
  if (!block->first || !block->count || block->kind == BLOCK_STUB) return false;
  const BasicBlock *start = &body->basic_blocks->items[body->basic_blocks->block_of[block->first]];
  return start->is_root && !start->is_filler && start->first == block->first;
}

// The block that sets up the frame, which happens once; or UNKNOWN. A loop may start further down in it.
static int64_t find_prolog(const Body *body) {
  if (body->listing->extent != EXTENT_WHOLE || is_cold_part(body)) return UNKNOWN;
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (moves_stack_pointer(body, i)) return body->instructions.items[i].block;
  }
  return UNKNOWN;
}

void doubt_loop_depths(Body *body) {
  size_t count = body->blocks.count;
  bool *reaches_leak = arena_zeros(body->arena, bool, count);
  bool *reaches_table = arena_zeros(body->arena, bool, count);
  bool *follows_orphan = arena_zeros(body->arena, bool, count);
  bool *reaches_part = arena_zeros(body->arena, bool, count);
  if (!reaches_leak || !reaches_part || !reaches_table || !follows_orphan) return;
  bool has_leak = false;
  for (uint32_t i = 0; i < count; i++) {
    Leak leak = leak_of_block(body, i);
    has_leak |= leak != LEAK_NONE;
    reaches_leak[i] = leak == LEAK_ANYWHERE;
    reaches_part[i] = leak == LEAK_PAST_PROLOG;
    reaches_table[i] = leak == LEAK_TO_ORPHANS;
    follows_orphan[i] = is_orphan(body, &body->blocks.items[i]);
  }
  if (!has_leak) return;
  spread(body, reaches_leak, true, UNKNOWN);
  if (body->runtime == RUNTIME_NATIVE) spread(body, reaches_part, true, find_prolog(body));
  spread(body, reaches_table, true, UNKNOWN);
  spread(body, follows_orphan, false, UNKNOWN);
  // Nothing branches to a prolog.
  for (size_t i = body->has_prolog_group; i < count; i++) {
    Block *block = &body->blocks.items[i];
    bool may_loop = reaches_leak[i] || reaches_part[i] || (reaches_table[i] && follows_orphan[i]);
    if (!block->loop_depth && may_loop) block->loop_depth = UNKNOWN;
  }
}
