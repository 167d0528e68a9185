#include "analysis/normalise.h"

#include "base/hash.h"
#include "isa/operands.h"

const char *const rung_names[] = {"nothing", "comments", "addresses", "stack", "registers", "order", "code"};

// Diffable output prints this for any large constant.
#define PLACEHOLDER 0xD1FFAB1EU

typedef struct {
  const Normaliser *normaliser;
  Normal normal;
  bool has_shown;
} Writer;

typedef struct {
  bool all_are_addresses; // its numbers
  bool is_annotated;
  bool adjusts_frame;
  bool in_slot; // now between the brackets of a frame slot
  bool has_bare_hex;
  char previous;
} Context;

static uint64_t hash_token(Text token) {
  uint64_t hash = token.length;
  for (size_t i = 0; i < token.length; i++) hash = hash * 131 + (uint8_t)token.data[i];
  return hash;
}

// Writes `shown` in the place of the token `original`.
static inline void write_as(Writer *writer, Text original, Text shown, uint64_t hash) {
  writer->normal.key = hash_mix(writer->normal.key, hash);
  Buffer *text = writer->normaliser->shown;
  if (!text) return;
  if (writer->has_shown && is_blank(original.data[-1])) buffer_append_char(text, ' ');
  buffer_append(text, shown);
  writer->has_shown = true;
}

static inline void replace(Writer *writer, Text original, Text shown) {
  write_as(writer, original, shown, hash_token(shown));
}

static Text respell(const Normaliser *normaliser, Text name) {
  bool translates = normaliser->spelling != SPELLING_UNKNOWN && normaliser->rung >= RUNG_ADDRESSES;
  return translates ? name_respelled(name, normaliser->spelling, normaliser->scratch) : name;
}

// Masks, repeated bytes and up to three UTF-16 letters are constants that happen to be as large as an address.
static bool is_pattern(uint64_t value) {
  uint64_t run = value >> __builtin_ctzll(value);
  uint64_t repeated = (value & 0xFF) * 0x0101010101010101U >> (__builtin_clzll(value) & ~7);
  return !(run & (run + 1)) || value == repeated || !(value & 0xFFFFFF80FF80FF80U);
}

static bool is_address(uint64_t value) {
  return value == PLACEHOLDER || (value >= 1ULL << 32 && value < 1ULL << 48 && !is_pattern(value));
}

// Comments that start otherwise name a local, or give the number again.
static bool names_handle(const Body *body, const Instruction *instruction) {
  char first = text_at(instruction->comment, 0);
  if (!first || first == '[' || first == '#' || is_digit(first)) return false;
  if (!text_is_one_of(instruction->mnemonic, "mov movz movw movt movabs cmp push lea test adrp")) return false;
  Text operands = instruction->operands;
  const Register *destination = isa_of(body)->find_register(take_token(&operands));
  bool is_narrow = destination && text_is_one_of(destination->kind, "r32 r16 r8 wN");
  return !is_narrow || body->arch == ARCH_X86;
}

// In diffable output the comment is all that tells one callee from another: `blr x1` names nothing.
static bool names_hidden_callee(const Instruction *instruction) {
  return text_starts(instruction->comment, LITERAL("code for ")) &&
         text_is_one_of(instruction->operands, "*0xD1FFAB1E* *0xd1ffab1e*");
}

// The 16 bits that `movz x1, #0x1234` or `movk x1, #0x1234 LSL #16` puts in a register, in their place.
static bool read_half_word(const Instruction *instruction, Text *destination, uint64_t *bits) {
  Text operands = instruction->operands;
  *destination = text_take_until(&operands, ',');
  uint64_t shift = 0;
  if (!text_equal(take_token(&operands), LITERAL("#")) || !token_number(take_token(&operands), bits)) return false;
  operands = text_after(operands, LITERAL("#"));
  if (operands.data && (!token_number(take_token(&operands), &shift) || shift > 48)) return false;
  if (*bits != PLACEHOLDER) *bits <<= shift;
  return true;
}

