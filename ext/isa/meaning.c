// The summary of each instruction that most queries need, which for a text that was seen lately takes no decoding.
#include <assert.h>

#include "base/hash.h"
#include "isa/callees.h"
#include "isa/numbers.h"
#include "isa/shapes.h"

const Mnemonic *isa_mnemonic(MeaningMemo *memo, const Body *body, Text printed) {
  const Isa *isa = isa_of(body);
  if (!body->takes_shortcuts) return isa->find_mnemonic(printed);
  uint64_t key = hash_mix(hash_text(printed), (uintptr_t)isa);
  size_t at = (size_t)(key % COUNT_OF(memo->mnemonics));
  if (memo->mnemonics[at].key != key && memo->mnemonics[at].row) at ^= 1;
  if (memo->mnemonics[at].key != key || !memo->mnemonics[at].row) {
    memo->mnemonics[at].key = key;
    memo->mnemonics[at].row = isa->find_mnemonic(printed);
  }
  return memo->mnemonics[at].row;
}

static void summarise_memory(const Decoded *decoded, Meaning *meaning) {
  bool reads = decoded->traits & TRAIT_LOADS;
  bool writes = decoded->traits & TRAIT_STORES;
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    if (operand->kind != OPERAND_MEMORY) continue;
    reads |= operand->access == ACCESS_READ || operand->access == ACCESS_MODIFY;
    writes |= operand->access == ACCESS_WRITE || operand->access == ACCESS_MODIFY;
  }
  meaning->reads_memory = (int8_t)(decoded->has_effects ? reads : UNKNOWN);
  meaning->writes_memory = (int8_t)(decoded->has_effects ? writes : UNKNOWN);
}

// A callee may be named by a comment, or by an earlier instruction. A disassembler's places are addresses.
static bool follows_from_text(const Body *body, const Instruction *instruction, const Meaning *meaning) {
  const Decoded *decoded = meaning->decoded;
  if (!decoded || instruction->operands.length > UINT16_MAX) return false;
  if (body->syntax != SYNTAX_RYUJIT) return !is_transfer(meaning->category) && !meaning->label.data;
  if (meaning->category != CATEGORY_CALL && meaning->category != CATEGORY_JUMP) return true;
  if (meaning->label.data) return !(meaning->traits & TRAIT_INDIRECT);
  return meaning->callee.data && text_end(meaning->callee) == text_end(decoded->symbol);
}

static void describe(MeaningMemo *memo, const Body *body, size_t index) {
  Meaning *meaning = &body->meanings[index];
  meaning->mnemonic = isa_mnemonic(memo, body, body->instructions.items[index].mnemonic);
  const Decoded *decoded = body_decoded(body, index);
  meaning->category = decoded->category;
  meaning->traits = (uint16_t)decoded->traits;
  bool is_padding = decoded->category == CATEGORY_PADDING;
  meaning->vector_bits =
      (int16_t)(decoded->vector_bits && !(decoded->traits & TRAIT_SCALAR) ? decoded->vector_bits : UNKNOWN);
  meaning->uses_stack =
      (int8_t)(isa_of(body)->family_names ? !is_padding && (decoded->traits & TRAIT_USES_STACK) : UNKNOWN);
  summarise_memory(decoded, meaning);
  meaning->numbers = summarise_numbers(body, decoded);
  meaning->shapes = find_shapes(body, index);
  meaning->callee = find_callee(body, index);
  const Field *label = find_field(decoded, FIELD_LABEL);
  if (label) meaning->label = label->spelling;
  if (!follows_from_text(body, &body->instructions.items[index], meaning)) meaning->text_key = 0;
}

static uint64_t text_key(const Body *body, const Instruction *instruction) {
  if (!body->takes_shortcuts) return 0;
  Text text = text_between(instruction->text.data, text_end(instruction->operands));
  return hash_mix(hash_text(text), (uint64_t)body->arch << 8 | (uint64_t)body->syntax << 1 | body->has_frame_pointer);
}

static void recall(const KnownMeaning *known, Text operands, Meaning *meaning) {
  if (known->name_length)
    *(known->names_label ? &meaning->label : &meaning->callee) =
        (Text){operands.data + known->name_start, known->name_length};
  meaning->mnemonic = known->mnemonic;
  meaning->category = known->category;
  meaning->traits = known->traits;
  meaning->numbers = known->numbers;
  meaning->shapes = known->shapes;
  meaning->vector_bits = known->vector_bits;
  meaning->reads_memory = known->reads_memory;
  meaning->writes_memory = known->writes_memory;
  meaning->uses_stack = known->uses_stack;
}

static KnownMeaning remember(const Meaning *meaning, Text operands) {
  Text name = meaning->label.data ? meaning->label : meaning->callee;
  assert(!name.data || (name.data >= operands.data && text_end(name) <= text_end(operands)));
  return (KnownMeaning){.text_key = meaning->text_key,
                        .mnemonic = meaning->mnemonic,
                        .name_start = (uint16_t)(name.data ? name.data - operands.data : 0),
                        .name_length = (uint16_t)name.length,
                        .names_label = meaning->label.data != NULL,
                        .traits = meaning->traits,
                        .numbers = meaning->numbers,
                        .shapes = meaning->shapes,
                        .vector_bits = meaning->vector_bits,
                        .category = (uint8_t)meaning->category,
                        .reads_memory = meaning->reads_memory,
                        .writes_memory = meaning->writes_memory,
                        .uses_stack = meaning->uses_stack};
}

void isa_describe(MeaningMemo *memo, Body *body) {
  body->meanings = arena_array(body->arena, Meaning, body->instructions.count);
  // The keys come first, so that no look into the memo waits for a hash.
  for (size_t i = 0; body->meanings && i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    meaning->target = NO_TARGET;
    meaning->callee = meaning->label = NO_TEXT;
    meaning->text_key = text_key(body, &body->instructions.items[i]);
    meaning->decoded = NULL;
    __builtin_prefetch(&memo->known[meaning->text_key % COUNT_OF(memo->known)]);
  }
  for (size_t i = 0; body->meanings && i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    KnownMeaning *known = &memo->known[meaning->text_key % COUNT_OF(memo->known)];
    if (meaning->text_key && known->text_key == meaning->text_key) {
      recall(known, body->instructions.items[i].operands, meaning);
    } else {
      describe(memo, body, i);
      if (meaning->text_key) *known = remember(meaning, body->instructions.items[i].operands);
    }
    if (i && (meaning[-1].traits & TRAIT_PREFIX)) meaning->category = CATEGORY_ATOMIC;
  }
}
