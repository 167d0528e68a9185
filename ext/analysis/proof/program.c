#include "analysis/proof/program.h"

#include "analysis/flow/basic_blocks.h"
#include "analysis/flow/unseen_flow.h"
#include "analysis/masks/evidence.h"
#include "base/hash.h"
#include "isa/numbers.h"

static uint32_t step_at(const Body *body, int32_t block) {
  return block == UNKNOWN || body->blocks.items[block].first >= body->instructions.count
             ? NO_STEP
             : body->blocks.items[block].first;
}

static const BasicBlock *block_around(const Body *body, uint32_t index) {
  return &body->basic_blocks->items[body->basic_blocks->block_of[index]];
}

static bool calls_before_stub(const Body *body, uint32_t index) {
  if (body->meanings[index].category != CATEGORY_CALL) return false;
  uint32_t next = index + 1;
  while (next < body->instructions.count && follows_from_layout(body, next) && !is_in_stub(body, next)) next++;
  return next < body->instructions.count && is_in_stub(body, next);
}

// Sets where the step goes on, and whether it is a transfer that can be seen.
static bool link_step(Program *program, uint32_t index) {
  const Body *body = program->body;
  const Meaning *meaning = &body->meanings[index];
  const BasicBlock *block = block_around(body, index);
  Step *step = &program->steps[index];
  step->next =
      ends_flow(meaning) || calls_before_stub(body, index) || index + 1 == program->count ? NO_STEP : index + 1;
  step->target = step_at(body, meaning->target.block);
  bool is_lost = meaning->target.spelling.data && step->target == NO_STEP && meaning->target.data == UNKNOWN;
  switch (body_decoded(body, index)->category) {
  case CATEGORY_CALL: step->stop = STOP_CALL; break;
  case CATEGORY_RETURN: step->stop = STOP_RETURN; break;
  case CATEGORY_BRANCH: step->stop = STOP_BRANCH; return !is_lost && step->next != NO_STEP;
  case CATEGORY_JUMP:
    if (step->target == NO_STEP) {
      step->stop = block->successor_count ? STOP_SWITCH : STOP_TAIL_CALL;
      return !is_lost;
    }
    step->next = step->target;
    step->action.kind = ACTION_NOTHING;
    break;
  default: break;
  }
  return true;
}

static void add_entry(Program *program, uint32_t step, bool is_funclet) {
  arena_push(program->body->arena, &program->entries, (Entry){step, is_funclet});
  program->steps[step].is_join = true;
}

// A catch hands the runtime the label at which the method resumes.
static bool names_resumption(const Program *program, uint32_t index) {
  const Step *step = &program->steps[index];
  return step->target != NO_STEP && !step->stop && step->action.output_count == 1 &&
         step->action.outputs[0].family == FIRST_GENERAL && block_around(program->body, index)->exit == EXIT_RETURN;
}

static bool find_entries(Program *program) {
  const BasicBlocks *blocks = program->body->basic_blocks;
  uint8_t *arrivals = arena_zeros(program->body->arena, uint8_t, blocks->count);
  if (!arrivals) return false;
  arrivals[0] = 1;
  for (uint32_t i = 0; i < blocks->count; i++) {
    const BasicBlock *block = &blocks->items[i];
    if (block->is_filler || (block->is_root && is_in_stub(program->body, block->first))) continue;
    if (i && block->is_root) add_entry(program, block->first, is_in_funclet(program, block->first));
    for (uint32_t k = 0; k < block->successor_count; k++) {
      uint32_t successor = blocks->successors[block->first_successor + k];
      bool is_case = program->steps[block->end - 1].stop == STOP_SWITCH;
      if (arrivals[successor] || is_case) program->steps[blocks->items[successor].first].is_join = true;
      arrivals[successor] = 1;
    }
  }
  for (uint32_t i = 0; i < program->count; i++) {
    if (!names_resumption(program, i)) continue;
    if (is_in_funclet(program, program->steps[i].target)) return false;
    add_entry(program, program->steps[i].target, false);
    program->steps[i].form = hash_mix(program->steps[i].form, program->entries.count);
  }
  return true;
}

// A funclet that is called is known by its place among the entries, and any other label by its number.
static bool identify_labels(Program *program) {
  for (uint32_t i = 0; i < program->count; i++) {
    Step *step = &program->steps[i];
    if (step->target == NO_STEP || step->stop == STOP_BRANCH || names_resumption(program, i)) continue;
    size_t identity = (size_t)program->body->meanings[i].target.block;
    if (step->stop == STOP_CALL) {
      for (identity = 0; identity < program->entries.count; identity++) {
        if (program->entries.items[identity].step == step->target) break;
      }
      if (identity == program->entries.count) return false;
    }
    step->form = hash_mix(step->form, identity);
  }
  return true;
}

