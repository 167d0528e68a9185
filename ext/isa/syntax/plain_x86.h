// One spelling for an x86 instruction, whichever tool printed it in whichever syntax.
#pragma once

#include "base/buffer.h"
#include "isa/isa.h"

// Appends it, in Intel's syntax and without the comment. Needs the instruction's meaning. False, with nothing appended,
// for one that is not fully understood.
bool write_plain_x86(const Body *body, size_t index, Buffer *into);
