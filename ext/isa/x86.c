// x86 and x64.
#include "isa/operands.h"

static const MnemonicRule rules[] = {
    {"call", CATEGORY_CALL, ACCESS_READ, 0},
    {"ret iret* sysret*", CATEGORY_RETURN, ACCESS_NONE, 0},
    {"jmp jmpabs tail.jmp rex.jmp", CATEGORY_JUMP, ACCESS_READ, 0},
    {"j* loop*", CATEGORY_BRANCH, ACCESS_NONE, 0},
    {"int3 int ud1* ud2* hlt", CATEGORY_TRAP, ACCESS_NONE, 0},
    {"nop align", CATEGORY_PADDING, ACCESS_NONE, 0},
    {"popcnt", CATEGORY_ARITHMETIC, ACCESS_READ, 0},
    {"push* enter", CATEGORY_STACK, ACCESS_WRITE, IMPLIED_MEMORY | IMPLIED_STACK},
    {"pop* leave", CATEGORY_STACK, ACCESS_READ, IMPLIED_MEMORY | IMPLIED_STACK},
    {"lock mfence lfence sfence vmfence vlfence vsfence", CATEGORY_ATOMIC, ACCESS_NONE, 0},
    {"cmpxchg* xadd", CATEGORY_ATOMIC, ACCESS_EXCHANGE, 0},
    {"xchg", CATEGORY_MOVE, ACCESS_EXCHANGE, 0},
    {"lea", CATEGORY_ARITHMETIC, ACCESS_NONE, 0},
    {"prefetch* vprefetch* clflush*", CATEGORY_OTHER, ACCESS_NONE, 0},

    // Strings. `movsd` with operands is the scalar move.
    {"stos* maskmov* vmaskmovdqu", CATEGORY_MOVE, ACCESS_WRITE, IMPLIED_MEMORY},
    {"movs movsb movsw movsl movsq", CATEGORY_MOVE, ACCESS_EXCHANGE, IMPLIED_MEMORY},
    {"lods*", CATEGORY_MOVE, ACCESS_READ, IMPLIED_MEMORY},
    {"cmps cmpsb cmpsw cmpsl cmpsq scas*", CATEGORY_COMPARE, ACCESS_READ, IMPLIED_MEMORY},

    {"cmp test bt ccmp* ctest* kortest* ktest*", CATEGORY_COMPARE, ACCESS_READ, 0},
    {"*comis* cmp*ss cmp*sd vcmp*ss vcmp*sd", CATEGORY_COMPARE, ACCESS_READ, SCALAR},
    {"cmp* vcmp* pcmp* vpcmp* ptest vptest* vtestp*", CATEGORY_COMPARE, ACCESS_READ, 0},

    {"movss movsd vmovss vmovsd movd movq vmovd vmovq", CATEGORY_MOVE, ACCESS_ASSIGN, SCALAR},
    {"mov* vmov* kmov* pmov* vpmov* cmov* cfcmov* set* *broadcast* *maskmov* *lddqu *gather* *scatter* *insert* "
     "*extract* *pinsr* *pextr* *compress* *expand* cdq cdqe cqo cwde cwd cbw cltd cltq cqto cwtl cwtd cbtw",
     CATEGORY_MOVE, ACCESS_ASSIGN, 0},
    {"fld* fild*", CATEGORY_MOVE, ACCESS_READ, 0},
    {"fst* fist* *stmxcsr", CATEGORY_MOVE, ACCESS_WRITE, 0},

    {"add adc sub sbb and or xor not neg inc dec shl shr sal sar rol ror rcl rcr shld shrd bts btr btc",
     CATEGORY_ARITHMETIC, ACCESS_MODIFY, 0},
    {"mul imul imulzu div idiv mulx adcx adox andn bls* bextr bzhi bsf bsr bswap lzcnt tzcnt pdep pext crc32 rorx sarx "
     "shlx "
     "shrx",
     CATEGORY_ARITHMETIC, ACCESS_READ, 0},
    {"pause vzero* cpuid rd* serialize syscall endbr*", CATEGORY_OTHER, ACCESS_NONE, 0},
    {"p* vp*", CATEGORY_ARITHMETIC, ACCESS_READ, 0},
    {"*ss *sd *cvt*ss2* *cvt*sd2*", CATEGORY_ARITHMETIC, ACCESS_READ, SCALAR},
    {"v* k* *ps *pd cvt* aes* sha* gf2p8*", CATEGORY_ARITHMETIC, ACCESS_ASSIGN, 0},
    {"*", CATEGORY_OTHER, ACCESS_UNKNOWN, 0},
};

