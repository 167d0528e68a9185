#include "isa/operands.h"

bool token_number(Text token, uint64_t *value) {
  uint64_t base = 10;
  if (text_take(&token, LITERAL("0x"))) {
    base = 16;
  } else if (text_last(token) == 'H' || (text_last(token) == 'h' && is_digit(token.data[0]))) {
    token.length--;
    base = 16;
  }
  *value = 0;
  for (size_t i = 0; i < token.length; i++) {
    int digit = hex_digit(token.data[i]);
    if (digit < 0 || (uint64_t)digit >= base || __builtin_mul_overflow(*value, base, value)) return false;
    if (__builtin_add_overflow(*value, (uint64_t)digit, value)) return false;
  }
  return token.length > 0;
}

// Whether the text starts with a register or an address, not a name.
static bool starts_machine_operand(const Isa *isa, Text text) {
  if (text_starts(text, LITERAL("(reloc")) || text_starts(text, LITERAL("reloc "))) return true;
  Text first = take_token(&text);
  if (!first.length || is_digit(first.data[0]) || first.data[0] == '#' || first.data[0] == '-') return true;
  return isa->find_register(first) && text_at(text, 0) != ':' && text_at(text, 0) != '.';
}

static Text find_symbol(const Isa *isa, Text operands) {
  text_take(&operands, LITERAL("SHORT "));
  if (is_lower(text_at(operands, 0))) {
    Text after_size = operands;
    take_token(&after_size);
    if (text_equal(take_token(&after_size), LITERAL("ptr"))) operands = text_trim_start(after_size);
  }
  if (!text_take(&operands, LITERAL("["))) return starts_machine_operand(isa, operands) ? NO_TEXT : operands;
  if (!starts_machine_operand(isa, operands))
    return text_head(operands, operands.length - (text_last(operands) == ']'));
  text_take_until(&operands, ']');
  return operands.length && operands.data[0] != ']' ? text_trim_start(operands) : NO_TEXT;
}

static Text known_method(Text name) {
  text_take(&name, LITERAL("code for "));
  return name.length && !text_equal(name, LITERAL("<unknown method>")) ? name : NO_TEXT;
}

// Other comments, such as "function address", name nothing.
static Text method_in_comment(Text comment) {
  bool is_method = text_starts(comment, LITERAL("code for ")) || text_starts(comment, LITERAL("CORINFO_HELP_")) ||
                   (text_find_char(comment, ':') && text_find_char(comment, '(') && comment.data[0] != '\'');
  return is_method ? known_method(comment) : NO_TEXT;
}

void find_callee(const Isa *isa, const Instruction *instruction, Meaning *meaning) {
  Text symbol = find_symbol(isa, instruction->operands);
  if (text_starts(symbol, LITERAL("G_M")) && text_contains(symbol, LITERAL("_IG"))) return;
  meaning->symbol = symbol;
  meaning->callee = symbol.data ? known_method(symbol) : method_in_comment(instruction->comment);
}

// The register in `x1` or `[x1]`. One with an offset holds something else than the method.
static Text sole_register(const Isa *isa, Text operand) {
  const char *bracket = text_find_char(operand, '[');
  if (bracket) operand = text_between(bracket + 1, text_end(operand));
  Text word = take_token(&operand);
  return isa->find_register(word) && (!operand.length || operand.data[0] == ']') ? word : NO_TEXT;
}

Text trace_callee(const Isa *isa, const Body *body, size_t index) {
  enum { FARTHEST = 24 };
  const Instruction *call = &body->instructions.items[index];
  Text held_in = sole_register(isa, call->operands);
  for (size_t i = index; held_in.data && i-- > 0 && index - i <= FARTHEST;) {
    const Instruction *earlier = &body->instructions.items[i];
    if (earlier->block != call->block || body->meanings[i].category == CATEGORY_CALL) break;
    Text source = earlier->operands;
    Text first = text_take_until(&source, ',');
    if (body->meanings[i].category == CATEGORY_COMPARE || body->meanings[i].writes_memory == 1) continue;
    if (text_equal(earlier->mnemonic, LITERAL("ldp")) && text_equal(take_token(&source), held_in)) break;
    if (!text_equal(first, held_in)) continue;
    Text method = method_in_comment(earlier->comment);
    if (method.data) return method;
    bool adds_register = isa->find_register(text_trim(source)) && text_equal(earlier->mnemonic, LITERAL("add"));
    if (adds_register) break;
    if (!text_is_one_of(earlier->mnemonic, "movk add addi")) held_in = sole_register(isa, source);
  }
  return NO_TEXT;
}

const Register *destination_register(const Body *body, const Instruction *instruction) {
  Text operands = instruction->operands;
  if (body->syntax != SYNTAX_ATT) return isa_of(body)->find_register(take_token(&operands));
  while (is_word(text_last(operands))) operands.length--;
  if (text_last(operands) != '%') return NULL;
  return isa_of(body)->find_register(text_from(instruction->operands, operands.length));
}

void set_access(Meaning *meaning, Access access, bool is_destination) {
  bool assigns = access == ACCESS_WRITE || (access == ACCESS_ASSIGN && is_destination);
  bool modifies = access == ACCESS_EXCHANGE || (access == ACCESS_MODIFY && is_destination);
  meaning->reads_memory = (int8_t)(access == ACCESS_UNKNOWN ? UNKNOWN : access != ACCESS_NONE && !assigns);
  meaning->writes_memory = (int8_t)(access == ACCESS_UNKNOWN ? UNKNOWN : assigns || modifies);
}
