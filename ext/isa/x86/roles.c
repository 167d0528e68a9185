// What the operands and prefixes of an instruction add to its mnemonic's row.
#include "isa/x86/rows.h"

static void add_implied(const Body *body, Families *set, uint32_t registers) {
  set->bits[0] |= registers & GENERAL_REGISTERS;
  if (registers & FLAGS) families_add(set, FAMILY_FLAGS);
  if (registers < X87) return;
  if (registers & X87) families_add(set, FAMILY_X87);
  unsigned vectors = registers & VEX_REGISTERS ? (body->arch == ARCH_X86 ? 8 : 16) : (registers & XMM0) != 0;
  for (unsigned i = 0; i < vectors; i++) families_add(set, FIRST_VECTOR + i);
}

static bool is_register(const Operand *operand, unsigned family, int bits) {
  return operand->kind == OPERAND_REGISTER && operand->reg.family == family && operand->bits == bits;
}

static bool has_two_registers(const Decoded *decoded) {
  size_t count = 0;
  for (size_t i = 0; i < decoded->operand_count; i++) count += decoded->operands[i].kind == OPERAND_REGISTER;
  return count == 2 && !find_operand(decoded, OPERAND_MEMORY);
}

// The row of `movs` or `cmps`, for a `movsd` or `cmpsd` that turns out to be one.
static const Row *become_string(const Row *row, Decoded *decoded) {
  const Mnemonic *string = x86_find_mnemonic(row->common.category == CATEGORY_MOVE ? LITERAL("movs") : LITERAL("cmps"));
  decoded->traits = (decoded->traits & ~row->common.traits) | string->traits;
  return (const Row *)string;
}

static bool apply_row(const Row *row, Decoded *decoded) {
  Operand *last = decoded->operand_count ? &decoded->operands[decoded->operand_count - 1] : NULL;
  if (!row->is_vector || !last || last->kind != OPERAND_IMMEDIATE) return apply_roles(decoded, row->common.roles);
  last->access = ACCESS_READ;
  decoded->operand_count--;
  bool is_known = apply_roles(decoded, row->common.roles);
  decoded->operand_count++;
  return is_known;
}

static void measure_memory(const Body *body, Text mnemonic, const Row *row, const Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    Operand *operand = &decoded->operands[i];
    if (operand->kind != OPERAND_MEMORY) continue;
    operand->bits =
        (int16_t)(operand->access == ACCESS_ADDRESS ? UNKNOWN : x86_memory_bits(body, mnemonic, row, decoded, operand));
  }
}

// A mask keeps the other elements of a vector register. It clears those of a mask register, and spares memory.
static void apply_mask(const Row *row, Operand *destination) {
  bool merges = destination->kind == OPERAND_REGISTER && has_role(destination->reg, ROLE_VECTOR) &&
                !destination->is_zeroing && row->quirk != SELECTS;
  if (merges) destination->access = ACCESS_MODIFY;
}

static bool add_accumulator(const Row *row, Decoded *decoded) {
  if (decoded->operand_count != 1 && row->quirk == WIDENING) return true;
  int bits = decoded->operands[0].bits;
  families_add(&decoded->reads, RAX);
  families_add(&decoded->writes, RAX);
  if (bits > 8) families_add(&decoded->writes, RDX);
  if (bits > 8 && row->quirk == DIVIDING) families_add(&decoded->reads, RDX);
  return bits != UNKNOWN && (decoded->operand_count == 1 || is_register(decoded->operands, RAX, bits));
}

static void swap_operands(Operand *a, Operand *b) {
  Operand swapped = *a;
  *a = *b;
  *b = swapped;
}

// False if the operands do not tell enough.
static bool apply_quirk(const Body *body, Text mnemonic, const Row *row, Decoded *decoded) {
  Operand *first = decoded->operands;
  switch (row->quirk) {
  case KEEPS_REST:
    if (has_two_registers(decoded))
      first->access = text_at(x86_bare_mnemonic(mnemonic), 0) == 'v' ? ACCESS_WRITE : ACCESS_MODIFY;
    break;
  case MOVES_HALF:
    if (first->kind == OPERAND_MEMORY) first->access = ACCESS_WRITE;
    break;
  case WIDENING:
  case DIVIDING: return add_accumulator(row, decoded);
  case SHIFT:
    if (decoded->operand_count == 2 && first[1].kind != OPERAND_IMMEDIATE && !is_register(&first[1], RCX, 8))
      first->access = ACCESS_WRITE;
    break;
  case EXCHANGE:
    if (find_operand(decoded, OPERAND_MEMORY)) decoded->category = CATEGORY_ATOMIC;
    if (is_register(first, RAX, 16) && is_register(&first[1], RAX, 16)) decoded->category = CATEGORY_PADDING;
    break;
  case UNREVERSED:
    if (body->syntax == SYNTAX_ATT) swap_operands(first, first + 1);
    break;
  case CONSUMES_MASK:
    families_add(&decoded->writes, first->mask);
    if (decoded->operand_count == 3 && has_role(first[1].reg, ROLE_MASK)) { // as Iced prints it
      first[1].access = ACCESS_MODIFY;
      first[2].access = ACCESS_READ;
    }
    break;
  case WRITES_PAIR: families_add(&decoded->writes, first->reg.family ^ 1U); return has_role(first->reg, ROLE_MASK);
  default: break;
  }
  return true;
}

static void apply_prefixes(Text mnemonic, const Row *row, Decoded *decoded, uint32_t *reads, uint32_t *writes) {
  for (Text word = text_take_word(&mnemonic); mnemonic.length; word = text_take_word(&mnemonic)) {
    if (text_equal(word, LITERAL("lock"))) decoded->category = CATEGORY_ATOMIC;
    if (text_equal(word, LITERAL("{nf}"))) *writes &= ~(uint32_t)FLAGS;
    if (row->quirk == STRING && text_starts(word, LITERAL("rep"))) {
      *reads |= CX;
      *writes |= CX;
    }
  }
}

static bool assign_roles(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded) {
  const Row *row = (const Row *)mnemonic;
  Text printed = instruction->mnemonic;
  if ((row->common.traits & TRAIT_MAY_BE_STRING) && !find_operand(decoded, OPERAND_REGISTER))
    row = become_string(row, decoded);
  uint32_t reads = row->common.reads;
  uint32_t writes = row->common.writes;
  if (printed.length >= LITERAL("rep ins").length) apply_prefixes(printed, row, decoded, &reads, &writes);
  if (!apply_row(row, decoded)) return false;
  add_implied(body, &decoded->reads, reads);
  add_implied(body, &decoded->writes, writes);
  measure_memory(body, printed, row, decoded);
  if (row->quirk != PLAIN && !apply_quirk(body, printed, row, decoded)) return false;
  if (decoded->operand_count && decoded->operands[0].mask != NO_FAMILY) apply_mask(row, decoded->operands);
  return true;
}

const Isa isa_x86 = {x86_find_mnemonic, x86_find_register, assign_roles, x86_family_names};
