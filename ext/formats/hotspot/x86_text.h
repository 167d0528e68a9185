// The text of one x86 instruction, in Intel's syntax and in objdump's words.
#pragma once

#include "formats/hotspot/hex.h"

// The row has no size if the bytes do not decode. `target` is the offset that it goes to, or is past the code.
Row x86_print(const HexCode *code, uint32_t offset, uint64_t *target);
