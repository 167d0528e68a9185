// Arm's syntax, as RyuJIT and disassemblers print it. The other RISC targets are near enough to it.
//
//   ld1 {v0.4s, v1.4s}, [x0], #32        add x0, x1, w2, UXTW #2        ld1w {z0.s}, p0/z, [x0, #1, mul vl]
#include "isa/syntax/parser.h"

enum { MOST_LANES = 16, LONGEST_SHIFT = 63 };

static Operand *last_operand(const Parser *parser) {
  return parser->decoded->operand_count ? &parser->decoded->operands[parser->decoded->operand_count - 1] : NULL;
}

// `.4s`, or `.s` for one element or for SVE's vectors, whose length the text does not tell.
static bool take_arrangement(Parser *parser, Text *text, Operand *operand) {
  static const char elements[] = "bhsdq";
  if (!text_take(text, LITERAL("."))) return true;
  Text arrangement = take_token(text);
  int64_t lanes = text_take_integer(&arrangement);
  const char *element = arrangement.length == 1 ? strchr(elements, arrangement.data[0] | 0x20) : NULL;
  if (!element || lanes > MOST_LANES) return false;
  int bits = 8 << (element - elements);
  if (lanes > 0) note_vector(parser, (int)lanes * bits);
  bool names_lane = text_at(*text, 0) == '[' || text_contains(*text, LITERAL("}["));
  operand->bits = (int16_t)(lanes > 0 ? lanes * bits : names_lane ? bits : UNKNOWN);
  return true;
}

// `[3]`, or `[w12, 3]` where a register helps to choose it.
static bool take_lane(Parser *parser, Text *text, Operand *operand) {
  operand->is_element = text_take(text, LITERAL("["));
  if (!operand->is_element) return true;
  Text token;
  Register index = take_register(parser, text, &token);
  if (index.of) note_register(parser, index, token);
  operand->index = index.family;
  uint64_t lane;
  return (!index.of || take_mark(text, ',')) && take_numeral(parser, text, &token, &lane) && take_mark(text, ']');
}

static bool take_register_operand(Parser *parser, Text *text, Operand *operand) {
  Text name;
  Register reg = take_register(parser, text, &name);
  if (!reg.of) return false;
  set_register(parser, operand, reg, name);
  if (!take_arrangement(parser, text, operand) || !take_lane(parser, text, operand)) return false;
  operand->is_zeroing = text_take(text, LITERAL("/z"));
  operand->is_merging = text_take(text, LITERAL("/m"));
  operand->text = text_between(name.data, text->data);
  return true;
}

// `{v30.4s-v1.4s}` names the first and the last of four.
static bool fill_range(Parser *parser, Operand *first) {
  Operand last = first[1];
  bool is_mask = has_role(last.reg, ROLE_MASK);
  unsigned lowest = is_mask ? FIRST_MASK : FIRST_VECTOR;
  unsigned count = is_mask ? FAMILY_FLAGS - FIRST_MASK : FIRST_MASK - FIRST_VECTOR;
  unsigned steps = (unsigned)(last.reg.family - first->reg.family) % count;
  if (!steps || first->reg.of != last.reg.of || !(is_mask || has_role(last.reg, ROLE_VECTOR))) return false;
  for (unsigned step = 1; step < steps; step++) {
    if (!add_operand(parser, OPERAND_REGISTER, NO_TEXT)) return false;
    first[step] = *first;
    first[step].text = first[step].register_name = NO_TEXT;
    first[step].reg.family = (uint8_t)(lowest + (first->reg.family + step) % count);
  }
  first[steps] = last;
  // Which registers they are may be left out of a comparison, but not how many.
  add_field(parser, FIELD_NUMBER, (Text){text_end(first->text), 0}, NO_TEXT, steps);
  return true;
}

