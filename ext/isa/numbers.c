#include "isa/numbers.h"

bool is_hideable(const Body *body, const Field *field) {
  if (field->kind < FIELD_NUMBER || field->kind > FIELD_STACK_STEP || field->value == PLACEHOLDER) return false;
  int64_t limit = isa_of(body) == &isa_x86 ? 1 << 18 : 1 << 8;
  return (int64_t)field->value >= limit || (int64_t)field->value < -limit;
}

uint8_t summarise_numbers(const Body *body, const Decoded *decoded) {
  unsigned kinds = 0;
  for (const Field *field = decoded->fields; field != decoded->fields + decoded->field_count; field++) {
    if (!field->value) continue;
    if (field->value == PLACEHOLDER) {
      kinds |= HAS_PLACEHOLDER;
      continue;
    }
    bool may_be_address = field->kind == FIELD_NUMBER || field->kind == FIELD_DISPLACEMENT;
    if (may_be_address && field->value >= LOWEST_ADDRESS) kinds |= HAS_LARGE_NUMBER;
    if (is_hideable(body, field)) kinds |= HAS_HIDEABLE_NUMBER;
    if (is_plain_address(field)) kinds |= HAS_PLAIN_ADDRESS;
  }
  return (uint8_t)kinds;
}

Text without_sign(Text before) {
  before.length -= text_last(before) == '-' || text_last(before) == '+';
  return before;
}

bool has_narrow_addresses(const Body *body) {
  return body->arch == ARCH_X86 || body->arch == ARCH_ARM;
}

bool holds_reference(const Operand *memory) {
  return text_starts(memory->text, LITERAL("gword ")) || text_starts(memory->text, LITERAL("bword "));
}

bool tests_bits(const Instruction *comparison) {
  return text_is_one_of(comparison->mnemonic, "test* ctest* bt* tst");
}

bool has_first_argument(const Body *body, Families registers) {
  enum { X0 = 0, RCX = 1, RDI = 7 };
  if (body->arch == ARCH_ARM64) return families_have(&registers, X0);
  return families_have(&registers, RCX) || (body->arch != ARCH_X86 && families_have(&registers, RDI));
}