static bool joins_class_base(const Body *body, size_t index) {
  const Number *number = masked_number(body, index);
  return number && number->may_be_class_base && !families_are_empty(body_decoded(body, index)->reads);
}

// In one of its forms it starts as a copy, and the instruction that adds the base has no step of its own.
static Action as_computation(Action action) {
  if (action.kind != ACTION_COPY) return action;
  action.kind = ACTION_COMPUTE;
  action.operation = 0;
  action.outputs[0].size = WORD_BYTES;
  return action;
}

static void begin_step(Program *program, const Item *item, uint64_t key) {
  const Body *body = program->body;
  size_t index = (size_t)item->instruction;
  Step *step = &program->steps[index];
  action_of(body, index, &step->action);
  const Target *target = &body->meanings[index].target;
  uint64_t place = hash_linked_place(body, index);
  step->form = hash_mix(key, item->annotation + (uint64_t)target->data + place);
  if (target->block == UNKNOWN && target->data == UNKNOWN && body->meanings[index].label.data)
    step->form = hash_mix(step->form, hash_text(body->meanings[index].label));
  // The rest of an address goes to another register.
  bool follows_address = index && (step[-1].is_masked || step[-1].action.kind == ACTION_NOTHING);
  if (follows_address && (body->meanings[index].traits & TRAIT_EXTENDS_CONSTANT) &&
      !families_meet(body_decoded(body, index)->writes, body_decoded(body, index - 1)->writes))
    step->action.kind = ACTION_UNKNOWN;
  if (joins_class_base(body, index)) step->action = as_computation(step->action);
  const Operand *number = step->action.immediate;
  const Decoded *decoded = body_decoded(body, index);
  step->is_masked = number && (item->handle || place || !number->has_value || number->value == PLACEHOLDER ||
                               find_field(decoded, FIELD_ADDRESS) || find_field(decoded, FIELD_PLACEMENT));
}

// The slot that a `push` or a `pop` names, with the access that it has there; else NULL.
static const Operand *slot_of_stack_step(const Program *program, uint32_t index, Access access) {
  if (index >= program->count || program->body->meanings[index].category != CATEGORY_STACK) return NULL;
  const Decoded *decoded = body_decoded(program->body, index);
  const Operand *slot = decoded->operand_count == 1 ? find_operand(decoded, OPERAND_MEMORY) : NULL;
  bool is_plain = slot && slot->reg.family == program->stack_pointer && !slot->scale && slot->has_value;
  return is_plain && slot->access == access && slot->bits == 64 && slot->value >= 0 ? slot : NULL;
}

static Action copy_with_slot(const Operand *slot, Spot from, Spot to) {
  Action action = {.kind = ACTION_COPY, .index = NO_FAMILY, .base_size = WORD_BYTES};
  action_set_address(&action, slot);
  action.memory_size = WORD_BYTES;
  action.loads = from.kind == SPOT_MEMORY;
  action.stores = to.kind == SPOT_MEMORY;
  action_add_input(&action, from);
  action_add_output(&action, to);
  return action;
}

// C2 copies one slot to another by `push` and `pop`. That is taken as a copy through a register that nothing uses.
static void model_slot_copy(Program *program, uint32_t index) {
  enum { SPARE = FIRST_VECTOR - 1 };
  const Body *body = program->body;
  const Operand *from = slot_of_stack_step(program, index, ACCESS_READ);
  const Operand *to = from ? slot_of_stack_step(program, index + 1, ACCESS_WRITE) : NULL;
  if (!to || body->basic_blocks->block_of[index] != body->basic_blocks->block_of[index + 1]) return;
  for (uint32_t i = 0; !program->copies_below_stack && i < program->count; i++) {
    const Decoded *decoded = body_decoded(body, i);
    if (families_have(&decoded->reads, SPARE) || families_have(&decoded->writes, SPARE)) return;
  }
  program->copies_below_stack = true;
  Spot memory = {.kind = SPOT_MEMORY, .size = WORD_BYTES};
  Spot spare = register_spot(SPARE, WORD_BYTES, WORD_BYTES);
  program->steps[index].action = copy_with_slot(from, memory, spare);
  program->steps[index + 1].action = copy_with_slot(to, spare, memory);
}

