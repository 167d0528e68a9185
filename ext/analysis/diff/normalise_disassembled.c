// The operands of objdump, Capstone and the like, from the rung `addresses` on.
#include "analysis/diff/normal_writer.h"
#include "isa/operands.h"

static void write_address(Writer *writer, Text original) {
  writer->normal.handle += hash_token(original);
  replace(writer, original, LITERAL("<address>"));
}

// No system maps the first pages.
enum { LOWEST_ADDRESS = 0x10000 };

// s390 and SPARC have `%r8` and `%sp` too.
static bool has_x86_mark(Text operands) {
  if (text_starts(operands, LITERAL("$0x")) || text_at(operands, 0) == '*') return true;
  while ((operands = text_after(operands, LITERAL("%"))).data) {
    Text name = take_token(&operands);
    bool is_shared = name.length < 3 || (name.data[0] == 'r' && is_digit(text_last(name)));
    if (!is_shared && isa_x86.find_register(name)) return true;
  }
  return false;
}

// A number without `$` is an address only on x86. The syntax alone does not show that: it is also the default.
static bool is_att_address(const Body *body, const Instruction *instruction, uint64_t value) {
  enum { MOST_INSTRUCTIONS = 64 };
  if (value < LOWEST_ADDRESS || instruction->mnemonic.data[0] == '.') return false;
  for (size_t i = 0; i < MIN_OF(body->instructions.count, MOST_INSTRUCTIONS); i++) {
    if (has_x86_mark(body->instructions.items[i].operands)) return true;
  }
  return has_x86_mark(instruction->operands);
}

// AT&T puts a displacement before the registers that say what it is.
static void write_att_operands(Writer *writer, Context *context, const Instruction *instruction, Text operands) {
  const Body *body = writer->normaliser->body;
  Rung rung = writer->normaliser->rung;
  for (Text token; (token = take_token(&operands)).length; context->previous = token.data[0]) {
    Text after = operands;
    uint64_t value;
    bool is_number = token_number(token.data[0] == '-' ? take_token(&after) : token, &value);
    bool is_displacement = is_number && context->previous != '$' && context->previous != '-';
    Text address = after;
    bool has_base = is_displacement && text_take(&address, LITERAL("(%"));
    Text base = take_token(&address);
    bool is_absolute = is_displacement && context->previous != ':' && !text_is_one_of(base, "( )") && !has_base &&
                       is_att_address(body, instruction, value);
    const Register *found = rung >= RUNG_STACK && context->previous == '%' ? isa_x86.find_register(token) : NULL;
    if (has_base && rung >= RUNG_STACK && is_frame_base(body, isa_x86.find_register(base))) {
      operands = after;
    } else if (is_absolute || (has_base && text_equal(base, LITERAL("rip")))) {
      write_address(writer, text_between(token.data, after.data));
      operands = after;
    } else if (is_number && token.data[0] != '-') {
      Context plain = {.is_annotated = context->is_annotated && !is_displacement,
                       .adjusts_frame = context->adjusts_frame};
      write_number(writer, &plain, token, value, NO_TEXT);
    } else {
      bool is_slot_base = found && token.data[-2] == '(' && is_frame_base(body, found);
      replace(writer, token, found && !is_slot_base && rung >= RUNG_REGISTERS ? found->kind : token);
    }
  }
}

// What stands in the brackets of `[rip+0x10]` or `[7FF9796CEA30]`; unknown for any other operands.
static Text find_intel_address(Text operands) {
  Text inside = text_after(operands, LITERAL("["));
  inside = text_take_until(&inside, ']');
  Text rest = inside;
  if (text_take(&rest, LITERAL("rip"))) return is_word(text_at(rest, 0)) ? NO_TEXT : inside;
  if (!is_digit(text_at(inside, 0)) || text_contains(operands, LITERAL("s:["))) return NO_TEXT;
  uint64_t value = (uint64_t)take_address(&rest);
  return value >= LOWEST_ADDRESS && (!rest.length || text_is_one_of(rest, "h H")) ? inside : NO_TEXT;
}

