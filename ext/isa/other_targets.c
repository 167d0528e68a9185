// arm, LoongArch and RISC-V: the flow of control and the registers. Their use of memory is left unknown.
#include "isa/operands.h"

static const MnemonicRule arm_rules[] = {
    {"bl blx", CATEGORY_CALL, ACCESS_UNKNOWN, 0},
    {"b b.w b.n bx", CATEGORY_JUMP, ACCESS_UNKNOWN, 0},
    {"beq* bne* bhs* blo* bmi* bpl* bvs* bvc* bhi* bls* bge* blt* bgt* ble* cbz cbnz", CATEGORY_BRANCH, ACCESS_UNKNOWN,
     0},
    {"push* pop* vpush vpop", CATEGORY_STACK, ACCESS_UNKNOWN, 0},
    {"bkpt udf", CATEGORY_TRAP, ACCESS_UNKNOWN, 0},
    {"nop", CATEGORY_PADDING, ACCESS_UNKNOWN, 0},
    {"*", CATEGORY_OTHER, ACCESS_UNKNOWN, 0},
};

static const MnemonicRule loongarch_rules[] = {
    {"bl jirl", CATEGORY_CALL, ACCESS_UNKNOWN, 0},
    {"ret", CATEGORY_RETURN, ACCESS_UNKNOWN, 0},
    {"b jr", CATEGORY_JUMP, ACCESS_UNKNOWN, 0},
    {"beq* bne* blt* bge* bceqz bcnez", CATEGORY_BRANCH, ACCESS_UNKNOWN, 0},
    {"break", CATEGORY_TRAP, ACCESS_UNKNOWN, 0},
    {"nop", CATEGORY_PADDING, ACCESS_UNKNOWN, 0},
    {"*", CATEGORY_OTHER, ACCESS_UNKNOWN, 0},
};

static const MnemonicRule riscv_rules[] = {
    {"jal jalr call c.jalr", CATEGORY_CALL, ACCESS_UNKNOWN, 0},
    {"ret", CATEGORY_RETURN, ACCESS_UNKNOWN, 0},
    {"j jr tail c.j c.jr", CATEGORY_JUMP, ACCESS_UNKNOWN, 0},
    {"beq* bne* blt* bge* bgt* ble* c.beqz c.bnez", CATEGORY_BRANCH, ACCESS_UNKNOWN, 0},
    {"ebreak", CATEGORY_TRAP, ACCESS_UNKNOWN, 0},
    {"nop", CATEGORY_PADDING, ACCESS_UNKNOWN, 0},
    {"*", CATEGORY_OTHER, ACCESS_UNKNOWN, 0},
};

static const Register *find_register(Text word) {
  static const Register general = {TEXT_INIT("reg"), ROLE_GENERAL, 0};
  static const Register floating = {TEXT_INIT("freg"), ROLE_GENERAL, 0};
  static const Register stack_pointer = {TEXT_INIT("sp"), ROLE_STACK_POINTER, 0};
  static const Register frame_pointer = {TEXT_INIT("fp"), ROLE_FRAME_POINTER, 0};
  if (text_equal(word, LITERAL("sp"))) return &stack_pointer;
  if (text_equal(word, LITERAL("fp"))) return &frame_pointer;
  if (text_is_one_of(word, "lr ra")) return &general;
  Text letters = word;
  while (is_digit(text_last(letters))) letters.length--;
  if (letters.length == word.length) return NULL;
  return text_is_one_of(letters, "r a t s") ? &general : text_is_one_of(letters, "d f fa ft fs") ? &floating : NULL;
}

static void describe_nothing_more(Meaning *meaning) {
  set_access(meaning, ACCESS_UNKNOWN, false);
  meaning->uses_stack = UNKNOWN;
}

static void describe_arm(const Body *body, const Instruction *instruction, const MnemonicRule *rule, Meaning *meaning) {
  (void)body;
  describe_nothing_more(meaning);
  bool pops_pc = rule->category == CATEGORY_STACK && text_ends(instruction->operands, LITERAL("pc}"));
  if (pops_pc || (rule->category == CATEGORY_JUMP && text_equal(instruction->operands, LITERAL("lr")))) {
    meaning->category = CATEGORY_RETURN;
  }
  if (text_starts(instruction->operands, LITERAL("pc,"))) meaning->category = CATEGORY_JUMP;
}

// A jump-and-link that throws its link away is a jump, or through `ra` a return.
static void describe_linking(const Body *body, const Instruction *instruction, const MnemonicRule *rule,
                             Meaning *meaning) {
  (void)body;
  describe_nothing_more(meaning);
  Text operands = instruction->operands;
  bool drops_link = rule->category == CATEGORY_CALL && text_take(&operands, LITERAL("zero,"));
  if (!drops_link && rule->category != CATEGORY_JUMP) return;
  if (drops_link) meaning->symbol = meaning->callee = NO_TEXT;
  bool through_link = text_is_one_of(text_trim_start(operands), "ra ra,* 0(ra)");
  meaning->category = through_link ? CATEGORY_RETURN : CATEGORY_JUMP;
}

const Isa isa_arm = {arm_rules, find_register, describe_arm, NULL};
const Isa isa_loongarch64 = {loongarch_rules, find_register, describe_linking, NULL};
const Isa isa_riscv64 = {riscv_rules, find_register, describe_linking, NULL};
