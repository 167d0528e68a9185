// What the target and the text tell of an instruction's numbers.
#pragma once

#include "isa/isa.h"

// Diffable output prints this for any large number, be it an address or not.
#define PLACEHOLDER 0xD1FFAB1EU
static inline bool shows_placeholder(Text code) {
  return text_contains(code, LITERAL("xD1FFAB1E")) || text_contains(code, LITERAL("xd1ffab1e"));
}

// No system maps the first pages.
enum { LOWEST_ADDRESS = 0x10000 };
// HotSpot's base of classes is a multiple of this, even where the code has it shifted to the right.
enum { LEAST_CLASS_BASE = 0x1000 };

// The bits of Meaning.numbers, by which a pass over a body can skip most instructions without decoding them.
typedef enum {
  HAS_PLACEHOLDER = 1,
  HAS_HIDEABLE_NUMBER = 2, // diffable output would have a placeholder for it
  HAS_LARGE_NUMBER = 4,    // an immediate or a displacement that is large enough for an address
  HAS_PLAIN_ADDRESS = 8,   // one that the syntax shows to be an address
  HAS_ALIGNED_NUMBER = 16, // an immediate that is a multiple of LEAST_CLASS_BASE
} NumberKind;

uint8_t summarise_numbers(const Body *body, const Decoded *decoded);
bool is_hideable(const Body *body, const Field *field);
static inline bool is_plain_address(const Field *field) {
  return (field->kind == FIELD_ADDRESS || field->kind == FIELD_PLACEMENT) && field->value >= LOWEST_ADDRESS;
}
// The text before a number, less the sign, which a placeholder hides as well.
Text without_sign(Text before);

// HotSpot's padding, and what aligns the next native function. How much there is, and what it holds, follows from where
// the code lies and how long it is.
bool follows_from_layout(const Body *body, size_t index);
// Where HotSpot's `adrp` and the instructions that add the rest of its address end; `index` if it is no such.
size_t end_of_page_address(const Body *body, size_t index);

bool has_narrow_addresses(const Body *body); // of 32 bits
bool holds_reference(const Operand *memory); // RyuJIT says so of what the collector tracks
bool tests_bits(const Instruction *comparison);
// Whether a helper's first argument is in one of these registers.
bool has_first_argument(const Body *body, Families registers);
