#include "formats/bare_instruction.h"

enum { LABEL_WIDTH = 6, MNEMONIC_WIDTH = 8 };

static void append_padded(Buffer *into, Text text, size_t width) {
  buffer_append(into, text);
  for (size_t i = text.length; i < width; i++) buffer_append_char(into, ' ');
}

// A disassembler may name a callee or a constant only in its comment, which is otherwise mostly clutter.
static Text note_of(const Body *body, size_t at, bool keeps_comment) {
  const Instruction *instruction = &body->instructions.items[at];
  Text callee = body->meanings[at].callee;
  if (callee.length) return text_contains(instruction->operands, callee) ? NO_TEXT : callee;
  if (body->relocations) return body_relocation(body, at);
  return keeps_comment ? instruction->comment : NO_TEXT;
}

// The place to which a branch goes is its last operand, and what follows only names it again.
static void write_operands(Text operands, const Meaning *meaning, Buffer *into) {
  size_t place = (uintptr_t)meaning->target.spelling.data - (uintptr_t)operands.data;
  bool is_branch = meaning->category == CATEGORY_BRANCH || meaning->category == CATEGORY_JUMP;
  bool names_block = is_branch && meaning->target.block != UNKNOWN && place < operands.length;
  // perf describes an address that it cannot name by its distance from the method, whose whole name it repeats.
  const char *guess = (is_branch || meaning->category == CATEGORY_CALL) && !meaning->callee.length
                          ? text_find(operands, LITERAL(" <"))
                          : NULL;
  buffer_append(into, names_block ? text_head(operands, place) : guess ? text_between(operands.data, guess) : operands);
  if (names_block) buffer_format(into, "B%d", meaning->target.block + 1);
}

void bare_instruction_write(const Body *body, size_t at, bool keeps_comment, Buffer *into) {
  const Instruction *instruction = &body->instructions.items[at];
  buffer_clear(into);
  if (body->blocks.items[instruction->block].first == at) buffer_format(into, "B%u:", instruction->block + 1);
  do buffer_append_char(into, ' ');
  while (into->length < LABEL_WIDTH && !into->failed);
  append_padded(into, instruction->mnemonic, instruction->operands.length ? MNEMONIC_WIDTH : 0);
  if (instruction->operands.length) buffer_append_char(into, ' ');
  write_operands(instruction->operands, &body->meanings[at], into);
  Text note = note_of(body, at, keeps_comment);
  if (note.length) buffer_append(into, LITERAL("  ; "));
  buffer_append(into, text_take_until(&note, '\n'));
}
