// The notation of arm64's table, whose rows are in base_rows.c, memory_rows.c, neon_rows.c, sve_rows.c and
// system_rows.c. A mnemonic has one row, with the first instruction set that has it, and that row has the forms of all.
//
// Names expand as in a shell: `ldr{,b,h}` is ldr, ldrb and ldrh.
// A list of registers takes one letter of the roles. A destination is modified, whatever its letter, if it is one lane
// or if a predicate has `/m`.
#pragma once

#include "isa/arm64/arm64.h"

// Each ends with a row without names.
extern const Mnemonic arm64_base_rows[], arm64_memory_rows[], arm64_neon_rows[], arm64_sve_rows[], arm64_system_rows[];

// The longer form of each has one of SVE's predicates, or an immediate. Where SVE overwrites a source, it names that
// register twice.
#define UNARY "wr wrr"
#define BINARY "wrr wrrr"
#define UPDATE_BY_ONE "mr mrr"
#define UPDATE_BY_TWO "mrr mrrr"

// Each halves its elements, in NEON and in SVE2.
#define NARROWING_BINARY "{addhn,raddhn,subhn,rsubhn,shrn,rshrn,sqshrn,sqshrun,sqrshrn,sqrshrun,uqshrn,uqrshrn}"

// What a row may imply.
enum { FLAGS = 1 << 0, X30 = 1 << 1, SP = 1 << 2, X16 = 1 << 3, X17 = 1 << 4, FFR = 1 << 5 };

// Where the operands say more than the row can. A row has at most one of these.
typedef enum {
  PLAIN,
  // These have a memory operand, and differ in how wide it is.
  MOVES_REGISTER, // or what a last letter of b, h or w says
  MOVES_PAIR,
  MOVES_LIST,
  MOVES_ELEMENTS, // one for each register of the list
  MOVES_64,
  MOVES_128,
  MOVES_256,
  MOVES_UNTOLD,
  // These have none.
  RETURNS,
  COMPARES_IF,
  MOVES_SYSTEM_REGISTER,
  CLEANS_CACHE,
  ZEROES_LINE,
  HINTS,
} Form;

enum {
  MAY_BE_LITERAL = FIRST_OWN_TRAIT, // its memory operand may be a bare address: `ldr x0, 0x1234`
  FIRST_FORM = FIRST_OWN_TRAIT << 1,
};
#define FORM(form) ((form) * (unsigned)FIRST_FORM)
