#include "isa/isa.h"

#include "base/hash.h"
#include "isa/tokens.h"

const char *const operand_kind_names[] = {NULL, "register", "memory", "immediate", "label", "symbol"};
const char *const access_names[] = {NULL, "read", "write", "modify", "address"};

const Isa *isa_of_arch(Arch arch) {
  static const Isa *const isas[] = {
      [ARCH_UNKNOWN] = &isa_x86,    [ARCH_X64] = &isa_x86, [ARCH_X86] = &isa_x86,
      [ARCH_ARM64] = &isa_arm64,    [ARCH_ARM] = &isa_arm, [ARCH_LOONGARCH64] = &isa_loongarch64,
      [ARCH_RISCV64] = &isa_riscv64};
  return isas[arch];
}

const Isa *isa_of(const Body *body) {
  return isa_of_arch(body->arch);
}

static Arch arch_of_mnemonic(const Instruction *instruction) {
  Text mnemonic = instruction->mnemonic;
  if (text_is_one_of(mnemonic, "stp ldp adrp movz movk blr fmov ptrue")) return ARCH_ARM64;
  if (text_is_one_of(mnemonic, "addi.d st.d ld.d jirl")) return ARCH_LOONGARCH64;
  if (text_is_one_of(mnemonic, "addi addiw sd auipc jalr")) return ARCH_RISCV64;
  if (text_is_one_of(mnemonic, "push pop") && text_at(instruction->operands, 0) == '{') return ARCH_ARM;
  return ARCH_UNKNOWN;
}

static Arch arch_of_operands(Text operands) {
  Text rest = operands;
  bool has_name = text_find_char(operands, ':') && text_find_char(operands, '(');
  for (Text word; (word = take_token(&rest)).length;) {
    if (text_is_one_of(word, "rax rbx rcx rdx rsi rdi rbp rsp")) return ARCH_X64;
    if (text_is_one_of(word, "esp")) return ARCH_X86;
    if (has_name) continue; // whose words may look like arm64's registers
    bool is_vector = (word.data[0] == 'v' || word.data[0] == 'z') && text_at(rest, 0) == '.';
    if ((word.data[0] == 'x' || word.data[0] == 'w' || is_vector) && is_register_of(&isa_arm64, word))
      return ARCH_ARM64;
  }
  return ARCH_UNKNOWN;
}

Arch isa_guess_arch(const Body *body) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Instruction *instruction = &body->instructions.items[i];
    Arch arch = arch_of_mnemonic(instruction);
    if (arch == ARCH_UNKNOWN) arch = arch_of_operands(instruction->operands);
    if (arch != ARCH_UNKNOWN) return arch;
    if (text_equal(instruction->mnemonic, LITERAL("ret")) && text_equal(instruction->operands, LITERAL("lr")))
      return ARCH_ARM64;
  }
  return ARCH_UNKNOWN;
}

bool is_register_of(const Isa *isa, Text word) {
  Register found = isa->find_register(word);
  return found.of && found.of->role != ROLE_SPECIAL;
}

// Whether the first word of the pattern stands for the name.
static bool spells(const char *pattern, Text name) { // NOLINT(misc-no-recursion): once for each pair of braces
  size_t at = 0;
  for (; *pattern != '{'; pattern++, at++) {
    if (*pattern <= ' ') return at == name.length;
    if (*pattern != text_at(name, at)) return false;
  }
  while (*pattern != '}') {
    size_t end = at;
    for (pattern++; *pattern != ',' && *pattern != '}' && *pattern == text_at(name, end); pattern++) end++;
    bool is_whole = *pattern == ',' || *pattern == '}';
    if (is_whole && spells(strchr(pattern, '}') + 1, text_from(name, end))) return true;
    while (*pattern != ',' && *pattern != '}') pattern++;
  }
  return false;
}

bool names_include(const char *names, Text name) {
  for (const char *word = names; !spells(word, name); word++) {
    word = strchr(word, ' ');
    if (!word) return false;
  }
  return true;
}

const Mnemonic *first_row_naming(const Mnemonic *rows, Text name) {
  while (!text_is_one_of(name, rows->names)) rows++;
  return rows;
}

bool apply_roles(Decoded *decoded, const char *roles) {
  for (const char *word = roles; word && *word;) {
    size_t length = 0;
    while (word[length] > ' ') length++;
    if ((*word == '-' ? 0 : length) != decoded->operand_count) {
      word += length + (word[length] == ' ');
      continue;
    }
    for (size_t i = 0; i < decoded->operand_count; i++) {
      decoded->operands[i].access = word[i] == 'r'   ? ACCESS_READ
                                    : word[i] == 'w' ? ACCESS_WRITE
                                    : word[i] == 'm' ? ACCESS_MODIFY
                                                     : ACCESS_ADDRESS;
    }
    return true;
  }
  return false;
}

// On arm64 one address may take more `movk` than another.
MnemonicHashes hash_mnemonics(const Body *body) {
  MnemonicHashes hashes = {0, 0};
  for (size_t i = 0; i < body->instructions.count; i++) {
    Text mnemonic = body->instructions.items[i].mnemonic;
    bool is_filling =
        body->runtime == RUNTIME_NATIVE && body->blocks.items[body->instructions.items[i].block].kind == BLOCK_STUB;
    if (is_filling || text_equal(mnemonic, LITERAL("movk"))) continue;
    uint64_t hash = hash_text(mnemonic);
    hashes.in_any_order += hash;
    hashes.in_order = hash_mix(hashes.in_order, hash);
  }
  return hashes;
}
