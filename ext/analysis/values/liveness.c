// Backward over the blocks, to a fixed point. A block is looked at again only when a piece of a register has become
// live after it, so the work is linear in the code however its blocks are ordered.
#include "analysis/values/liveness.h"

#include "analysis/flow/basic_blocks.h"
#include "analysis/values/worklist.h"
#include "isa/convention.h"

// Edges are chained by the block that they enter, and numbered from 1.
typedef struct {
  uint32_t *first, *next, *from;
} Predecessors;

static Predecessors find_predecessors(const BasicBlocks *blocks, Arena *arena) {
  const BasicBlock *last = &blocks->items[blocks->count - 1];
  size_t edges = (size_t)last->first_successor + last->successor_count + 1;
  Predecessors found = {arena_zeros(arena, uint32_t, blocks->count), arena_array(arena, uint32_t, edges),
                        arena_array(arena, uint32_t, edges)};
  for (uint32_t from = 0, edge = 1; !arena->failed && from < blocks->count; from++) {
    for (uint32_t i = 0; i < blocks->items[from].successor_count; i++, edge++) {
      uint32_t *chain = &found.first[blocks->successors[edge - 1]];
      found.next[edge] = *chain;
      found.from[edge] = from;
      *chain = edge;
    }
  }
  return found;
}

static Pieces live_before(const Effect *effect, Pieces live, Pieces everything) {
  return effect->is_opaque ? everything : pieces_union(pieces_without(live, effect->replaces), all_needed(effect));
}

void find_liveness(Body *body, MeaningMemo *memo) {
  const Effects *effects = find_effects(body, memo);
  if (!effects) return;
  const BasicBlocks *blocks = body->basic_blocks;
  Families *after = arena_array(body->arena, Families, body->instructions.count);
  Pieces *on_exit = arena_zeros(body->arena, Pieces, blocks->count);
  Predecessors predecessors = find_predecessors(blocks, body->arena);
  Worklist work;
  if (!worklist_init(&work, body->arena, blocks->count) || body->arena->failed) return;
  Pieces everything = pieces_of(all_families(body));
  for (uint32_t number = blocks->count; number-- > 0;) {
    if (blocks->items[number].exit == EXIT_UNKNOWN) on_exit[number] = everything;
    worklist_add(&work, number);
  }
  while (work.count) {
    uint32_t number = worklist_take(&work);
    const BasicBlock *block = &blocks->items[number];
    Pieces live = on_exit[number];
    for (uint32_t i = block->end; i-- > block->first;) {
      after[i] = families_union(families_of(live), effects->always_live);
      live = live_before(&effects->items[i], live, everything);
    }
    for (uint32_t edge = predecessors.first[number]; edge; edge = predecessors.next[edge]) {
      uint32_t from = predecessors.from[edge];
      if (!pieces_are_empty(pieces_without(live, on_exit[from]))) worklist_add(&work, from);
      on_exit[from] = pieces_union(on_exit[from], live);
    }
  }
  // What the caller gets is live after the instruction that leaves, too.
  for (const BasicBlock *block = blocks->items; block != blocks->items + blocks->count; block++) {
    if (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL)
      after[block->end - 1] = families_union(after[block->end - 1], effects->items[block->end - 1].may_need);
  }
  body->effects = effects;
  body->live_after = after;
}
