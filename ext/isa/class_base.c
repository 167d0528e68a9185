// The forms, less the shifts that may come before or after:
//
//     mov r10d, 0x87000000;  add rdx, r10     x64; `sub`, or the negated base, goes the other way
//     eor x8, x8, #0x800000000                arm64, where the base is a run of ones; it goes both ways
//     movk x8, #0x50, lsl #32                 arm64, for another multiple of 2^32; `mov w8, w3` goes the other way
//
// The instructions around them are read in the order of the text, which is enough for evidence: nothing is claimed of
// every path.
#include "isa/class_base.h"

#include "isa/annotations.h"
#include "isa/numbers.h"

enum { CLASS_OFFSET = 8, BASE_ALIGNMENT = 1 << 22, FARTHEST_BACK = 48, FARTHEST_ON = 16 };

typedef enum { FROM_ELSEWHERE, FROM_CLASS_FIELD, FROM_METADATA } Origin;

static bool has_mnemonic(const Body *body, size_t index, const char *patterns) {
  return text_is_one_of(body->instructions.items[index].mnemonic, patterns);
}

static Families only(unsigned family) {
  Families set = {{0}};
  families_add(&set, family);
  return set;
}

// The general register that it reads besides those, or NO_FAMILY.
static unsigned source_of(const Decoded *decoded, Families besides) {
  uint32_t general = (uint32_t)families_without(decoded->reads, besides).bits[0];
  return general ? (unsigned)__builtin_ctz(general) : NO_FAMILY;
}

static unsigned destination_of(const Decoded *decoded) {
  return decoded->operand_count && decoded->operands[0].kind == OPERAND_REGISTER ? decoded->operands[0].reg.family
                                                                                 : NO_FAMILY;
}

// Whether it loads or stores the class of an object, in one of those registers. arm64 may take the next field along.
static bool moves_class_field(const Decoded *decoded, Families holders) {
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  const Operand *holder = find_operand(decoded, OPERAND_REGISTER);
  return decoded->category == CATEGORY_MOVE && memory && holder && holder->bits == 32 &&
         families_have(&holders, holder->reg.family) && memory->value == CLASS_OFFSET &&
         !has_role(memory->reg, ROLE_STACK_POINTER);
}

static int64_t shift_in(const Body *body, size_t index, const char *mnemonics) {
  const Operand *count = find_operand(body_decoded(body, index), OPERAND_IMMEDIATE);
  return count && has_mnemonic(body, index, mnemonics) ? count->value : 0;
}

// A compact header has the class in its highest 22 bits.
static bool takes_class_from_header(const Body *body, size_t index) {
  enum { CLASS_BITS = 22 };
  int64_t shift = shift_in(body, index, "shr* lsr");
  return shift && body_decoded(body, index)->operands[0].bits - shift == CLASS_BITS;
}

static bool stores_at(const Decoded *decoded, Register base, int64_t offset) {
  const Operand *first = decoded->operands;
  return decoded->operand_count == 2 && first->kind == OPERAND_MEMORY && first->access == ACCESS_WRITE &&
         first->reg.family == base.family && first->value == offset && !first->scale;
}

// Where the value that a register has before an instruction comes from. What is loaded from metadata counts as that.
static Origin origin_of(const Body *body, size_t index, unsigned family) {
  const Operand *slot = NULL; // holds the value instead
  bool is_loaded = false;
  for (size_t i = index; i-- > 0 && index - i <= FARTHEST_BACK && family != NO_FAMILY;) {
    const Decoded *decoded = body_decoded(body, i);
    if (slot ? !stores_at(decoded, slot->reg, slot->value) : !families_have(&decoded->writes, family)) continue;
    if (names_metadata(body, i)) return FROM_METADATA;
    if (moves_class_field(decoded, only(family)) || takes_class_from_header(body, i))
      return is_loaded ? FROM_ELSEWHERE : FROM_CLASS_FIELD;
    const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
    bool has_immediate = find_operand(decoded, OPERAND_IMMEDIATE);
    if (slot) {
      family = decoded->operands[1].reg.family;
      slot = NULL;
    } else if (decoded->category == CATEGORY_MOVE && memory && has_role(memory->reg, ROLE_STACK_POINTER)) {
      slot = memory;
    } else if (decoded->category == CATEGORY_MOVE || (has_immediate && has_mnemonic(body, i, "shl* lsl add"))) {
      is_loaded |= memory || (decoded->traits & TRAIT_ADDS);
      family = memory ? memory->reg.family : source_of(decoded, only(NO_FAMILY));
    } else {
      break;
    }
  }
  return FROM_ELSEWHERE;
}

typedef struct {
  int64_t shift; // to the left, before anything else is done with it
  bool is_used_as_class;
  const Operand *class_field; // that it is stored in, or NULL
} Fate;

static Fate fate_of(const Body *body, size_t index, Families holders) {
  Fate fate = {0};
  bool is_fresh = true;
  for (size_t i = index + 1; i < MIN_OF(index + FARTHEST_ON, body->instructions.count); i++) {
    const Decoded *decoded = body_decoded(body, i);
    if (decoded->category == CATEGORY_CALL || decoded->category == CATEGORY_JUMP || !decoded->has_effects) break;
    bool is_read = families_meet(decoded->reads, holders);
    bool is_passed_on = false;
    if (is_read) {
      const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
      bool points = memory && (families_have(&holders, memory->reg.family) || families_have(&holders, memory->index));
      bool is_compared = decoded->category == CATEGORY_COMPARE || has_mnemonic(body, i, "xor* eor");
      if (!points && moves_class_field(decoded, holders)) fate.class_field = memory;
      fate.is_used_as_class = points ? memory->access != ACCESS_ADDRESS
                                     : is_compared && origin_of(body, i, source_of(decoded, holders)) == FROM_METADATA;
      if (fate.class_field || fate.is_used_as_class) break;
      if (is_fresh) fate.shift = shift_in(body, i, "shl* lsl");
      is_fresh = false;
      is_passed_on = decoded->category == CATEGORY_MOVE || shift_in(body, i, "shl* shr* lsl lsr add");
    }
    holders = families_without(holders, decoded->writes);
    if (is_passed_on) families_add(&holders, destination_of(decoded));
    if (families_are_empty(holders)) break;
  }
  return fate;
}

