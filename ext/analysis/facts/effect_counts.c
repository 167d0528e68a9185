#include "analysis/facts/effect_counts.h"

#include "analysis/flow/frame_code.h"
#include "base/hash.h"
#include "base/hash_map.h"

const char *effect_name(size_t effect) {
  static const char *const names[FEATURES] = {
      [EFFECT_HOT_BOUNDS_CHECK] = "hot bounds check",
      [EFFECT_INLINEE] = "inlinee",
      [EFFECT_ALIGNMENT] = "alignment",
      [EFFECT_EPILOG] = "epilog",
      [EFFECT_LOOP] = "loop",
      [EFFECT_TOP_TESTED_LOOP] = "top-tested loop",
      [EFFECT_INDEXED_IN_LOOP] = "indexed access in a loop",
      [EFFECT_STACK_LOAD] = "stack load",
      [EFFECT_STACK_STORE] = "stack store",
      [EFFECT_SAVED_REGISTER] = "saved register",
      [EFFECT_LOAD] = "load",
      [EFFECT_STORE] = "store",
      [EFFECT_MOVE] = "move",
      [EFFECT_BRANCH] = "branch",
      [EFFECT_JUMP] = "jump",
      [EFFECT_CALL] = "call",
      [EFFECT_VEX] = "VEX instruction",
      [EFFECT_SIMD] = "SIMD instruction",
      [FEATURE_HANDLER] = "handler",
  };
  return names[effect] ? names[effect] : site_kind_names[effect];
}

// RyuJIT states the number. HotSpot names those that the code has a safepoint or a note for.
static int32_t count_inlinees(const Body *body) {
  const Details *details = &body->details;
  if (!body->frames.count)
    return add_known(add_known(details->inlinees_pgo, details->inlinees_single_block), details->inlinees_no_pgo);
  HashMap seen;
  if (!hash_map_init(&seen, body->arena, body->frames.count)) return UNKNOWN;
  int32_t count = 0;
  for (const InlineFrame *frame = body->frames.items; frame + 1 < body->frames.items + body->frames.count; frame++) {
    if (frame[1].instruction != frame->instruction || frame[1].depth != frame->depth + 1) continue;
    uint32_t *is_seen = hash_map_slot(&seen, hash_mix(hash_text(frame->method), (uint64_t)frame[1].bci));
    count += !*is_seen;
    *is_seen = 1;
  }
  return count;
}

// RyuJIT has an instruction for it. Elsewhere it is any padding before a loop.
static bool aligns_loop(const Body *body, uint32_t index) {
  if (body->has_groups) return body->meanings[index].traits & TRAIT_NO_OPERANDS;
  int32_t loop = index + 1 < body->instructions.count ? loop_of_instruction(body, index + 1) : UNKNOWN;
  return loop != UNKNOWN && loop != loop_of_instruction(body, index);
}

// It adds rather than branches, since it runs for every instruction of every changed pair.
static void count_instruction(const Meaning *meaning, bool is_in_loop, int32_t counts[FEATURES]) {
  enum { IMPLIED_ACCESS = 1 << CATEGORY_STACK | 1 << CATEGORY_CALL | 1 << CATEGORY_JUMP | 1 << CATEGORY_BRANCH };
  bool uses_slot = may_use_slot(meaning);
  bool uses_other = !uses_slot & !(IMPLIED_ACCESS >> meaning->category & 1);
  counts[EFFECT_STACK_LOAD] += uses_slot & (meaning->reads_memory == 1);
  counts[EFFECT_STACK_STORE] += uses_slot & (meaning->writes_memory == 1);
  counts[EFFECT_LOAD] += uses_other & (meaning->reads_memory == 1);
  counts[EFFECT_STORE] += uses_other & (meaning->writes_memory == 1);
  counts[EFFECT_INDEXED_IN_LOOP] += is_in_loop & ((meaning->shapes & SHAPE_INDEXED) != 0);
  counts[EFFECT_MOVE] += (meaning->shapes & SHAPE_COPY) != 0;
  counts[EFFECT_VEX] += (meaning->shapes & SHAPE_VEX) != 0;
  counts[EFFECT_CALL] += (meaning->category == CATEGORY_CALL) & (meaning->target.block == UNKNOWN);
}

// Sets `is_unsure` if an instruction that is not understood may use a slot.
static void count_block(const Body *body, uint32_t number, int32_t counts[FEATURES], bool *is_unsure) {
  const BasicBlock *block = &body->basic_blocks->items[number];
  BlockKind kind = kind_of_block_at(body, block->first);
  if (kind == BLOCK_STUB) return;
  bool is_in_loop = loop_of_block(body->loops, number) != UNKNOWN;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Meaning *meaning = &body->meanings[i];
    if (meaning->category == CATEGORY_PADDING) {
      counts[EFFECT_ALIGNMENT] += aligns_loop(body, i);
      continue;
    }
    count_instruction(meaning, is_in_loop, counts);
    if (meaning->reads_memory == UNKNOWN) *is_unsure |= may_use_slot(meaning);
    if (meaning->shapes & (SHAPE_SIMD | SHAPE_MAYBE_SIMD)) counts[EFFECT_SIMD] += simd_bits_of(body, i) > 0;
  }
  const Meaning *last = &body->meanings[block->end - 1];
  counts[EFFECT_BRANCH] += last->category == CATEGORY_BRANCH;
  counts[EFFECT_CALL] += last->category == CATEGORY_JUMP && leaves_for_method(last);
  counts[EFFECT_JUMP] += last->category == CATEGORY_JUMP && block->exit != EXIT_TAIL_CALL;
  counts[EFFECT_EPILOG] += kind != BLOCK_FUNCLET && (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL);
  counts[FEATURE_HANDLER] |= kind == BLOCK_FUNCLET;
}

void count_effects(const Body *body, int32_t counts[FEATURES]) {
  memset(counts, 0, FEATURES * sizeof *counts);
  bool is_unsure = false;
  for (uint32_t i = 0; i < body->basic_blocks->count; i++) count_block(body, i, counts, &is_unsure);
  if (is_unsure) counts[EFFECT_STACK_LOAD] = counts[EFFECT_STACK_STORE] = UNKNOWN;
  for (size_t i = 0; i < body->sites->found.count; i++) {
    const Site *site = &body->sites->found.items[i];
    counts[site->kind == SITE_COVARIANCE_CHECK ? SITE_CAST : site->kind]++;
    counts[EFFECT_HOT_BOUNDS_CHECK] += site->kind == SITE_BOUNDS_CHECK && is_in_hot_loop(body, site->instruction) == 1;
  }
  counts[EFFECT_LOOP] = (int32_t)body->loops->count;
  for (uint32_t i = 0; i < body->loops->count; i++)
    counts[EFFECT_TOP_TESTED_LOOP] += body->loops->items[i].is_tested_at_top;
  counts[EFFECT_INLINEE] = count_inlinees(body);
  counts[EFFECT_SAVED_REGISTER] = count_saved_registers(body);
}
