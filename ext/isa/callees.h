// The method that a call or jump goes to, by its operands or by a comment.
#pragma once

#include "isa/isa.h"

// Needs the meanings of the instructions up to this one. Unknown if the listing does not name it.
Text find_callee(const Body *body, size_t index);
