// From an instruction's text to its operands, and from their roles to the registers that it reads and writes.
#include <assert.h>

#include "isa/numbers.h"
#include "isa/syntax/parser.h"

static void add_effects(Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    assert(operand->access != ACCESS_UNKNOWN);
    if (decoded->category == CATEGORY_PADDING) continue;
    bool is_register = operand->kind == OPERAND_REGISTER;
    if (!is_register || operand->access != ACCESS_WRITE) families_add(&decoded->reads, operand->reg.family);
    bool is_written = operand->access == ACCESS_WRITE || operand->access == ACCESS_MODIFY;
    if (is_register ? is_written : operand->writes_back) families_add(&decoded->writes, operand->reg.family);
    families_add(&decoded->reads, operand->index);
    families_add(&decoded->reads, operand->mask);
  }
}

// arm names what it stores before the place that it goes to.
static void put_destination_first(const Decoded *decoded) {
  Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  bool is_stored = memory && (memory->access == ACCESS_WRITE || memory->access == ACCESS_MODIFY);
  if (!is_stored || decoded->operands[0].access != ACCESS_READ) return;
  Operand destination = *memory;
  memmove(decoded->operands + 1, decoded->operands, (size_t)(memory - decoded->operands) * sizeof *memory);
  decoded->operands[0] = destination;
}

static void forget_effects(Decoded *decoded) {
  decoded->reads = decoded->writes = (Families){{0}};
  for (size_t i = 0; i < decoded->operand_count; i++) decoded->operands[i].access = ACCESS_UNKNOWN;
}

// `sub rsp, 40`, and arm64's way to the address of a slot: `add x0, fp, #48`.
static void mark_stack_numbers(const Body *body, const Decoded *decoded) {
  bool steps = has_role(decoded->operands[0].reg, ROLE_STACK_POINTER) && decoded->operands[0].kind == OPERAND_REGISTER;
  bool names_slot = decoded->operand_count == 3 && decoded->operands[1].kind == OPERAND_REGISTER &&
                    (is_frame_base(body, decoded->operands[0].reg) || is_frame_base(body, decoded->operands[1].reg));
  for (size_t i = 0; (steps || names_slot) && i < decoded->field_count; i++) {
    if (decoded->fields[i].kind == FIELD_NUMBER) decoded->fields[i].kind = steps ? FIELD_STACK_STEP : FIELD_SLOT_NUMBER;
  }
}

// Without a base, as in `[4*rax+0x404040]`, what is read from is a table.
static void mark_table(const Decoded *decoded) {
  Field *field = (Field *)find_field(decoded, FIELD_DISPLACEMENT);
  if (!field || field->value < LOWEST_ADDRESS) return;
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  if (memory && !memory->reg.of && memory->scale && memory->value > 0 && memory->access != ACCESS_ADDRESS)
    field->kind = FIELD_ADDRESS;
}

// Of an instruction that is not understood, no register or number is taken to be of little account.
static void keep_only_names(Decoded *decoded) {
  uint8_t kept = 0;
  for (size_t i = 0; i < decoded->field_count; i++) {
    Field field = decoded->fields[i];
    if (field.kind == FIELD_ADDRESS) field.kind = FIELD_LABEL;
    if (field.kind >= FIELD_LABEL) decoded->fields[kept++] = field;
  }
  decoded->field_count = kept;
}

static void add_traits(const Body *body, Decoded *decoded) {
  const Operand *first = decoded->operand_count ? decoded->operands : NULL;
  if (decoded->has_effects && first && (decoded->traits & TRAIT_ADDS)) mark_stack_numbers(body, decoded);
  bool sets_stack_pointer = first && first->kind == OPERAND_REGISTER && first->access != ACCESS_READ &&
                            has_role(first->reg, ROLE_STACK_POINTER);
  if (sets_stack_pointer || decoded->category == CATEGORY_STACK) decoded->traits |= TRAIT_MOVES_STACK_POINTER;
  if (!first || decoded->operand_count != 2 || first->kind != OPERAND_REGISTER || !first[1].has_value ||
      first[1].kind != OPERAND_IMMEDIATE)
    decoded->traits &= ~(unsigned)(TRAIT_STARTS_CONSTANT | TRAIT_EXTENDS_CONSTANT);
  const Operand *last = first ? &first[decoded->operand_count - 1] : NULL;
  if (last && is_transfer(decoded->category) && last->kind != OPERAND_LABEL && last->kind != OPERAND_SYMBOL)
    decoded->traits |= TRAIT_INDIRECT;
}

static void decode(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded) {
  const Isa *isa = isa_of(body);
  if (!(mnemonic->traits & TRAIT_NO_OPERANDS)) parse_operands(&(Parser){body, isa, decoded}, instruction->operands);
  decoded->has_effects = isa->assign_roles(body, instruction, mnemonic, decoded) && decoded->is_read;
  if (decoded->has_effects) {
    add_effects(decoded);
    put_destination_first(decoded);
    mark_table(decoded);
  } else {
    forget_effects(decoded);
  }
  add_traits(body, decoded);
  if (isa->family_names && (!mnemonic->roles || !decoded->is_read)) keep_only_names(decoded);
}

static const Decoded *keep(Arena *arena, const Decoded *decoded) {
  size_t operand_bytes = decoded->operand_count * sizeof(Operand);
  size_t field_bytes = decoded->field_count * sizeof(Field);
  Decoded *kept = arena_alloc(arena, 1, sizeof *kept + operand_bytes + field_bytes);
  if (!kept) return NULL;
  *kept = *decoded;
  kept->operands = memcpy(kept + 1, decoded->operands, operand_bytes);
  kept->fields = memcpy(kept->operands + decoded->operand_count, decoded->fields, field_bytes);
  return kept;
}

const Decoded *body_decoded(const Body *body, size_t index) {
  static const Decoded nothing;
  assert(index < body->instructions.count);
  Meaning *meaning = &body->meanings[index];
  if (meaning->decoded) return meaning->decoded;
  Operand operands[MOST_OPERANDS];
  Field fields[MOST_FIELDS];
  Decoded decoded = nothing;
  decoded.operands = operands;
  decoded.fields = fields;
  decoded.is_read = true;
  decoded.category = meaning->mnemonic->category;
  decoded.traits = meaning->mnemonic->traits;
  decode(body, &body->instructions.items[index], meaning->mnemonic, &decoded);
  meaning->decoded = keep(body->arena, &decoded);
  return meaning->decoded ? meaning->decoded : &nothing;
}
