// A listing's large numbers, and what the listing itself shows of each.
#pragma once

#include "isa/numbers.h"

typedef enum {
  USE_UNKNOWN,
  USE_ARITHMETIC, // multiplied, divided or used in logic, as no address is
  USE_ADDRESS,    // from here on they are masked
  USE_COOKIE,     // guards the frame, and is new in each process
  USE_CLASS_BASE, // likewise; HotSpot adds it to the class that an object holds
} NumberUse;

typedef struct {
  uint64_t value;
  uint32_t first, end; // the instruction that holds it, or those that build it
  NumberUse use;
  bool is_stored_on_entry; // in the frame, as a cookie is
  bool is_displacement;
  bool may_be_class_base; // and `value` is that base, in whatever form the code has it
} Number;

typedef struct Evidence {
  unsigned kinds;         // the bits of NumberKind of all instructions
  VECTOR(Number) numbers; // in order
  // For each instruction. Either is NULL while it would be empty.
  const Number **masked;
  bool *is_hidden; // its hideable numbers count as the placeholders of the listing that it is compared with
} Evidence;

// Sets body->evidence, unless the body has no number worth a look, and masks what it shows to be addresses.
// Needs PART_MEANING.
void find_evidence(Body *body);
void mask_number(Body *body, const Number *number);
// Masks a number that is built from parts and has placeholders among them, unless its other parts may be what matters.
void mask_hidden_parts(Body *body, const Number *number);

// What `addresses` leaves out of a place in native code, though it may be another variable, member or function; or 0.
uint64_t hash_linked_place(const Body *body, size_t index);

// Masks, repeated bytes and up to three UTF-16 letters are constants that happen to be as large as an address.
bool is_pattern(uint64_t value);
bool is_round(uint64_t value);

static inline const Number *masked_number(const Body *body, size_t index) {
  return body->evidence && body->evidence->masked ? body->evidence->masked[index] : NULL;
}
static inline bool has_hidden_numbers(const Body *body, size_t index) {
  return body->evidence && body->evidence->is_hidden && body->evidence->is_hidden[index];
}

// number_use.c

void find_number_use(const Body *body, Number *number);
