// Which arm64 instructions only copy, which bytes each one writes, and which operands commute.
#include "isa/action.h"
#include "isa/arm64/table.h"

// Every write clears the rest of its register. A lane, and SVE's vectors, stand for all of theirs.
static Spot spot_of(const Instruction *instruction, const Operand *operand) {
  unsigned family = operand->reg.family;
  unsigned whole = is_vector_family(family) ? MOST_BYTES : WORD_BYTES;
  unsigned size = operand->bits >= 8 && !operand->is_element ? (unsigned)operand->bits / 8 : whole;
  if (text_at(operand->register_name, 0) == 'v' && operand->is_element) size = SHORT_VECTOR_BYTES;
  if (family == NO_FAMILY) return (Spot){.kind = SPOT_ZERO, .size = (uint8_t)size};
  return register_spot(family, MIN_OF(size, whole), whole);
}

// Without a shift, an extension, a lane or a predicate.
static bool are_whole_registers(const Decoded *decoded) {
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    if (operand->kind != OPERAND_REGISTER) continue;
    if (operand->is_element || operand->bits == UNKNOWN || text_find_char(operand->text, ',')) return false;
  }
  return true;
}

static void make_move(const Decoded *decoded, Action *action) {
  if (decoded->operand_count != 2 || action->output_count != 1) return;
  if (action->immediate && action->immediate->has_value && !action->immediate->shift &&
      action->outputs[0].family < FIRST_VECTOR)
    action->kind = ACTION_CONSTANT;
  if (action->input_count != 1 || action->inputs[0].size != action->outputs[0].size) return;
  action->kind = ACTION_COPY;
  if (action->inputs[0].kind == SPOT_REGISTER && action->inputs[0].size == WORD_BYTES)
    action_make_sum(action, action->inputs[0].family, 0);
}

// Gives each register its own part of the memory.
static void make_transfer(Action *action, bool is_load) {
  Spot *registers = is_load ? action->outputs : action->inputs;
  Spot *parts = is_load ? action->inputs : action->outputs;
  uint8_t count = is_load ? action->output_count : action->input_count;
  if (!action->memory_size || !count || count > 2 || (is_load ? action->input_count : action->output_count) != 1)
    return;
  uint8_t size = action->memory_size / count;
  for (uint8_t i = 0; i < count; i++) {
    registers[i].size = size;
    parts[i] = (Spot){.kind = SPOT_MEMORY, .start = (uint8_t)(i * size), .size = size};
  }
  action->input_count = action->output_count = count;
  action->kind = ACTION_COPY;
}

static void add_write_back(const Decoded *decoded, const Operand *memory, Action *action) {
  const Operand *last = &decoded->operands[decoded->operand_count - 1];
  bool is_post_index = text_last(memory->text) != '!';
  bool is_known = is_post_index ? last->kind == OPERAND_IMMEDIATE && last->has_value : memory->has_value;
  int64_t step = is_post_index ? last->value : memory->value;
  if (is_known && action->is_plain && step >= INT16_MIN && step <= INT16_MAX) {
    action->step = (int32_t)step;
  } else {
    action->is_plain = false;
    action_add_output(action, register_spot(memory->reg.family, WORD_BYTES, WORD_BYTES));
  }
}

static void make_sum(Text name, Action *action) {
  const Operand *number = action->immediate;
  if (!number || !number->has_value || action->input_count != 1 || action->inputs[0].kind != SPOT_REGISTER) return;
  if (action->inputs[0].size != WORD_BYTES || action->inputs[0].family >= FIRST_VECTOR) return;
  uint64_t value = (uint64_t)number->value << number->shift;
  action_make_sum(action, action->inputs[0].family, (int64_t)(name.data[0] == 'a' ? value : 0 - value));
}

static void refine_registers(Text name, const Decoded *decoded, Action *action) {
  bool has_two = action->input_count == 2 && action->inputs[0].size == action->inputs[1].size;
  if (text_is_one_of(name, "mov movz") || (text_equal(name, LITERAL("fmov")) && !action->immediate)) {
    make_move(decoded, action);
  } else if (text_equal(name, LITERAL("movi"))) {
    bool is_zero = action->immediate && action->immediate->has_value && !action->immediate->value;
    if (is_zero && !text_find_char(action->immediate->text, ',')) action_make_zero(action);
  } else if (decoded->traits & TRAIT_ADDS) {
    make_sum(name, action);
    action->commutes = has_two && name.data[0] == 'a';
  } else {
    action->commutes = has_two && text_is_one_of(name, "adds and ands orr eor mul tst cmn smull umull smulh umulh");
    action->commutes |= action->input_count == 3 && text_is_one_of(name, "madd msub");
    action->zero_commutes = has_two && text_equal(name, LITERAL("cmp"));
    action->nearly_commutes = has_two && text_is_one_of(name, "fadd fmul");
  }
}

static Families implied(uint32_t registers, Action *action) {
  Families set = {{0}};
  if (registers & X30) families_add(&set, LINK_REGISTER);
  if (registers & SP) families_add(&set, STACK_REGISTER);
  if (registers & X16) families_add(&set, 16);
  if (registers & X17) families_add(&set, 17);
  if (registers & FFR) action->kind = ACTION_UNKNOWN;
  return set;
}

static uint8_t flags_tested(Text name, const Decoded *decoded) {
  if (decoded->category == CATEGORY_BRANCH) return text_is_one_of(name, "beq bne b.eq b.ne") ? FLAG_ZERO : ALL_FLAGS;
  bool tests_zero =
      decoded->operand_count && text_is_one_of(decoded->operands[decoded->operand_count - 1].text, "eq ne");
  return tests_zero ? FLAG_ZERO : ALL_FLAGS;
}

void arm64_refine_action(const Body *body, size_t index, Action *action) {
  const Instruction *instruction = &body->instructions.items[index];
  const Decoded *decoded = body_decoded(body, index);
  const Mnemonic *row = body->meanings[index].mnemonic;
  Text name = instruction->mnemonic;
  action_add_operands(action, instruction, decoded, spot_of);
  if (action->flags_read) action->flags_read = flags_tested(name, decoded);
  action->is_taken_if_equal = text_last(name) == 'q';
  if (decoded->category == CATEGORY_CALL) return;
  action_add_implied(action, implied(row->reads, action), implied(row->writes, action), 0);
  // What a numbered hint or a supervisor call reads is not in its row, and `msr` may change how sums round.
  bool is_opaque =
      text_is_one_of(name, "svc hvc smc msr") || (text_equal(name, LITERAL("hint")) && decoded->writes.bits[0]);
  if (is_opaque) action->kind = ACTION_UNKNOWN;
  if (action->kind == ACTION_UNKNOWN) return;
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  if (!memory) {
    if (are_whole_registers(decoded)) refine_registers(name, decoded, action);
    return;
  }
  if (text_contains(memory->text, LITERAL(", w")) || text_contains(memory->text, LITERAL(",w"))) action->index_size = 4;
  if (memory->writes_back) add_write_back(decoded, memory, action);
  bool is_load = text_is_one_of(name, "ldr ldp ldur ldrb ldrh ldurb ldurh");
  bool is_copy = is_load || text_is_one_of(name, "str stp stur strb strh sturb sturh");
  if (is_copy && are_whole_registers(decoded) && (action->step || !memory->writes_back)) make_transfer(action, is_load);
  // An acquire or release orders the accesses around it, and a predicate decides what may fault.
  bool is_ordinary = is_copy || text_is_one_of(name, "ldrs* ldurs* ldpsw adr adrp");
  action->is_observable |= !is_ordinary || (action->kind != ACTION_COPY && is_copy);
}
