// Text that is not UTF-8 must never reach a result: Python, for one, ends the fetch on it.
#pragma once

#include "base/buffer.h"

bool utf8_is_valid(Text text);             // a NUL counts as invalid, since it would cut the text short in SQL
void utf8_repair(Text text, Buffer *into); // appends the text with U+FFFD for each bad byte
