// Which x64 instructions only copy, which bytes and flags each one writes, and which operands commute.
#include "base/hash.h"
#include "isa/action.h"
#include "isa/x86/rows.h"

typedef enum {
  IS_OTHER,
  IS_MOVE,
  IS_VECTOR_MOVE,
  IS_SCALAR_MOVE,
  IS_EXTENSION,
  IS_LEA,
  IS_ADD,
  IS_SUBTRACT,
  IS_XOR,
  IS_VECTOR_XOR,
  IS_COMPARE,
  IS_TEST,
  IS_COMMUTATIVE,
  IS_VECTOR_COMMUTATIVE,
  IS_REAL_COMMUTATIVE,
  IS_VECTOR_TEST,
  IS_TERNARY,
  IS_MULTIPLY,
  IS_DIVIDE,
  IS_INCREMENT,
  IS_SHIFT,
  IS_BIT_TEST,
  IS_SIGN_SPREAD,
  IS_WIDENING,
  IS_PUSH,
  IS_POP,
  IS_LEAVE,
  IS_EXCHANGE,
  IS_ZERO_UPPER,
  IS_SCALAR_BINARY,
  IS_SCALAR_COMMUTATIVE,
  IS_SCALAR_UNARY,
  IS_SCALAR_READER,
  IS_ORDINARY, // it writes all the flags or none, and memory can stand for a register
} Sort;

typedef struct {
  Text name;
  Sort sort;
} Sorted;

// clang-format off
#define SORTED(sort, name) {TEXT_INIT(name), IS_##sort}
static const Sorted general_sorts[] = {
  SORTED(MOVE, "mov"), SORTED(LEA, "lea"), SORTED(POP, "pop"), SORTED(PUSH, "push"), SORTED(COMPARE, "cmp"),
  SORTED(TEST, "test"), SORTED(ADD, "add"), SORTED(XOR, "xor"), SORTED(SUBTRACT, "sub"), SORTED(EXTENSION, "movzx"),
  SORTED(EXTENSION, "movsxd"), SORTED(EXTENSION, "movsx"), SORTED(INCREMENT, "inc"), SORTED(INCREMENT, "dec"),
  SORTED(COMMUTATIVE, "and"), SORTED(COMMUTATIVE, "or"), SORTED(SHIFT, "shl"), SORTED(SHIFT, "shr"),
  SORTED(SHIFT, "sar"), SORTED(SHIFT, "sal"), SORTED(MULTIPLY, "imul"), SORTED(MULTIPLY, "mul"), SORTED(DIVIDE, "div"),
  SORTED(DIVIDE, "idiv"), SORTED(MOVE, "movabs"), SORTED(EXTENSION, "movslq"), SORTED(BIT_TEST, "bt"),
  SORTED(SIGN_SPREAD, "cdq"), SORTED(SIGN_SPREAD, "cqo"), SORTED(SIGN_SPREAD, "cltd"), SORTED(SIGN_SPREAD, "cqto"),
  SORTED(WIDENING, "cdqe"), SORTED(WIDENING, "cltq"),
  SORTED(LEAVE, "leave"), SORTED(EXCHANGE, "xchg"), SORTED(ZERO_UPPER, "vzeroupper"), SORTED(ORDINARY, "neg"),
  SORTED(ORDINARY, "not"), SORTED(ORDINARY, "adc"), SORTED(ORDINARY, "sbb"), SORTED(ORDINARY, "popcnt"),
  SORTED(ORDINARY, "lzcnt"), SORTED(ORDINARY, "tzcnt"), SORTED(ORDINARY, "andn"), SORTED(ORDINARY, "blsr"),
  SORTED(ORDINARY, "blsi"), SORTED(ORDINARY, "bzhi"), SORTED(ORDINARY, "xadd"), SORTED(ORDINARY, "cmpxchg"),
};

