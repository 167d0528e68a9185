#include "isa/syntax/parser.h"

#include "isa/numbers.h"
#include "isa/syntax/places.h"

Operand *add_operand(Parser *parser, OperandKind kind, Text text) {
  Decoded *decoded = parser->decoded;
  if (decoded->operand_count == MOST_OPERANDS) return NULL;
  static const Operand blank = {.reg = {NULL, NO_FAMILY}, .bits = UNKNOWN, .index = NO_FAMILY, .mask = NO_FAMILY};
  Operand *operand = &decoded->operands[decoded->operand_count++];
  *operand = blank;
  operand->text = text;
  operand->kind = kind;
  return operand;
}

void add_field(Parser *parser, FieldKind kind, Text spelling, Text name, uint64_t value) {
  Decoded *decoded = parser->decoded;
  if (decoded->field_count == MOST_FIELDS) return;
  Field *field = &decoded->fields[decoded->field_count++];
  for (; field != decoded->fields && field[-1].spelling.data > spelling.data; field--) *field = field[-1];
  *field = (Field){spelling, name, value, kind};
}

void note_vector(Parser *parser, int bits) {
  parser->decoded->vector_bits = (int16_t)MAX_OF(parser->decoded->vector_bits, bits);
}

void note_register(Parser *parser, Register reg, Text name) {
  if (reg.of->role == ROLE_STACK_POINTER) parser->decoded->traits |= TRAIT_USES_STACK;
  if (reg.of->role == ROLE_VECTOR) note_vector(parser, reg.of->bits);
  if (reg.of->role != ROLE_SPECIAL) add_field(parser, FIELD_REGISTER, name, reg.of->name, 0);
}

void set_register(Parser *parser, Operand *operand, Register reg, Text name) {
  operand->kind = OPERAND_REGISTER;
  operand->reg = reg;
  operand->register_name = name;
  operand->bits = reg.of->bits;
  note_register(parser, reg, name);
}

void set_address(Parser *parser, Operand *operand, const Address *address) {
  uint64_t value = address->is_negative ? 0 - address->magnitude : address->magnitude;
  operand->kind = OPERAND_MEMORY;
  operand->reg = address->base;
  operand->value = (int64_t)value;
  operand->has_value = !address->has_name;
  bool is_slot = is_frame_base(parser->body, address->base);
  if (is_slot) parser->decoded->traits |= TRAIT_USES_STACK;
  if (!is_slot && address->base.of) note_register(parser, address->base, address->base_name);
  if (!address->digits.data) return;
  bool is_absolute = !address->base.of && !operand->scale && !address->is_per_thread && !address->is_negative;
  if (is_slot) {
    add_field(parser, FIELD_SLOT, address->joined, NO_TEXT, value);
  } else if (address->base.family == FAMILY_PROGRAM_COUNTER) {
    add_field(parser, FIELD_ADDRESS, address->joined, NO_TEXT, value);
  } else {
    FieldKind kind = is_absolute && value >= LOWEST_ADDRESS ? FIELD_ADDRESS : FIELD_DISPLACEMENT;
    add_field(parser, kind, address->digits, NO_TEXT, address->magnitude);
  }
}

void add_symbol(Parser *parser, Text spelling, Text name) {
  parser->decoded->symbol = name;
  add_field(parser, FIELD_SYMBOL, spelling, name, 0);
}

bool take_mark(Text *text, char mark) {
  Text rest = text_trim_start(*text);
  if (text_at(rest, 0) != mark) return false;
  *text = text_from(rest, 1);
  return true;
}

bool take_word(Text *text, Text word) {
  Text rest = text_trim_start(*text);
  if (!text_take(&rest, word) || is_word(text_at(rest, 0))) return false;
  *text = rest;
  return true;
}

Register take_register(const Parser *parser, Text *text, Text *name) {
  Text rest = *text;
  *name = take_token(&rest);
  Register found = is_lower(text_at(*name, 0)) ? parser->isa->find_register(*name) : NO_REGISTER;
  if (found.of) *text = rest;
  return found;
}

// WinDbg parts the halves of an address with a backtick.
static bool take_bare_hex(Text *text, uint64_t *value) {
  if (!is_digit(text_at(*text, 0))) return false;
  *value = (uint64_t)text_take_address(text);
  if (text_take(text, LITERAL("`"))) *value = *value << 32 | (uint64_t)text_take_address(text);
  text_take(text, LITERAL("h"));
  return !is_word(text_at(*text, 0));
}

