#include "isa/action.h"

#include "base/hash.h"
#include "isa/arm64/arm64.h"
#include "isa/x86/x86.h"

enum { FARTHEST_DISPLACEMENT = 1 << 22 };

uint8_t stack_pointer_of(const Body *body) {
  return body->arch == ARCH_ARM64 ? STACK_REGISTER : RSP;
}

uint8_t frame_pointer_of(const Body *body) {
  return body->arch == ARCH_ARM64 ? FRAME_REGISTER : RBP;
}

uint8_t link_register_of(const Body *body) {
  return body->arch == ARCH_ARM64 ? LINK_REGISTER : NO_FAMILY;
}

bool have_same_target(const Body *a, const Body *b) {
  return isa_of(a) == isa_of(b) && a->runtime == b->runtime &&
         text_equal(listing_tag(a->listing, TAG_OS), listing_tag(b->listing, TAG_OS));
}

uint64_t hash_linked_symbol(const Body *body, size_t index) {
  const Instruction *instruction = &body->instructions.items[index];
  if (body->runtime != RUNTIME_NATIVE || body->meanings[index].target.spelling.data) return 0;
  Text symbol = text_after(instruction->comment, LITERAL("<"));
  if (!symbol.length && !is_transfer(body->meanings[index].category))
    symbol = text_after(instruction->operands, LITERAL("<"));
  return symbol.length ? hash_text(symbol) : 0;
}

bool continues_frame(const Body *body) {
  return body->runtime == RUNTIME_DOTNET &&
         (body->listing->osr_entry != UNKNOWN || text_contains(listing_tag(body->listing, TAG_TIER), LITERAL("OSR")));
}

static bool is_modelled(Spot spot) {
  return spot.kind != SPOT_REGISTER || spot.family < FAMILY_FLAGS;
}

void action_add_input(Action *action, Spot spot) {
  if (action->input_count == MOST_INPUTS || !is_modelled(spot)) {
    action->kind = ACTION_UNKNOWN;
  } else {
    action->inputs[action->input_count++] = spot;
  }
}

void action_add_output(Action *action, Spot spot) {
  if (action->output_count == MOST_OUTPUTS || !is_modelled(spot)) {
    action->kind = ACTION_UNKNOWN;
  } else {
    action->outputs[action->output_count++] = spot;
  }
}

static bool is_near(int64_t displacement) {
  return displacement > -FARTHEST_DISPLACEMENT && displacement < FARTHEST_DISPLACEMENT;
}

void action_set_address(Action *action, const Operand *memory) {
  action->has_address = true;
  action->base = memory->reg.family < FAMILY_FLAGS ? memory->reg.family : NO_FAMILY;
  action->base_size = is_vector_family(action->base) ? MOST_BYTES : WORD_BYTES;
  action->index = memory->index;
  action->index_size = is_vector_family(memory->index) ? MOST_BYTES : WORD_BYTES;
  bool is_exact = memory->has_value && is_near(memory->value);
  action->displacement = is_exact ? (int32_t)memory->value : 0;
  action->is_plain = is_exact && action->base != NO_FAMILY && memory->reg.of->bits == 64 && memory->index == NO_FAMILY;
}

static void add_memory(Action *action, const Operand *memory) {
  if (action->has_address) { // a string instruction
    action->is_observable = true;
    if (memory->reg.of) action_add_input(action, register_spot(memory->reg.family, WORD_BYTES, 0));
  } else {
    action_set_address(action, memory);
  }
  if (memory->access == ACCESS_ADDRESS) return;
  action->memory_size = memory->bits >= 8 && memory->bits <= MOST_BYTES * 8 ? (uint8_t)(memory->bits / 8) : 0;
  Spot spot = {.kind = SPOT_MEMORY, .size = action->memory_size};
  action->loads |= memory->access != ACCESS_WRITE;
  action->stores |= memory->access != ACCESS_READ;
  if (memory->access != ACCESS_WRITE) action_add_input(action, spot);
  if (memory->access != ACCESS_READ) action_add_output(action, spot);
}

void action_add_operands(Action *action, const Instruction *instruction, const Decoded *decoded,
                         Spot (*spot_of)(const Instruction *, const Operand *)) {
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->kind == OPERAND_MEMORY) add_memory(action, operand);
    if (operand->kind == OPERAND_IMMEDIATE) action->immediate = operand;
    if (operand->kind != OPERAND_REGISTER) continue;
    Spot spot = spot_of(instruction, operand);
    if (operand->access != ACCESS_WRITE) action_add_input(action, spot);
    if (operand->access != ACCESS_READ) action_add_output(action, spot);
    if (operand->index != NO_FAMILY) action->kind = ACTION_UNKNOWN;
  }
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->mask == NO_FAMILY) continue;
    action_add_input(action, register_spot(operand->mask, WORD_BYTES, 0));
    action->is_observable |= action->has_address;
  }
}

static void add_each(Action *action, Families set, unsigned size, void (*add)(Action *, Spot)) {
  for (size_t word = 0; word < COUNT_OF(set.bits); word++) {
    for (uint64_t bits = set.bits[word]; bits; bits &= bits - 1) {
      unsigned family = (unsigned)word * 64 + (unsigned)__builtin_ctzll(bits);
      unsigned bytes = is_vector_family(family) ? MOST_BYTES : size;
      if (family != FAMILY_FLAGS) add(action, register_spot(family, bytes, bytes));
    }
  }
}

void action_add_implied(Action *action, Families reads, Families writes, unsigned size) {
  add_each(action, size ? reads : families_union(reads, writes), size ? size : WORD_BYTES, action_add_input);
  add_each(action, writes, WORD_BYTES, action_add_output);
}

void action_make_sum(Action *action, unsigned base, int64_t displacement) {
  if (!is_near(displacement)) return;
  action->sums = true;
  action->base = (uint8_t)base;
  action->displacement = (int32_t)displacement;
}

void action_make_zero(Action *action) {
  action->kind = ACTION_COPY;
  action->input_count = 1;
  action->inputs[0] = (Spot){.kind = SPOT_ZERO, .size = action->outputs[0].size};
}

void action_of(const Body *body, size_t index, Action *action) {
  const Decoded *decoded = body_decoded(body, index);
  *action = (Action){.base = NO_FAMILY, .index = NO_FAMILY, .base_size = WORD_BYTES};
  if (!decoded->has_effects) return;
  action->kind = decoded->category == CATEGORY_PADDING ? ACTION_NOTHING : ACTION_COMPUTE;
  if (action->kind == ACTION_NOTHING) return;
  Category category = body->meanings[index].category;
  action->is_observable = category == CATEGORY_ATOMIC || category == CATEGORY_OTHER || category == CATEGORY_TRAP;
  action->flags_read = families_have(&decoded->reads, FAMILY_FLAGS) ? ALL_FLAGS : 0;
  action->flags_written = families_have(&decoded->writes, FAMILY_FLAGS) ? ALL_FLAGS : 0;
  if (body->arch == ARCH_ARM64) {
    arm64_refine_action(body, index, action);
  } else {
    x86_refine_action(body, index, action);
  }
}
