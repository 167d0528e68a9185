// How many bits an instruction loads or stores. AT&T's syntax never says so in the operand, and Intel's need not.
#include "isa/x86/rows.h"

// The bits that go with a letter's place in `letters`, doubling from `least`.
static int by_letter(char letter, const char *letters, int least) {
  const char *found = text_find_char(text_of(letters), letter);
  return found ? least << (found - letters) : UNKNOWN;
}

static int general_register_bits(const Row *row, const Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    bool is_count = row->quirk == SHIFT && i;
    bool is_segment = operand->reg.family == NO_FAMILY;
    if (operand->kind == OPERAND_REGISTER && !is_count && (operand->reg.family < FIRST_VECTOR || is_segment))
      return operand->bits;
  }
  return UNKNOWN;
}

static int widest_vector_register(const Decoded *decoded) {
  int bits = UNKNOWN;
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    bool is_mmx = operand->reg.family >= FIRST_MMX && operand->reg.family < FIRST_CONTROL;
    if (operand->kind == OPERAND_REGISTER && (is_mmx || has_role(operand->reg, ROLE_VECTOR)))
      bits = MAX_OF(bits, operand->bits);
  }
  return bits;
}

static int by_integer_suffix(const Row *row, Text bare) {
  if (row->quirk == STRING && text_last(bare) == 'd') return 32;
  return by_letter(x86_size_suffix(row, bare), "bwlq", 8);
}

static int sized_bits(const Row *row, Text bare, const Decoded *decoded) {
  int bits = general_register_bits(row, decoded);
  return bits != UNKNOWN ? bits : by_integer_suffix(row, bare);
}

static int pointer_bits(const Body *body, const Row *row, Text bare) {
  int bits = body->syntax == SYNTAX_ATT ? by_integer_suffix(row, bare) : UNKNOWN;
  return bits != UNKNOWN ? bits : body->arch == ARCH_X64 ? 64 : body->arch == ARCH_X86 ? 32 : UNKNOWN;
}

static int narrowed_source_bits(const Row *row, Text bare, const Decoded *decoded, const Operand *memory) {
  if (memory->is_element) return 16 << (row->width - HALVES);
  if (text_at(bare, 0) != 'v') return 128;
  if (widest_vector_register(decoded) == 256) return 512;
  return by_letter(x86_size_suffix(row, bare), "xyz", 128);
}

static int bits_by_name(const Body *body, Text bare, const Row *row, const Decoded *decoded, const Operand *memory) {
  switch (row->width) {
  case SIZED: return sized_bits(row, bare, decoded);
  // On x86, a conversion from an integer has only one size.
  case SUFFIXED: return row->is_vector && body->arch == ARCH_X86 ? 32 : by_integer_suffix(row, bare);
  case POINTER: return pointer_bits(body, row, bare);
  case X87_REAL: return x86_size_suffix(row, bare) == 't' ? 80 : by_letter(x86_size_suffix(row, bare), "sl", 32);
  case X87_INTEGER: return by_letter(x86_size_suffix(row, bare), "slq", 16);
  case FLOAT: return by_letter(text_last(bare), "hsd", 16);
  case INTEGER: return by_letter(text_last(bare), "bwdq", 8);
  default: return narrowed_source_bits(row, bare, decoded, memory);
  }
}

static int vector_bits(const Row *row, const Decoded *decoded, const Operand *memory) {
  int full = widest_vector_register(decoded);
  if (full == UNKNOWN) return memory->bits;
  switch (row->width) {
  case HALF: return full / 2;
  case QUARTER: return full / 4;
  case EIGHTH: return full / 8;
  case LOW_UNPACK: return full == 64 ? 32 : full;
  case DUPLICATE: return full == 128 ? 64 : full;
  case SHIFT_COUNT: return memory == &decoded->operands[decoded->operand_count - 1] ? MIN_OF(full, 128) : full;
  default: return full;
  }
}

// `{1to8}` loads an eighth.
static int broadcast_bits(int whole, const Operand *memory) {
  if (memory->bits != UNKNOWN) return memory->bits;
  Text digits = text_after(memory->text, LITERAL("1to"));
  int64_t copies = text_take_integer(&digits);
  return whole != UNKNOWN && copies > 1 && whole % copies == 0 ? (int)(whole / copies) : UNKNOWN;
}

int16_t x86_memory_bits(const Body *body, Text printed, const Row *row, const Decoded *decoded, const Operand *memory) {
  if (row->width == PRINTED || (row->width >= SIZED && row->width < FLOAT && memory->bits != UNKNOWN))
    return memory->bits;
  if (row->width < SIZED) return row->width;
  if (row->width == MOVD) return memory->bits == 64 ? 64 : 32;
  if (row->width < FULL) return (int16_t)bits_by_name(body, x86_bare_mnemonic(printed), row, decoded, memory);
  int whole = vector_bits(row, decoded, memory);
  return (int16_t)(memory->is_element ? broadcast_bits(whole, memory) : whole);
}
