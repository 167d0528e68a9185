// Tells code from a program's own output by its words, where the layout does not. In doubt, a line is code: output
// that is taken for code makes a pair differ, but code that is taken for output would hide a difference.
#include "formats/ryujit/lines.h"
#include "isa/tokens.h"

enum { LONGEST_MNEMONIC = 24, LONGEST_OPERANDS = 256 };

// The mnemonics that need no register, so that only they themselves give the instruction away.
#define BARE_MNEMONICS                                                                                                 \
  "ret retn retq nop int3 lock leave cbw cwd cdq cqo cwde cdqe vzero* pause lfence mfence sfence movsb movsw "         \
  "movsd movsq stosb stosw stosd stosq serialize cpuid hlt ud2 endbr64 bkpt yield paciasp autiasp ebreak ecall"
#define MNEMONICS_OF_ANY_OPERAND "call jmp *.jmp push ret int rep repne align b bl blx j jal brk dmb dsb isb dc fence"
#define DIRECTIVES ".byte .2byte .4byte .8byte .short .hword .word .dword .xword .long .quad .inst .inst.* .insn (bad)"

static bool is_register(Text word) {
  return is_register_of(&isa_x86, word) || is_register_of(&isa_arm64, word) || is_register_of(&isa_arm, word) ||
         is_register_of(&isa_riscv64, word);
}

bool starts_with_register(Text operands) {
  return is_register(take_token(&operands));
}

static bool names_machine_operand(Text token) {
  return is_register(token) || text_is_one_of(token, "ptr xzr wzr G_M* L_M* RWD* CORINFO_*");
}

static bool is_one_token(Text text) {
  take_token(&text);
  return !text_trim(text).length;
}

// A sentence has words of letters alone; operands may be all figures, or names such as `p0` and `$x`.
static bool has_plain_word(Text text) {
  for (Text word; (word = text_take_word(&text)).length;) {
    size_t letters = 0;
    while (is_lower(text_at(word, letters)) || is_upper(text_at(word, letters))) letters++;
    bool is_name = is_word(text_at(word, letters)) || text_at(word, letters) == '=';
    if (letters && !is_name) return true;
  }
  return false;
}

// `i32.load` or `br_table`, which no sentence starts with.
static bool is_compound(Text mnemonic) {
  Text inside = text_head(mnemonic, mnemonic.length - 1);
  return text_find_char(inside, '.') || text_find_char(inside, '_');
}

bool reads_as_instruction(Text mnemonic, Text operands) {
  Text rest = operands;
  Text first = take_token(&rest);
  if (is_register(first) || is_one_token(operands) || text_is_one_of(first, "[ { # SHORT")) return true;
  if (text_is_one_of(mnemonic, MNEMONICS_OF_ANY_OPERAND) || is_compound(mnemonic)) return true;
  if (!text_is_one_of(first, "= :") && !has_plain_word(operands)) return true;
  for (Text token = first; token.length; token = take_token(&rest)) {
    if (names_machine_operand(token)) return true;
  }
  return false;
}

// Into `space`, which holds LONGEST_MNEMONIC. Empty for a word in mixed case, which no assembler prints.
static Text in_lower_case(Text word, char *space) {
  bool has_lower = false;
  bool has_upper = false;
  for (size_t i = 0; i < MIN_OF(word.length, LONGEST_MNEMONIC); i++) {
    has_lower |= is_lower(word.data[i]);
    has_upper |= is_upper(word.data[i]);
    space[i] = (char)(is_upper(word.data[i]) ? word.data[i] - 'A' + 'a' : word.data[i]);
  }
  return (Text){space, word.length > LONGEST_MNEMONIC || (has_lower && has_upper) ? 0 : word.length};
}

static bool is_hex_dump(Text line) {
  for (Text token; (token = take_token(&line)).length;) {
    if (!is_word(token.data[0])) continue;
    text_take(&token, LITERAL("0x"));
    for (size_t i = 0; i < token.length; i++) {
      if (hex_digit(token.data[i]) == UNKNOWN) return false;
    }
    if (token.length % 2) return false;
  }
  return true;
}

