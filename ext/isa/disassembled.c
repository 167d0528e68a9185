// The names in a disassembler's operands and comments.
#include "isa/operands.h"

int64_t take_address(Text *text) {
  Text rest = *text;
  text_take(&rest, LITERAL("0x"));
  uint64_t value = 0;
  size_t digits = 0;
  for (int digit; (digit = hex_digit(text_at(rest, digits))) >= 0; digits++) {
    if (value >> 60) return UNKNOWN;
    value = value << 4 | (uint64_t)digit;
  }
  if (!digits) return UNKNOWN;
  *text = text_from(rest, digits);
  return (int64_t)value;
}

Text name_at_start(Text symbol) {
  if (!text_take(&symbol, LITERAL("<")) || text_last(symbol) != '>') return NO_TEXT;
  symbol.length--;
  Text stem = symbol;
  while (hex_digit(text_last(stem)) != UNKNOWN) stem.length--;
  return text_ends(stem, LITERAL("+0x")) || text_ends(stem, LITERAL("-0x")) || !symbol.length ? NO_TEXT : symbol;
}

// objdump follows an address with `<name+0x10>`.
static Text bracketed_symbol(Text text) {
  const char *start = text_last(text) == '>' ? text_find(text, LITERAL(" <")) : NULL;
  if (!start) return NO_TEXT;
  Text before = text_between(text.data, start);
  while (hex_digit(text_last(before)) != UNKNOWN) before.length--;
  if (text_ends(before, LITERAL("0x"))) before.length -= 2;
  bool follows_address = text_end(before) != start && (!before.length || !is_word(text_last(before)));
  return follows_address ? text_between(start + 1, text_end(text)) : NO_TEXT;
}

static bool is_name(const Isa *isa, Text operand, Category category) {
  Text rest = operand;
  Text first = take_token(&rest);
  if (!first.length || is_digit(first.data[0]) || text_is_one_of(first, "# - [ %") || first.data[0] == '*')
    return false;
  if (isa->find_register(first)) return text_at(rest, 0) == '.' || text_at(rest, 0) == ':';
  if (text_is_one_of(take_token(&rest), "ptr PTR") || text_is_one_of(first, "short indirect")) return false;
  // perf prints offsets in bare hex, but a function may be called `add`.
  enum { LONGEST_HEX_WORD = 7 };
  rest = operand;
  bool is_hex = take_address(&rest) != UNKNOWN && !rest.length;
  return !is_hex || (category == CATEGORY_CALL && operand.length <= LONGEST_HEX_WORD);
}

static Text name_in_comment(Text comment) {
  Text stub = text_after(comment, LITERAL("{runtime_call "));
  if (stub.length) return text_trim_end(text_take_until(&stub, '}'));
  Text symbol = bracketed_symbol(comment);
  if (symbol.data) return name_at_start(symbol);
  if (text_starts(comment, LITERAL("0x"))) return text_after(comment, LITERAL(" = "));
  bool is_dotnet = text_starts(comment, LITERAL("CORINFO_HELP_")) ||
                   (is_word(text_at(comment, 0)) && text_matches(comment, LITERAL("*.*(*)")));
  return is_dotnet ? comment : NO_TEXT;
}

void find_disassembled_names(const Isa *isa, const Instruction *instruction, Meaning *meaning) {
  Text operands = instruction->operands;
  meaning->symbol = bracketed_symbol(operands);
  if (meaning->category != CATEGORY_CALL && meaning->category != CATEGORY_JUMP) {
    // BenchmarkDotNet names a handle as in `mov rcx,offset MT_System.String`.
    if (!meaning->symbol.data) meaning->symbol = text_after(operands, LITERAL("offset "));
    return;
  }
  if (!text_take(&operands, LITERAL("short "))) text_take(&operands, LITERAL("near ptr "));
  if (!meaning->symbol.data && is_name(isa, operands, meaning->category)) {
    meaning->symbol = meaning->callee = operands;
  } else {
    meaning->callee = meaning->symbol.data ? name_at_start(meaning->symbol) : name_in_comment(instruction->comment);
  }
  if (!meaning->callee.length) meaning->callee = NO_TEXT;
}