static void write_disassembled_operands(Writer *writer, Context *context, const Instruction *instruction,
                                        Text operands) {
  Syntax syntax = writer->normaliser->body->syntax;
  Text address = syntax == SYNTAX_INTEL || syntax == SYNTAX_INTEL_BARE_HEX ? find_intel_address(operands) : NO_TEXT;
  if (address.data) {
    write_operands(writer, context, text_between(operands.data, address.data));
    write_address(writer, address);
    operands = text_between(text_end(address), text_end(operands));
  }
  if (syntax == SYNTAX_ATT) {
    write_att_operands(writer, context, instruction, operands);
  } else {
    write_operands(writer, context, operands);
  }
}

// The address or label that ends the operands of a direct branch or call, or of `adrp`. Else unknown.
static Text find_place(const Body *body, const Instruction *instruction, const Meaning *meaning) {
  Text operands = text_trim_end(machine_operands(instruction, meaning));
  bool is_bracketed = text_at(meaning->symbol, 0) == '<';
  if (!is_bracketed && (meaning->symbol.data ||
                        (!is_transfer(meaning->category) && !text_is_one_of(instruction->mnemonic, "adr adrp")))) {
    return NO_TEXT;
  }
  Text before = operands;
  while (before.length && !is_blank(text_last(before)) && text_last(before) != ',') before.length--;
  Text word = text_from(operands, before.length);
  bool is_indirect = text_at(operands, 0) == '*' || text_last(word) == ']' || text_last(word) == ')' ||
                     text_is_one_of(instruction->mnemonic, "jalr jirl");
  bool is_register = !is_bracketed && isa_of(body)->find_register(word) && hex_digit(word.data[0]) == UNKNOWN;
  return word.length && !is_indirect && !is_register ? text_between(word.data, text_end(instruction->operands))
                                                     : NO_TEXT;
}

// HotSpot's `{metadata('java/lang/String')}` and the like, less the addresses in them.
static uint64_t hash_relocation(Text comment) {
  if (!text_is_one_of(comment, "*{oop(* *{metadata(* *_word}")) return 0;
  uint64_t hash = 1;
  for (Text token; (token = take_token(&comment)).length;) {
    if (!is_digit(token.data[0])) hash = hash_mix(hash, hash_token(token));
  }
  return hash;
}

// The size of a jump's encoding follows from the addresses.
static Text without_reach(Text operands) {
  if (!text_take(&operands, LITERAL("short "))) text_take(&operands, LITERAL("near ptr "));
  return operands;
}

void write_disassembled(Normaliser *normaliser, Writer *writer, size_t index) {
  const Body *body = normaliser->body;
  const Instruction *instruction = &body->instructions.items[index];
  const Meaning *meaning = &body->meanings[index];
  Text operands = without_reach(instruction->operands);
  uint64_t annotation = hash_relocation(instruction->comment);
  Context context = {.has_bare_hex = body->syntax == SYNTAX_INTEL_BARE_HEX, .is_annotated = annotation != 0};
  Text place = meaning->target.spelling.data ? meaning->target.spelling : find_place(body, instruction, meaning);
  if (!place.data) place = meaning->symbol;
  uint64_t built = 0;
  normaliser->address_end = find_built_address(body, index, &built);
  context.all_are_addresses = normaliser->address_end;
  context.adjusts_frame = normaliser->rung >= RUNG_STACK && adjusts_frame(body, index);
  if (!place.data || place.data > operands.data) {
    write_disassembled_operands(writer, &context, instruction,
                                place.data ? text_between(operands.data, place.data) : operands);
  }
  Text name = text_at(meaning->symbol, 0) == '<' ? name_at_start(meaning->symbol) : meaning->symbol;
  if (meaning->target.spelling.data) {
    replace(writer, place, LITERAL("<label>"));
    writer->normal.key = hash_mix(writer->normal.key, (uint64_t)meaning->target.distance);
  } else if (name.data) {
    write_as(writer, place, name, hash_text(name));
  } else if (place.data) {
    write_address(writer, place);
  }
  if (normaliser->address_end) writer->normal.handle = built;
  if (writer->normal.handle) writer->normal.annotation = meaning->callee.data ? hash_text(meaning->callee) : annotation;
}