static bool has_word(Text line) {
  for (size_t i = 0; i < line.length; i++) {
    if (is_word(line.data[i])) return true;
  }
  return false;
}

// `before` and `after` are the rest of its line.
static bool may_be_mnemonic(Text word, Text before, Text after) {
  if (!is_lower(text_at(word, 0))) return false;
  Text operands = text_trim(text_take_until(&after, ';'));
  if (!operands.length && text_is_one_of(word, BARE_MNEMONICS)) return true;
  if (operands.length && !is_blank(operands.data[-1])) return false;
  bool is_padded = operands.length && (operands.data[-1] == '\t' || is_blank(operands.data[-2]));
  bool is_indented = text_ends(before, LITERAL("  ")) || text_last(before) == '\t';
  if (is_padded && is_word(operands.data[0]) && (is_indented || is_one_token(operands))) return true;
  if (is_indented && reads_as_instruction(word, operands)) return true;
  Text target = text_take_word(&operands);
  bool is_phrase = operands.length && !text_find_char(target, '(');
  return target.length && !is_phrase && text_is_one_of(word, "call jmp push ret int rep b bl j jal jz jnz je jne");
}

// `.byte 0x62`, wherever it stands.
static bool has_directive(Text line) {
  for (Text word; (word = text_take_word(&line)).length;) {
    if (text_is_one_of(word, DIRECTIVES)) return true;
  }
  return false;
}

// An indented line whose first word is one that only an assembler has, such as `i32.add`, `.insn` or `I32.LOAD`.
static bool starts_with_odd_mnemonic(Text line) {
  if (!text_starts(line, LITERAL("  ")) && text_at(line, 0) != '\t') return false;
  char space[LONGEST_MNEMONIC];
  Text word = in_lower_case(text_take_word(&line), space);
  for (size_t i = 0; i < word.length; i++) {
    if (!is_mnemonic_char(word.data[i])) return false;
  }
  return is_lower(text_at(word, text_at(word, 0) == '.')) && is_compound(word);
}

bool may_be_code(Text line) {
  if (is_ellipsis(line)) return true;
  if (!has_word(line)) return false;
  if (is_hex_dump(line) || has_directive(line) || starts_with_odd_mnemonic(line)) return true;
  Text rest = line;
  for (Text token; (token = take_token(&rest)).length;) {
    char space[LONGEST_MNEMONIC];
    Text word = in_lower_case(token, space);
    if (names_machine_operand(token) || names_machine_operand(word)) return true;
    if (may_be_mnemonic(word, text_between(line.data, token.data), text_head(rest, LONGEST_OPERANDS))) return true;
  }
  return false;
}

bool is_ellipsis(Text line) {
  return text_is_one_of(text_trim(line), "... [...] (...) \xE2\x80\xA6 [\xE2\x80\xA6]");
}

// The bytes of long padding run on below its instruction.
static bool continues_padding(const Body *body, Text line) {
  Text before = text_between(body->text.data, line.data);
  enum { MOST_LINES = 8 };
  for (int lines = 0; lines < MOST_LINES; lines++) {
    Columns columns = take_columns(&line, false);
    if (line.length || columns.size <= 0) return lines && text_starts(line, LITERAL("align "));
    while (before.length && text_last(before) != '\n') before.length--;
    before.length -= before.length > 0;
    size_t start = before.length;
    while (start && before.data[start - 1] != '\n') start--;
    line = text_from(before, start);
  }
  return false;
}

bool ryujit_is_remark(const Body *body, Text line) {
  Text content = text_trim(line);
  if (text_is_one_of(content, ";* //* @@*") || text_starts(content, RYUJIT_COLD_CODE)) return true;
  // All of a JitDump's instructions are numbered, and the JIT says much else between them.
  if (body->listing->traits->dialect == DIALECT_JITDUMP) return !text_starts(content, LITERAL("IN"));
  return continues_padding(body, line) || !may_be_code(line);
}