bool take_numeral(const Parser *parser, Text *text, Text *digits, uint64_t *value) {
  Text start = text_trim_start(*text);
  Text rest = start;
  bool is_bare_hex = parser->body->syntax == SYNTAX_INTEL_BARE_HEX;
  if (!(is_bare_hex ? take_bare_hex(&rest, value) : token_number(take_token(&rest), value))) return false;
  *digits = text_between(start.data, rest.data);
  *text = rest;
  return true;
}

bool take_immediate(Parser *parser, Text *text, Operand *operand) {
  Text rest = *text;
  bool is_negative = take_mark(&rest, '-');
  Text digits;
  uint64_t value;
  if (!take_numeral(parser, &rest, &digits, &value)) return false;
  operand->kind = OPERAND_IMMEDIATE;
  operand->value = (int64_t)(is_negative ? 0 - value : value);
  operand->has_value = true;
  add_field(parser, FIELD_NUMBER, digits, NO_TEXT, value);
  *text = rest;
  return true;
}

bool take_jit_label(Parser *parser, Text *text) {
  Text rest = *text;
  bool is_data = take_mark(&rest, '@');
  Text label = take_token(&rest);
  if (!text_starts(label, is_data ? LITERAL("RWD") : LITERAL("G_M"))) return false;
  add_field(parser, FIELD_LABEL, label, NO_TEXT, 0);
  *text = rest;
  return true;
}

Text take_operand(Text *text) {
  static const int8_t nesting[256] = {['['] = 1, ['('] = 1, ['{'] = 1, [']'] = -1, [')'] = -1, ['}'] = -1};
  size_t length = 0;
  for (int64_t depth = 0; length < text->length && (text->data[length] != ',' || depth > 0); length++)
    depth += nesting[(uint8_t)text->data[length]];
  Text operand = text_trim(text_head(*text, length));
  *text = text_from(*text, length + 1);
  return operand;
}

// For a form that the syntax does not know: its registers, numbers and labels, wherever they stand.
static void add_unknown_operand(Parser *parser, Text text) {
  add_operand(parser, OPERAND_UNKNOWN, text);
  parser->decoded->is_read = false;
  for (char previous = 0; !is_at_end(text);) {
    Text token;
    uint64_t value;
    Register reg = previous == '.' ? NO_REGISTER : take_register(parser, &text, &token);
    previous = 0;
    if (reg.of) {
      note_register(parser, reg, token);
    } else if (take_numeral(parser, &text, &token, &value)) {
      add_field(parser, FIELD_NUMBER, token, NO_TEXT, value);
    } else if (!take_jit_label(parser, &text)) {
      previous = take_token(&text).data[0];
    }
  }
}

static void forget_fields_in(Decoded *decoded, Text text) {
  uint8_t kept = 0;
  for (size_t i = 0; i < decoded->field_count; i++) {
    const char *end = text_end(decoded->fields[i].spelling);
    if (end <= text.data || end > text_end(text)) decoded->fields[kept++] = decoded->fields[i];
  }
  decoded->field_count = kept;
}

static void reverse_operands(const Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count / 2U; i++) {
    Operand swapped = decoded->operands[i];
    decoded->operands[i] = decoded->operands[decoded->operand_count - 1 - i];
    decoded->operands[decoded->operand_count - 1 - i] = swapped;
  }
}

void parse_operands(Parser *parser, Text operands) {
  Decoded *decoded = parser->decoded;
  bool is_att = parser->isa == &isa_x86 && parser->body->syntax == SYNTAX_ATT;
  bool (*parse)(Parser *, Text) = parser->isa != &isa_x86 ? parse_arm_operand
                                  : is_att                ? parse_att_operand
                                                          : parse_intel_operand;
  Ending ending = find_ending(parser->body, decoded->category, decoded->traits, operands);
  for (Text rest = ending.before; !is_at_end(rest);) {
    Text text = take_operand(&rest);
    uint8_t count = decoded->operand_count;
    if (parse(parser, text)) continue;
    decoded->operand_count = count;
    forget_fields_in(decoded, text);
    add_unknown_operand(parser, text);
  }
  add_ending(parser, &ending);
  if (is_att) reverse_operands(decoded);
}
