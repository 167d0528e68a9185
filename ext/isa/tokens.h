// Words and numbers, for the syntaxes, and for readers that must tell code from other text.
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