enum { R64, R32, R16, R8, STACK64, STACK32, FRAME64, FRAME32, XMM, YMM, ZMM, MASK };

static const Register registers[] = {
    [R64] = {TEXT_INIT("r64"), ROLE_GENERAL, 0},           [R32] = {TEXT_INIT("r32"), ROLE_GENERAL, 0},
    [R16] = {TEXT_INIT("r16"), ROLE_GENERAL, 0},           [R8] = {TEXT_INIT("r8"), ROLE_GENERAL, 0},
    [STACK64] = {TEXT_INIT("rsp"), ROLE_STACK_POINTER, 0}, [STACK32] = {TEXT_INIT("esp"), ROLE_STACK_POINTER, 0},
    [FRAME64] = {TEXT_INIT("r64"), ROLE_FRAME_POINTER, 0}, [FRAME32] = {TEXT_INIT("r32"), ROLE_FRAME_POINTER, 0},
    [XMM] = {TEXT_INIT("xmm"), ROLE_GENERAL, 128},         [YMM] = {TEXT_INIT("ymm"), ROLE_GENERAL, 256},
    [ZMM] = {TEXT_INIT("zmm"), ROLE_GENERAL, 512},         [MASK] = {TEXT_INIT("k"), ROLE_GENERAL, 0},
};

// The names of the 16-bit registers, which the other widths are built on.
static int find_word_register(char first, char second) {
  if (second == 'x') return first >= 'a' && first <= 'd' ? R16 : UNKNOWN;
  if (second == 'i') return first == 's' || first == 'd' ? R16 : UNKNOWN;
  if (second == 'p') return first == 's' ? STACK64 : first == 'b' ? FRAME64 : UNKNOWN;
  return UNKNOWN;
}

static int find_numbered_register(Text word) {
  size_t digits = is_digit(text_at(word, 2)) ? 2 : 1;
  if (word.length == digits + 1) return R64;
  if (word.length != digits + 2) return UNKNOWN;
  char suffix = text_last(word);
  return suffix == 'd' ? R32 : suffix == 'w' ? R16 : suffix == 'b' || suffix == 'l' ? R8 : UNKNOWN;
}

static int find_register_index(Text word) {
  if (word.length < 2 || word.length > 5) return UNKNOWN;
  const char *name = word.data;
  if (name[0] == 'r' && is_digit(name[1])) return find_numbered_register(word);
  if (word.length == 3 && (name[0] == 'r' || name[0] == 'e')) {
    int kind = find_word_register(name[1], name[2]);
    return kind == UNKNOWN ? UNKNOWN : (kind == R16 ? R64 : kind) + (name[0] == 'e');
  }
  if (word.length == 3) return name[2] == 'l' && find_word_register(name[0], name[1]) != UNKNOWN ? R8 : UNKNOWN;
  if (word.length > 3) {
    bool is_vector = name[0] >= 'x' && name[0] <= 'z' && name[1] == 'm' && name[2] == 'm' && is_digit(name[3]);
    return is_vector ? XMM + (name[0] - 'x') : UNKNOWN;
  }
  if (name[0] == 'k' && is_digit(name[1])) return MASK;
  if (name[0] >= 'a' && name[0] <= 'd' && (name[1] == 'l' || name[1] == 'h')) return R8;
  return find_word_register(name[0], name[1]) != UNKNOWN ? R16 : UNKNOWN;
}

static const Register *find_register(Text word) {
  int index = find_register_index(word);
  return index == UNKNOWN ? NULL : &registers[index];
}