static bool take_list(Parser *parser, Text *text, Operand *first) {
  if (!take_register_operand(parser, text, first)) return false;
  while (!take_mark(text, '}')) {
    bool is_range = take_mark(text, '-');
    Operand *next = is_range || take_mark(text, ',') ? add_operand(parser, OPERAND_REGISTER, NO_TEXT) : NULL;
    if (!next || !take_register_operand(parser, text, next) || (is_range && !fill_range(parser, next - 1)))
      return false;
  }
  Operand *last = last_operand(parser);
  if (!take_lane(parser, text, last)) return false;
  for (Operand *operand = first; operand <= last; operand++) {
    operand->list_length = (uint8_t)(last - first + 1);
    operand->is_element = last->is_element;
  }
  return true;
}

// `LSL #2`, `uxtw`, or SVE's `mul vl`.
static bool take_modifier(Text *text, uint8_t *shift) {
  Text rest = *text;
  Text word = take_token(&rest);
  if (word.length < 3 || word.length > 4 || is_digit(text_last(word))) return false;
  bool extends = word.length == 4;
  if (!text_is_one_of(word, extends ? "UXT* uxt* SXT* sxt*" : "LSL lsl LSR lsr ASR asr ROR ror MSL msl MUL mul"))
    return false;
  bool multiplies = (word.data[1] | 0x20) == 'u';
  uint64_t amount = 0;
  // Only an extension may go without a number. RyuJIT has no `#` for arm32.
  bool has_amount = take_mark(&rest, '#') || (!extends && !(multiplies && take_word(&rest, LITERAL("vl"))));
  if (has_amount && (!token_number(take_token(&rest), &amount) || amount > LONGEST_SHIFT)) return false;
  *shift = multiplies ? 0 : (uint8_t)amount;
  *text = rest;
  return true;
}

// Tools that compare listings put `<addr>` in the place of a number.
static bool take_placeholder(Text *text) {
  if (text_at(*text, 0) != '<' || !text_find_char(*text, '>')) return false;
  text_take_until(text, '>');
  return true;
}

// `HIGH RELOC #0x7F12` is a part of an address.
static bool take_relocation(Parser *parser, Text *text, Operand *operand) {
  if (!take_word(text, LITERAL("HIGH RELOC")) && !take_word(text, LITERAL("LOW RELOC"))) return false;
  Text digits;
  uint64_t value;
  take_mark(text, '#');
  operand->kind = OPERAND_IMMEDIATE;
  bool is_negative = take_mark(text, '-');
  operand->has_value = !take_placeholder(text) && take_numeral(parser, text, &digits, &value);
  if (operand->has_value) {
    operand->value = (int64_t)(is_negative ? 0 - value : value);
    add_field(parser, FIELD_ADDRESS, digits, NO_TEXT, value);
  }
  return true;
}

static bool take_index(Parser *parser, Text *text, Operand *operand) {
  Operand index = {0};
  if (!take_register_operand(parser, text, &index)) return false;
  uint8_t shift = 0;
  if ((take_mark(text, ',') && !take_modifier(text, &shift)) || shift > 4) return false;
  operand->index = index.reg.family;
  operand->scale = (uint8_t)(1 << shift);
  return true;
}

static bool take_offset(Parser *parser, Text *text, Operand *operand, Address *address) {
  const char *start = text_trim_start(*text).data;
  if (!take_mark(text, ',') && !take_mark(text, '+') && text_at(*text, 0) != '-') return true;
  if (take_mark(text, '[')) {
    address->has_name = true;
    return take_relocation(parser, text, &(Operand){0}) && take_mark(text, ']');
  }
  bool is_marked = take_mark(text, '#');
  address->is_negative = take_mark(text, '-');
  address->has_name = take_placeholder(text);
  if (address->has_name) return true;
  if (!take_numeral(parser, text, &address->digits, &address->magnitude))
    return !is_marked && !address->is_negative && take_index(parser, text, operand);
  address->joined = text_between(start, text_end(address->digits));
  uint8_t unused;
  address->has_name = take_mark(text, ','); // it counts vectors, of a length that is not known
  return !address->has_name || take_modifier(text, &unused);
}

// `@RWD00`, `@RWD16+8`, `G_M000_IG05`, or the `@CNS00` of old versions.
static bool take_named_place(Parser *parser, Text *text) {
  if (text_take(text, LITERAL("@CNS"))) {
    text_take_integer(text);
  } else if (!take_jit_label(parser, text)) {
    return false;
  }
  if (take_mark(text, '+') || take_mark(text, '-')) text_take_integer(text);
  return true;
}

