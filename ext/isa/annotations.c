#include "isa/annotations.h"

#include "base/hash.h"
#include "isa/dotnet.h"
#include "isa/numbers.h"
#include "isa/syntax/places.h"

// HotSpot's `{metadata('java/lang/String')}` and the like.
static bool is_relocation(Text comment) {
  return text_is_one_of(comment, "*{oop(* *{metadata(* *_word}");
}

// RyuJIT's comments that start otherwise name a local, or give the number again.
static bool names_jit_handle(const Body *body, size_t index) {
  const Instruction *instruction = &body->instructions.items[index];
  char first = text_at(instruction->comment, 0);
  if (!first || first == '[' || first == '#' || is_digit(first)) return false;
  if (!text_is_one_of(instruction->mnemonic, "mov movz movw movt movabs cmp push lea test adrp")) return false;
  const Decoded *decoded = body_decoded(body, index);
  const Operand *destination = decoded->operand_count ? decoded->operands : NULL;
  bool is_narrow =
      destination && destination->kind == OPERAND_REGISTER && destination->bits != UNKNOWN && destination->bits < 64;
  return !is_narrow || body->arch == ARCH_X86;
}

bool names_handle(const Body *body, size_t index) {
  return body->syntax == SYNTAX_RYUJIT ? names_jit_handle(body, index)
                                       : is_relocation(body->instructions.items[index].comment);
}

// As "static handle" does, or a name that SuperPMI has not recorded.
static bool tells_only_kind(Text comment) {
  bool ends_in_kind = text_ends(comment, LITERAL(" handle")) || text_ends(comment, LITERAL(" ptr")) ||
                      text_ends(comment, LITERAL(" address")) || text_ends(comment, LITERAL(" cell"));
  return ends_in_kind || text_contains(comment, LITERAL("<unknown"));
}

// objdump follows a rip-relative operand with `# 4010 <counter>`. An offset from a symbol may only follow from the
// layout.
static Text global_in_comment(const Body *body, size_t index) {
  Text comment = body->instructions.items[index].comment;
  return body->syntax == SYNTAX_RYUJIT ? NO_TEXT : name_at_start(bracketed_symbol(comment));
}

bool is_known_by_comment(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (meaning->callee.data) return meaning->target.block == UNKNOWN && !body_decoded(body, index)->symbol.data;
  Text comment = body->instructions.items[index].comment;
  if (!comment.length) return false;
  if (global_in_comment(body, index).data) return true;
  if (text_is_one_of(comment, "'* \"* data*for*") && names_handle(body, index)) return true; // at any address
  return (meaning->numbers & HAS_PLACEHOLDER) && !tells_only_kind(comment) &&
         (text_starts(comment, LITERAL("code for ")) || names_handle(body, index));
}

// Less the addresses in it.
static uint64_t hash_relocation(Text comment) {
  uint64_t hash = 1;
  for (Text token; (token = take_token(&comment)).length;) {
    if (!is_digit(token.data[0])) hash = hash_mix(hash, hash_text(token));
  }
  return hash;
}

uint64_t hash_lasting_name(Text name, Buffer *scratch) {
  return hash_text(name_without_ordinals(current_helper_name(name), scratch));
}

static Text annotation_of(const Body *body, size_t index) {
  if (body->meanings[index].callee.data) return body->meanings[index].callee;
  Text global = global_in_comment(body, index);
  return global.data ? global : body->instructions.items[index].comment;
}

uint64_t hash_annotation(const Body *body, size_t index, Spelling spelling, Buffer *scratch) {
  if (calls_own_name(body, index)) return OWN_NAME;
  Text name = annotation_of(body, index);
  bool is_symbol = body->meanings[index].callee.data || global_in_comment(body, index).data;
  if (body->syntax != SYNTAX_RYUJIT && !is_symbol) return hash_relocation(name);
  text_take(&name, LITERAL("code for "));
  return hash_lasting_name(spelling == SPELLING_UNKNOWN ? name : name_respelled(name, spelling, scratch), scratch);
}

uint64_t hash_printed_annotation(const Body *body, size_t index) {
  return hash_text(annotation_of(body, index));
}
