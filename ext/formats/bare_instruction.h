// A disassembler's line is mostly addresses, bytes, sample figures and the method's own name. This is the rest of it.
#pragma once

#include "base/buffer.h"
#include "model/body.h"

// Replaces the buffer's text. Blocks are named B1, B2 and so on. The body needs PART_MEANING.
void bare_instruction_write(const Body *body, size_t at, bool keeps_comment, Buffer *into);
