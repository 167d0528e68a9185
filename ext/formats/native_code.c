// The text of an instruction, and what it shows of the architecture, the syntax and the frame.
#include "formats/native_code.h"

#include "formats/native_places.h"
#include "isa/tokens.h"

enum { ARM64_INSTRUCTION_SIZE = 4 };

int32_t native_code_bytes(Text text) {
  if (MAX_OF(text_at(text, 0), text_at(text, 1)) > 'f') return 0;
  size_t digits = 0;
  while (hex_digit(text_at(text, digits)) != UNKNOWN) digits++;
  if ((digits != 2 && digits != 8) || (digits != text.length && !is_blank(text.data[digits]))) return 0;
  // arm64 has `dc zva, x0`.
  Text rest = text;
  bool is_mnemonic = text_take(&rest, LITERAL("dc")) && digits == 2 && text_last(text_take_word(&rest)) == ',';
  return is_mnemonic ? 0 : (int32_t)digits / 2;
}

Text native_take_code_bytes(Text *text, int32_t *size) {
  enum { MOST_BYTES = 64 };
  Text encoding = NO_TEXT;
  const char *start = text->data;
  *size = 0;
  for (int32_t bytes; *size < MOST_BYTES && (bytes = native_code_bytes(*text)) != 0; *size += bytes) {
    encoding = text_between(start, text->data + (size_t)bytes * 2);
    *text = text_trim_start(text_from(*text, (size_t)bytes * 2));
  }
  return encoding;
}

// A prefix in braces may hold blanks, as `{rex2 0x10}` does.
static inline const char *skip_word(const char *at, const char *end) {
  const char *brace = *at == '{' ? text_find_char(text_between(at, end), '}') : NULL;
  if (brace) return brace + 1;
  while (at != end && (unsigned char)*at > ' ' && *at != ';') at++;
  return at;
}

static const char *skip_blanks(const char *at, const char *end) {
  while (at != end && is_blank(*at)) at++;
  return at;
}

// objdump's `<name+0x10>` may hold any character, brackets of its own too.
static const char *skip_symbol(const char *start, const char *end) {
  size_t depth = 0;
  for (const char *at = start, *close; (close = text_find_char(text_between(at, end), '>')) != NULL; at = close + 1) {
    for (; (at = text_find_char(text_between(at, close), '<')) != NULL; at++) depth++;
    if (!--depth) return close;
  }
  return start;
}

// The instruction after a `;` that parts two, as in `lock; addl $1,(%rax)`; else NULL.
static const char *after_separator(const char *at, const char *end) {
  if (at == end || *at != ';') return NULL;
  const char *word = skip_blanks(at + 1, end);
  if (word == end || !is_lower(*word)) return NULL;
  for (at = word; at != end && (is_lower(*at) || is_digit(*at));) at++;
  bool is_mnemonic = at == end || is_blank(*at) || *at == ';';
  return is_mnemonic && !text_starts(text_between(word, end), LITERAL("implicit exception")) ? word : NULL;
}

// The word that joins the mnemonic, if `word` is a prefix; else NULL. `at` is the first thing after it.
static const char *after_prefix(Text word, const char *at, const char *end) {
  if (at == end) return NULL;
  if (*at == ';')
    return x86_is_prefix(word) || (at == text_end(word) && text_equal(word, LITERAL("nop"))) ? after_separator(at, end)
                                                                                             : NULL;
  return (is_lower(*at) || *at == '{') && (word.data[0] == '{' || x86_is_prefix(word)) ? at : NULL;
}

// `#` starts a comment only before a blank: on arm64 it marks a number.
static const char *find_comment(const char *at, const char *end) {
  static const bool is_special[256] = {[';'] = true, ['/'] = true, ['#'] = true, ['<'] = true};
  for (; at != end; at++) {
    if (!is_special[(unsigned char)*at]) continue;
    if (*at == ';' && (is_blank(at[-1]) || !after_separator(at, end))) break;
    if (!is_blank(at[-1])) continue;
    if (*at == '<') {
      at = skip_symbol(at, end);
    } else if (at + 1 != end && (*at == '#' ? is_blank(at[1]) : at[1] == '/')) {
      break;
    }
  }
  return at;
}

void native_split_instruction(Body *body, Text text, Instruction *instruction) {
  const char *end = text_end(text);
  const char *word = text.data;
  const char *word_end = skip_word(word, end);
  const char *operands = skip_blanks(word_end, end);
  Text mnemonic = text_between(word, word_end);
  while ((word = after_prefix(text_between(word, word_end), operands, end)) != NULL) {
    word_end = skip_word(word, end);
    operands = skip_blanks(word_end, end);
    // Capstone and LLVM align the word after a prefix as if it were an operand.
    bool is_adjacent = word == text_end(mnemonic) + 1 && word[-1] == ' ';
    mnemonic = is_adjacent ? text_between(mnemonic.data, word_end)
                           : arena_format(body->arena, "%.*s %.*s", TEXT_ARGS(mnemonic),
                                          TEXT_ARGS(text_between(word, word_end)));
    if (!mnemonic.data) return;
  }
  const char *comment = find_comment(operands, end);
  instruction->text = text;
  instruction->mnemonic = mnemonic;
  instruction->operands = text_trim_end(text_between(operands, comment));
  instruction->comment =
      comment == end ? NO_TEXT : text_trim(text_from(text_between(comment, end), *comment == '/' ? 2 : 1));
}

Instruction *native_add_instruction(Body *body, uint32_t line, Text text) {
  text = text_trim(text);
  Instruction *instruction = native_is_instruction(text) ? body_add_instruction(body, line) : NULL;
  if (instruction) native_split_instruction(body, text, instruction);
  return body->arena->failed ? NULL : instruction;
}

