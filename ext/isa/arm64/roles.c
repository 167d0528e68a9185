// What the operands of an instruction add to its mnemonic's row.
#include "isa/arm64/arm64.h"

static bool assign_roles(const Body *body, const Instruction *instruction, const Mnemonic *mnemonic, Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    if (is_frame_base(body, decoded->operands[i].reg)) decoded->traits |= TRAIT_USES_STACK;
  }
  if (!apply_roles(decoded, mnemonic->roles)) return false;
  Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  if (memory && (mnemonic->traits & TRAIT_STORES)) memory->access = ACCESS_WRITE;
  if (mnemonic->category == CATEGORY_OTHER && text_starts(instruction->operands, LITERAL("zva,"))) {
    decoded->category = CATEGORY_MOVE;
    decoded->traits |= TRAIT_STORES;
  }
  // A load or store that also moves the stack pointer is this architecture's push or pop.
  if (memory && memory->writes_back && has_role(memory->reg, ROLE_STACK_POINTER)) decoded->category = CATEGORY_STACK;
  return true;
}

const Isa isa_arm64 = {arm64_find_mnemonic, arm64_find_register, assign_roles, arm64_family_names};