static const struct {
  const char *names; // without their `v`
  Sort sort;
} vector_sorts[] = {
  {"movaps movups movapd movupd movdqa movdqu movdqa32 movdqa64 movdqu8 movdqu16 movdqu32 movdqu64", IS_VECTOR_MOVE},
  {"movsd movss movq movd", IS_SCALAR_MOVE},
  {"xorps xorpd pxor pxord pxorq", IS_VECTOR_XOR},
  {"addss addsd mulss mulsd", IS_SCALAR_COMMUTATIVE},
  {"subss subsd divss divsd minss minsd maxss maxsd", IS_SCALAR_BINARY},
  {"sqrtss sqrtsd roundss roundsd cvtsi2ss* cvtsi2sd* cvtss2sd cvtsd2ss", IS_SCALAR_UNARY},
  {"ucomiss ucomisd comiss comisd cvttss2si* cvttsd2si* cvtss2si* cvtsd2si*", IS_SCALAR_READER},
  {"padd* pand pandd pandq por pord porq pmull* pcmpeq* pmin* pmax* andps andpd orps orpd", IS_VECTOR_COMMUTATIVE},
  {"ptest", IS_VECTOR_TEST},
  {"pternlog* fmadd* fmsub* fnmadd* fnmsub*", IS_TERNARY},
  {"addps addpd mulps mulpd", IS_REAL_COMMUTATIVE},
};
// clang-format on

typedef struct {
  const Decoded *decoded;
  Text name; // without AT&T's suffix, or a vector instruction's `v`
  Action *action;
} Subject;

static Sort find_sort(const Row *row, Subject *subject) {
  if (!row->is_vector || text_equal(subject->name, LITERAL("movq"))) {
    bool has_vector = subject->decoded->vector_bits;
    if (has_vector && text_equal(subject->name, LITERAL("movq"))) return IS_SCALAR_MOVE;
    for (int cut = 0; cut < 2 && !has_vector; cut++) {
      for (size_t i = 0; i < COUNT_OF(general_sorts); i++) {
        if (text_equal(subject->name, general_sorts[i].name)) return general_sorts[i].sort;
      }
      if (!text_equal(subject->name, LITERAL("movq")) && !x86_size_suffix(row, subject->name)) break;
      subject->name.length--;
    }
    return IS_OTHER;
  }
  text_take(&subject->name, LITERAL("v"));
  for (size_t i = 0; i < COUNT_OF(vector_sorts); i++) {
    if (text_is_one_of(subject->name, vector_sorts[i].names)) return vector_sorts[i].sort;
  }
  return IS_OTHER;
}

// Writing 32 bits clears the rest, as does VEX; writing less, or with SSE, keeps it.
static Spot spot_of(const Instruction *instruction, const Operand *operand) {
  unsigned size = operand->bits > 0 ? (unsigned)operand->bits / 8 : WORD_BYTES;
  unsigned family = operand->reg.family;
  if (is_vector_family(family))
    return register_spot(family, size, text_at(x86_bare_mnemonic(instruction->mnemonic), 0) == 'v' ? MOST_BYTES : size);
  Spot spot = register_spot(family, size, size == 4 ? WORD_BYTES : size);
  if (size == 1 && text_last(operand->register_name) == 'h') {
    spot.start = 1;
    spot.end = 2;
  }
  return spot;
}

static bool is_same_register(Spot a, Spot b) {
  return a.kind == SPOT_REGISTER && b.kind == SPOT_REGISTER && a.family == b.family && a.start == b.start;
}

static bool reads_one_twice(const Action *action) {
  return action->input_count == 2 && is_same_register(action->inputs[0], action->inputs[1]);
}

static void name_operation(const Subject *subject) {
  Action *action = subject->action;
  uint64_t operation = hash_mix(hash_text(subject->name), action->input_count);
  if (action->immediate) operation = hash_mix(operation + 1, (uint64_t)action->immediate->value);
  for (size_t i = 0; i < action->output_count; i++) operation = hash_mix(operation, action->outputs[i].size);
  for (size_t i = 0; i < action->input_count; i++) operation = hash_mix(operation, action->inputs[i].size);
  if (!action->immediate || action->immediate->has_value) action->operation = operation;
}

static void make_move(Action *action) {
  if (action->output_count != 1) return;
  if (action->immediate && !action->input_count) action->kind = ACTION_CONSTANT;
  if (action->input_count != 1 || action->inputs[0].size != action->outputs[0].size) return;
  action->kind = ACTION_COPY;
  if (!action->has_address && action->inputs[0].size == WORD_BYTES)
    action_make_sum(action, action->inputs[0].family, 0);
}