static bool build(Program *program, const Outline *outline) {
  const Body *body = outline->body;
  *program = (Program){.body = body,
                       .convention = convention_of(body),
                       .stack_pointer = stack_pointer_of(body),
                       .frame_pointer = frame_pointer_of(body),
                       .count = (uint32_t)body->instructions.count};
  program->steps = arena_array(body->arena, Step, program->count);
  if (!program->steps || body->basic_blocks->has_unseen_entries) return false;
  // An instruction without an item only finishes the address that an earlier one began.
  for (uint32_t i = 0; i < program->count; i++) program->steps[i] = (Step){.action.kind = ACTION_NOTHING};
  for (size_t i = 0; i < outline->count; i++) {
    if (outline->items[i].instruction != UNKNOWN) begin_step(program, &outline->items[i], outline->keys[i]);
  }
  for (uint32_t i = 0; i < program->count; i++) {
    if (body->runtime == RUNTIME_JVM) model_slot_copy(program, i);
    bool is_modelled = link_step(program, i) && program->steps[i].action.kind != ACTION_UNKNOWN;
    if (!is_modelled && !is_in_stub(body, i)) return false;
  }
  if (!find_entries(program) || !identify_labels(program) || body->arena->failed || !follow_pointers(program))
    return false;
  for (uint32_t i = 0; i < program->count; i++) {
    bool is_filling = body->meanings[i].category == CATEGORY_PADDING || body->meanings[i].category == CATEGORY_TRAP;
    if (program->steps[i].is_reached && is_in_stub(body, i) && !is_filling) return false;
  }
  return true;
}

// Two handles are the same if their addresses are, however they are annotated.
static void unite_handles(const Outline outlines[SIDES]) {
  const Item *base = outlines[BASE].items;
  const Item *base_end = base + outlines[BASE].count;
  for (Item *diff = outlines[DIFF].items; diff != outlines[DIFF].items + outlines[DIFF].count; diff++) {
    if (!diff->annotation) continue;
    while (base != base_end && !base->annotation) base++;
    if (base == base_end) return;
    if (same_handle(base, diff)) diff->annotation = base->annotation;
    base++;
  }
}

static uint64_t hash_data(const Outline *outline) {
  uint64_t hash = 0;
  for (size_t i = 0; i < outline->count; i++) {
    if (outline->items[i].data != UNKNOWN) hash = hash_mix(hash, outline->keys[i]);
  }
  return hash;
}

// The normal form leaves out the numbers that it takes for places in the frame.
static uint64_t hash_frame_numbers(const Decoded *decoded) {
  uint64_t hash = 0;
  for (const Field *field = decoded->fields; field != decoded->fields + decoded->field_count; field++) {
    if (field->kind == FIELD_SLOT || field->kind == FIELD_SLOT_NUMBER || field->kind == FIELD_STACK_STEP)
      hash = hash_mix(hash, field->value);
  }
  return hash;
}

static void finish_step(Program *program, uint32_t index) {
  Step *step = &program->steps[index];
  const Action *action = &step->action;
  if (!step->is_reached || action->kind == ACTION_NOTHING) return;
  if (step->offset == NO_OFFSET) {
    step->form = hash_mix(step->form, hash_frame_numbers(body_decoded(program->body, index)));
    bool is_constant = program->body->meanings[index].target.data != UNKNOWN && !action->stores;
    if (action->loads || action->stores) step->memory = is_constant ? MEMORY_CONSTANT : MEMORY_ANY;
  }
  bool is_in_reach = step->memory == MEMORY_NONE || step->memory == MEMORY_PRIVATE;
  if (action->operation && is_in_reach && !step->is_masked) step->form = action->operation;
  bool is_seen =
      action->is_observable || step->memory == MEMORY_ANY || (step->memory == MEMORY_EXPOSED && action->stores);
  if (!step->stop && is_seen) step->stop = STOP_EFFECT;
}

// The text does not show where a `try` begins and ends, but a group begins there too.
static void note_groups(Program *program) {
  uint32_t groups = 0;
  uint32_t last = NO_STEP;
  for (uint32_t i = 0; i < program->count; i++) {
    Step *step = &program->steps[i];
    if (step->stop != STOP_CALL && (step->stop != STOP_EFFECT || step->memory == MEMORY_EXPOSED)) continue;
    uint32_t group = program->body->instructions.items[i].block;
    step->group = groups += group != last;
    last = group;
  }
}

typedef struct {
  uint32_t count;
  uint64_t sum, sequence; // of their registers
} MaskedConstants;

static MaskedConstants survey_masked(const Program *program) {
  MaskedConstants masked = {0};
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    if (!step->is_masked || step->action.kind != ACTION_CONSTANT) continue;
    masked.count++;
    masked.sum += hash_mix(0, step->action.outputs[0].family);
    masked.sequence = hash_mix(masked.sequence, step->action.outputs[0].family);
  }
  return masked;
}

