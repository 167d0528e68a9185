// What one line of a listing's code is, as far as it shows by itself.
#pragma once

#include "formats/ryujit/ryujit.h"

static inline bool is_mnemonic_char(char c) {
  return is_lower(c) || is_digit(c) || c == '.' || c == '_';
}

// `dd` and its kin, at the start of a line of data.
static inline bool starts_directive(const char *at) {
  return at[0] == 'd' && (at[1] == 'd' || at[1] == 'q' || at[1] == 'w' || at[1] == 'b') && is_blank(at[2]);
}

// code.c

// For a line whose first word is in lower case, and stands where a mnemonic does. It is given without its indent, and
// a line feed follows it.
bool ryujit_is_instruction(Text line);

// columns.c

typedef struct {
  int64_t address; // each of the three may be UNKNOWN
  int32_t offset, size;
  Text encoding;
} Columns;

// Takes all that stands before the instruction. `expects_address` decides for digits that could be code bytes too.
Columns take_columns(Text *line, bool expects_address);
// Takes a prefix such as `{nf}` and the blanks after it. Unknown if there is none.
Text take_braced_prefix(Text *text);

// remarks.c

bool starts_with_register(Text operands); // of any target
// Whether a word in lower case and what follows it read as an instruction, however they are laid out.
bool reads_as_instruction(Text mnemonic, Text operands);
// False only for a line that is plainly not code, in any syntax and behind any column.
bool may_be_code(Text line);
bool is_ellipsis(Text line); // by which people mark that they left lines out