typedef struct {
  bool has_memory, memory_is_destination, uses_stack;
  bool has_second_memory; // as a string instruction has
  int16_t vector_bits;
} OperandFacts;

static OperandFacts read_intel_operands(const Body *body, Text operands) {
  OperandFacts facts = {0};
  bool in_destination = true;
  char previous = 0;
  for (Text token; (token = take_token(&operands)).length; previous = token.data[0]) {
    if (token.data[0] == ',') in_destination = false;
    if (token.data[0] == '[' && !facts.has_memory) {
      facts.has_memory = true;
      facts.memory_is_destination = in_destination;
    }
    if (!is_lower(token.data[0])) continue;
    const Register *found = find_register(token);
    if (!found && token.length == 7 && token.data[0] >= 'x' && text_ends(token, LITERAL("mmword"))) {
      found = &registers[XMM + (token.data[0] - 'x')];
    }
    if (!found) continue;
    facts.uses_stack |= found->role == ROLE_STACK_POINTER || (previous == '[' && is_frame_base(body, found));
    if (found->vector_bits > facts.vector_bits) facts.vector_bits = found->vector_bits;
  }
  return facts;
}

// Disassemblers also write `YMMWORD PTR [rax]`, and `fs:0x28` without brackets.
static OperandFacts read_disassembled_intel_operands(const Body *body, Text operands) {
  OperandFacts facts = read_intel_operands(body, operands);
  const char *segment = facts.has_memory ? NULL : text_find(operands, LITERAL("s:"));
  if (segment) {
    facts.has_memory = true;
    facts.memory_is_destination = !text_find_char(text_between(operands.data, segment), ',');
  }
  const char *size = text_find(operands, LITERAL("MMWORD"));
  if (size && size != operands.data && size[-1] >= 'X' && size[-1] <= 'Z') {
    facts.vector_bits = (int16_t)MAX_OF(facts.vector_bits, registers[XMM + (size[-1] - 'X')].vector_bits);
  }
  facts.has_second_memory = text_count_char(operands, '[') > 1;
  return facts;
}

// The destination comes last. An operand is memory unless it is `$1` or `%rax`, or a place that is jumped to.
static OperandFacts read_att_operands(const Body *body, Text operands, bool is_transfer) {
  OperandFacts facts = {0};
  if (is_transfer && !text_take(&operands, LITERAL("*")) && !text_find_char(operands, '(')) return facts;
  bool starts_operand = true;
  bool is_memory = false;
  bool in_address = false;
  for (Text token; (token = take_token(&operands)).length;) {
    char first = token.data[0];
    bool is_base = first == '(' && text_at(operands, 0) == '%';
    if (starts_operand) is_memory = facts.memory_is_destination = false;
    if (!is_memory && (first == ':' || (starts_operand && first != '%' && first != '$' && first != '{'))) {
      facts.has_second_memory = facts.has_memory;
      is_memory = facts.has_memory = facts.memory_is_destination = true;
    }
    in_address = (in_address || first == '(') && first != ')';
    starts_operand = first == ',' && !in_address;
    if (is_base) take_token(&operands);
    const Register *found = is_base || first == '%' ? find_register(take_token(&operands)) : NULL;
    if (!found) continue;
    facts.uses_stack |= found->role == ROLE_STACK_POINTER || (is_base && is_frame_base(body, found));
    if (found->vector_bits > facts.vector_bits) facts.vector_bits = found->vector_bits;
  }
  return facts;
}

static OperandFacts read_operands(const Body *body, const Instruction *instruction, const Meaning *meaning) {
  Text operands = machine_operands(instruction, meaning);
  if (body->syntax == SYNTAX_RYUJIT) return read_intel_operands(body, operands);
  if (body->syntax != SYNTAX_ATT) return read_disassembled_intel_operands(body, operands);
  return read_att_operands(body, operands, is_transfer(meaning->category));
}

static bool names_ax_twice(Text operands) {
  Text first = text_take_until(&operands, ',');
  return text_is_one_of(first, "%ax ax") && text_equal(first, text_trim_start(operands));
}

