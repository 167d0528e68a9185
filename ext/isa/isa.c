#include "isa/isa.h"

#include "base/hash.h"
#include "isa/operands.h"

const Isa *isa_of(const Body *body) {
  static const Isa *const isas[] = {
      [ARCH_UNKNOWN] = &isa_x86,    [ARCH_X64] = &isa_x86, [ARCH_X86] = &isa_x86,
      [ARCH_ARM64] = &isa_arm64,    [ARCH_ARM] = &isa_arm, [ARCH_LOONGARCH64] = &isa_loongarch64,
      [ARCH_RISCV64] = &isa_riscv64};
  return isas[body->arch];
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
    if ((word.data[0] == 'x' || word.data[0] == 'w' || is_vector) && isa_arm64.find_register(word)) return ARCH_ARM64;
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

const MnemonicRule *isa_rule(MeaningMemo *memo, const Isa *isa, Text mnemonic) {
  uint64_t key = hash_mix(hash_text(mnemonic), (uintptr_t)isa);
  size_t at = (size_t)(key % COUNT_OF(memo->rules));
  if (memo->rules[at].key != key && memo->rules[at].rule) at ^= 1;
  if (memo->rules[at].key != key || !memo->rules[at].rule) {
    const MnemonicRule *rule = isa->rules;
    if (isa->plain_mnemonic) mnemonic = isa->plain_mnemonic(mnemonic);
    while (!text_is_one_of(mnemonic, rule->patterns)) rule++;
    memo->rules[at].key = key;
    memo->rules[at].rule = rule;
  }
  return memo->rules[at].rule;
}

static void describe(MeaningMemo *memo, const Isa *isa, Body *body, size_t index) {
  const Instruction *instruction = &body->instructions.items[index];
  const MnemonicRule *rule = isa_rule(memo, isa, instruction->mnemonic);
  Meaning *meaning = &body->meanings[index];
  meaning->category = rule->category;
  if (body->syntax != SYNTAX_RYUJIT) {
    find_disassembled_names(isa, instruction, meaning);
  } else if (rule->category == CATEGORY_CALL || rule->category == CATEGORY_JUMP) {
    find_callee(isa, instruction, meaning);
    if (!meaning->callee.data) meaning->callee = trace_callee(isa, body, index);
  }
  isa->describe(body, instruction, rule, meaning);
  if (rule->flags & SCALAR) meaning->vector_bits = UNKNOWN;
  if (is_transfer(rule->category) || is_transfer(meaning->category) || text_find_char(instruction->operands, '_') ||
      text_find_char(instruction->operands, '@')) {
    meaning->text_key = 0;
  }
}

// 0 where the meaning depends on more than the text: on a prefix on the line before, or on a disassembler's comments.
static uint64_t text_key(const Body *body, const Instruction *instruction) {
  bool follows_lock = instruction != body->instructions.items && text_equal(instruction[-1].mnemonic, LITERAL("lock"));
  if (body->syntax != SYNTAX_RYUJIT || follows_lock) return 0;
  Text text = text_between(instruction->text.data, text_end(instruction->operands));
  return hash_mix(hash_text(text), (uint64_t)body->arch * 2 + body->has_frame_pointer);
}

void isa_describe(MeaningMemo *memo, Body *body) {
  const Isa *isa = isa_of(body);
  body->meanings = arena_array(body->arena, Meaning, body->instructions.count);
  for (size_t i = 0; body->meanings && i < body->instructions.count; i++) {
    uint64_t key = text_key(body, &body->instructions.items[i]);
    KnownMeaning *known = &memo->known[key % COUNT_OF(memo->known)];
    Meaning *meaning = &body->meanings[i];
    *meaning = (Meaning){.target = NO_TARGET, .text_key = key, .vector_bits = UNKNOWN};
    if (key && known->text_key == key) {
      meaning->category = known->category;
      meaning->vector_bits = known->vector_bits;
      meaning->reads_memory = known->reads_memory;
      meaning->writes_memory = known->writes_memory;
      meaning->uses_stack = known->uses_stack;
      continue;
    }
    describe(memo, isa, body, i);
    if (!meaning->text_key) continue;
    *known = (KnownMeaning){key,
                            meaning->vector_bits,
                            (uint8_t)meaning->category,
                            meaning->reads_memory,
                            meaning->writes_memory,
                            meaning->uses_stack};
  }
}
