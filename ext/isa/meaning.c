// The summary of each instruction that most queries need, which for a text that was seen lately takes no decoding.
#include "base/hash.h"
#include "isa/callees.h"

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

static bool names_anything(const Decoded *decoded) {
  return is_transfer(decoded->category) || decoded->symbol.data || find_field(decoded, FIELD_LABEL);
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
  meaning->callee = find_callee(body, index);
  if (names_anything(decoded) || body->arena->failed) meaning->text_key = 0;
}

static uint64_t text_key(const Body *body, const Instruction *instruction) {
  if (!body->takes_shortcuts) return 0;
  Text text = text_between(instruction->text.data, text_end(instruction->operands));
  return hash_mix(hash_text(text), (uint64_t)body->arch << 8 | (uint64_t)body->syntax << 1 | body->has_frame_pointer);
}

static void recall(const KnownMeaning *known, Meaning *meaning) {
  meaning->mnemonic = known->mnemonic;
  meaning->category = known->category;
  meaning->traits = known->traits;
  meaning->vector_bits = known->vector_bits;
  meaning->reads_memory = known->reads_memory;
  meaning->writes_memory = known->writes_memory;
  meaning->uses_stack = known->uses_stack;
}

static KnownMeaning remember(const Meaning *meaning) {
  return (KnownMeaning){meaning->text_key,          meaning->mnemonic,     meaning->traits,        meaning->vector_bits,
                        (uint8_t)meaning->category, meaning->reads_memory, meaning->writes_memory, meaning->uses_stack};
}

void isa_describe(MeaningMemo *memo, Body *body) {
  body->meanings = arena_array(body->arena, Meaning, body->instructions.count);
  for (size_t i = 0; body->meanings && i < body->instructions.count; i++) {
    uint64_t key = text_key(body, &body->instructions.items[i]);
    KnownMeaning *known = &memo->known[key % COUNT_OF(memo->known)];
    Meaning *meaning = &body->meanings[i];
    meaning->target = NO_TARGET;
    meaning->callee = NO_TEXT;
    meaning->text_key = key;
    meaning->decoded = NULL;
    if (key && known->text_key == key) {
      recall(known, meaning);
    } else {
      describe(memo, body, i);
      if (meaning->text_key) *known = remember(meaning);
    }
    if (i && (meaning[-1].traits & TRAIT_PREFIX)) meaning->category = CATEGORY_ATOMIC;
  }
}