// With memory, or with a general register, it moves the low bytes and clears the rest of the xmm register.
static void make_scalar_move(const Subject *subject) {
  Action *action = subject->action;
  if (action->input_count != 1 || action->output_count != 1) return;
  Spot *from = action->inputs;
  Spot *to = action->outputs;
  bool is_real = text_at(subject->name, 3) == 's';
  if (is_real && !action->has_address) return;
  uint8_t size = action->has_address ? action->memory_size : MIN_OF(from->size, to->size);
  if (!size || size > WORD_BYTES) return;
  from->size = to->size = size;
  action->kind = ACTION_COPY;
}

static void narrow_vectors(Spot *spots, size_t count, uint8_t size) {
  for (size_t i = 0; i < count; i++) {
    if (spots[i].kind == SPOT_REGISTER && is_vector_family(spots[i].family)) spots[i].size = size;
  }
}

static void make_scalar(const Subject *subject, Sort sort) {
  Action *action = subject->action;
  Text name = subject->name;
  bool converts = text_starts(name, LITERAL("cvt"));
  const char *two = text_find_char(name, '2');
  char from = converts ? two[-1] : text_last(name);
  char to = converts ? two[2] : from;
  // RyuJIT's short form of a unary one does not show whether its source or its destination fills the rest.
  bool has_source = action->inputs[0].kind == SPOT_REGISTER && is_vector_family(action->inputs[0].family);
  action->rest_from[0] = has_source ? action->inputs[0].family : action->outputs[0].family;
  action->rest_from[1] = action->input_count == 1 ? action->outputs[0].family : action->rest_from[0];
  if (sort == IS_SCALAR_UNARY && action->input_count == 2) { // the first only fills the rest
    action->inputs[0] = action->inputs[1];
    action->input_count = 1;
  }
  narrow_vectors(action->inputs, action->input_count, from == 's' ? 4 : WORD_BYTES);
  narrow_vectors(action->outputs, action->output_count, to == 's' ? 4 : WORD_BYTES);
  action->fills_rest =
      sort != IS_SCALAR_READER && action->output_count == 1 && is_vector_family(action->outputs[0].family);
  action->nearly_commutes = sort == IS_SCALAR_COMMUTATIVE;
  action->flags_kept = 0;
  name_operation(subject);
}

static void use_stack(Action *action, unsigned base, int displacement, int step) {
  action->has_address = action->is_plain = true;
  action->base = (uint8_t)base;
  action->displacement = displacement;
  action->step = step;
  action->memory_size = WORD_BYTES;
}

static void make_push_or_pop(Action *action, Sort sort) {
  static const Spot top = {.kind = SPOT_MEMORY, .size = WORD_BYTES};
  const Spot *named = sort == IS_PUSH ? action->inputs : action->outputs;
  bool is_whole = action->immediate || (named->size == WORD_BYTES && named->family != RSP);
  if (action->has_address || !is_whole) {
    action->kind = ACTION_UNKNOWN;
    return;
  }
  action->kind = action->immediate ? ACTION_CONSTANT : ACTION_COPY;
  action->stores = sort == IS_PUSH;
  action->loads = sort == IS_POP;
  action->pads_frame = sort == IS_PUSH && !action->immediate && named->family == RAX;
  (sort == IS_PUSH ? action_add_output : action_add_input)(action, top);
  use_stack(action, RSP, sort == IS_PUSH ? -WORD_BYTES : 0, sort == IS_PUSH ? -WORD_BYTES : WORD_BYTES);
}

// The stack pointer ends up just above the word that is read.
static void make_leave(Action *action) {
  action->kind = ACTION_COPY;
  action->loads = action->leaves = true;
  action_add_input(action, (Spot){.kind = SPOT_MEMORY, .size = WORD_BYTES});
  action_add_output(action, register_spot(RBP, WORD_BYTES, WORD_BYTES));
  use_stack(action, RBP, 0, 0);
}

static void make_lea(Action *action) {
  if (action->outputs[0].size == WORD_BYTES && action->is_plain)
    action_make_sum(action, action->base, action->displacement);
  if (action->outputs[0].size <= 4) action->base_size = action->index_size = 4;
}

static void make_addition(Action *action, Sort sort) {
  action->commutes = sort == IS_ADD && action->input_count == 2;
  if (action->has_address || action->input_count != 1 || action->inputs[0].size != WORD_BYTES) return;
  if (!action->immediate || !action->immediate->has_value) return;
  uint64_t value = (uint64_t)action->immediate->value;
  action_make_sum(action, action->inputs[0].family, (int64_t)(sort == IS_ADD ? value : 0 - value));
}

