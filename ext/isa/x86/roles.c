// What the operands and prefixes of an instruction add to its mnemonic's row.
#include "isa/x86/x86.h"

static bool assign_roles(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded) {
  bool has_memory = find_operand(decoded, OPERAND_MEMORY);
  bool exchanges = text_contains(instruction->mnemonic, LITERAL("xchg"));
  if (text_contains(instruction->mnemonic, LITERAL("lock ")) || (exchanges && has_memory)) {
    decoded->category = CATEGORY_ATOMIC;
  } else if (exchanges && decoded->operand_count == 2 && decoded->operands[0].bits == 16 &&
             decoded->operands[0].reg.family == RAX && decoded->operands[1].reg.family == RAX) {
    decoded->category = CATEGORY_PADDING;
  }
  if (!decoded->operand_count && text_ends(instruction->mnemonic, LITERAL("movsd")))
    decoded->traits |= TRAIT_LOADS | TRAIT_STORES;
  return apply_roles(decoded, mnemonic->roles);
}

const Isa isa_x86 = {x86_find_mnemonic, x86_find_register, assign_roles, x86_family_names};