// If the instruction starts to build an address from parts, returns where that ends and hashes it; else 0.
static size_t find_built_address(const Body *body, size_t index, uint64_t *value) {
  const Instruction *first = &body->instructions.items[index];
  Text destination;
  if (body->arch != ARCH_ARM64 || !text_is_one_of(first->mnemonic, "movz mov") ||
      !read_half_word(first, &destination, value)) {
    return 0;
  }
  bool is_placeholder = *value == PLACEHOLDER;
  size_t end = index + 1;
  for (; end < body->instructions.count; end++) {
    const Instruction *next = &body->instructions.items[end];
    Text other;
    uint64_t bits;
    if (!text_equal(next->mnemonic, LITERAL("movk")) || !read_half_word(next, &other, &bits)) break;
    if (!text_equal(other, destination) || next->block != first->block) break;
    *value |= bits;
  }
  bool is_handle = end > index + 1 && names_handle(body, first);
  return is_placeholder || is_handle || is_address(*value) ? end : 0;
}

// `sub rsp, 40` in a prolog or epilog, and arm64's way to the address of a slot: `add x0, fp, #48`.
static bool adjusts_frame(const Body *body, size_t index) {
  const Instruction *instruction = &body->instructions.items[index];
  if (body->meanings[index].uses_stack != 1 || !text_is_one_of(instruction->mnemonic, "add sub addq subq addl subl"))
    return false;
  const Register *destination = destination_register(body, instruction);
  if (!destination || destination->role != ROLE_STACK_POINTER) return body->arch == ARCH_ARM64;
  // Only RyuJIT gives the prolog and epilog blocks of their own.
  return body->syntax != SYNTAX_RYUJIT || body->blocks.items[instruction->block].kind != BLOCK_BODY;
}

static bool has_register(const Isa *isa, Text operands) {
  for (Text token; (token = take_token(&operands)).length;) {
    if (isa->find_register(token)) return true;
  }
  return false;
}

static void write_number(Writer *writer, Context *context, Text token, uint64_t value, Text rest) {
  bool is_scale = text_at(rest, 0) == '*' || context->previous == '*';
  if ((context->in_slot && !is_scale) || context->adjusts_frame) {
    if (context->adjusts_frame) replace(writer, token, LITERAL("<n>"));
    return;
  }
  bool is_handle = context->is_annotated && value > 0xFFFF && context->previous != '+' && !is_pattern(value);
  if (context->all_are_addresses || is_handle || is_address(value)) {
    writer->normal.handle += value;
    replace(writer, token, LITERAL("<address>"));
  } else {
    write_as(writer, token, token, hash_mix(1, value)); // versions write one number in different ways
  }
}

static void write_word(Writer *writer, Context *context, Text token) {
  const Body *body = writer->normaliser->body;
  Rung rung = writer->normaliser->rung;
  const Register *found = rung >= RUNG_STACK && context->previous != '.' ? isa_of(body)->find_register(token) : NULL;
  bool is_base = context->previous == '[' && is_frame_base(body, found);
  context->in_slot |= is_base;
  replace(writer, token, found && !is_base && rung >= RUNG_REGISTERS ? found->kind : token);
}

static inline bool read_number(const Context *context, Text token, uint64_t *value) {
  if (!context->has_bare_hex) return token_number(token, value);
  if (!is_digit(token.data[0])) return false;
  *value = (uint64_t)take_address(&token);
  return !token.length || text_equal(token, LITERAL("h"));
}

