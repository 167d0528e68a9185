// Intel's syntax, as RyuJIT, objdump, Capstone, Iced and WinDbg print it:
//
//   vaddps zmm0 {k1}{z}, zmm1, dword ptr [rax+4*rcx+0x10] {1to16}
#include "isa/syntax/parser.h"

bool take_decorations(Parser *parser, Text *text, Operand *operand) {
  while (take_mark(text, '{')) {
    if (!text_find_char(*text, '}')) return false;
    Text inside = text_take_until(text, '}');
    take_mark(&inside, '%');
    Text name;
    Register mask = take_register(parser, &inside, &name);
    bool is_zeroing = text_equal(name, LITERAL("z"));
    bool is_element = text_starts(name, LITERAL("1to"));
    if (!mask.of && !is_zeroing && !is_element) continue; // a rounding or the default flags, which stay as text
    if (!operand) return false;
    operand->is_zeroing |= is_zeroing;
    operand->is_element |= is_element;
    if (!mask.of) continue;
    if (!has_role(mask, ROLE_MASK) || operand->mask != NO_FAMILY) return false;
    note_register(parser, mask, name);
    operand->mask = mask.family;
  }
  return true;
}

bool take_stack_depth(Text *text, Register reg) {
  if (text_at(*text, 0) != '(') return true;
  bool is_depth = text_equal(reg.of->name, LITERAL("st")) && is_digit(text_at(*text, 1)) && text_at(*text, 2) == ')';
  if (is_depth) *text = text_from(*text, 3);
  return is_depth;
}

static int16_t bits_of_size(const Body *body, Text word) {
  static const struct {
    const char *name;
    int16_t bits;
  } sizes[] = {{"dword", 32},  {"qword", 64},    {"gword", 0},     {"bword", 0},     {"byte", 8},
               {"word", 16},   {"xmmword", 128}, {"ymmword", 256}, {"zmmword", 512}, {"oword", 128},
               {"mmword", 64}, {"tbyte", 80},    {"xword", 80},    {"tword", 80},    {"fword", 48}};
  char lower[8] = {0};
  for (size_t i = 0; word.length < sizeof lower && i < word.length; i++) lower[i] = (char)(word.data[i] | 0x20);
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    if (lower[0] != sizes[i].name[0] || strcmp(lower, sizes[i].name) != 0) continue;
    // RyuJIT has words of its own for references, which are as wide as an address.
    return (int16_t)(sizes[i].bits ? sizes[i].bits : body->arch == ARCH_X86 ? 32 : 64);
  }
  return UNKNOWN;
}

static bool take_size(Parser *parser, Text *text, Operand *operand) {
  Text rest = *text;
  Text size = take_token(&rest);
  Text next = take_token(&rest);
  operand->is_element = text_equal(next, LITERAL("BCST")) || text_equal(next, LITERAL("bcst"));
  if (!operand->is_element && !text_equal(next, LITERAL("ptr")) && !text_equal(next, LITERAL("PTR"))) return false;
  operand->bits = bits_of_size(parser->body, size);
  if (operand->bits >= 128 && size.length == LITERAL("xmmword").length) note_vector(parser, operand->bits);
  *text = rest;
  return true;
}

static bool take_segment(Text *text, Address *address) {
  Text rest = text_trim_start(*text);
  if (text_at(rest, 2) != ':' || (rest.data[1] | 0x20) != 's') return false;
  address->is_per_thread = (rest.data[0] | 0x20) == 'f' || (rest.data[0] | 0x20) == 'g';
  *text = text_from(rest, 3);
  return true;
}

// `(reloc 0x7F12)`, which diffable output prints without its number.
static bool take_relocation(Parser *parser, Text *text, Operand *operand) {
  Text rest = *text;
  if (!take_mark(&rest, '(') || !take_word(&rest, LITERAL("reloc"))) return false;
  Text digits;
  uint64_t value;
  bool has_number = take_numeral(parser, &rest, &digits, &value);
  if (!take_mark(&rest, ')')) return false;
  if (has_number) add_field(parser, FIELD_PLACEMENT, digits, NO_TEXT, value);
  operand->value = has_number ? (int64_t)value : 0;
  operand->has_value = has_number;
  *text = rest;
  return true;
}

bool set_index(Parser *parser, Operand *operand, Register reg, Text name, uint64_t scale) {
  if (operand->scale || (scale != 1 && scale != 2 && scale != 4 && scale != 8)) return false;
  if (reg.family == NO_FAMILY) return text_ends(name, LITERAL("iz")); // objdump's way to say that there is none
  operand->index = reg.family;
  operand->scale = (uint8_t)scale;
  note_register(parser, reg, name);
  return true;
}

