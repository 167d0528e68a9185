#include "isa/pieces.h"

#include "isa/x86/rows.h"

static const Pieces none;
static const Pieces carry = {.rest = UINT64_C(1) << CARRY_PIECE};
static const Pieces overflow = {.rest = UINT64_C(1) << OVERFLOW_PIECE};
static const Pieces other_flags = {.low = {{0, UINT64_C(1) << (FAMILY_FLAGS - FIRST_MASK)}}};

static bool is_narrow(const Operand *operand) {
  return operand->bits == 8 || operand->bits == 16;
}

static Pieces pieces_named(const Operand *operand) {
  unsigned family = operand->reg.family;
  Pieces pieces = pieces_of_family(family);
  if (family < 16 && is_narrow(operand)) {
    bool is_high_byte = text_last(operand->register_name) == 'h';
    pieces.rest = operand->bits == 16 || is_high_byte ? UINT64_C(1) << (SECOND_BYTES + family) : 0;
    if (is_high_byte) pieces.low = (Families){{0}};
  } else if (family >= FIRST_VECTOR && operand->bits == 128) {
    pieces.rest = 0;
  }
  return pieces;
}

// Whether its sources are all one register.
static bool has_one_source(const Decoded *decoded) {
  size_t sources = 0;
  const Operand *first = NULL;
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->kind != OPERAND_REGISTER || operand->mask != NO_FAMILY) return false;
    if (operand->access == ACCESS_WRITE) continue;
    if (!sources++) first = operand;
    if (!text_equal(operand->register_name, first->register_name)) return false;
  }
  return sources >= 2;
}

static bool gives_constant(Text mnemonic, const Decoded *decoded) {
  if (decoded->category == CATEGORY_MOVE || decoded->operand_count < 2) return false;
  const Operand *last = &decoded->operands[decoded->operand_count - 1];
  if (last->kind == OPERAND_IMMEDIATE) {
    bool is_all_or_none = last->has_value && (last->value == 0 || last->value == -1 || last->value == 0xFF);
    if (!is_all_or_none || decoded->operands[0].kind != OPERAND_REGISTER) return false;
    if (text_starts(mnemonic, LITERAL("vpternlog")))
      return decoded->operands[0].mask == NO_FAMILY && !find_operand(decoded, OPERAND_MEMORY);
    return last->value != 0xFF && text_is_one_of(mnemonic, last->value ? "or orl orq" : "and andl andq");
  }
  return has_one_source(decoded) &&
         text_is_one_of(mnemonic, "xor* sub subb subw subl subq sbb* pxor vpxor* vxor* psub* vpsub* pcmpeq* vpcmpeq* "
                                  "pcmpgt* vpcmpgt* kxor* kxnor*");
}

static Pieces flags_needed(Text mnemonic, const Row *row) {
  if (row->quirk == STRING) return none; // the direction, which is always up
  if (text_is_one_of(mnemonic, "adc* sbb* rcl* rcr* cmc")) return carry;
  if (text_starts(mnemonic, LITERAL("adox"))) return overflow;
  if (!text_take(&mnemonic, LITERAL("j")) && !text_take(&mnemonic, LITERAL("set")) &&
      !text_take(&mnemonic, LITERAL("cmov")))
    return pieces_of_family(FAMILY_FLAGS);
  if (text_is_one_of(mnemonic, "e ne z nz s ns p np pe po")) return other_flags;
  if (text_is_one_of(mnemonic, "l ge g le nl nge ng nle")) return pieces_union(overflow, other_flags);
  if (text_is_one_of(mnemonic, "b ae c nc nb nae")) return carry;
  if (text_is_one_of(mnemonic, "a be na nbe")) return pieces_union(carry, other_flags);
  return text_is_one_of(mnemonic, "o no") ? overflow : pieces_of_family(FAMILY_FLAGS);
}

static Pieces flags_changed(Text mnemonic) {
  Pieces all = pieces_of_family(FAMILY_FLAGS);
  if (text_is_one_of(mnemonic, "inc* dec*")) return pieces_without(all, carry);
  if (text_is_one_of(mnemonic, "rol* ror* rcl* rcr* bt*")) return pieces_without(all, other_flags);
  if (text_is_one_of(mnemonic, "clc stc cmc adcx*")) return carry;
  if (text_is_one_of(mnemonic, "adox*")) return overflow;
  if (text_is_one_of(mnemonic, "sahf")) return pieces_without(all, overflow);
  return text_is_one_of(mnemonic, "cld std") ? none : all;
}

// A count of zero leaves the flags as they are, and so does a repetition of none.
static bool may_leave_flags(Text mnemonic, const Row *row, const Decoded *decoded) {
  if (row->quirk == STRING) return true;
  if (row->quirk != SHIFT && !text_is_one_of(mnemonic, "shld* shrd*")) return false;
  const Operand *count = &decoded->operands[decoded->operand_count - 1];
  if (decoded->operand_count == 1) return false;
  int64_t counted_bits = decoded->operands[0].bits == 64 ? 63 : 31;
  return count->kind != OPERAND_IMMEDIATE || !count->has_value || !(count->value & counted_bits);
}

