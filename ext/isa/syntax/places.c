#include "isa/syntax/places.h"

Text symbol_without_offset(Text symbol) {
  Text stem = symbol;
  while (hex_digit(text_last(stem)) != UNKNOWN) stem.length--;
  bool has_offset = text_ends(stem, LITERAL("+0x")) || text_ends(stem, LITERAL("-0x"));
  return has_offset ? text_head(stem, stem.length - 3) : symbol;
}

Text symbol_without_default_version(Text symbol) {
  const char *version = text_find(symbol, LITERAL("@@"));
  // Microsoft's mangled names have the same mark.
  return version && version != symbol.data && symbol.data[0] != '?' ? text_between(symbol.data, version) : symbol;
}

Text name_at_start(Text symbol) {
  if (!text_take(&symbol, LITERAL("<")) || text_last(symbol) != '>') return NO_TEXT;
  symbol.length--;
  return symbol.length && symbol_without_offset(symbol).length == symbol.length ? symbol : NO_TEXT;
}

const char *find_bracketed_place(Text text, Text *symbol) {
  if (text_last(text) != '>') return NULL;
  const char *start = text.data[0] == '<' ? text.data : text_find(text, LITERAL(" <"));
  if (!start) return NULL;
  Text before = text_between(text.data, start);
  Text bracketed = text_trim_start(text_between(start, text_end(text)));
  if (!before.length || text_last(before) == ',') return (*symbol = bracketed).data;
  while (hex_digit(text_last(before)) != UNKNOWN) before.length--;
  if (text_ends(before, LITERAL("0x"))) before.length -= 2;
  if (text_end(before) == start || is_word(text_last(before))) return NULL;
  while (text_last(before) == '#' || text_last(before) == '-') before.length--;
  *symbol = bracketed;
  return text_end(before);
}

Text bracketed_symbol(Text text) {
  Text symbol = NO_TEXT;
  find_bracketed_place(text, &symbol);
  return symbol;
}

Place read_place(Text text) {
  if (text_at(text, 0) == '<' && text_last(text) == '>') return (Place){text, text, .number = UNKNOWN};
  Place place = {.word = text_take_word(&text), .number = UNKNOWN};
  text = text_trim_start(text);
  if (text_at(text, 0) == '<') place.symbol = text;
  Text digits = place.word;
  place.is_immediate = text_take(&digits, LITERAL("#"));
  place.is_negative = text_take(&digits, LITERAL("-"));
  place.has_radix = text_starts(digits, LITERAL("0x"));
  int64_t number = place.is_immediate && !place.has_radix ? text_take_integer(&digits) : text_take_address(&digits);
  // WinDbg parts the halves of an address with a backtick.
  if (text_take(&digits, LITERAL("`")))
    number = (int64_t)((uint64_t)number << 32 | (uint64_t)text_take_address(&digits));
  bool is_whole = !digits.length || text_equal(digits, LITERAL("h"));
  if (is_whole && (!text.length || place.symbol.data)) place.number = number;
  return place;
}

static Text take_reach(Text *operands) {
  const char *start = operands->data;
  if (!text_take(operands, LITERAL("SHORT ")) && !text_take(operands, LITERAL("short ")) &&
      !text_take(operands, LITERAL("near ptr ")))
    return NO_TEXT;
  Text reach = text_between(start, operands->data);
  *operands = text_trim_start(*operands);
  return reach;
}

static bool take_pointer_size(Text *text) {
  Text rest = *text;
  take_token(&rest);
  if (!take_word(&rest, LITERAL("ptr")) && !take_word(&rest, LITERAL("PTR"))) return false;
  *text = text_trim_start(rest);
  return true;
}

// Whether the text starts with a register, a number or a label, and not with a method's name.
static bool starts_machine_operand(const Isa *isa, Text text) {
  if (text_starts(text, LITERAL("(reloc")) || text_starts(text, LITERAL("reloc "))) return true;
  Text first = take_token(&text);
  if (!first.length || is_digit(first.data[0]) || first.data[0] == '#' || first.data[0] == '-') return true;
  if (text_starts(first, LITERAL("G_M")) && text_contains(first, LITERAL("_IG"))) return true;
  return is_lower(first.data[0]) && isa->find_register(first).of && text_at(text, 0) != ':' && text_at(text, 0) != '.';
}

static void end_at(Ending *ending, EndingKind kind, const char *start, Text name) {
  ending->kind = kind;
  ending->text = text_between(start, text_end(ending->before));
  ending->before = text_between(ending->before.data, start);
  ending->name = name;
}

// RyuJIT gives labels their names, so only a call or jump out of the method has an ending.
static void find_jit_callee(const Isa *isa, Ending *ending) {
  Text rest = ending->before;
  if (is_lower(text_at(rest, 0))) take_pointer_size(&rest);
  if (!text_take(&rest, LITERAL("["))) {
    if (!starts_machine_operand(isa, rest)) end_at(ending, ENDS_IN_NAME, ending->before.data, rest);
  } else if (!starts_machine_operand(isa, rest)) {
    end_at(ending, ENDS_IN_CELL, ending->before.data, text_head(rest, rest.length - (text_last(rest) == ']')));
  } else {
    text_take_until(&rest, ']');
    rest = text_trim_start(rest);
    if (rest.length && rest.data[0] != ']') end_at(ending, ENDS_IN_NOTE, rest.data, rest);
  }
}

// All but x86 may name registers, and the bit to test, before the place.
static Text after_tested_operands(const Isa *isa, Text operands) {
  for (Text rest = operands; isa != &isa_x86;) {
    Text word = text_trim(text_take_until(&rest, ','));
    if (!rest.length || word.length > 5 || text_at(word, 0) == '[') break;
    operands = text_trim_start(rest);
  }
  return operands;
}

