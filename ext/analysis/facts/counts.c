// Where each side's instructions lie, its traffic to the stack, and its widest vector.
#include "analysis/facts/finders.h"
#include "isa/isa.h"

static int32_t add_known(int32_t sum, int64_t more) {
  return sum == UNKNOWN || more == UNKNOWN || sum + more > INT32_MAX ? UNKNOWN : (int32_t)(sum + more);
}

// Without weights, a block that ends in a throw is taken to be cold.
static bool is_cold(const Body *body, const Block *block) {
  if (!isnan(block->weight)) return block->weight == 0;
  for (uint32_t i = block->first; i < block->first + block->count; i++) {
    if (body->meanings[i].category == CATEGORY_TRAP) return true;
  }
  return false;
}

static void count_blocks(const Body *body, SideCounts *counts) {
  bool has_sizes = true;
  for (size_t i = 0; i < body->blocks.count; i++) {
    const Block *block = &body->blocks.items[i];
    has_sizes &= block->size != UNKNOWN;
    counts->loops += block->loop_header == (int32_t)i;
    if (block->loop_depth > 0) {
      counts->loop_instructions += (int32_t)block->count;
      counts->loop_size = add_known(counts->loop_size, block->size);
    } else if (is_cold(body, block)) {
      counts->cold_instructions += (int32_t)block->count;
      counts->cold_size = add_known(counts->cold_size, block->size);
    } else {
      counts->other_instructions += (int32_t)block->count;
    }
  }
  if (!has_sizes) counts->loop_size = counts->cold_size = UNKNOWN;
}

static void count_instructions_of(const Body *body, SideCounts *counts) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Meaning *meaning = &body->meanings[i];
    bool uses_stack = meaning->uses_stack == 1;
    bool may_use_slot = (meaning->traits & TRAIT_NAMES_SLOT) || meaning->uses_stack == UNKNOWN;
    if (may_use_slot && meaning->category != CATEGORY_STACK) {
      counts->stack_loads = add_known(counts->stack_loads, meaning->reads_memory);
      counts->stack_stores = add_known(counts->stack_stores, meaning->writes_memory);
    }
    // Saving registers and clearing the frame is no vector code.
    if (meaning->vector_bits > counts->vector_bits &&
        !(uses_stack && body->blocks.items[body->instructions.items[i].block].kind != BLOCK_BODY))
      counts->vector_bits = meaning->vector_bits;
  }
}

static SideCounts count_side(const Body *body, const Body *other) {
  SideCounts counts = {0};
  count_blocks(body, &counts);
  count_instructions_of(body, &counts);
  // An excerpt may show added lines alone.
  bool is_shown = body->instructions.count || (body->listing->extent == EXTENT_EXCERPT && other->instructions.count);
  if (!is_shown) memset(&counts, 0xFF, sizeof counts); // all UNKNOWN
  counts.spill_count = body->details.spill_count;
  counts.spill_slots = body->listing->frame_size == UNKNOWN ? UNKNOWN : 0;
  for (size_t i = 0; counts.spill_slots != UNKNOWN && i < body->locals.count; i++)
    counts.spill_slots += body->locals.items[i].number == UNKNOWN;
  return counts;
}

void find_counts(Finder *finder) {
  const Body *bodies = finder->bench->bodies;
  PairCounts counts = {{count_side(&bodies[BASE], &bodies[DIFF]), count_side(&bodies[DIFF], &bodies[BASE])}};
  set_rows(finder, FACT_COUNTS, &counts, 1);
}
