// arm, LoongArch and RISC-V: the flow of control and the registers. What they read and write is left unknown.
#include "isa/isa.h"

static const Mnemonic arm_rows[] = {
    {"bl blx", .category = CATEGORY_CALL},
    {"b b.w b.n bx", .category = CATEGORY_JUMP},
    {"beq* bne* bhs* blo* bmi* bpl* bvs* bvc* bhi* bls* bge* blt* bgt* ble* cbz cbnz", .category = CATEGORY_BRANCH},
    {"push* pop* vpush vpop", .category = CATEGORY_STACK},
    {"bkpt udf", .category = CATEGORY_TRAP},
    {"nop", .category = CATEGORY_PADDING},
    {"add", .category = CATEGORY_OTHER, .traits = TRAIT_ADDS},
    {"movt", .category = CATEGORY_OTHER, .traits = TRAIT_EXTENDS_CONSTANT},
    {"*", .category = CATEGORY_OTHER},
};

static const Mnemonic loongarch_rows[] = {
    {"bl", .category = CATEGORY_CALL},
    {"jirl", .category = CATEGORY_CALL, .traits = TRAIT_INDIRECT},
    {"ret", .category = CATEGORY_RETURN},
    {"b", .category = CATEGORY_JUMP},
    {"jr", .category = CATEGORY_JUMP, .traits = TRAIT_INDIRECT},
    {"beq* bne* blt* bge* bceqz bcnez", .category = CATEGORY_BRANCH},
    {"break", .category = CATEGORY_TRAP},
    {"nop", .category = CATEGORY_PADDING},
    {"*", .category = CATEGORY_OTHER},
};

static const Mnemonic riscv_rows[] = {
    {"jal call", .category = CATEGORY_CALL},
    {"jalr c.jalr", .category = CATEGORY_CALL, .traits = TRAIT_INDIRECT},
    {"ret", .category = CATEGORY_RETURN},
    {"j tail c.j", .category = CATEGORY_JUMP},
    {"jr c.jr", .category = CATEGORY_JUMP, .traits = TRAIT_INDIRECT},
    {"beq* bne* blt* bge* bgt* ble* c.beqz c.bnez", .category = CATEGORY_BRANCH},
    {"ebreak", .category = CATEGORY_TRAP},
    {"nop", .category = CATEGORY_PADDING},
    {"addi", .category = CATEGORY_OTHER, .traits = TRAIT_ADDS},
    {"*", .category = CATEGORY_OTHER},
};

static const Mnemonic *find_arm_mnemonic(Text printed) {
  return first_row_naming(arm_rows, printed);
}

static const Mnemonic *find_loongarch_mnemonic(Text printed) {
  return first_row_naming(loongarch_rows, printed);
}

static const Mnemonic *find_riscv_mnemonic(Text printed) {
  return first_row_naming(riscv_rows, printed);
}

static const RegisterClass *find_class(Text word) {
  static const RegisterClass general = {TEXT_INIT("reg"), ROLE_GENERAL, UNKNOWN};
  static const RegisterClass floating = {TEXT_INIT("freg"), ROLE_GENERAL, UNKNOWN};
  static const RegisterClass stack_pointer = {TEXT_INIT("sp"), ROLE_STACK_POINTER, UNKNOWN};
  static const RegisterClass frame_pointer = {TEXT_INIT("fp"), ROLE_FRAME_POINTER, UNKNOWN};
  static const RegisterClass special = {TEXT_INIT("special"), ROLE_SPECIAL, UNKNOWN};
  if (text_equal(word, LITERAL("sp"))) return &stack_pointer;
  if (text_equal(word, LITERAL("fp"))) return &frame_pointer;
  if (text_is_one_of(word, "lr ra")) return &general;
  if (text_is_one_of(word, "zero pc")) return &special;
  Text letters = word;
  while (is_digit(text_last(letters))) letters.length--;
  if (letters.length == word.length) return NULL;
  return text_is_one_of(letters, "r a t s") ? &general : text_is_one_of(letters, "d f fa ft fs") ? &floating : NULL;
}

static Register find_register(Text word) {
  return (Register){find_class(word), NO_FAMILY};
}

static bool names(const Decoded *decoded, size_t operand, const char *patterns) {
  return operand < decoded->operand_count && text_is_one_of(decoded->operands[operand].text, patterns);
}

static bool classify_arm(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded) {
  bool pops_pc = mnemonic->category == CATEGORY_STACK && text_ends(instruction->operands, LITERAL("pc}"));
  if (pops_pc || (mnemonic->category == CATEGORY_JUMP && names(decoded, 0, "lr"))) {
    decoded->category = CATEGORY_RETURN;
  } else if (names(decoded, 0, "pc") && decoded->operand_count > 1) {
    decoded->category = CATEGORY_JUMP;
  }
  return false;
}

// A jump-and-link that throws its link away is a jump, or through `ra` a return.
static bool classify_linking(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic,
                             Decoded *decoded) {
  bool drops_link = mnemonic->category == CATEGORY_CALL && names(decoded, 0, "zero");
  if (drops_link || mnemonic->category == CATEGORY_JUMP)
    decoded->category = names(decoded, drops_link, "ra 0(ra)") ? CATEGORY_RETURN : CATEGORY_JUMP;
  return false;
}

const Isa isa_arm = {find_arm_mnemonic, find_register, classify_arm, NULL};
const Isa isa_loongarch64 = {find_loongarch_mnemonic, find_register, classify_linking, NULL};
const Isa isa_riscv64 = {find_riscv_mnemonic, find_register, classify_linking, NULL};