static bool is_bare_hex(Text text) {
  return text_take_address(&text) != UNKNOWN && !text.length;
}

static bool is_indirect(const Isa *isa, Text operand) {
  Text rest = operand;
  if (take_pointer_size(&rest) || take_word(&rest, LITERAL("indirect"))) return true;
  bool has_segment = text_at(operand, 2) == ':' && text_at(operand, 3) == '[';
  if (has_segment || text_starts(operand, LITERAL("far "))) return true;
  Text first = take_token(&rest);
  if (!first.length || strchr("*%[(", first.data[0])) return true;
  // perf prints offsets in bare hex, and `b4` is a register too.
  if (is_register_of(isa, first)) return text_at(rest, 0) != '.' && text_at(rest, 0) != ':' && !is_bare_hex(operand);
  return text_at(rest, 0) == '(' && is_digit(first.data[0]);
}

// As nearly all of HotSpot's branches have it.
static bool is_lone_address(Text operand) {
  return text_starts(operand, LITERAL("0x")) && text_take_address(&operand) != UNKNOWN && !operand.length;
}

// A function may be called `add`.
static bool is_name(Text operand, Category category) {
  enum { LONGEST_HEX_WORD = 7 };
  if (is_digit(operand.data[0]) || operand.data[0] == '#' || operand.data[0] == '-') return false;
  return !is_bare_hex(operand) || (category == CATEGORY_CALL && operand.length <= LONGEST_HEX_WORD);
}

static void find_disassembled_ending(const Isa *isa, Category category, unsigned traits, Ending *ending) {
  Text symbol;
  const char *place = find_bracketed_place(ending->before, &symbol);
  if (!place && is_transfer(category) && !(traits & TRAIT_INDIRECT) && is_lone_address(ending->before)) {
    end_at(ending, ENDS_IN_PLACE, ending->before.data, NO_TEXT);
  } else if (place) {
    end_at(ending, ENDS_IN_PLACE, place, name_at_start(symbol));
  } else if (!is_transfer(category) && !(traits & TRAIT_NAMES_PLACE)) {
    // BenchmarkDotNet names a handle as in `mov rcx,offset MT_System.String`.
    Text handle = text_after(ending->before, LITERAL("offset "));
    if (handle.length) end_at(ending, ENDS_IN_NAME, handle.data - LITERAL("offset ").length, handle);
  } else if (!(traits & TRAIT_INDIRECT)) {
    Text last = after_tested_operands(isa, ending->before);
    if (is_indirect(isa, last)) return;
    bool is_named = (category == CATEGORY_CALL || category == CATEGORY_JUMP) && is_name(last, category);
    end_at(ending, is_named ? ENDS_IN_NAME : ENDS_IN_PLACE, last.data, is_named ? last : NO_TEXT);
  }
}

Ending find_ending(const Body *body, Category category, unsigned traits, Text operands) {
  Ending ending = {.kind = ENDS_PLAINLY};
  if (is_transfer(category)) ending.reach = take_reach(&operands);
  ending.before = operands;
  const Isa *isa = isa_of(body);
  if (body->syntax != SYNTAX_RYUJIT) {
    find_disassembled_ending(isa, category, traits, &ending);
  } else if (category == CATEGORY_CALL || category == CATEGORY_JUMP) {
    find_jit_callee(isa, &ending);
    if (!ending.kind && !(traits & TRAIT_INDIRECT) && text_is_one_of(operands, "0x* #0x* 0*H"))
      end_at(&ending, ENDS_IN_PLACE, operands.data, NO_TEXT);
  } else if (category == CATEGORY_BRANCH && (text_ends(operands, LITERAL(" instr")) || text_last(operands) == ')' ||
                                             text_ends(operands, LITERAL(" instructions")))) {
    // A branch within the prolog goes by a distance: `-5 instr`, or `pc+8 (2 instructions)`. So does one that skips a
    // far jump: `pc+1 instructions`.
    end_at(&ending, ENDS_IN_DISTANCE, after_tested_operands(isa, operands).data, NO_TEXT);
  }
  return ending;
}

static void add_place(Parser *parser, const Ending *ending, Operand *operand) {
  Place place = read_place(ending->text);
  operand->has_value = place.number != UNKNOWN;
  if (operand->has_value)
    operand->value = (int64_t)(place.is_negative ? 0 - (uint64_t)place.number : (uint64_t)place.number);
  if (ending->name.data) return;
  // Any other name for a place, and one that perf cut short, stays as it is unless it turns out to be a label.
  Text spelling = text_last(place.symbol) == '>' ? ending->text : place.word;
  add_field(parser, operand->has_value ? FIELD_ADDRESS : FIELD_LABEL, spelling, NO_TEXT, (uint64_t)operand->value);
}

void add_ending(Parser *parser, const Ending *ending) {
  if (ending->reach.data) add_field(parser, FIELD_PLACEMENT, ending->reach, NO_TEXT, 0);
  if (ending->name.data) add_symbol(parser, ending->kind == ENDS_IN_PLACE ? ending->text : ending->name, ending->name);
  if (ending->kind == ENDS_PLAINLY || ending->kind == ENDS_IN_NOTE) return;
  OperandKind kind = ending->kind == ENDS_IN_CELL ? OPERAND_MEMORY : ending->name.data ? OPERAND_SYMBOL : OPERAND_LABEL;
  Operand *operand = add_operand(parser, kind, ending->text);
  parser->decoded->is_read &= operand != NULL;
  if (operand && ending->kind == ENDS_IN_PLACE) add_place(parser, ending, operand);
}
