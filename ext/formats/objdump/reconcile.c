// GNU and LLVM spell one instruction differently, and so do the two x86 syntaxes. Before two such listings are
// compared, their x86 is given one spelling. Then, where an instruction has the same bytes or text on both sides and no
// name speaks against it, the one side's spelling stands for both. What neither step settles stays as printed, and
// differs.
#include "formats/native_code.h"
#include "formats/objdump/objdump.h"
#include "isa/syntax/places.h"
#include "isa/syntax/plain_x86.h"

static bool is_x86(const Body *body) {
  return body->arch == ARCH_X64 || body->arch == ARCH_X86;
}

// LLVM adds what an immediate is in hex, and what a shuffle does.
static void append_named_place(Text comment, Buffer *into) {
  if (!bracketed_symbol(comment).data) return;
  text_take(&comment, LITERAL("0x"));
  buffer_append(into, LITERAL(" # "));
  buffer_append(into, comment);
}

// Only GNU prints a symbol's version.
static void drop_default_version(Buffer *text) {
  Text whole = buffer_text(text);
  if (!text->data || text_last(whole) != '>') return;
  Text stem = symbol_without_offset(text_head(whole, whole.length - 1));
  size_t kept = symbol_without_default_version(stem).length;
  memmove(text->data + kept, text_end(stem), whole.length - stem.length);
  text->length -= stem.length - kept;
}

static void respell(Body *body, MeaningMemo *memo) {
  Body printed = *body;
  if (!format_read(&printed, PART_MEANING, memo)) return;
  Buffer text = {0};
  for (size_t i = 0; i < body->instructions.count && !body->arena->failed; i++) {
    Instruction *instruction = &body->instructions.items[i];
    buffer_clear(&text);
    if (is_x86(body) && write_plain_x86(&printed, i, &text)) {
      append_named_place(instruction->comment, &text);
    } else {
      buffer_append(&text, instruction->text);
    }
    drop_default_version(&text);
    Text copy = text.failed ? NO_TEXT : arena_copy(body->arena, text_trim(buffer_text(&text)));
    if (copy.data) native_split_instruction(body, copy, instruction);
  }
  body->arena->failed |= text.failed;
  buffer_free(&text);
  if (is_x86(body)) body->syntax = SYNTAX_INTEL;
}

// LLVM 14 prints the bytes of an arm64 word, and the others the word.
static uint64_t take_unit(Text *encoding, Arch arch) {
  *encoding = text_trim_start(*encoding);
  size_t digits = encoding->length;
  uint64_t unit = (uint64_t)text_take_address(encoding);
  bool is_byte = digits - encoding->length == 2;
  for (unsigned shift = 8; arch == ARCH_ARM64 && is_byte && shift < 32; shift += 8) {
    *encoding = text_trim_start(*encoding);
    unit |= (uint64_t)text_take_address(encoding) << shift;
  }
  return unit;
}

static bool have_same_bytes(const Instruction *a, const Instruction *b, Arch arch) {
  Text encodings[] = {a->encoding, b->encoding};
  if (!a->encoding.data || !b->encoding.data || a->size != b->size) return false;
  for (int32_t i = 0; i < a->size && encodings[0].length; i++) {
    if (take_unit(&encodings[0], arch) != take_unit(&encodings[1], arch)) return false;
  }
  return true;
}

// What an instruction names, in its operands or its comment.
typedef struct {
  Text before, symbol;
  bool is_relocated; // it has no address
} Named;

static Named find_named(const Instruction *instruction) {
  Named named = {.before = instruction->text};
  const char *place = find_bracketed_place(instruction->operands, &named.symbol);
  if (!place) place = find_bracketed_place(instruction->comment, &named.symbol);
  if (!place) return named;
  named.before = text_between(instruction->text.data, named.symbol.data);
  named.is_relocated = place == named.symbol.data;
  return named;
}

typedef enum { UNLIKE, ALIKE_BUT_FOR_NAME, ALIKE } Likeness;

// The tools know different symbols: GNU those of the GOT's slots, LLVM those of sections.
static Likeness likeness_of(const Instruction *a, const Instruction *b, Arch arch) {
  Named ours = find_named(a);
  Named theirs = find_named(b);
  bool has_place = ours.symbol.data || theirs.symbol.data;
  bool is_same =
      have_same_bytes(a, b, arch) ? a->address == b->address || !has_place : text_equal(ours.before, theirs.before);
  if (!is_same || text_equal(ours.symbol, theirs.symbol)) return is_same ? ALIKE : UNLIKE;
  if (ours.is_relocated || theirs.is_relocated) return UNLIKE;
  return name_at_start(ours.symbol).data && name_at_start(theirs.symbol).data ? ALIKE_BUT_FOR_NAME : ALIKE;
}

// Of several symbols at one address, each tool picks its own. In a function that is otherwise the same to the last byte
// and address, two names for one address are taken to be such.
static bool differs_only_in_names(const Body *a, const Body *b) {
  for (size_t i = 0; i < a->instructions.count; i++) {
    const Instruction *ours = &a->instructions.items[i];
    const Instruction *theirs = &b->instructions.items[i];
    if (ours->address == UNKNOWN || ours->address != theirs->address || !likeness_of(ours, theirs, a->arch))
      return false;
  }
  return true;
}

void objdump_reconcile(Body *a, Body *b, MeaningMemo *memo) {
  bool has_two_tools = (a->listing->traits->dialect ^ b->listing->traits->dialect) & OBJDUMP_BY_LLVM;
  if (a->arch != b->arch || (!has_two_tools && a->syntax == b->syntax)) return;
  respell(a, memo);
  respell(b, memo);
  if (a->instructions.count != b->instructions.count || a->arena->failed || b->arena->failed) return;
  Likeness enough = has_two_tools && differs_only_in_names(a, b) ? ALIKE_BUT_FOR_NAME : ALIKE;
  for (size_t i = 0; i < a->instructions.count; i++) {
    const Instruction *from = &a->instructions.items[i];
    Instruction *to = &b->instructions.items[i];
    if (likeness_of(from, to, a->arch) < enough) continue;
    to->text = from->text;
    to->mnemonic = from->mnemonic;
    to->operands = from->operands;
    to->comment = from->comment;
  }
}