// `test a, a` sets the flags as `cmp a, 0` does.
static void make_test(Subject *subject) {
  static const Operand zero = {.kind = OPERAND_IMMEDIATE, .has_value = true};
  Action *action = subject->action;
  if (reads_one_twice(action)) {
    subject->name = LITERAL("cmp");
    action->input_count = 1;
    action->immediate = &zero;
  }
  action->commutes = action->input_count == 2;
}

// A count of zero leaves the flags alone.
static bool surely_shifts(const Subject *subject) {
  const Operand *count = subject->action->immediate;
  return subject->decoded->operand_count == 1 || (count && count->has_value && count->value % 32 != 0);
}

// False if it is none of them.
static bool refine_integer(Subject *subject, Sort sort) {
  Action *action = subject->action;
  switch (sort) {
  case IS_XOR:
    if (reads_one_twice(action)) action_make_zero(action);
    action->commutes = action->input_count == 2;
    break;
  case IS_ADD:
  case IS_SUBTRACT: make_addition(action, sort); break;
  case IS_TEST: make_test(subject); break;
  case IS_COMPARE: action->zero_commutes = action->input_count == 2; break;
  case IS_COMMUTATIVE:
  case IS_MULTIPLY: action->commutes = action->input_count == 2; break;
  case IS_INCREMENT: action->flags_written &= (uint8_t)~FLAG_CARRY; break;
  case IS_SHIFT:
    if (!surely_shifts(subject)) return true;
    break;
  case IS_WIDENING:
    subject->name = LITERAL("movsxd");
    action->inputs[0].size = 4;
    break;
  case IS_DIVIDE:
  case IS_EXTENSION:
  case IS_ORDINARY: break;
  default: return false;
  }
  action->flags_kept = 0;
  name_operation(subject);
  return true;
}

static void refine_other(Subject *subject, Sort sort) {
  Action *action = subject->action;
  switch (sort) {
  case IS_MOVE:
  case IS_VECTOR_MOVE: make_move(action); break;
  case IS_SCALAR_MOVE: make_scalar_move(subject); break;
  case IS_LEA: make_lea(action); break;
  case IS_VECTOR_XOR:
    if (reads_one_twice(action)) action_make_zero(action);
    action->commutes = action->input_count == 2;
    break;
  case IS_VECTOR_COMMUTATIVE: action->commutes = action->input_count == 2; break;
  case IS_REAL_COMMUTATIVE: action->nearly_commutes = action->input_count == 2; break;
  case IS_VECTOR_TEST: action->zero_commutes = action->input_count == 2; break;
  case IS_TERNARY: action->may_commute = true; break;
  case IS_BIT_TEST: action->flags_kept = FLAG_ZERO; break;
  case IS_EXCHANGE:
    if (action->has_address) break;
    action->kind = ACTION_COPY;
    action->inputs[2] = action->inputs[0];
    memmove(action->inputs, action->inputs + 1, 2 * sizeof(Spot));
    break;
  case IS_ZERO_UPPER:
    action->kind = ACTION_CLEAR_UPPERS;
    action->is_observable = false;
    break;
  case IS_SCALAR_BINARY:
  case IS_SCALAR_COMMUTATIVE:
  case IS_SCALAR_UNARY:
  case IS_SCALAR_READER: make_scalar(subject, sort); break;
  default: break;
  }
}

static uint8_t flags_tested(Text name) {
  if (!text_take(&name, LITERAL("j")) && !text_take(&name, LITERAL("set")) && !text_take(&name, LITERAL("cmov")))
    return text_is_one_of(name, "adc sbb adcx") ? FLAG_CARRY : ALL_FLAGS;
  text_take(&name, LITERAL("n"));
  if (name.length == 1 && (name.data[0] == 'e' || name.data[0] == 'z')) return FLAG_ZERO;
  if (text_is_one_of(name, "b ae c")) return FLAG_CARRY;
  return text_is_one_of(name, "l le g ge s o p") ? FLAG_ZERO | FLAG_OTHERS : ALL_FLAGS;
}