// A relocation is in brackets too, but is no memory.
static bool take_memory(Parser *parser, Text *text, Operand *operand) {
  if (is_upper(text_at(*text, 0)) && take_relocation(parser, text, operand)) return take_mark(text, ']');
  Address address = {.base = NO_REGISTER};
  address.has_name = !is_lower(text_at(*text, 0)) && take_named_place(parser, text);
  if (!address.has_name) {
    address.base = take_register(parser, text, &address.base_name);
    Operand lanes = {0};
    if (!address.base.of || !take_arrangement(parser, text, &lanes)) return false;
    operand->writes_back = text_take(text, LITERAL("!")); // RyuJIT's `[sp!-0x04]`, for arm32
    if (!take_offset(parser, text, operand, &address)) return false;
  }
  if (!take_mark(text, ']')) return false;
  operand->writes_back |= take_mark(text, '!');
  set_address(parser, operand, &address);
  return true;
}

// In `[sp], #48` the step comes after the bracket.
static void note_post_index(Parser *parser, Operand *memory, Text step) {
  Decoded *decoded = parser->decoded;
  memory->writes_back = true;
  Field *field = decoded->field_count ? &decoded->fields[decoded->field_count - 1] : NULL;
  if (!is_frame_base(parser->body, memory->reg) || !field || field->kind != FIELD_NUMBER) return;
  if (text_end(field->spelling) != text_end(step)) return;
  *field =
      (Field){text_between(text_end(memory->text), text_end(step)), NO_TEXT, (uint64_t)memory[1].value, FIELD_SLOT};
}

static bool take_constant(Parser *parser, Text *text, Operand *operand) {
  bool is_marked = take_mark(text, '#');
  bool is_real = is_digit(text_last(*text)) && text_find_char(*text, '.');
  operand->kind = OPERAND_IMMEDIATE;
  if (is_marked && is_real) {
    text_take_word(text);
  } else if (!take_placeholder(text) && !take_immediate(parser, text, operand)) {
    return false;
  }
  take_modifier(text, &operand->shift);
  return true;
}

static bool take_value(Parser *parser, Text *text, Operand *operand) {
  // RyuJIT prints `(LARGEJMP)`, `(LARGEADR)` or `(LARGELDC)` where it needs several instructions to reach a place.
  if (text_take(text, LITERAL("(LARGE"))) text_take_until(text, ')');
  if (take_mark(text, '[')) return take_memory(parser, text, operand);
  if (take_mark(text, '{')) return take_list(parser, text, operand);
  if (take_register_operand(parser, text, operand)) {
    take_modifier(text, &operand->shift);
    return true;
  }
  if (operand->kind == OPERAND_REGISTER) return false;
  if (!is_lower(text_at(*text, 0)) && take_relocation(parser, text, operand)) return true; // arm32 has no brackets
  Text constant = *text;
  if (take_constant(parser, &constant, operand)) {
    *text = constant;
    return true;
  }
  operand->kind = take_jit_label(parser, text) ? OPERAND_LABEL : OPERAND_SYMBOL;
  return operand->kind == OPERAND_LABEL || is_word(text_at(take_token(text), 0));
}

bool parse_arm_operand(Parser *parser, Text text) {
  Operand *previous = last_operand(parser);
  Text rest = text;
  uint8_t shift;
  if (previous && previous->text.data && take_modifier(&rest, &shift) && is_at_end(rest)) {
    previous->shift = shift;
    previous->text = text_between(previous->text.data, text_end(text));
    return true;
  }
  rest = text;
  Operand *operand = add_operand(parser, OPERAND_UNKNOWN, text);
  if (!operand || !take_value(parser, &rest, operand) || !is_at_end(rest)) return false;
  if (!operand->list_length) operand->text = text;
  if (previous && previous->kind == OPERAND_MEMORY) note_post_index(parser, previous, text);
  return true;
}
