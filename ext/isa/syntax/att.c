// AT&T's syntax, as objdump, LLVM and HotSpot print it:
//
//   vaddps 0x10(%rax,%rcx,4){1to16},%zmm1,%zmm0{%k1}{z}
#include "isa/syntax/parser.h"

static Register take_marked_register(const Parser *parser, Text *text, Text *name) {
  Text rest = *text;
  Register reg = take_mark(&rest, '%') ? take_register(parser, &rest, name) : NO_REGISTER;
  if (reg.of) *text = rest;
  return reg;
}

static bool take_registers(Parser *parser, Text *text, Operand *operand, Address *address) {
  address->base = take_marked_register(parser, text, &address->base_name);
  if (!take_mark(text, ',')) return address->base.of && take_mark(text, ')');
  Text name;
  Register index = take_marked_register(parser, text, &name);
  uint64_t scale = 1;
  if (!index.of || (take_mark(text, ',') && !token_number(take_token(text), &scale))) return false;
  return set_index(parser, operand, index, name, scale) && take_mark(text, ')');
}

static bool take_memory(Parser *parser, Text *text, Operand *operand) {
  Address address = {.base = NO_REGISTER};
  if (text_at(*text, 0) == '%' && text_at(*text, 3) == ':') {
    address.is_per_thread = text->data[1] == 'f' || text->data[1] == 'g';
    *text = text_from(*text, 4);
  }
  const char *start = text->data;
  address.is_negative = take_mark(text, '-');
  if (take_numeral(parser, text, &address.digits, &address.magnitude))
    address.joined = text_between(start, text_end(address.digits));
  if (address.is_negative && !address.digits.data) return false;
  bool has_registers = take_mark(text, '(');
  if (has_registers ? !take_registers(parser, text, operand, &address) : !address.digits.data) return false;
  set_address(parser, operand, &address);
  return true;
}

static bool take_value(Parser *parser, Text *text, Operand *operand) {
  if (take_mark(text, '$')) return take_immediate(parser, text, operand);
  take_mark(text, '*');
  Text name;
  // A port is no place in memory.
  if (text_equal(*text, LITERAL("(%dx)"))) *text = text_head(text_from(*text, 1), 3);
  Text rest = *text;
  Register reg = take_marked_register(parser, &rest, &name);
  if (!reg.of || text_at(rest, 0) == ':') return take_memory(parser, text, operand);
  set_register(parser, operand, reg, name);
  *text = rest;
  return take_stack_depth(text, reg);
}

bool parse_att_operand(Parser *parser, Text text) {
  if (!take_decorations(parser, &text, NULL)) return false;
  text = text_trim_start(text);
  if (!text.length) return true;
  Operand *operand = add_operand(parser, OPERAND_UNKNOWN, text);
  return operand && take_value(parser, &text, operand) && take_decorations(parser, &text, operand) && is_at_end(text);
}
