// What a comment says of the large numbers in its instruction.
#pragma once

#include "isa/isa.h"
#include "model/method_name.h"

// Whether the comment names the class, method or object that they stand for.
bool names_handle(const Body *body, size_t index);
// In diffable output the comment is all that tells one callee from another: `blr x1` names nothing.
bool names_hidden_callee(const Body *body, size_t index);
// A hash of that name, or of the callee, with types respelled unless the spelling is SPELLING_UNKNOWN.
uint64_t hash_annotation(const Body *body, size_t index, Spelling spelling, Buffer *scratch);

// Diffable output prints this for any large constant.
#define PLACEHOLDER 0xD1FFAB1EU
static inline bool shows_placeholder(Text code) {
  return text_contains(code, LITERAL("xD1FFAB1E")) || text_contains(code, LITERAL("xd1ffab1e"));
}
