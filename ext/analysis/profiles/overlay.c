// Padding is printed differently: the JIT's one `align` is any number of nops. So the two are walked in step over the
// other instructions, which must be the same, lie at the same offsets and branch to the same places.
#include "analysis/profiles/overlay.h"

#include "isa/likeness.h"

typedef struct {
  const Body *body;
  uint32_t *steps;   // the instructions that are compared
  uint32_t *step_of; // for any instruction, and the end: the number of steps before it
  uint32_t count;
} Side;

static bool is_padding(const Body *body, size_t index) {
  return body->meanings[index].category == CATEGORY_PADDING;
}

static Side list_steps(const Body *body, Arena *arena) {
  size_t count = body->instructions.count;
  Side side = {body, arena_array(arena, uint32_t, count + 1), arena_array(arena, uint32_t, count + 1), 0};
  if (arena->failed) return side;
  for (uint32_t i = 0; i < count; i++) {
    side.step_of[i] = side.count;
    bool is_prefix = body->meanings[i].traits & TRAIT_PREFIX;
    if (!is_padding(body, i) && !is_prefix) side.steps[side.count++] = i;
  }
  side.step_of[count] = side.count;
  side.steps[side.count] = (uint32_t)count;
  return side;
}

static const Instruction *instruction_at(const Side *side, uint32_t step) {
  return &side->body->instructions.items[side->steps[step]];
}

static int64_t target_step(const Side *side, uint32_t step) {
  const Meaning *meaning = &side->body->meanings[side->steps[step]];
  if (meaning->target.block == UNKNOWN || meaning->category == CATEGORY_CALL) return UNKNOWN;
  return side->step_of[side->body->blocks.items[meaning->target.block].first];
}

static bool known_to_differ(int64_t a, int64_t b) {
  return a != UNKNOWN && b != UNKNOWN && a != b;
}

static Text compare_step(const Side *listed, const Side *profile, uint32_t step, Arena *arena) {
  const Instruction *ours = instruction_at(listed, step);
  const Instruction *theirs = instruction_at(profile, step);
  const Block *block = &listed->body->blocks.items[ours->block];
  if (!is_same_instruction(listed->body, listed->steps[step], profile->body, profile->steps[step])) {
    Text operands = theirs->operands;
    return arena_format(arena, "%.*s has `%.*s %.*s` where the profile has `%.*s %.*s`", TEXT_ARGS(block->label),
                        TEXT_ARGS(ours->mnemonic), TEXT_ARGS(ours->operands), TEXT_ARGS(theirs->mnemonic),
                        TEXT_ARGS(text_trim_end(text_head(operands, MIN_OF(operands.length, 60)))));
  }
  if (block->first == listed->steps[step] && known_to_differ(block->offset, theirs->offset)) {
    return arena_format(arena, "%.*s is at offset 0x%X, but at 0x%X in the profile", TEXT_ARGS(block->label),
                        (unsigned)block->offset, (unsigned)theirs->offset);
  }
  if (known_to_differ(target_step(listed, step), target_step(profile, step))) {
    return arena_format(arena, "the `%.*s` in %.*s goes elsewhere in the profile", TEXT_ARGS(ours->mnemonic),
                        TEXT_ARGS(block->label));
  }
  return NO_TEXT;
}

// Padding of the profile's, before that step, belongs to the block whose bytes it is, or else to the one that pads.
static uint32_t block_of_padding(const Side *listed, uint32_t step, int32_t offset) {
  const Body *body = listed->body;
  uint32_t first = step ? listed->steps[step - 1] + 1 : 0;
  uint32_t found = body->instructions.items[step ? first - 1 : 0].block;
  for (uint32_t i = first; i < listed->steps[step]; i++) {
    const Instruction *padding = &body->instructions.items[i];
    int32_t start = body->blocks.items[padding->block].offset;
    if (offset != UNKNOWN && start != UNKNOWN) {
      if (start <= offset) found = padding->block;
    } else if (!is_empty_padding(padding)) {
      return padding->block;
    }
  }
  return found;
}

Overlay overlay_profile(const Body *listed_body, const Body *profile_body, Arena *arena) {
  Side listed = list_steps(listed_body, arena);
  Side profile = list_steps(profile_body, arena);
  Overlay overlay = {arena_array(arena, uint32_t, profile_body->instructions.count + 1), NO_TEXT, 0};
  if (arena->failed) return overlay;
  for (; overlay.agreed < MIN_OF(listed.count, profile.count); overlay.agreed++) {
    overlay.difference = compare_step(&listed, &profile, (uint32_t)overlay.agreed, arena);
    if (overlay.difference.data || arena->failed) return overlay;
  }
  if (listed.count != profile.count || !listed.count) {
    overlay.difference = arena_format(arena, "it has %u instructions besides padding, and the profile has %u",
                                      listed.count, profile.count);
    return overlay;
  }
  for (size_t i = 0; i < profile_body->instructions.count; i++) {
    uint32_t step = profile.step_of[i];
    overlay.blocks[i] = profile.steps[step] == i
                            ? instruction_at(&listed, step)->block
                            : block_of_padding(&listed, step, profile_body->instructions.items[i].offset);
  }
  return overlay;
}