// What a disassembler's prefix or choice of words says, and the mnemonic alone does not.
static void describe_disassembled(const Instruction *instruction, const OperandFacts *facts, Meaning *meaning) {
  Text mnemonic = instruction->mnemonic;
  if (meaning->category == CATEGORY_MOVE && facts->has_second_memory) set_access(meaning, ACCESS_EXCHANGE, true);
  bool exchanges = text_contains(mnemonic, LITERAL("xchg"));
  if (text_contains(mnemonic, LITERAL("lock ")) || (exchanges && facts->has_memory)) {
    meaning->category = CATEGORY_ATOMIC;
  } else if (exchanges && names_ax_twice(instruction->operands)) {
    meaning->category = CATEGORY_PADDING;
  }
}

static void describe(const Body *body, const Instruction *instruction, const MnemonicRule *rule, Meaning *meaning) {
  if (rule->category == CATEGORY_PADDING || rule->category == CATEGORY_BRANCH) return;
  OperandFacts facts = read_operands(body, instruction, meaning);
  meaning->uses_stack = (int8_t)(facts.uses_stack || (rule->flags & IMPLIED_STACK));
  if (facts.vector_bits) meaning->vector_bits = facts.vector_bits;
  if (facts.has_memory || (rule->flags & IMPLIED_MEMORY))
    set_access(meaning, rule->access, facts.memory_is_destination);
  bool copies_memory = facts.has_memory
                           ? rule->category == CATEGORY_STACK
                           : !instruction->operands.length && text_ends(instruction->mnemonic, LITERAL("movsd"));
  if (copies_memory) set_access(meaning, ACCESS_EXCHANGE, true);
  if (body->syntax != SYNTAX_RYUJIT) describe_disassembled(instruction, &facts, meaning);
  // An exchange with memory locks by itself. RyuJIT prints the prefix of the others on the line before.
  bool follows_lock = instruction != body->instructions.items && text_equal(instruction[-1].mnemonic, LITERAL("lock"));
  if (follows_lock || (facts.has_memory && text_equal(instruction->mnemonic, LITERAL("xchg")))) {
    meaning->category = CATEGORY_ATOMIC;
  }
}

bool x86_is_prefix(Text word) {
  switch (text_at(word, 0)) {
  case 'r':
    return text_at(word, 1) == 'e' &&
           text_is_one_of(word, "rep repe repz repne repnz rex rex64 rex.W* rex.R* rex.X* rex.B");
  case '{': return text_last(word) == '}';
  case 'l': return text_equal(word, LITERAL("lock"));
  case 'd': return text_is_one_of(word, "data16 data32 ds");
  default:
    if (word.length == 2) return word.data[1] == 's' && text_is_one_of(word, "cs es fs gs ss");
    if (word.length < 6) return text_equal(word, LITERAL("bnd"));
    return (word.data[0] == 'n' || word.data[0] == 'a' || word.data[0] == 'x') &&
           text_is_one_of(word, "notrack addr32 xacquire xrelease");
  }
}

// Without prefixes, and without the letter for the operand size that AT&T syntax may add.
static Text plain_mnemonic(Text mnemonic) {
  Text word = text_take_word(&mnemonic);
  while (mnemonic.length) word = text_take_word(&mnemonic);
  if (text_ends(word, LITERAL(".s"))) word.length -= 2; // objdump's mark for the other of two encodings
  Text stem = text_head(word, word.length - 1);
  bool has_suffix =
      text_is_one_of(word, "*b *w *l *q") &&
      text_is_one_of(stem,
                     "call ret jmp nop leave lea xchg xadd cmp test bt bts btr btc add adc sub sbb and or xor not "
                     "neg inc dec shl shr sal sar rol ror rcl rcr shld shrd mul imul div idiv mulx adcx adox andn "
                     "bextr bzhi bsf bsr bswap lzcnt tzcnt popcnt pdep pext crc32 rorx sarx shlx shrx *si2ss *si2sd");
  return has_suffix ? stem : word;
}

const Isa isa_x86 = {rules, find_register, describe, plain_mnemonic};
