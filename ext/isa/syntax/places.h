// The place or name that ends an instruction's operands. A name may hold any character, so it is set apart before the
// rest is parsed.
#pragma once

#include "isa/syntax/parser.h"

typedef enum {
  ENDS_PLAINLY,
  ENDS_IN_PLACE,    // `4011a0 <main+0x10>`, `#-0x20` or `M00_L02`
  ENDS_IN_DISTANCE, // `-5 instr`
  ENDS_IN_NAME,     // `C:M()`, `offset MT_System.String`
  ENDS_IN_CELL,     // `[C:M()]`
  ENDS_IN_NOTE,     // the name in `[rax+0x30]C:M()`, which is no operand
} EndingKind;

typedef struct {
  EndingKind kind;
  Text before; // the other operands
  Text reach;  // `SHORT` or `near ptr`
  Text text;
  Text name; // of what it names, if it is the start of that
} Ending;

Ending find_ending(const Body *body, Category category, unsigned traits, Text operands);
void add_ending(Parser *parser, const Ending *ending);

// The parts of an ending's text. Whether a number is an address or a distance may depend on the listing.
typedef struct {
  Text word;      // the label or number
  Text symbol;    // objdump's `<name+0x10>` after it
  int64_t number; // without its sign; UNKNOWN for a label
  bool is_negative;
  bool is_immediate; // after `#`
  bool has_radix;    // after `0x`
} Place;

Place read_place(Text text);
// Where `4011a0 <name+0x10>` starts, if it ends the text; else NULL. The address may be left out.
const char *find_bracketed_place(Text text, Text *symbol);
Text symbol_without_offset(Text symbol);          // of `name+0x10`
Text symbol_without_default_version(Text symbol); // of `name@@GLIBC_2.2.5`
Text bracketed_symbol(Text text);                 // the `<name+0x10>` of such a place
Text name_at_start(Text symbol);                  // of `<name>`; unknown for `<name+0x10>`
