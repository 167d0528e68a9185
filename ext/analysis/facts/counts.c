// Where each side's instructions lie, and its effects.
#include "analysis/facts/finders.h"

typedef enum { PLACE_OTHER, PLACE_LOOP, PLACE_COLD } Place;

static Place place_of(const Body *body, uint32_t basic_block, const Block *group) {
  int32_t loop = loop_of_block(body->loops, basic_block);
  if (group->kind == BLOCK_STUB) return PLACE_OTHER;
  if (is_hot_loop(body, loop)) return PLACE_LOOP;
  return loop != UNKNOWN || group->weight == 0 || body->loops->is_throwing[basic_block] ? PLACE_COLD : PLACE_OTHER;
}

static void count_group(const Body *body, const Block *group, SideCounts *counts) {
  const BasicBlocks *blocks = body->basic_blocks;
  uint32_t end = group->first + group->count;
  for (uint32_t first = group->first; first < end;) {
    uint32_t number = blocks->block_of[first];
    uint32_t stop = MIN_OF(blocks->items[number].end, end);
    Place place = place_of(body, number, group);
    int32_t *size = place == PLACE_LOOP ? &counts->loop_size : &counts->cold_size;
    int32_t *instructions = place == PLACE_LOOP ? &counts->loop_instructions : &counts->cold_instructions;
    if (place != PLACE_OTHER && first == group->first) *size = add_known(*size, group->size);
    for (; place != PLACE_OTHER && first < stop; first++)
      *instructions += body->meanings[first].category != CATEGORY_PADDING;
    first = stop;
  }
  if (group->size == UNKNOWN) counts->loop_size = counts->cold_size = UNKNOWN;
}

static void count_loops(const Body *body, SideCounts *counts) {
  for (uint32_t i = 0; i < body->loops->count; i++) {
    const LoopWork *work = &body->sites->loops[i];
    if (work->role == LOOP_SLOW) continue;
    counts->loops++;
    counts->cloned_loops += work->starts_copy;
    counts->vector_loops += work->own.simd_bits > 0;
    counts->loop_vector_bits = MAX_OF(counts->loop_vector_bits, work->own.simd_bits);
  }
}

// An excerpt may show added lines alone.
static bool is_shown(const Body *body, const Body *other) {
  return body->instructions.count || (body->listing->extent == EXTENT_EXCERPT && other->instructions.count);
}

static SideCounts count_side(const Body *body, const Body *other, const int32_t effects[FEATURES]) {
  SideCounts counts = {.stack_loads = effects[EFFECT_STACK_LOAD], .stack_stores = effects[EFFECT_STACK_STORE]};
  for (size_t i = 0; i < body->blocks.count; i++) count_group(body, &body->blocks.items[i], &counts);
  counts.other_instructions = (int32_t)body->instructions.count - counts.loop_instructions - counts.cold_instructions;
  count_loops(body, &counts);
  for (size_t i = 0; effects[EFFECT_SIMD] && i < body->instructions.count; i++)
    counts.vector_bits = MAX_OF(counts.vector_bits, simd_bits_of(body, i));
  if (!is_shown(body, other)) memset(&counts, 0xFF, sizeof counts); // all UNKNOWN
  counts.spill_count = body->details.spill_count;
  counts.spill_slots = body->listing->frame_size == UNKNOWN ? UNKNOWN : 0;
  for (size_t i = 0; counts.spill_slots != UNKNOWN && i < body->locals.count; i++)
    counts.spill_slots += body->locals.items[i].number == UNKNOWN;
  return counts;
}

// A listing without inlinees does not say so, but a whole one would if it had any, as the other side shows.
static void settle_inlinees(const Body bodies[SIDES], int32_t effects[SIDES][FEATURES]) {
  for (int side = BASE; side < SIDES; side++) {
    if (effects[side][EFFECT_INLINEE] == UNKNOWN && effects[!side][EFFECT_INLINEE] != UNKNOWN &&
        bodies[side].listing->extent == EXTENT_WHOLE)
      effects[side][EFFECT_INLINEE] = 0;
  }
}

static void set_effects(Finder *finder) {
  EffectCount rows[EFFECTS];
  size_t count = 0;
  for (int effect = 0; effect < EFFECTS; effect++) {
    // UNKNOWN is too large as well.
    uint32_t base = (uint32_t)finder->effects[BASE][effect];
    uint32_t diff = (uint32_t)finder->effects[DIFF][effect];
    if (base <= MOST_OF_AN_EFFECT && diff <= MOST_OF_AN_EFFECT && (base || diff))
      rows[count++] = (EffectCount){(uint8_t)effect, base & MOST_OF_AN_EFFECT, diff & MOST_OF_AN_EFFECT};
  }
  set_rows(finder, FACT_EFFECTS, rows, count);
}

void find_counts(Finder *finder) {
  const Body *bodies = finder->bench->bodies;
  for (int side = BASE; side < SIDES; side++) count_effects(&bodies[side], finder->effects[side]);
  settle_inlinees(bodies, finder->effects);
  PairCounts counts = {.has_handlers = finder->effects[BASE][FEATURE_HANDLER]};
  for (int side = BASE; side < SIDES; side++)
    counts.sides[side] = count_side(&bodies[side], &bodies[!side], finder->effects[side]);
  set_rows(finder, FACT_COUNTS, &counts, 1);
  if (is_shown(&bodies[BASE], &bodies[DIFF]) && is_shown(&bodies[DIFF], &bodies[BASE])) set_effects(finder);
}
