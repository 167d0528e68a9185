// Whether the JIT and a disassembler, each in its own words, printed the same instruction.
#pragma once

#include "isa/isa.h"

// Both bodies need PART_MEANING. Addresses are not compared: they differ from run to run.
bool is_same_instruction(const Body *listed, size_t listed_index, const Body *disassembled, size_t disassembled_index);

// The JIT prints its `align` even where it pads with nothing.
bool is_empty_padding(const Instruction *padding);