// The decoded sets hold the named registers too, so the table is asked for the implied ones alone.
static void add_implied(const Body *body, size_t index, Sort sort, Action *action) {
  const Mnemonic *mnemonic = body->meanings[index].mnemonic;
  Operand operands[MOST_OPERANDS];
  Decoded alone = *body_decoded(body, index);
  bool implies = ((mnemonic->reads | mnemonic->writes) & ~(uint32_t)FLAGS) || ((const Row *)mnemonic)->quirk != PLAIN ||
                 (mnemonic->traits & TRAIT_MAY_BE_STRING);
  if (!implies) return;
  alone.operands = memcpy(operands, alone.operands, alone.operand_count * sizeof(Operand));
  alone.reads = alone.writes = (Families){{0}};
  alone.traits = mnemonic->traits;
  isa_x86.assign_roles(body, &body->instructions.items[index], mnemonic, &alone);
  unsigned size = sort == IS_SIGN_SPREAD ? WORD_BYTES : 0;
  if ((sort == IS_MULTIPLY || sort == IS_DIVIDE) && action->inputs[0].size >= 4) size = action->inputs[0].size;
  action_add_implied(action, alone.reads, alone.writes, size);
}

// It has a direction, which only `cld` and `std` change, and these are seen in their order.
static void make_string(const Decoded *decoded, Action *action) {
  action->is_observable = true;
  action->loads |= (decoded->traits & TRAIT_LOADS) != 0;
  action->stores |= (decoded->traits & TRAIT_STORES) != 0;
  if (decoded->category != CATEGORY_STACK) action->flags_read = 0;
}

void x86_refine_action(const Body *body, size_t index, Action *action) {
  const Instruction *instruction = &body->instructions.items[index];
  const Decoded *decoded = body_decoded(body, index);
  Subject subject = {decoded, x86_bare_mnemonic(instruction->mnemonic), action};
  action_add_operands(action, instruction, decoded, spot_of);
  if (action->flags_read) action->flags_read = flags_tested(subject.name);
  action->is_taken_if_equal = decoded->category == CATEGORY_BRANCH && text_at(subject.name, 1) != 'n';
  if (decoded->category == CATEGORY_CALL || decoded->category == CATEGORY_RETURN) return;
  // A prefix or a mask makes it another instruction, and so does a rounding mode, which only the text shows.
  bool is_bare = subject.name.length == instruction->mnemonic.length && !text_find_char(instruction->operands, '{');
  Sort sort = is_bare ? find_sort((const Row *)body->meanings[index].mnemonic, &subject) : IS_OTHER;
  if (sort == IS_PUSH || sort == IS_POP) {
    make_push_or_pop(action, sort);
  } else if (sort == IS_LEAVE) {
    make_leave(action);
  } else {
    add_implied(body, index, sort, action);
    action->flags_kept = decoded->vector_bits ? 0 : action->flags_written;
    if (decoded->traits & (TRAIT_LOADS | TRAIT_STORES)) make_string(decoded, action);
    if (action->kind != ACTION_UNKNOWN && !refine_integer(&subject, sort)) refine_other(&subject, sort);
  }
  // One changes what all arithmetic after it means, and the others read registers that their rows do not name.
  bool is_system = decoded->category == CATEGORY_OTHER || decoded->category == CATEGORY_TRAP || action->loads;
  if (is_system && sort == IS_OTHER && text_is_one_of(subject.name, "*ldmxcsr syscall int"))
    action->kind = ACTION_UNKNOWN;
  const Operand *memory = action->index == NO_FAMILY ? NULL : find_operand(decoded, OPERAND_MEMORY);
  action->address_commutes = memory && memory->scale == 1 && action->base != NO_FAMILY && action->index < FIRST_VECTOR;
  action->needs_alignment = sort == IS_VECTOR_MOVE && text_is_one_of(subject.name, "movap* movdqa*");
  // These reach past the bytes that they name, and a segment makes any address another.
  bool reaches_far = text_starts(subject.name, LITERAL("bt")) && !action->immediate;
  if (action->has_address && (reaches_far || text_contains(instruction->operands, LITERAL("s:"))))
    action->is_plain = false;
  action->is_observable |= text_contains(subject.name, LITERAL("div")) && !decoded->vector_bits;
  action->is_observable |= action->has_address && text_contains(subject.name, LITERAL("maskmov"));
}