// Any masked constant counts as equal to any other. But where the two sides set as many, and have not just changed
// their order, each is taken for the one in its place, so that a register with another of them is the wrong one.
static void number_masked_constants(Program programs[SIDES]) {
  MaskedConstants base = survey_masked(&programs[BASE]);
  MaskedConstants diff = survey_masked(&programs[DIFF]);
  if (base.count != diff.count || (base.sum == diff.sum && base.sequence != diff.sequence)) return;
  for (Program *program = programs; program != programs + SIDES; program++) {
    uint32_t count = 0;
    for (Step *step = program->steps; step != program->steps + program->count; step++) {
      if (step->is_masked && step->action.kind == ACTION_CONSTANT) step->ordinal = ++count;
    }
  }
}

static bool have_same_entries(const Program programs[SIDES]) {
  if (programs[BASE].entries.count != programs[DIFF].entries.count) return false;
  for (size_t i = 0; i < programs[BASE].entries.count; i++) {
    if (programs[BASE].entries.items[i].is_funclet != programs[DIFF].entries.items[i].is_funclet) return false;
  }
  return true;
}

// Stops must have the same forms whatever else differs, and their keys need no decoding.
static uint64_t sum_stop_keys(const Outline *outline) {
  uint64_t sum = 0;
  for (size_t i = 0; i < outline->count; i++) {
    int32_t index = outline->items[i].instruction;
    if (index != UNKNOWN && is_sure_to_stop(&outline->body->meanings[index])) sum += outline->keys[i];
  }
  return sum;
}

// Stubs are the runtime's own code. They are not followed, and must be the same on both sides.
static uint64_t hash_stubs(const Body *body) {
  Buffer scratch = {0};
  Normaliser normaliser = {.body = body, .rung = RUNG_ADDRESSES, .scratch = &scratch};
  uint64_t hash = 0;
  for (size_t i = 0; i < body->instructions.count; i++) {
    Normal normal;
    if (is_in_stub(body, i) && body->meanings[i].category != CATEGORY_PADDING &&
        normalise_instruction(&normaliser, i, &normal))
      hash = hash_mix(hash_mix(hash, normal.key), normal.annotation);
  }
  body->arena->failed |= scratch.failed;
  buffer_free(&scratch);
  return hash;
}

bool programs_build(Program programs[SIDES], Workbench *bench) {
  Outline outlines[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    if (!outline_build(&outlines[side], bench, side, RUNG_REGISTERS)) return false;
  }
  if (sum_stop_keys(&outlines[BASE]) != sum_stop_keys(&outlines[DIFF])) return false;
  if (hash_data(&outlines[BASE]) != hash_data(&outlines[DIFF])) return false;
  if (hash_stubs(outlines[BASE].body) != hash_stubs(outlines[DIFF].body)) return false;
  unite_handles(outlines);
  if (!build(&programs[BASE], &outlines[BASE]) || !build(&programs[DIFF], &outlines[DIFF])) return false;
  if (memcmp(&programs[BASE].convention, &programs[DIFF].convention, sizeof(Convention)) != 0) return false;
  if (!have_same_entries(programs) || !lay_out_frames(programs)) return false;
  number_masked_constants(programs);
  for (Program *program = programs; program != programs + SIDES; program++) {
    for (uint32_t i = 0; i < program->count; i++) finish_step(program, i);
    if (program->body->has_groups && program->entries.count) note_groups(program);
    if (!find_marks(program)) return false;
  }
  return true;
}

// They must also lie between the same joins, since no relation but equality is carried over one.
static uint64_t sum_forms(const Program *program) {
  uint64_t sum = 0;
  uint64_t joins = 0;
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    const Action *action = &step->action;
    joins += step->is_join;
    bool is_in_frame = step->offset != NO_OFFSET;
    if (!step->is_reached || action->kind == ACTION_NOTHING || action->kind == ACTION_CLEAR_UPPERS) continue;
    if (is_in_frame && (action->sums || action->kind == ACTION_COPY) && action->inputs[0].kind != SPOT_ZERO) continue;
    bool only_copies = action->kind == ACTION_COPY && action->inputs[0].kind != SPOT_ZERO && !step->memory;
    if (!only_copies) sum += hash_mix(step->form, joins);
  }
  return sum;
}

bool programs_correspond(const Program programs[SIDES]) {
  return programs[BASE].layout == programs[DIFF].layout && sum_forms(&programs[BASE]) == sum_forms(&programs[DIFF]);
}
