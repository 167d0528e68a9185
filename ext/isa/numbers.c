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
    if (field->kind == FIELD_NUMBER && field->value % LEAST_CLASS_BASE == 0) kinds |= HAS_ALIGNED_NUMBER;
    if (is_hideable(body, field)) kinds |= HAS_HIDEABLE_NUMBER;
    if (is_plain_address(field)) kinds |= HAS_PLAIN_ADDRESS;
  }
  return (uint8_t)kinds;
}

Text without_sign(Text before) {
  before.length -= text_last(before) == '-' || text_last(before) == '+';
  return before;
}

bool follows_from_layout(const Body *body, size_t index) {
  if (body->runtime == RUNTIME_NATIVE)
    return body->blocks.items[body->instructions.items[index].block].kind == BLOCK_STUB;
  if (body->runtime != RUNTIME_JVM) return false;
  const Meaning *meaning = &body->meanings[index];
  const Instruction *instruction = &body->instructions.items[index];
  if (meaning->category == CATEGORY_TRAP)
    return body->blocks.items[instruction->block].kind == BLOCK_STUB &&
           text_is_one_of(instruction->mnemonic, "hlt udf");
  // After a call on arm64, moves to the zero register hold the distance to the method's start.
  return meaning->category == CATEGORY_PADDING ||
         ((meaning->traits & TRAIT_EXTENDS_CONSTANT) && text_starts(instruction->operands, LITERAL("xzr")));
}

size_t end_of_page_address(const Body *body, size_t index) {
  if (body->runtime != RUNTIME_JVM || !text_equal(body->instructions.items[index].mnemonic, LITERAL("adrp")))
    return index;
  const Decoded *page = body_decoded(body, index);
  size_t end = index + 1;
  for (bool has_offset = false; !has_offset && page->has_effects && end < body->instructions.count; end++) {
    const Decoded *next = body_decoded(body, end);
    has_offset = (next->traits & TRAIT_ADDS) && next->operand_count == 3 && next->operands[2].kind == OPERAND_IMMEDIATE;
    if (!has_offset && !(next->traits & TRAIT_EXTENDS_CONSTANT)) break;
    if (!families_meet(next->reads, page->writes) || !families_meet(next->writes, page->writes)) break;
  }
  return end;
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