static void write_operands(Writer *writer, Context *context, Text operands) {
  const Normaliser *normaliser = writer->normaliser;
  for (Text token; (token = take_token(&operands)).length; context->previous = token.data[0]) {
    char first = token.data[0];
    uint64_t value;
    if (normaliser->rung < RUNG_ADDRESSES) {
      replace(writer, token, token);
    } else if (is_lower(first)) {
      write_word(writer, context, token);
      if (first == 'r' && text_equal(token, LITERAL("reloc")) && text_take(&operands, LITERAL(" 0x")))
        take_token(&operands);
    } else if (is_word(first) && read_number(context, token, &value)) {
      write_number(writer, context, token, value, operands);
    } else if (context->in_slot && (first == '+' || first == '-' || first == '#' || first == ',') &&
               !is_lower(text_at(text_trim_start(operands), 0))) {
      continue;
    } else if (!text_equal(token, LITERAL("SHORT"))) {
      // In `[sp], #48` the offset comes after the bracket, and a shift is no offset.
      context->in_slot &= (first == ']' && normaliser->body->arch == ARCH_ARM64) || (first != ']' && !is_upper(first));
      replace(writer, token, token);
    }
  }
}

static void write_around(Writer *writer, Context *context, Text operands, Text part, Text shown) {
  write_operands(writer, context, text_between(operands.data, part.data));
  write_as(writer, part, shown, hash_text(shown));
  write_operands(writer, context, text_between(text_end(part), text_end(operands)));
}

static void write_target(Writer *writer, Context *context, Text operands, const Target *target) {
  write_around(writer, context, operands, target->spelling,
               target->data == UNKNOWN ? LITERAL("<label>") : LITERAL("<data>"));
  writer->normal.key = hash_mix(writer->normal.key, (uint64_t)target->distance);
}

static void write_address(Writer *writer, Text original) {
  writer->normal.handle += hash_token(original);
  replace(writer, original, LITERAL("<address>"));
}

// AT&T puts a displacement before the registers that say what it is.
static void write_att_operands(Writer *writer, Context *context, Text operands) {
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
    bool is_absolute = is_displacement && context->previous != ':' && !text_is_one_of(base, "( )") && !has_base;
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
  bool is_absolute =
      is_digit(text_at(inside, 0)) && !text_find_char(inside, '*') && !text_contains(operands, LITERAL("s:["));
  return is_absolute || text_starts(inside, LITERAL("rip")) ? inside : NO_TEXT;
}

