#include "analysis/diff/normalise.h"

#include "analysis/diff/normal_writer.h"
#include "isa/operands.h"

const char *const rung_names[] = {"nothing", "comments", "addresses", "stack", "registers", "order", "code", "unknown"};

// Diffable output prints this for any large constant.
#define PLACEHOLDER 0xD1FFAB1EU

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
size_t find_built_address(const Body *body, size_t index, uint64_t *value) {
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
bool adjusts_frame(const Body *body, size_t index) {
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

void write_number(Writer *writer, Context *context, Text token, uint64_t value, Text rest) {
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

void write_operands(Writer *writer, Context *context, Text operands) {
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