// Anything else that starts like a name: a field, or a JitDump's name for a local before its address.
static bool take_name(Parser *parser, Text *text, Address *address) {
  Text word = take_token(text);
  bool names_local = text_is_one_of(word, "V0* V1* V2* V3* V4* V5* V6* V7* V8* V9* TEMP_*");
  if (names_local && !is_blank(text_at(*text, 0))) text_take_word(text);
  address->has_name |= !names_local;
  Text digits;
  uint64_t value;
  if (!take_mark(text, '[')) return is_upper(text_at(word, 0));
  if (take_numeral(parser, text, &digits, &value)) add_field(parser, FIELD_NUMBER, digits, NO_TEXT, value);
  return take_mark(text, ']');
}

static bool take_term(Parser *parser, Text *text, Operand *operand, Address *address) {
  const char *start = text_trim_start(*text).data;
  bool is_negative = take_mark(text, '-');
  if (!is_negative) take_mark(text, '+');
  Text name;
  Text digits;
  uint64_t value = 1;
  Register reg = take_register(parser, text, &name);
  if (reg.of) {
    bool is_scaled = take_mark(text, '*');
    if (is_negative || (is_scaled && !take_numeral(parser, text, &digits, &value))) return false;
    if (is_scaled || address->base.of || has_role(reg, ROLE_VECTOR))
      return set_index(parser, operand, reg, name, value);
    address->base = reg;
    address->base_name = name;
    return true;
  }
  if (take_numeral(parser, text, &digits, &value)) {
    if (take_mark(text, '*')) {
      reg = take_register(parser, text, &name);
      return reg.of && !is_negative && set_index(parser, operand, reg, name, value);
    }
    if (address->digits.data) return false;
    address->has_name |= operand->has_value; // it counts from a relocation
    address->digits = digits;
    address->joined = text_between(start, text_end(digits));
    address->magnitude = value;
    address->is_negative = is_negative;
    return true;
  }
  if (take_word(text, LITERAL("reloc")) || take_word(text, LITERAL("rel"))) return true;
  if (!take_jit_label(parser, text) && !take_relocation(parser, text, operand)) return take_name(parser, text, address);
  address->has_name |= !operand->has_value || address->digits.data;
  if (!address->digits.data) address->magnitude = (uint64_t)operand->value;
  return true;
}

static bool take_memory(Parser *parser, Text *text, Operand *operand, bool has_size) {
  Address address = {.base = NO_REGISTER};
  bool has_segment = take_segment(text, &address);
  if (take_mark(text, '[')) {
    take_segment(text, &address);
    while (!take_mark(text, ']')) {
      if (!take_term(parser, text, operand, &address)) return false;
    }
  } else if (!(has_segment || has_size) || !take_term(parser, text, operand, &address) || address.base.of) {
    return false;
  }
  set_address(parser, operand, &address);
  return true;
}

static bool take_value(Parser *parser, Text *text, Operand *operand) {
  Text name;
  Text rest = *text;
  Register reg = take_register(parser, &rest, &name);
  if (reg.of && text_at(rest, 0) != ':') {
    set_register(parser, operand, reg, name);
    *text = rest;
    return take_stack_depth(text, reg);
  }
  // What else starts with a small letter is a size or a segment.
  if (!is_lower(text_at(name, 0)) && text_at(name, 0) != '[') {
    if (take_immediate(parser, text, operand)) return true;
    operand->kind = OPERAND_LABEL;
    if (take_jit_label(parser, text)) return true;
    operand->kind = OPERAND_IMMEDIATE;
    if (take_relocation(parser, text, operand)) return true;
  }
  return take_memory(parser, text, operand, take_size(parser, text, operand));
}

bool parse_intel_operand(Parser *parser, Text text) {
  if (text_at(text, 0) == '{' && !take_decorations(parser, &text, NULL)) return false;
  text = text_trim_start(text);
  // RyuJIT spells out the pair that a multiplication or division implies.
  if (!text.length || (text_at(text, 3) == ':' && text_is_one_of(text, "edx:eax rdx:rax"))) return true;
  if (text.data[0] == 'i') take_word(&text, LITERAL("indirect"));
  Operand *operand = add_operand(parser, OPERAND_UNKNOWN, text_trim_start(text));
  if (!operand || !take_value(parser, &text, operand)) return false;
  if (text.length && !take_decorations(parser, &text, operand)) return false;
  // Old versions remark on the stack that a call takes.
  return is_at_end(text) || text_matches(text, LITERAL(" (ECS:*)"));
}
