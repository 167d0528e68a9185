#include "analysis/values/liveness.h"

#include "analysis/flow/basic_blocks.h"
#include "isa/convention.h"

static const Families everything = {{UINT64_MAX, UINT64_MAX}};

static Families live_at_exit(const Convention *convention, Exit exit) {
  switch (exit) {
  case EXIT_RETURN: return families_union(convention->results, convention->preserved);
  case EXIT_TAIL_CALL: return families_union(convention->arguments, convention->preserved);
  case EXIT_UNKNOWN: return everything;
  default: return (Families){{0}};
  }
}

static Families live_before(const Body *body, const Convention *usual, size_t index, Families live) {
  const Decoded *decoded = body_decoded(body, index);
  if (!decoded->has_effects) return everything;
  if (decoded->category == CATEGORY_CALL) {
    Convention call = convention_of_call(body, usual, index);
    live = families_union(families_without(live, call.clobbered), call.arguments);
  }
  return families_union(families_without(live, decoded->writes), decoded->reads);
}

void find_liveness(Body *body) {
  const BasicBlocks *blocks = body->basic_blocks;
  Families *after = arena_array(body->arena, Families, body->instructions.count);
  Families *on_entry = arena_zeros(body->arena, Families, blocks->count);
  if (!after || !on_entry) return;
  Convention convention = convention_of(body);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (uint32_t number = blocks->count; number-- > 0;) {
      const BasicBlock *block = &blocks->items[number];
      Families live = live_at_exit(&convention, block->exit);
      for (uint32_t i = 0; i < block->successor_count; i++)
        live = families_union(live, on_entry[blocks->successors[block->first_successor + i]]);
      for (uint32_t i = block->end; i-- > block->first;) {
        after[i] = live;
        live = live_before(body, &convention, i, live);
      }
      has_grown |= memcmp(&live, &on_entry[number], sizeof live) != 0;
      on_entry[number] = live;
    }
  }
  body->live_after = after;
}