static bool implies_narrow_write(Text mnemonic, const Row *row, const Decoded *decoded) {
  if (row->quirk == WIDENING || row->quirk == DIVIDING) return is_narrow(decoded->operands);
  return text_is_one_of(mnemonic, "lahf cbw cbtw cwd cwtd lods* cmpxchg* fnstsw fstsw");
}

static void add_operands(const Decoded *decoded, bool is_vex, Dependence *dependence) {
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    bool is_register = operand->kind == OPERAND_REGISTER;
    Pieces named = is_register ? pieces_named(operand) : pieces_of_family(operand->reg.family);
    if (!is_register || operand->access != ACCESS_WRITE) dependence->needs = pieces_union(dependence->needs, named);
    if (operand->index != NO_FAMILY)
      dependence->needs = pieces_union(dependence->needs, pieces_of_family(operand->index));
    if (!is_register || operand->access == ACCESS_READ) continue;
    // VEX clears the rest of a vector.
    if (is_vex && has_role(operand->reg, ROLE_VECTOR)) named = pieces_of_family(operand->reg.family);
    dependence->changes = pieces_union(dependence->changes, named);
    bool is_part_of_one_piece = operand->reg.family >= 16 && operand->reg.family < FIRST_VECTOR && is_narrow(operand);
    if (!is_part_of_one_piece) dependence->replaces = pieces_union(dependence->replaces, named);
  }
}

static Dependence x86_dependence(Text printed, const Row *row, const Decoded *decoded) {
  Text mnemonic = x86_bare_mnemonic(printed);
  Dependence dependence = {0};
  add_operands(decoded, text_at(mnemonic, 0) == 'v', &dependence);
  Families read = families_without(decoded->reads, families_of(dependence.needs));
  read.bits[0] |= decoded->reads.bits[0] & (row->common.reads & GENERAL_REGISTERS);
  if (row->quirk == WIDENING || row->quirk == DIVIDING) read = decoded->reads;
  Families written = families_without(decoded->writes, families_of(dependence.changes));
  if (gives_constant(mnemonic, decoded)) dependence.needs = none;

  if (families_have(&read, FAMILY_FLAGS))
    dependence.needs = pieces_union(dependence.needs, flags_needed(mnemonic, row));
  dependence.needs = pieces_union(dependence.needs, pieces_of(families_without(read, other_flags.low)));
  if (families_have(&written, FAMILY_FLAGS)) {
    Pieces flags = flags_changed(mnemonic);
    dependence.changes = pieces_union(dependence.changes, flags);
    if (!may_leave_flags(mnemonic, row, decoded)) dependence.replaces = pieces_union(dependence.replaces, flags);
  }
  Pieces implied = pieces_of(families_without(written, other_flags.low));
  dependence.changes = pieces_union(dependence.changes, implied);
  if (!pieces_are_empty(implied) && !implies_narrow_write(mnemonic, row, decoded))
    dependence.replaces = pieces_union(dependence.replaces, implied);
  return dependence;
}

// On Linux and macOS.
static Dependence with_system_call(Dependence dependence, Families arguments) {
  Pieces result = pieces_of_family(FIRST_GENERAL);
  return (Dependence){pieces_union(dependence.needs, pieces_of(arguments)), pieces_union(dependence.changes, result),
                      pieces_union(dependence.replaces, result)};
}

Dependence dependence_of(const Body *body, size_t index) {
  const Decoded *decoded = body_decoded(body, index);
  Text mnemonic = body->instructions.items[index].mnemonic;
  if (decoded->category == CATEGORY_PADDING) return (Dependence){0};
  if (body->arch != ARCH_ARM64) {
    Dependence own = x86_dependence(mnemonic, (const Row *)body->meanings[index].mnemonic, decoded);
    Families arguments = {{AX | DI | SI | DX | 1 << 8 | 1 << 9 | 1 << 10}};
    return text_equal(mnemonic, LITERAL("syscall")) ? with_system_call(own, arguments) : own;
  }
  // What keeps a part of an arm64 register also reads it.
  bool is_constant = has_one_source(decoded) && text_is_one_of(mnemonic, "eor sub");
  for (size_t i = 0; i < decoded->operand_count; i++) is_constant &= !decoded->operands[i].shift;
  Pieces written = pieces_of(decoded->writes);
  Dependence dependence = {.changes = written, .replaces = written};
  if (!is_constant) dependence.needs = pieces_of(decoded->reads);
  Families arguments = {{0x1FF | 1 << 16}}; // x0 to x8, and x16
  return text_equal(mnemonic, LITERAL("svc")) ? with_system_call(dependence, arguments) : dependence;
}
