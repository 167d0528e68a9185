// Code as a disassembler prints it, for the formats that have no RyuJIT labels.
//
// A format's read_code adds instructions with native_add_instruction, and ends with native_make_blocks. It calls
// body_add_block only for a label that is printed, or to mark a gap. The last three functions are Format's hooks.
#pragma once

#include "isa/isa.h"

#define CUT_LINE_MESSAGE "this line stops before its instruction"

// Whether the text starts as an instruction does: with a mnemonic, a prefix such as `{evex}`, or what a disassembler
// prints for bytes that it cannot decode, such as `(bad)` or `.inst`.
static inline bool native_is_instruction(Text text) {
  char first = text_at(text, 0);
  if (first == '{' || first == '.') return is_lower(text_at(text, 1));
  return is_lower(first) || text_starts(text, LITERAL("(bad)")) || text_starts(text, LITERAL("<unknown>"));
}

// The code bytes in the text's first word, if it is one such as `8b`, or an arm64 word; else 0.
int32_t native_code_bytes(Text text);
// Takes all such words from before a mnemonic, and counts their bytes. Unknown if there is none.
Text native_take_code_bytes(Text *text, int32_t *size);

// `text` runs from the mnemonic to the end of the line. Prefixes such as `lock` become part of the mnemonic. The caller
// sets the address, or else the offset, and the encoding and size. NULL if it is no instruction, or without memory.
Instruction *native_add_instruction(Body *body, uint32_t line, Text text);
// Gives an instruction another text, which must be trimmed and start as an instruction does.
void native_split_instruction(Body *body, Text text, Instruction *instruction);
// The size that an instruction's text leaves little doubt of, as for those that end most code; else UNKNOWN.
int32_t native_evident_size(Text instruction, Arch arch);

// What the text of one instruction gives away; ARCH_UNKNOWN if nothing. For the index pass.
Arch native_arch_of(Text instruction);

// Settles the architecture and syntax, and splits the code into basic blocks. A reader that knows its x86 to be
// SYNTAX_INTEL_BARE_HEX sets that first, whatever the architecture.
void native_make_blocks(Body *body, MeaningMemo *memo);

void native_work_out_layout(Body *body);
bool native_uses_frame_pointer(const Body *body);
void native_link(Body *body);
