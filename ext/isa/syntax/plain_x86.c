#include "isa/syntax/plain_x86.h"

#include "isa/syntax/places.h"
#include "isa/tokens.h"
#include "isa/x86/rows.h"

// Names that differ by more than a suffix for the size, which the operands then show.
static const struct {
  const char *others, *plain;
} aliases[] = {
    {"movabs", "mov"},
    {"movsbw movsbl movsbq movswl movswq movslq movsxd", "movsx"},
    {"movzbw movzbl movzbq movzwl movzwq", "movzx"},
    {"cbtw", "cbw"},
    {"cwtl", "cwde"},
    {"cltq", "cdqe"},
    {"cwtd", "cwd"},
    {"cltd", "cdq"},
    {"cqto", "cqo"},
    {"sal", "shl"},
    {"repz repe", "rep"},
    {"repnz", "repne"},
};

static Text plain_name(Text name) {
  for (size_t i = 0; i < COUNT_OF(aliases); i++) {
    if (text_is_one_of(name, aliases[i].others)) return text_of(aliases[i].plain);
  }
  return name;
}

static bool is_general(const Operand *operand) {
  return operand->kind == OPERAND_REGISTER && operand->reg.family < FIRST_VECTOR;
}

static bool has_only_general_registers(const Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    if (decoded->operands[i].kind == OPERAND_REGISTER && !is_general(&decoded->operands[i])) return false;
  }
  return true;
}

static Text name_of(const Row *row, Text bare, const Decoded *decoded) {
  char suffix = x86_size_suffix(row, bare);
  bool shows_size = find_operand(decoded, OPERAND_REGISTER) || find_operand(decoded, OPERAND_MEMORY);
  if (suffix && (shows_size || (row->width == POINTER && suffix != 'w'))) bare.length--;
  if (text_equal(bare, LITERAL("movq")) && has_only_general_registers(decoded)) return LITERAL("mov");
  bool is_string = row->quirk == STRING || (row->common.traits & TRAIT_MAY_BE_STRING);
  if (is_string && text_last(bare) == 'd' && decoded->operand_count && has_only_general_registers(decoded))
    bare.length--;
  return plain_name(bare);
}

// Those that only fill, or choose among equal encodings, are printed by one tool and not by the other.
static void write_prefixes(Text mnemonic, Buffer *into) {
  for (Text word = text_take_word(&mnemonic); mnemonic.length; word = text_take_word(&mnemonic)) {
    if (text_is_one_of(word, "cs ds es ss data16 rex* {vex} {evex}")) continue;
    buffer_append(into, plain_name(word));
    buffer_append_char(into, ' ');
  }
}

static const char *size_word(int bits) {
  switch (bits) {
  case 8: return "byte ptr ";
  case 16: return "word ptr ";
  case 32: return "dword ptr ";
  case 64: return "qword ptr ";
  case 80: return "tbyte ptr ";
  case 128: return "xmmword ptr ";
  case 256: return "ymmword ptr ";
  case 512: return "zmmword ptr ";
  default: return "";
  }
}

// The registers of an address as they are printed, for a family does not tell their width.
static void write_address_registers(const Operand *memory, Buffer *into) {
  Text names[2] = {NO_TEXT, NO_TEXT};
  Text rest = memory->text;
  for (Text token; (token = take_token(&rest)).length;) {
    Register reg = is_lower(token.data[0]) ? x86_find_register(token) : NO_REGISTER;
    if (!reg.of || reg.family == NO_FAMILY) continue;
    if (memory->reg.of && reg.family == memory->reg.family) names[0] = token;
    if (memory->scale && reg.family == memory->index) names[1] = token;
  }
  if (names[0].data) buffer_format(into, "%.*s+", TEXT_ARGS(names[0]));
  if (names[1].data) buffer_format(into, "%.*s*%d+", TEXT_ARGS(names[1]), memory->scale);
}

