#include "analysis/diff/addresses.h"

#include "isa/annotations.h"

// Masks, repeated bytes and up to three UTF-16 letters are constants that happen to be as large as an address.
static bool is_pattern(uint64_t value) {
  uint64_t run = value >> __builtin_ctzll(value);
  uint64_t repeated = (value & 0xFF) * 0x0101010101010101U >> (__builtin_clzll(value) & ~7);
  return !(run & (run + 1)) || value == repeated || !(value & 0xFFFFFF80FF80FF80U);
}

bool looks_like_address(uint64_t value) {
  return value == PLACEHOLDER || (value >= 1ULL << 32 && value < 1ULL << 48 && !is_pattern(value));
}

bool may_be_handle(uint64_t value) {
  return value > 0xFFFF && !is_pattern(value);
}

// The bits that the instruction puts in its register, in their place.
static uint64_t part_of_constant(const Decoded *decoded) {
  uint64_t bits = (uint64_t)decoded->operands[1].value;
  return bits == PLACEHOLDER ? bits : bits << decoded->operands[1].shift;
}

size_t find_built_address(const Body *body, size_t index, uint64_t *value) {
  if (!(body->meanings[index].traits & TRAIT_STARTS_CONSTANT)) return 0;
  const Decoded *first = body_decoded(body, index);
  if (!first->operand_count) return 0;
  *value = part_of_constant(first);
  bool is_placeholder = *value == PLACEHOLDER;
  size_t end = index + 1;
  for (; end < body->instructions.count && (body->meanings[end].traits & TRAIT_EXTENDS_CONSTANT); end++) {
    const Decoded *next = body_decoded(body, end);
    if (!next->operand_count || next->operands[0].reg.family != first->operands[0].reg.family ||
        body->instructions.items[end].block != body->instructions.items[index].block)
      break;
    *value |= part_of_constant(next);
  }
  bool is_handle = end > index + 1 && names_handle(body, index);
  return is_placeholder || is_handle || looks_like_address(*value) ? end : 0;
}
