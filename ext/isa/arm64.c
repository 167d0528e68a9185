// arm64.
#include "isa/operands.h"

static const MnemonicRule rules[] = {
    {"bl blr blra*", CATEGORY_CALL, ACCESS_NONE, 0},
    {"ret reta*", CATEGORY_RETURN, ACCESS_NONE, 0},
    {"b br braa* brab*", CATEGORY_JUMP, ACCESS_NONE, 0},
    {"b.* beq bne bhs bcs blo bcc bmi bpl bvs bvc bhi bls bge blt bgt ble cbz cbnz tbz tbnz", CATEGORY_BRANCH,
     ACCESS_NONE, 0},
    {"brk brk_* bkpt udf hlt dcps*", CATEGORY_TRAP, ACCESS_NONE, 0},
    {"nop align", CATEGORY_PADDING, ACCESS_NONE, 0},

    {"dmb dsb isb clrex", CATEGORY_ATOMIC, ACCESS_NONE, 0},
    {"ldxr* ldaxr* ldxp ldaxp", CATEGORY_ATOMIC, ACCESS_READ, 0},
    {"stxr* stlxr* stxp stlxp", CATEGORY_ATOMIC, ACCESS_WRITE, 0},
    {"cas* swp* ldadd* ldclr* ldset* ldeor* ldsmax* ldsmin* ldumax* ldumin* stadd* stclr* stset* steor*",
     CATEGORY_ATOMIC, ACCESS_EXCHANGE, 0},
    {"ld*", CATEGORY_MOVE, ACCESS_READ, 0},
    {"st*", CATEGORY_MOVE, ACCESS_WRITE, 0},
    {"dczva", CATEGORY_MOVE, ACCESS_WRITE, 0},

    {"cmp* cmn tst ccmp ccmn fcmp* fccmp* cmeq cmge cmgt cmhi cmhs cmle cmlt cmtst fcm*e fcm*t fcmeq facg* ptest",
     CATEGORY_COMPARE, ACCESS_NONE, 0},
    {"mov* fmov umov smov mvni dup* ins csel fcsel cset csetm sxt* uxt* adr adrp", CATEGORY_MOVE, ACCESS_NONE, 0},
    {".* prf* mrs msr yield hint svc wfe wfi sev* bti pac* aut* xpac* dc ic", CATEGORY_OTHER, ACCESS_NONE, 0},
    {"*", CATEGORY_ARITHMETIC, ACCESS_NONE, 0},
};

static const Register stack_pointer = {TEXT_INIT("sp"), ROLE_STACK_POINTER, 0};
static const Register frame_pointer = {TEXT_INIT("fp"), ROLE_FRAME_POINTER, 0};

// By first letter. The zero registers are constants, and so are left out.
static const Register numbered_registers[] = {
    {TEXT_INIT("xN"), ROLE_GENERAL, 0}, {TEXT_INIT("wN"), ROLE_GENERAL, 0}, {TEXT_INIT("vN"), ROLE_GENERAL, 0},
    {TEXT_INIT("dN"), ROLE_GENERAL, 0}, {TEXT_INIT("sN"), ROLE_GENERAL, 0}, {TEXT_INIT("qN"), ROLE_GENERAL, 128},
    {TEXT_INIT("hN"), ROLE_GENERAL, 0}, {TEXT_INIT("bN"), ROLE_GENERAL, 0}, {TEXT_INIT("zN"), ROLE_GENERAL, 0},
    {TEXT_INIT("pN"), ROLE_GENERAL, 0},
};

static const Register *find_register(Text word) {
  if (word.length < 2 || word.length > 4) return NULL;
  if (text_equal(word, LITERAL("sp"))) return &stack_pointer;
  if (text_equal(word, LITERAL("fp")) || text_equal(word, LITERAL("x29"))) return &frame_pointer;
  if (text_equal(word, LITERAL("lr"))) return &numbered_registers[0];
  Text number = text_from(word, 1);
  text_take(&number, LITERAL("ip")); // xip0 and xip1 are x16 and x17
  bool is_numbered = text_equal(number, LITERAL("pr")) || (text_take_integer(&number) >= 0 && !number.length);
  for (size_t i = 0; is_numbered && i < COUNT_OF(numbered_registers); i++) {
    if (numbered_registers[i].kind.data[0] == word.data[0]) return &numbered_registers[i];
  }
  return NULL;
}

// The width of an arrangement such as 4s; 0 for a single element.
static int64_t arrangement_bits(Text arrangement) {
  static const char elements[] = "bhsdq";
  int64_t lanes = text_take_integer(&arrangement);
  const char *element = arrangement.length == 1 ? text_find_char(text_of(elements), arrangement.data[0]) : NULL;
  return lanes > 0 && lanes <= 16 && element ? lanes * (8 << (element - elements)) : 0;
}

static void describe(const Body *body, const Instruction *instruction, const MnemonicRule *rule, Meaning *meaning) {
  if (rule->category == CATEGORY_PADDING || rule->category == CATEGORY_BRANCH) return;
  bool zeroes_line = rule->category == CATEGORY_OTHER && text_starts(instruction->operands, LITERAL("zva,"));
  if (zeroes_line) meaning->category = CATEGORY_MOVE;
  set_access(meaning, zeroes_line ? ACCESS_WRITE : rule->access, true);
  Text operands = machine_operands(instruction, meaning);
  int64_t bits = 0;
  char previous = 0;
  for (Text token; (token = take_token(&operands)).length; previous = token.data[0]) {
    const Register *found = previous == '.' ? NULL : find_register(token);
    int64_t token_bits = previous == '.' ? arrangement_bits(token) : found ? found->vector_bits : 0;
    bits = MAX_OF(bits, token_bits);
    if (is_frame_base(body, found)) meaning->uses_stack = 1;
  }
  if (bits) meaning->vector_bits = (int16_t)bits;
  // A load or store that also moves the stack pointer is this architecture's push or pop.
  Text address =
      rule->access != ACCESS_NONE && meaning->uses_stack ? text_after(instruction->operands, LITERAL("[sp")) : NO_TEXT;
  if (text_last(address) == '!' || text_starts(address, LITERAL("],"))) meaning->category = CATEGORY_STACK;
}

const Isa isa_arm64 = {rules, find_register, describe, NULL};
