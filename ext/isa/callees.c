#include "isa/callees.h"

#include "isa/syntax/places.h"

static Text known_method(Text name) {
  text_take(&name, LITERAL("code for "));
  return name.length && !text_equal(name, LITERAL("<unknown method>")) ? name : NO_TEXT;
}

// Other comments, such as "function address", name nothing.
static Text method_in_jit_comment(Text comment) {
  bool is_method = text_starts(comment, LITERAL("code for ")) || text_starts(comment, LITERAL("CORINFO_HELP_")) ||
                   (text_find_char(comment, ':') && text_find_char(comment, '(') && comment.data[0] != '\'');
  return is_method ? known_method(comment) : NO_TEXT;
}

static Text method_in_disassembled_comment(Text comment) {
  Text stub = text_after(comment, LITERAL("{runtime_call "));
  if (stub.length) return text_trim_end(text_take_until(&stub, '}'));
  Text symbol = bracketed_symbol(comment);
  if (symbol.data) return name_at_start(symbol);
  if (text_starts(comment, LITERAL("0x"))) return text_after(comment, LITERAL(" = "));
  bool is_dotnet = text_starts(comment, LITERAL("CORINFO_HELP_")) ||
                   (is_word(text_at(comment, 0)) && text_matches(comment, LITERAL("*.*(*)")));
  return is_dotnet ? comment : NO_TEXT;
}

// The operand if it is `x1` or `[x1]`. One with an offset holds something else than the method.
static const Operand *sole_register(const Decoded *decoded, size_t number) {
  const Operand *operand = number + 1 == decoded->operand_count ? &decoded->operands[number] : NULL;
  return operand && operand->reg.of && !operand->scale && !operand->value ? operand : NULL;
}

// Without a table, the first operand is taken to be the one that is written.
static bool sets_register(const Decoded *decoded, const Operand *holder) {
  if (decoded->has_effects) return families_have(&decoded->writes, holder->reg.family);
  return decoded->operand_count && holder->register_name.length &&
         text_equal(decoded->operands[0].register_name, holder->register_name);
}

// The method that an earlier instruction's comment says is in the register that is called through.
static Text trace_callee(const Body *body, size_t index) {
  enum { FARTHEST = 24 };
  const Operand *holder = sole_register(body_decoded(body, index), 0);
  for (size_t i = index; holder && i-- > 0 && index - i <= FARTHEST;) {
    const Instruction *earlier = &body->instructions.items[i];
    if (earlier->block != body->instructions.items[index].block || body->meanings[i].category == CATEGORY_CALL) break;
    const Decoded *decoded = body_decoded(body, i);
    if (!sets_register(decoded, holder)) continue;
    if (!decoded->operand_count || decoded->operands[0].reg.family != holder->reg.family) break;
    Text method = method_in_jit_comment(earlier->comment);
    if (method.data) return method;
    bool adds_constant =
        (decoded->traits & TRAIT_ADDS) && decoded->operands[decoded->operand_count - 1].kind == OPERAND_IMMEDIATE;
    if (adds_constant || (decoded->traits & TRAIT_EXTENDS_CONSTANT)) continue;
    holder = decoded->category == CATEGORY_MOVE || !decoded->has_effects ? sole_register(decoded, 1) : NULL;
  }
  return NO_TEXT;
}

Text find_callee(const Body *body, size_t index) {
  Category category = body->meanings[index].category;
  if (category != CATEGORY_CALL && category != CATEGORY_JUMP) return NO_TEXT;
  const Decoded *decoded = body_decoded(body, index);
  Text comment = body->instructions.items[index].comment;
  if (body->syntax != SYNTAX_RYUJIT) {
    bool is_inside_symbol = text_last(body->instructions.items[index].operands) == '>';
    Text callee = decoded->symbol.data || is_inside_symbol ? decoded->symbol : method_in_disassembled_comment(comment);
    return callee.length ? callee : NO_TEXT;
  }
  const Field *label = find_field(decoded, FIELD_LABEL);
  if (label && !(decoded->traits & TRAIT_INDIRECT)) return NO_TEXT;
  Text callee = decoded->symbol.data ? known_method(decoded->symbol) : method_in_jit_comment(comment);
  return callee.data ? callee : trace_callee(body, index);
}
