#include "isa/x86/x86.h"

enum { R64, R32, R16, R8, STACK64, STACK32, FRAME64, FRAME32, XMM, YMM, ZMM, MASK, MMX, SEGMENT, STACKED, SPECIAL };

static const RegisterClass classes[] = {
    [R64] = {TEXT_INIT("r64"), ROLE_GENERAL, 64},
    [R32] = {TEXT_INIT("r32"), ROLE_GENERAL, 32},
    [R16] = {TEXT_INIT("r16"), ROLE_GENERAL, 16},
    [R8] = {TEXT_INIT("r8"), ROLE_GENERAL, 8},
    [STACK64] = {TEXT_INIT("rsp"), ROLE_STACK_POINTER, 64},
    [STACK32] = {TEXT_INIT("esp"), ROLE_STACK_POINTER, 32},
    [FRAME64] = {TEXT_INIT("r64"), ROLE_FRAME_POINTER, 64},
    [FRAME32] = {TEXT_INIT("r32"), ROLE_FRAME_POINTER, 32},
    [XMM] = {TEXT_INIT("xmm"), ROLE_VECTOR, 128},
    [YMM] = {TEXT_INIT("ymm"), ROLE_VECTOR, 256},
    [ZMM] = {TEXT_INIT("zmm"), ROLE_VECTOR, 512},
    [MASK] = {TEXT_INIT("k"), ROLE_MASK, 64},
    [MMX] = {TEXT_INIT("mm"), ROLE_SPECIAL, 64},
    [SEGMENT] = {TEXT_INIT("segment"), ROLE_SPECIAL, 16},
    [STACKED] = {TEXT_INIT("st"), ROLE_SPECIAL, 80},
    [SPECIAL] = {TEXT_INIT("special"), ROLE_SPECIAL, UNKNOWN},
};

// clang-format off
const char *const x86_family_names[FAMILY_COUNT] = {
  "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
  "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31",
  [FIRST_VECTOR] = "zmm0", "zmm1", "zmm2", "zmm3", "zmm4", "zmm5", "zmm6", "zmm7", "zmm8", "zmm9", "zmm10", "zmm11",
  "zmm12", "zmm13", "zmm14", "zmm15", "zmm16", "zmm17", "zmm18", "zmm19", "zmm20", "zmm21", "zmm22", "zmm23", "zmm24",
  "zmm25", "zmm26", "zmm27", "zmm28", "zmm29", "zmm30", "zmm31",
  [FIRST_MASK] = "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7",
  [FAMILY_FLAGS] = "flags",
  [FAMILY_X87] = "st",
  [FIRST_MMX] = "mm0", "mm1", "mm2", "mm3", "mm4", "mm5", "mm6", "mm7",
  [FIRST_CONTROL] = "cr0", "cr1", "cr2", "cr3", "cr4", "cr5", "cr6", "cr7", "cr8",
  [FIRST_DEBUG] = "dr0", "dr1", "dr2", "dr3", "dr4", "dr5", "dr6", "dr7",
  [FAMILY_PROGRAM_COUNTER] = "rip",
};
// clang-format on

static Register of_class(int class, int64_t family) {
  return (Register){&classes[class], (uint8_t)family};
}

// By the names of the 16-bit registers, which the other widths are built on.
static int find_word_register(char first, char second) {
  if (second == 'x') return first == 'a' ? RAX : first == 'c' ? RCX : first == 'd' ? RDX : first == 'b' ? RBX : UNKNOWN;
  if (second == 'i') return first == 's' ? RSI : first == 'd' ? RDI : UNKNOWN;
  if (second == 'p') return first == 's' ? RSP : first == 'b' ? RBP : UNKNOWN;
  return UNKNOWN;
}

static Register find_numbered_register(Text word) {
  Text suffix = text_from(word, 1);
  int64_t number = text_take_integer(&suffix);
  if (number < 8 || number >= FIRST_VECTOR || suffix.length > 1) return NO_REGISTER;
  char width = text_at(suffix, 0);
  int class = !width ? R64 : width == 'd' ? R32 : width == 'w' ? R16 : width == 'b' || width == 'l' ? R8 : UNKNOWN;
  return class == UNKNOWN ? NO_REGISTER : of_class(class, number);
}

static Register find_vector_register(Text word) {
  char width = word.data[0];
  Text digits = text_from(word, 3);
  int64_t number = text_take_integer(&digits);
  bool is_vector = width >= 'x' && width <= 'z' && word.data[1] == 'm' && word.data[2] == 'm' && !digits.length;
  return is_vector && number >= 0 && number < 32 ? of_class(XMM + width - 'x', FIRST_VECTOR + number) : NO_REGISTER;
}

static Register find_ordinary_register(Text word) {
  const char *name = word.data;
  if (name[0] == 'r' && is_digit(name[1])) return find_numbered_register(word);
  if (word.length > 3) return find_vector_register(word);
  if (word.length == 3 && (name[0] == 'r' || name[0] == 'e')) {
    int family = find_word_register(name[1], name[2]);
    int wide = family == RSP ? STACK64 : family == RBP ? FRAME64 : R64;
    return family == UNKNOWN ? NO_REGISTER : of_class(wide + (name[0] == 'e'), family);
  }
  if (word.length == 2 && name[0] == 'k' && name[1] >= '0' && name[1] <= '7')
    return of_class(MASK, FIRST_MASK + name[1] - '0');
  bool is_byte = word.length == 3 || name[1] == 'l' || name[1] == 'h';
  int family = find_word_register(name[0], (char)(is_byte && word.length == 2 ? 'x' : name[1]));
  return family == UNKNOWN || (word.length == 3 && name[2] != 'l') ? NO_REGISTER : of_class(is_byte ? R8 : R16, family);
}

static Register find_special_register(Text word) {
  if (word.length == 2) {
    if (word.data[1] == 's' && text_is_one_of(word, "cs ds es fs gs ss")) return of_class(SEGMENT, NO_FAMILY);
    return text_equal(word, LITERAL("st")) ? of_class(STACKED, FAMILY_X87) : NO_REGISTER;
  }
  if (text_is_one_of(word, "rip eip")) return of_class(SPECIAL, FAMILY_PROGRAM_COUNTER);
  if (text_is_one_of(word, "riz eiz")) return of_class(SPECIAL, NO_FAMILY);
  Text kind = text_head(word, 2);
  int number = word.data[2] - '0';
  if (number < 0 || number > 8) return NO_REGISTER;
  if (text_equal(kind, LITERAL("cr"))) return of_class(SPECIAL, FIRST_CONTROL + number);
  if (number == 8) return NO_REGISTER;
  if (text_is_one_of(kind, "dr db")) return of_class(SPECIAL, FIRST_DEBUG + number);
  if (text_equal(kind, LITERAL("mm"))) return of_class(MMX, FIRST_MMX + number);
  return text_equal(kind, LITERAL("st")) ? of_class(STACKED, FAMILY_X87) : NO_REGISTER;
}

Register x86_find_register(Text word) {
  if (word.length < 2 || word.length > 5) return NO_REGISTER;
  // .NET Core 3 prints `xrax` or `yrax` for a general register in a vector instruction.
  if ((word.data[0] == 'x' || word.data[0] == 'y') && (word.data[1] == 'r' || word.data[1] == 'e') && word.length > 2) {
    Register general = find_ordinary_register(text_from(word, 1));
    return general.family < FIRST_VECTOR ? general : NO_REGISTER;
  }
  Register found = find_ordinary_register(word);
  return found.of || word.length > 3 ? found : find_special_register(word);
}