int32_t native_evident_size(Text instruction, Arch arch) {
  if (arch == ARCH_ARM64) return ARM64_INSTRUCTION_SIZE;
  if (text_is_one_of(instruction, "ret retq int3 hlt nop")) return 1;
  return text_is_one_of(instruction, "ud2") ? 2 : UNKNOWN;
}

Arch native_arch_of(Text instruction) {
  if (text_is_one_of(text_take_word(&instruction), "call* j* b bl b.*")) return ARCH_UNKNOWN; // may hold a name
  if (instruction.length)
    instruction = text_between(instruction.data, find_comment(instruction.data, text_end(instruction)));
  bool in_address = false;
  for (Text token; (token = take_token(&instruction)).length && token.data[0] != '<';) {
    char first = token.data[0];
    in_address |= first == '(' || first == '[';
    if (first == 'r' && is_register_of(&isa_x86, token)) return ARCH_X64;
    if (first == 'e' && is_register_of(&isa_x86, token) && (in_address || text_equal(token, LITERAL("esp"))))
      return ARCH_X86;
    if ((first == 'x' || first == 'w' || first == 'v') && is_register_of(&isa_arm64, token)) return ARCH_ARM64;
    in_address &= first != ')' && first != ']';
  }
  return ARCH_UNKNOWN;
}

static Syntax find_x86_syntax(const Body *body) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    Text operands = body->instructions.items[i].operands;
    for (Text token; (token = take_token(&operands)).length && token.data[0] != '<';) {
      if (token.data[0] == '%') return SYNTAX_ATT;
      if (token.data[0] == '[' || is_register_of(&isa_x86, token)) return SYNTAX_INTEL;
    }
  }
  return SYNTAX_ATT;
}

void native_make_blocks(Body *body, MeaningMemo *memo) {
  for (size_t i = 0; body->arch == ARCH_UNKNOWN && i < body->instructions.count; i++) {
    body->arch = native_arch_of(body->instructions.items[i].text);
  }
  if (body->arch == ARCH_ARM64) body->syntax = SYNTAX_ARM64;
  if (body->syntax == SYNTAX_RYUJIT) body->syntax = find_x86_syntax(body);
  if (!body->arena->failed) split_into_basic_blocks(body, memo);
}

static int32_t distance(int64_t from, int64_t to) {
  uint64_t bytes = (uint64_t)to - (uint64_t)from;
  return from == UNKNOWN || to == UNKNOWN || bytes > INT32_MAX ? UNKNOWN : (int32_t)bytes;
}

static bool follows_gap(const Body *body, size_t index) {
  const Block *block = &body->blocks.items[body->instructions.items[index].block];
  return block->after_gap && block->first == index;
}

static void place_instructions(Body *body) {
  Instruction *all = body->instructions.items;
  int32_t next = 0;
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (body->arch == ARCH_ARM64) all[i].size = ARM64_INSTRUCTION_SIZE;
    if (all[i].offset == UNKNOWN) all[i].offset = distance(all[0].address, all[i].address);
    if (all[i].offset == UNKNOWN && !follows_gap(body, i)) all[i].offset = next;
    bool has_end = all[i].offset != UNKNOWN && all[i].size != UNKNOWN;
    next = has_end ? distance(0, (int64_t)all[i].offset + all[i].size) : UNKNOWN;
  }
}

// Where the instruction before `index` ends.
static int32_t offset_before(const Body *body, size_t index) {
  if (index < body->instructions.count)
    return follows_gap(body, index) ? UNKNOWN : body->instructions.items[index].offset;
  return body->listing->extent == EXTENT_WHOLE ? body->listing->size : UNKNOWN;
}

void native_work_out_layout(Body *body) {
  enum { LONGEST_X86_INSTRUCTION = 15 };
  place_instructions(body);
  for (size_t i = 0; i < body->instructions.count; i++) {
    Instruction *instruction = &body->instructions.items[i];
    int32_t size = distance(instruction->offset, offset_before(body, i + 1));
    if (instruction->size == UNKNOWN && size > 0 && size <= LONGEST_X86_INSTRUCTION) instruction->size = size;
  }
  for (size_t i = 0; i < body->blocks.count; i++) {
    Block *block = &body->blocks.items[i];
    if (!block->count) continue;
    const Instruction *last = &body->instructions.items[block->first + block->count - 1];
    bool has_end = last->offset != UNKNOWN && last->size != UNKNOWN;
    block->offset = body->instructions.items[block->first].offset;
    block->size = distance(block->offset, has_end ? (int64_t)last->offset + last->size
                                                  : offset_before(body, block->first + block->count));
  }
}

// The prolog tells. HotSpot saves rbp too, and then uses it like any other register.
bool native_uses_frame_pointer(const Body *body) {
  enum { LONGEST_PROLOG = 24 };
  if (body->arch == ARCH_ARM64 && body->listing->extent != EXTENT_WHOLE) return false;
  const char *copies = body->syntax == SYNTAX_ATT ? "%*sp,*%*bp *(%*sp),*%*bp" : "rbp,*rsp* ebp,*esp* x29,*sp* fp,*sp*";
  for (size_t i = 0; i < MIN_OF(body->instructions.count, LONGEST_PROLOG); i++) {
    const Instruction *instruction = &body->instructions.items[i];
    bool loads = text_find_char(instruction->operands, '[') || text_find_char(instruction->operands, '(');
    if (text_is_one_of(instruction->mnemonic, loads ? "lea*" : "mov* add") &&
        text_is_one_of(instruction->operands, copies)) {
      return true;
    }
  }
  return false;
}