// A new object gets its class straight after its first word.
static bool follows_header(const Body *body, size_t index, const Operand *class_field) {
  for (size_t i = index; i-- > 0 && index - i <= 2;) {
    if (stores_at(body_decoded(body, i), class_field->reg, 0)) return true;
  }
  return false;
}

// `at` combines the number with the register `other`.
static ClassBase judge(const Body *body, ClassBase found, size_t at, unsigned other) {
  Fate fate = fate_of(body, at, only(destination_of(body_decoded(body, at))));
  if ((int64_t)found.base < 0) found.base = -found.base;
  if (found.base % BASE_ALIGNMENT || fate.is_used_as_class) found.base <<= fate.shift & 63;
  if (found.base % BASE_ALIGNMENT || found.base >> 52) return (ClassBase){0};
  found.is_sure = fate.class_field ? follows_header(body, found.first, fate.class_field) ||
                                         origin_of(body, at, other) == FROM_METADATA
                                   : fate.is_used_as_class && origin_of(body, at, other) == FROM_CLASS_FIELD;
  return found.base || found.is_sure ? found : (ClassBase){0};
}

static bool copies_low_half(const Decoded *decoded) {
  return decoded->category == CATEGORY_MOVE && decoded->operand_count == 2 && decoded->operands[0].bits == 32 &&
         decoded->operands[0].kind == OPERAND_REGISTER && decoded->operands[1].kind == OPERAND_REGISTER;
}

static bool sets_high_half(const Body *body, size_t index, unsigned family) {
  if (index >= body->instructions.count || !(body->meanings[index].traits & TRAIT_EXTENDS_CONSTANT)) return false;
  const Decoded *decoded = body_decoded(body, index);
  return decoded->operand_count && destination_of(decoded) == family && decoded->operands[1].shift == 32;
}

static uint64_t immediate_of(const Decoded *decoded) {
  const Operand *number = find_operand(decoded, OPERAND_IMMEDIATE);
  if (!number) return 0;
  uint64_t value = (uint64_t)number->value << number->shift;
  return decoded->operands[0].bits == 32 ? (uint32_t)value : value;
}

static ClassBase find_in_register(const Body *body, ClassBase found, unsigned family) {
  for (; found.end < body->instructions.count && (body->meanings[found.end].traits & TRAIT_EXTENDS_CONSTANT);
       found.end++) {
    if (destination_of(body_decoded(body, found.end)) != family) break;
    found.base |= immediate_of(body_decoded(body, found.end));
  }
  if (!found.base || found.base % LEAST_CLASS_BASE) return (ClassBase){0};
  for (size_t at = found.end; at < MIN_OF(found.end + FARTHEST_ON, body->instructions.count); at++) {
    const Decoded *decoded = body_decoded(body, at);
    if (!families_have(&decoded->reads, family) && !families_have(&decoded->writes, family)) continue;
    if (!has_mnemonic(body, at, "add* sub* lea*") || destination_of(decoded) == NO_FAMILY ||
        decoded->operands[0].bits != 64 || !families_have(&decoded->reads, family))
      break;
    return judge(body, found, at, source_of(decoded, only(family)));
  }
  return (ClassBase){0};
}

bool may_hold_class_base(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (body->runtime != RUNTIME_JVM) return false;
  if (body->arch != ARCH_ARM64) return meaning->numbers & HAS_ALIGNED_NUMBER;
  if ((meaning->numbers & HAS_ALIGNED_NUMBER) || (meaning->traits & (TRAIT_STARTS_CONSTANT | TRAIT_EXTENDS_CONSTANT)))
    return true;
  if (meaning->category != CATEGORY_MOVE || meaning->reads_memory || meaning->writes_memory) return false;
  return index + 1 < body->instructions.count &&
         (meaning[1].writes_memory || (meaning[1].traits & TRAIT_EXTENDS_CONSTANT));
}

ClassBase find_class_base(const Body *body, size_t index) {
  const Decoded *decoded = body_decoded(body, index);
  unsigned family = destination_of(decoded);
  if (!decoded->has_effects || family == NO_FAMILY || body_relocation(body, index).data) return (ClassBase){0};
  ClassBase found = {immediate_of(decoded), (uint32_t)index, (uint32_t)index + 1, false};
  unsigned source = source_of(decoded, only(NO_FAMILY));
  if (source == NO_FAMILY)
    return decoded->category == CATEGORY_MOVE ? find_in_register(body, found, family) : (ClassBase){0};
  if (copies_low_half(decoded)) {
    if (!sets_high_half(body, index + 1, family)) return judge(body, found, index, source);
    found.base = immediate_of(body_decoded(body, found.end++));
    return judge(body, found, index + 1, family);
  }
  bool combines = sets_high_half(body, index, family) ||
                  (has_mnemonic(body, index, "eor add* sub*") && decoded->operands[0].bits == 64);
  return combines && found.base ? judge(body, found, index, source) : (ClassBase){0};
}