static void write_disassembled_operands(Writer *writer, Context *context, Text operands) {
  Syntax syntax = writer->normaliser->body->syntax;
  Text address = syntax == SYNTAX_INTEL || syntax == SYNTAX_INTEL_BARE_HEX ? find_intel_address(operands) : NO_TEXT;
  if (address.data) {
    write_operands(writer, context, text_between(operands.data, address.data));
    write_address(writer, address);
    operands = text_between(text_end(address), text_end(operands));
  }
  (syntax == SYNTAX_ATT ? write_att_operands : write_operands)(writer, context, operands);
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
  bool is_indirect = text_at(operands, 0) == '*' || text_last(word) == ']' || text_last(word) == ')';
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

static void write_disassembled(Normaliser *normaliser, Writer *writer, size_t index) {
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
    write_disassembled_operands(writer, &context, place.data ? text_between(operands.data, place.data) : operands);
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

bool normalise_instruction(Normaliser *normaliser, size_t index, Normal *normal) {
  if (index < normaliser->address_end) return false;
  const Body *body = normaliser->body;
  const Instruction *instruction = &body->instructions.items[index];
  const Meaning *meaning = &body->meanings[index];
  Text operands = instruction->operands;
  Writer writer = {.normaliser = normaliser};
  Context context = {0};
  replace(&writer, instruction->mnemonic, instruction->mnemonic);
  if (normaliser->rung < RUNG_ADDRESSES) {
    writer.normal.key = hash_mix(writer.normal.key, (uint64_t)instruction->address);
    write_operands(&writer, &context, operands);
  } else if (meaning->category == CATEGORY_PADDING) {
    // How much padding there is follows from the addresses.
  } else if (body->syntax != SYNTAX_RYUJIT) {
    write_disassembled(normaliser, &writer, index);
  } else if (meaning->target.spelling.data) {
    write_target(&writer, &context, operands, &meaning->target);
  } else if (meaning->symbol.data) {
    context.all_are_addresses = !has_register(isa_of(body), machine_operands(instruction, meaning));
    write_around(&writer, &context, operands, meaning->symbol, respell(normaliser, meaning->symbol));
  } else {
    uint64_t built = 0;
    normaliser->address_end = find_built_address(body, index, &built);
    // RyuJIT prints a distance for a branch within the prolog: `jne SHORT -5 instr`.
    bool is_distance = body->syntax == SYNTAX_RYUJIT && meaning->category == CATEGORY_BRANCH;
    bool calls_address = is_transfer(meaning->category) && !is_distance && !has_register(isa_of(body), operands);
    context.all_are_addresses = calls_address || normaliser->address_end;
    context.is_annotated = names_handle(body, instruction);
    context.adjusts_frame = normaliser->rung >= RUNG_STACK && adjusts_frame(body, index);
    write_operands(&writer, &context, operands);
    if (normaliser->address_end) writer.normal.handle = built;
    bool is_named = writer.normal.handle && (context.is_annotated || meaning->callee.data);
    if (is_named) writer.normal.annotation = hash_text(respell(normaliser, instruction->comment));
  }
  if (names_hidden_callee(instruction)) {
    writer.normal.handle = writer.normal.annotation = hash_text(respell(normaliser, instruction->comment));
  }
  *normal = writer.normal;
  return true;
}

bool normalise_remembering(Normaliser *normaliser, KnownNormals *known, size_t index, Normal *normal) {
  const Body *body = normaliser->body;
  const Instruction *instruction = &body->instructions.items[index];
  const Meaning *meaning = &body->meanings[index];
  bool may_build_address = body->arch == ARCH_ARM64 && instruction->mnemonic.data[0] == 'm';
  if (!meaning->text_key || instruction->comment.length || may_build_address || normaliser->rung < RUNG_ADDRESSES) {
    return normalise_instruction(normaliser, index, normal);
  }
  bool is_in_frame_code = normaliser->rung >= RUNG_STACK && body->blocks.items[instruction->block].kind != BLOCK_BODY;
  uint64_t question = hash_mix(meaning->text_key, (uint64_t)normaliser->rung * 2 + is_in_frame_code);
  size_t at = question % COUNT_OF(known->entries);
  if (known->entries[at].question != question) {
    normalise_instruction(normaliser, index, normal);
    known->entries[at].question = question;
    known->entries[at].key = normal->key;
  }
  *normal = (Normal){.key = known->entries[at].key};
  return true;
}

Normal normalise_data(const Normaliser *normaliser, size_t index) {
  const Data *data = &normaliser->body->data.items[index];
  Writer writer = {.normaliser = normaliser};
  bool keeps_labels = normaliser->rung < RUNG_ADDRESSES;
  writer.normal.key = keeps_labels ? hash_token(data->label) : data->label.data != NULL;
  Text value = data->value;
  for (Text token; (token = take_token(&value)).length;) {
    replace(&writer, token, token);
    if (keeps_labels || !data->target.spelling.data) continue;
    if (normaliser->shown) buffer_append(normaliser->shown, LITERAL(" <label>"));
    writer.normal.key = hash_mix(writer.normal.key, (uint64_t)data->target.distance);
    break;
  }
  return writer.normal;
}

uint64_t mnemonic_census(const Body *body) {
  uint64_t census = 0;
  for (size_t i = 0; i < body->instructions.count; i++) {
    Text mnemonic = body->instructions.items[i].mnemonic;
    if (!text_equal(mnemonic, LITERAL("movk"))) census += hash_mix(0, hash_token(mnemonic));
  }
  return census;
}
