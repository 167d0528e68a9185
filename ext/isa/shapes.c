#include "isa/shapes.h"

// On one register, the result of these does not depend on what it holds.
#define CONSTANT_IDIOMS "*xor* eor psub* vpsub* *pcmpeq* *pcmpgt* *andn* vpternlog*"
// RyuJIT's scalar Abs, Min and Max, its conversions and its copies of structs are made of these, as are a C compiler's.
#define X86_SHARED_WITH_SCALARS                                                                                        \
  "andp* andnp* orp* xorp* pand* por* pxor* pternlog* *blend* *unpck* shufp* pshufd pshuflw permilp* psrldq pslldq "   \
  "cmp*p* pcmpgtd pcmpgtq haddpd subpd"
#define ARM_SHARED_WITH_SCALARS "zip1 ext bsl bit bif"

static bool is_x86(const Body *body) {
  return body->arch == ARCH_X64 || body->arch == ARCH_X86;
}

static bool reads_one_register(const Decoded *decoded) {
  const Operand *first = NULL;
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->kind == OPERAND_MEMORY) return false;
    if (operand->kind != OPERAND_REGISTER || operand->access == ACCESS_WRITE) continue;
    if (first && first->reg.family != operand->reg.family) return false;
    first = operand;
  }
  return first;
}

// SVE's vectors have no width in the text.
static bool has_scalable_vector(const Decoded *decoded) {
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->kind == OPERAND_REGISTER && has_role(operand->reg, ROLE_VECTOR) && operand->reg.of->bits == UNKNOWN &&
        operand->bits == UNKNOWN)
      return true;
  }
  return false;
}

static uint8_t simd_shape(const Body *body, Text mnemonic, const Meaning *meaning) {
  if (meaning->vector_bits <= 0 && !has_scalable_vector(meaning->decoded)) return 0;
  if (meaning->category != CATEGORY_ARITHMETIC && meaning->category != CATEGORY_COMPARE) return 0;
  if (reads_one_register(meaning->decoded) && text_is_one_of(mnemonic, CONSTANT_IDIOMS)) return 0;
  if (meaning->vector_bits > 128) return SHAPE_SIMD;
  // arm64 counts the bits of an integer in a short vector.
  if (!is_x86(body)) {
    bool is_shared = text_is_one_of(mnemonic, ARM_SHARED_WITH_SCALARS) ||
                     (meaning->vector_bits == 64 && text_is_one_of(mnemonic, "cnt addv uaddlv"));
    return is_shared ? SHAPE_MAYBE_SIMD : SHAPE_SIMD;
  }
  text_take(&mnemonic, LITERAL("v"));
  return text_is_one_of(mnemonic, X86_SHARED_WITH_SCALARS) ? SHAPE_MAYBE_SIMD : SHAPE_SIMD;
}

// `cmp byte ptr [rax], al`, and `ldr wzr, [x0]`.
static bool probes_for_null(const Meaning *meaning, const Operand *memory) {
  const Decoded *decoded = meaning->decoded;
  const Operand *value = find_operand(decoded, OPERAND_REGISTER);
  if (!value || decoded->operand_count != 2 || meaning->writes_memory || memory->scale || memory->value) return false;
  if (meaning->category == CATEGORY_COMPARE) return value->reg.family == memory->reg.family;
  return value->access == ACCESS_WRITE && value->reg.family == NO_FAMILY && has_role(value->reg, ROLE_SPECIAL);
}

static uint8_t memory_shapes(const Body *body, const Meaning *meaning, const Operand *memory) {
  if (memory->access == ACCESS_ADDRESS || memory->access == ACCESS_UNKNOWN) return 0;
  uint8_t shapes = memory->scale ? SHAPE_INDEXED : 0;
  if (!memory->reg.of || memory->reg.family == FAMILY_PROGRAM_COUNTER || is_frame_base(body, memory->reg))
    return shapes;
  if (meaning->vector_bits > 0 && meaning->reads_memory && !memory->is_element) shapes |= SHAPE_VECTOR_DATA;
  return probes_for_null(meaning, memory) ? shapes | SHAPE_NULL_PROBE : shapes;
}

static bool is_copy(const Meaning *meaning) {
  const Decoded *decoded = meaning->decoded;
  return meaning->category == CATEGORY_MOVE && decoded->operand_count == 2 &&
         decoded->operands[0].kind == OPERAND_REGISTER && decoded->operands[0].access == ACCESS_WRITE &&
         decoded->operands[1].kind == OPERAND_REGISTER;
}

static bool tests_order(const Instruction *instruction, const Meaning *meaning) {
  Text mnemonic = instruction->mnemonic;
  if (meaning->category == CATEGORY_BRANCH)
    return !text_is_one_of(mnemonic, "je jne jz jnz beq bne b.eq b.ne cbz cbnz");
  if (text_take(&mnemonic, LITERAL("set"))) return !text_is_one_of(mnemonic, "e ne z nz");
  return text_equal(mnemonic, LITERAL("cset")) && !text_is_one_of(instruction->operands, "*eq *ne");
}

uint8_t find_shapes(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (!meaning->decoded || meaning->category == CATEGORY_PADDING) return 0;
  Text mnemonic = body->instructions.items[index].mnemonic;
  const Operand *memory = find_operand(meaning->decoded, OPERAND_MEMORY);
  uint8_t shapes = simd_shape(body, mnemonic, meaning) | (memory ? memory_shapes(body, meaning, memory) : 0);
  if (tests_order(&body->instructions.items[index], meaning)) shapes |= SHAPE_TESTS_ORDER;
  if (is_copy(meaning)) shapes |= SHAPE_COPY;
  if (is_x86(body) && text_at(mnemonic, 0) == 'v' && (meaning->decoded->vector_bits || text_at(mnemonic, 1) == 'z'))
    shapes |= SHAPE_VEX;
  return shapes;
}
