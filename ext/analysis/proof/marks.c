// Which registers and slots each step reads and writes, and which of them the method itself reads later. A value that
// it never reads was put there for someone else: a callee, or the runtime.
#include "analysis/flow/basic_blocks.h"
#include "analysis/proof/program.h"

enum { MOST_ROUNDS = 64 };

static uint64_t mark_register(Program *program, unsigned family) {
  families_add(&program->named, family);
  return family < FIRST_MASK ? UINT64_C(1) << family : 0;
}

static bool is_part_of(const Program *program, size_t slot, const Step *step) {
  return slot < program->slots.count && program->slots.items[slot].offset < step->offset + step->action.memory_size;
}

// Arguments lie lowest, so the lowest slots get the marks.
static void hand_out_marks(Program *program) {
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    if (step->memory != MEMORY_PRIVATE || !step->action.stores || step->saves) continue;
    for (size_t i = first_slot_after(program, step->offset); is_part_of(program, i, step); i++)
      program->slots.items[i].mark = 0;
  }
  int32_t count = 0;
  for (size_t i = 0; i < program->slots.count; i++) {
    Slot *slot = &program->slots.items[i];
    if (slot->mark == UNKNOWN) continue;
    if (slot->continues) {
      slot->mark = slot[-1].mark;
      continue;
    }
    program->has_unmarked_slots |= count == MARKED_SLOTS;
    slot->mark = count == MARKED_SLOTS ? UNKNOWN : count++;
  }
}

static void mark_step(Program *program, Step *step) {
  const Action *action = &step->action;
  step->reads.registers = mark_register(program, action->base) | mark_register(program, action->index);
  for (const Spot *spot = action->inputs; spot != action->inputs + action->input_count; spot++) {
    if (spot->kind == SPOT_REGISTER) step->reads.registers |= mark_register(program, spot->family);
  }
  for (const Spot *spot = action->outputs; spot != action->outputs + action->output_count; spot++) {
    if (spot->kind == SPOT_REGISTER) step->writes.registers |= mark_register(program, spot->family);
  }
  for (size_t i = 0; action->fills_rest && i < COUNT_OF(action->rest_from); i++)
    mark_register(program, action->rest_from[i]);
  if (step->memory != MEMORY_PRIVATE) return;
  uint64_t slots = 0;
  for (size_t i = first_slot_after(program, step->offset); is_part_of(program, i, step); i++) {
    if (program->slots.items[i].mark != UNKNOWN) slots |= UINT64_C(1) << program->slots.items[i].mark;
  }
  if (action->loads) step->reads.slots = slots;
  if (action->stores && !step->saves) step->writes.slots = slots;
  if (action->base == program->stack_pointer) program->passed_slots |= step->writes.slots;
}

static Marks find_live_before(const Program *program, const BasicBlock *block, Marks live) {
  for (uint32_t i = block->end; i-- > block->first;) {
    Step *step = &program->steps[i];
    step->live = live;
    if (step->stop == STOP_CALL) live.registers &= ~program->convention.clobbered.bits[0];
    // A pop into a scratch register that no one reads only gives back room.
    bool is_idle =
        step->action.step > 0 && !(step->writes.registers & (live.registers | ~program->convention.clobbered.bits[0]));
    live.registers = (live.registers & ~step->writes.registers) | step->reads.registers;
    live.slots = (live.slots & ~step->writes.slots) | (is_idle ? 0 : step->reads.slots);
  }
  return live;
}

bool find_marks(Program *program) {
  const BasicBlocks *blocks = program->body->basic_blocks;
  Marks *on_entry = arena_zeros(program->body->arena, Marks, blocks->count);
  if (!on_entry) return false;
  hand_out_marks(program);
  for (Step *step = program->steps; step != program->steps + program->count; step++) {
    if (step->is_reached && step->action.kind != ACTION_NOTHING) mark_step(program, step);
    if (is_in_funclet(program, (uint32_t)(step - program->steps)))
      program->written_by_funclets |= step->writes.registers;
  }
  // To stop early is safe: what seems unread must agree.
  bool has_grown = true;
  for (int round = 0; has_grown && round < MOST_ROUNDS; round++) {
    has_grown = false;
    for (uint32_t i = blocks->count; i-- > 0;) {
      const BasicBlock *block = &blocks->items[i];
      Marks live = {0, 0};
      for (uint32_t k = 0; k < block->successor_count; k++) {
        live.registers |= on_entry[blocks->successors[block->first_successor + k]].registers;
        live.slots |= on_entry[blocks->successors[block->first_successor + k]].slots;
      }
      live = find_live_before(program, block, live);
      has_grown |= live.registers != on_entry[i].registers || live.slots != on_entry[i].slots;
      on_entry[i] = live;
    }
  }
  return true;
}
