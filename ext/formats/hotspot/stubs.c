#include "formats/hotspot/stubs.h"

bool jvm_names_stubs(Text label) {
  return label.length && text_is_one_of(label, "Stub*Code *Handler *Handler*Code");
}

static bool is_filling(const Instruction *instruction) {
  if (text_equal(instruction->mnemonic, LITERAL("hlt"))) return !instruction->operands.length;
  return text_is_one_of(instruction->mnemonic, "udf .inst") &&
         text_is_one_of(instruction->operands, "#0 #0x0 0x00000000");
}

void jvm_split_off_filling(Body *body) {
  if (!body->blocks.count) return;
  Block *last = vector_last(&body->blocks);
  uint32_t end = last->first + last->count;
  uint32_t first = end;
  while (first > last->first && is_filling(&body->instructions.items[first - 1])) first--;
  if (first == end) return;
  if (first > last->first) {
    last = body_add_block(body, NO_TEXT, UNKNOWN);
    if (!last) return;
    last[-1].count -= end - first;
    last->first = first;
    last->count = end - first;
    for (uint32_t i = first; i < end; i++) body->instructions.items[i].block++;
  }
  last->kind = BLOCK_STUB;
}

// On x86, C1 jumps there in place of an instruction that names a class not yet loaded. It runs once, and jumps back.
static bool patches_code(const Body *body, const Block *block) {
  Text relocation = body->arch != ARCH_ARM64 && block->count == 2 ? body_relocation(body, block->first) : NO_TEXT;
  return text_starts(relocation, LITERAL("{runtime_call ")) && text_contains(relocation, LITERAL("_patching"));
}

void jvm_mark_stubs(Body *body) {
  bool is_past_code = false;
  for (size_t i = 0; i < body->blocks.count; i++) {
    Block *block = &body->blocks.items[i];
    is_past_code = jvm_names_stubs(block->label) || (is_past_code && !block->after_gap);
    if (is_past_code) block->kind = BLOCK_STUB;
    if (!patches_code(body, block)) continue;
    block->kind = BLOCK_STUB;
    // The instruction to be restored, and a record of its length, lie before the call.
    if (i && !block->after_gap) block[-1].kind = BLOCK_STUB;
  }
}
