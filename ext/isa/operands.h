// Taking operands apart, in the ways that all architectures share.
#pragma once

#include "isa/isa.h"

// The next word, number or single other character. Empty at the end.
static inline Text take_token(Text *text) {
  const char *at = text->data;
  const char *end = text_end(*text);
  while (at != end && is_blank(*at)) at++;
  const char *start = at;
  while (at != end && is_word(*at)) at++;
  if (at == start && at != end) at++;
  *text = text_between(at, end);
  return text_between(start, at);
}

// A token as a number: decimal, 0x1F or 1FH. False for anything else, and past 64 bits.
bool token_number(Text token, uint64_t *value);

// The operands before the symbol: registers, numbers and punctuation.
static inline Text machine_operands(const Instruction *instruction, const Meaning *meaning) {
  return meaning->symbol.data ? text_between(instruction->operands.data, meaning->symbol.data) : instruction->operands;
}

// Sets the symbol and callee of a call or jump that names a method, directly, through a cell or in its comment.
void find_callee(const Isa *isa, const Instruction *instruction, Meaning *meaning);
// The method that an earlier instruction's comment says is in the register that instruction `index` calls through.
Text trace_callee(const Isa *isa, const Body *body, size_t index);

// The same two for a disassembler's text, in which any instruction may hold a symbol.
void find_disassembled_names(const Isa *isa, const Instruction *instruction, Meaning *meaning);
Text name_at_start(Text symbol); // of objdump's `<name>`; unknown for `<name+0x10>`
// Hex digits, after an optional 0x. A kernel's addresses come out negative; UNKNOWN without digits.
int64_t take_address(Text *text);

// The register that the instruction names as its destination, or NULL.
const Register *destination_register(const Body *body, const Instruction *instruction);

void set_access(Meaning *meaning, Access access, bool is_destination);