static void write_memory(const Body *body, const Operand *memory, Buffer *into) {
  buffer_append(into, text_of(size_word(memory->bits)));
  if (text_contains(memory->text, LITERAL("fs:"))) buffer_append(into, LITERAL("fs:"));
  if (text_contains(memory->text, LITERAL("gs:"))) buffer_append(into, LITERAL("gs:"));
  buffer_append_char(into, '[');
  write_address_registers(memory, into);
  int64_t value = body->arch == ARCH_X86 ? (int32_t)memory->value : memory->value;
  bool subtracts = value < 0 && text_last(buffer_text(into)) == '+';
  into->length -= subtracts;
  buffer_format(into, "%s0x%llx]", subtracts ? "-" : "",
                (unsigned long long)(subtracts ? 0 - (uint64_t)value : (uint64_t)value));
}

// One tool prints -1 where the other prints 0xffffffff.
static void write_immediate(const Body *body, const Decoded *decoded, const Operand *immediate, Buffer *into) {
  const Operand *first = decoded->operands;
  int bits = first->kind == OPERAND_IMMEDIATE ? (body->arch == ARCH_X86 ? 32 : 64) : first->bits;
  if (!has_only_general_registers(decoded)) bits = 8;
  uint64_t mask = bits > 0 && bits < 64 ? (1ULL << bits) - 1 : UINT64_MAX;
  buffer_format(into, "0x%llx", (unsigned long long)((uint64_t)immediate->value & mask));
}

static void write_place(const Operand *operand, Buffer *into) {
  Place place = read_place(operand->text);
  if (place.number != UNKNOWN) buffer_format(into, "%llx ", (unsigned long long)place.number);
  buffer_append(into, place.symbol.data ? place.symbol : place.number == UNKNOWN ? operand->text : NO_TEXT);
}

static void write_operand(const Body *body, const Decoded *decoded, const Operand *operand, Buffer *into) {
  switch (operand->kind) {
  case OPERAND_REGISTER: buffer_append(into, operand->register_name); break;
  case OPERAND_MEMORY: write_memory(body, operand, into); break;
  case OPERAND_IMMEDIATE: write_immediate(body, decoded, operand, into); break;
  default: write_place(operand, into); break;
  }
  if (operand->mask != NO_FAMILY) buffer_format(into, "{k%d}", operand->mask - FIRST_MASK);
  if (operand->is_zeroing) buffer_append(into, LITERAL("{z}"));
}

// The syntaxes swap the meanings of some x87 mnemonics, and operands keep no note of a broadcast's count or of
// rounding.
static bool has_plain_spelling(const Instruction *instruction, const Decoded *decoded) {
  if (!decoded->has_effects) return false;
  if (text_at(x86_bare_mnemonic(instruction->mnemonic), 0) == 'f' && !find_operand(decoded, OPERAND_MEMORY))
    return false;
  if (!text_find_char(instruction->operands, '{') || decoded->symbol.data) return true;
  return !text_is_one_of(instruction->operands, "*sae}* *{1to*");
}

bool write_plain_x86(const Body *body, size_t index, Buffer *into) {
  const Instruction *instruction = &body->instructions.items[index];
  const Decoded *decoded = body_decoded(body, index);
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  if (!has_plain_spelling(instruction, decoded) || (memory && (!memory->has_value || memory->is_element))) return false;
  if (decoded->category == CATEGORY_PADDING && text_is_one_of(instruction->mnemonic, "*nop* *xchg*")) {
    buffer_append(into, LITERAL("nop"));
    return true;
  }
  const Row *row = (const Row *)body->meanings[index].mnemonic;
  write_prefixes(instruction->mnemonic, into);
  buffer_append(into, name_of(row, x86_bare_mnemonic(instruction->mnemonic), decoded));
  const Operand *operands = decoded->operands;
  bool is_swapped =
      row->quirk == EXCHANGE && decoded->operand_count == 2 &&
      (operands[1].kind == OPERAND_MEMORY || (!memory && operands[1].reg.family < operands[0].reg.family));
  for (size_t i = 0; i < decoded->operand_count; i++) {
    buffer_append_char(into, i ? ',' : ' ');
    write_operand(body, decoded, &operands[i ^ is_swapped], into);
  }
  if (row->quirk == SHIFT && decoded->operand_count == 1) buffer_append(into, LITERAL(",0x1"));
  return true;
}
