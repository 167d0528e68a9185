// Mail, terminals and `fold` break long lines. Readers cannot rejoin them with certainty, but must notice.
#pragma once

#include "base/text.h"

#define HARD_WRAP_MESSAGE "a hard wrap splits this line from the one before; save the output without wrapping"

// Whether `stray`, which is no line of the format, may be the rest of the line before it: its first word would not have
// fitted on that line, in a text whose lines are at most `widest` long.
static inline bool may_be_wrapped(size_t previous_length, Text stray, size_t widest) {
  enum { NARROWEST_WRAP = 60 };
  return widest >= NARROWEST_WRAP && previous_length + text_take_word(&stray).length >= widest;
}
