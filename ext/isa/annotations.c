#include "isa/annotations.h"

#include "base/hash.h"
#include "isa/dotnet.h"
#include "isa/numbers.h"
#include "isa/syntax/places.h"
#include "model/java_name.h"

bool names_metadata(const Body *body, size_t index) {
  return text_starts(body_relocation(body, index), LITERAL("{metadata("));
}

bool names_object(const Body *body, size_t index) {
  return text_starts(body_relocation(body, index), LITERAL("{oop("));
}

// With a memory operand, one of these is about that and not about the immediate.
static bool names_code_or_global(const Body *body, size_t index) {
  Text relocation = body_relocation(body, index);
  return (text_ends(relocation, LITERAL("_word}")) || text_starts(relocation, LITERAL("{runtime_call"))) &&
         !find_operand(body_decoded(body, index), OPERAND_MEMORY);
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
  if (body->syntax == SYNTAX_RYUJIT) return names_jit_handle(body, index);
  return names_constant(body, index) || names_code_or_global(body, index);
}

// As "static handle" does, or a name that SuperPMI has not recorded.
static bool tells_only_kind(Text comment) {
  bool ends_in_kind = text_ends(comment, LITERAL(" handle")) || text_ends(comment, LITERAL(" ptr")) ||
                      text_ends(comment, LITERAL(" address")) || text_ends(comment, LITERAL(" cell"));
  return ends_in_kind || text_contains(comment, LITERAL("<unknown"));
}

// LLVM counts from an undefined symbol, which lies at 0, for want of another: `0x3fa8 <puts@GLIBC_2.2.5+0x3fa8>`. Only
// a thread's variable is defined there.
static bool counts_from_nothing(Text comment, Text symbol, Text stem) {
  Text offset = text_from(symbol, stem.length);
  return text_take(&offset, LITERAL("+")) && !text_contains(stem, LITERAL("@@")) &&
         text_take_address(&offset) == text_take_address(&comment);
}

// A compiler numbers the constants of a whole file, as in `.LC2`, `.LCPI3_0` and `.L.str.1`.
static Text without_constant_number(Text name) {
  if (!text_starts(name, LITERAL(".L")) || !text_is_one_of(name, ".LC* .LJTI* .L.str*") || text_find_char(name, '+'))
    return name;
  while (is_digit(text_last(name)) || text_last(name) == '_' || text_last(name) == '.') name.length--;
  return name;
}

// objdump follows a rip-relative operand with `# 4010 <counter>`. An offset from the symbol may only follow from the
// layout, as that of its slot in the GOT does: `# 3fa8 <counter@@Base-0x68>`.
static Text global_in_comment(const Body *body, size_t index) {
  Text comment = body->instructions.items[index].comment;
  Text symbol = body->syntax == SYNTAX_RYUJIT ? NO_TEXT : bracketed_symbol(comment);
  if (body->runtime != RUNTIME_NATIVE || !symbol.length) return name_at_start(symbol);
  symbol = text_from(text_head(symbol, symbol.length - 1), 1);
  Text stem = symbol_without_offset(symbol);
  if (!stem.length || counts_from_nothing(comment, symbol, stem)) return NO_TEXT;
  return without_constant_number(symbol_without_default_version(stem));
}

bool is_known_by_comment(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (meaning->callee.data) return meaning->target.block == UNKNOWN && !body_decoded(body, index)->symbol.data;
  if (body->runtime == RUNTIME_JVM) return names_constant(body, index); // another class may well get the same address
  Text comment = body->instructions.items[index].comment;
  if (!comment.length) return false;
  if (global_in_comment(body, index).data) return true;
  if (text_is_one_of(comment, "'* \"* data*for*") && names_handle(body, index)) return true; // at any address
  return (meaning->numbers & HAS_PLACEHOLDER) && !tells_only_kind(comment) &&
         (text_starts(comment, LITERAL("code for ")) || names_handle(body, index));
}

static bool is_address_in_braces(Text rest, size_t *length) {
  if (!text_starts(rest, LITERAL("{0x"))) return false;
  for (*length = sizeof "{0x" - 1; hex_digit(text_at(rest, *length)) != UNKNOWN;) ++*length;
  return text_at(rest, (*length)++) == '}';
}

// Less its addresses, as in `{oop(a 'Hot$$Lambda+0x00007f1a2c001200'{0x00000006877f2e18})}`. A string stays as it is.
static uint64_t hash_relocation(Text relocation, Buffer *scratch) {
  bool is_string = text_starts(relocation, LITERAL("{oop(\""));
  buffer_clear(scratch);
  for (const char *brace; (brace = text_find_char(text_from(relocation, 1), '{')) != NULL;) {
    buffer_append(scratch, text_between(relocation.data, brace));
    relocation = text_between(brace, text_end(relocation));
    size_t length;
    if (is_address_in_braces(relocation, &length) && (!is_string || relocation.length == length + sizeof ")}" - 1))
      relocation = text_from(relocation, length);
  }
  buffer_append(scratch, relocation);
  return hash_text(is_string ? buffer_text(scratch)
                             : java_name_without(NUMBERS_OF_BUILD, buffer_text(scratch), scratch));
}

uint64_t hash_lasting_name(Text name, Buffer *scratch) {
  return hash_text(
      java_name_without(NUMBERS_OF_BUILD, name_without_ordinals(current_helper_name(name), scratch), scratch));
}

static Text annotation_of(const Body *body, size_t index) {
  if (body->meanings[index].callee.data) return body->meanings[index].callee;
  if (body->runtime == RUNTIME_JVM) return body_relocation(body, index);
  Text global = global_in_comment(body, index);
  return global.data ? global : body->instructions.items[index].comment;
}

uint64_t hash_annotation(const Body *body, size_t index, Spelling spelling, Buffer *scratch) {
  if (calls_own_name(body, index)) return OWN_NAME;
  Text name = annotation_of(body, index);
  if (body->runtime == RUNTIME_JVM && !body->meanings[index].callee.data) return hash_relocation(name, scratch);
  text_take(&name, LITERAL("code for "));
  if (spelling != SPELLING_UNKNOWN) name = name_respelled(name, spelling, scratch);
  bool is_string = text_at(name, 0) == '"' || text_at(name, 0) == '\'';
  return is_string ? hash_text(name_without_ordinals(name, scratch)) : hash_lasting_name(name, scratch);
}

uint64_t hash_printed_annotation(const Body *body, size_t index) {
  Text place = body->runtime == RUNTIME_NATIVE ? bracketed_symbol(body->instructions.items[index].comment) : NO_TEXT;
  return hash_text(place.length ? place : annotation_of(body, index));
}
