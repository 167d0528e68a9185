// What the parsers of all syntaxes share. Whatever a parser does not claim as a field is compared as it stands, so a
// form that it does not know can never hide a difference.
#pragma once

#include "isa/tokens.h"

enum { MOST_FIELDS = 24 };

typedef struct {
  const Body *body;
  const Isa *isa;
  Decoded *decoded; // with room for the most of each
} Parser;

// The parts of a memory operand, as a syntax found them.
typedef struct {
  Register base;
  Text base_name;
  Text digits; // of the displacement; unknown if there is none
  Text joined; // the same with its sign, and with what joins it to the registers
  uint64_t magnitude;
  bool is_negative;
  bool has_name;      // the displacement is, or includes, one
  bool is_per_thread; // it counts from fs or gs
} Address;

// parser.c

// Fills the operands, the fields, the symbol and vector_bits. `decoded` has its category and traits.
void parse_operands(Parser *parser, Text operands);

Operand *add_operand(Parser *parser, OperandKind kind, Text text); // NULL if there are too many
void add_field(Parser *parser, FieldKind kind, Text spelling, Text name, uint64_t value);
void note_register(Parser *parser, Register reg, Text name); // one that is no base
void note_vector(Parser *parser, int bits);
void set_register(Parser *parser, Operand *operand, Register reg, Text name);
void set_address(Parser *parser, Operand *operand, const Address *address);
void add_symbol(Parser *parser, Text spelling, Text name);

// These skip blanks, and leave the text alone when they fail.
bool take_mark(Text *text, char mark);
bool take_word(Text *text, Text word);
Register take_register(const Parser *parser, Text *text, Text *name);
bool take_numeral(const Parser *parser, Text *text, Text *digits, uint64_t *value);
bool take_immediate(Parser *parser, Text *text, Operand *operand); // with its sign
bool take_jit_label(Parser *parser, Text *text);                   // G_M000_IG02 or @RWD00
Text take_operand(Text *text);                                     // up to a comma outside brackets

static inline bool is_at_end(Text text) {
  return !text_trim_start(text).length;
}

// intel.c, att.c and arm.c. Each reads what stands between two commas, and returns false for a form that it does not
// know.
bool parse_intel_operand(Parser *parser, Text text);
bool parse_att_operand(Parser *parser, Text text);
bool parse_arm_operand(Parser *parser, Text text);

// intel.c, for both of x86's syntaxes. Each returns false for a form that it does not know.
bool take_decorations(Parser *parser, Text *text, Operand *operand); // `{k1}`, `{z}`, `{1to8}`; `operand` may be NULL
bool take_stack_depth(Text *text, Register reg);                     // any `(1)` after `st`
bool set_index(Parser *parser, Operand *operand, Register reg, Text name, uint64_t scale);
