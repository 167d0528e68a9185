#pragma once

#include "base/text.h"

// A comment, a string, a word or one other character, from SQL that is not empty. A blank is a token too, so that the
// tokens add up to the text.
Text sql_take_token(Text *sql);

static inline bool sql_is_comment(Text token) {
  return text_starts(token, LITERAL("--")) || text_starts(token, LITERAL("/*"));
}
