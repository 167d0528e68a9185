#include "analysis/proof/transfer.h"

enum { IN_FRAME = 16, ABOVE_FRAME, A_NUMBER, THE_REST, FLAGS_OF_ZEROING, STEPPED, LENIENT_BYTES = 4 };

typedef struct {
  const Machine *machine;
  const Step *step;
  ValueName loaded;
  Trace *trace;
} Run;

ValueName name_frame_address(const Machine *machine, int32_t offset) {
  return offset >= 0 ? name_from(ABOVE_FRAME, (uint64_t)offset)
                     : name_from(IN_FRAME, (uint64_t)(offset - machine->side.program->anchor));
}

void set_pointers(const Machine *machine, Pointers pointers) {
  const Program *program = machine->side.program;
  if (pointers.stack != NO_OFFSET)
    fill_register(&machine->side, program->stack_pointer, 0, name_frame_address(machine, pointers.stack));
  if (pointers.frame != NO_OFFSET)
    fill_register(&machine->side, program->frame_pointer, 0, name_frame_address(machine, pointers.frame));
}

// Code often computes with more bytes than it goes on to use, so a lenient walk looks only at the first.
ValueName name_low_bytes(const Machine *machine, const ValueName *bytes, unsigned size) {
  return name_bytes(bytes, machine->is_lenient ? MIN_OF(size, LENIENT_BYTES) : size);
}

static unsigned size_of(Spot spot) {
  return spot.size ? spot.size : MOST_BYTES;
}

// Bytes that were never set, beside some that were, are a struct's padding.
static void forgive_padding(ValueName *bytes, unsigned size) {
  for (unsigned i = 1; i < size && bytes[0] != UNSET_BYTES; i++) {
    if (bytes[i] == UNSET_BYTES) bytes[i] = ANY_BYTES;
  }
}

static void read_spot(const Run *run, Spot spot, ValueName *bytes) {
  if (spot.kind == SPOT_REGISTER) {
    read_register(&run->machine->side, spot.family, spot.start, spot.size, bytes);
  } else if (spot.kind == SPOT_ZERO) {
    spell_bytes(ZERO_BYTES, spot.size, bytes);
  } else if (run->step->memory == MEMORY_PRIVATE) {
    read_slots(&run->machine->side, run->step->offset + spot.start, spot.size, bytes);
    if (run->machine->is_lenient) forgive_padding(bytes, spot.size);
  } else {
    spell_bytes(run->loaded + (run->loaded == ANY_BYTES ? 0 : spot.start), size_of(spot), bytes);
  }
}

// `bytes` has room for the zeros that follow the value.
static void write_spot(const Run *run, Spot spot, ValueName *bytes) {
  if (spot.kind == SPOT_REGISTER) {
    for (unsigned i = spot.size; i < (unsigned)(spot.end - spot.start); i++) bytes[i] = ZERO_BYTES;
    write_register(&run->machine->side, spot.family, spot.start, spot.end - spot.start, bytes);
  } else if (spot.kind == SPOT_MEMORY && run->step->memory == MEMORY_PRIVATE) {
    write_slots(&run->machine->side, run->step->offset + spot.start, spot.size, bytes);
  }
}

static ValueName traced(const Run *run, const ValueName *bytes, unsigned size) {
  run->trace->sources[run->trace->source_count++] = bytes[0];
  return name_low_bytes(run->machine, bytes, size);
}

static ValueName name_part_of_address(const Run *run, unsigned family, unsigned size) {
  ValueName bytes[MOST_BYTES];
  if (family == NO_FAMILY) return ZERO_BYTES;
  read_register(&run->machine->side, family, 0, size, bytes);
  return traced(run, bytes, size);
}

static ValueName name_address(const Run *run) {
  const Step *step = run->step;
  const Action *action = &step->action;
  if (!action->has_address || step->memory == MEMORY_PRIVATE) return ZERO_BYTES;
  ValueName base = step->offset == NO_OFFSET ? name_part_of_address(run, action->base, action->base_size)
                                             : name_frame_address(run->machine, step->offset);
  if (step->memory == MEMORY_EXPOSED) return base;
  ValueName index = name_part_of_address(run, action->index, action->index_size);
  bool swaps = action->address_commutes && base > index;
  return name_pair(name_pair(step->form, swaps ? index : base), swaps ? base : index);
}

static ValueName name_flags(const Run *run, unsigned groups) {
  const Side *side = &run->machine->side;
  ValueName name = ZERO_BYTES;
  for (unsigned i = 0; i < FLAG_GROUPS; i++) {
    if (groups >> i & 1) name = name_pair(name, side->own[side->cells->flags + i]);
  }
  unsigned telling = groups == FLAG_ZERO ? groups : groups & ~(unsigned)FLAG_ZERO; // of the operands' order too
  if (telling) traced(run, &side->own[side->cells->flags + (unsigned)__builtin_ctz(telling)], 1);
  return name;
}

static ValueName name_inputs(const ValueName *names, unsigned count, bool commutes, ValueName flags) {
  ValueName all = flags;
  bool swaps = commutes && count >= 2 && names[0] > names[1];
  for (unsigned i = 0; i < count; i++) all = name_pair(all, names[swaps && i < 2 ? 1 - i : i]);
  return all;
}

static void sort_names(ValueName *names, unsigned count) {
  for (unsigned i = 1; i < count; i++) {
    for (unsigned k = i; k && names[k - 1] > names[k]; k--) {
      ValueName swapped = names[k];
      names[k] = names[k - 1];
      names[k - 1] = swapped;
    }
  }
}

static void write_flags(const Run *run, ValueName result, ValueName for_zero) {
  const Action *action = &run->step->action;
  const Side *side = &run->machine->side;
  for (unsigned i = 0; i < FLAG_GROUPS; i++) {
    ValueName *flag = &side->own[side->cells->flags + i];
    if (!(action->flags_written >> i & 1)) continue;
    ValueName name = 1U << i == FLAG_ZERO ? for_zero : result;
    *flag = action->flags_kept >> i & 1 && !run->machine->is_lenient ? name_pair(name, *flag) : name;
  }
}

// A small number has the same name in a register of any width as in a slot.
static void spell_constant(const Run *run, unsigned size, ValueName *bytes) {
  const Step *step = run->step;
  if (step->is_masked) {
    spell_bytes(name_from(A_NUMBER, step->form + (run->machine->is_lenient ? 0 : step->ordinal)), size, bytes);
    return;
  }
  uint64_t value = (uint64_t)step->action.immediate->value;
  // A disassembler may print a negative number as 32 bits, though the processor extends it.
  bool is_in_doubt = size == WORD_BYTES && value >> 31 == 1 && step->action.has_address;
  for (unsigned i = 0; i < size; i += 4) {
    uint32_t part =
        (uint32_t)(i < WORD_BYTES ? value >> 8 * i : value) & (size < 4 ? (1U << 8 * size) - 1 : UINT32_MAX);
    ValueName name = i && is_in_doubt ? name_from(THE_REST, value) : part ? name_from(A_NUMBER, part) : ZERO_BYTES;
    spell_bytes(name, MIN_OF(size, 4U), bytes + i);
  }
}

// All that a scalar instruction may take the rest of its vector from.
static ValueName name_rest(const Run *run) {
  const Side *side = &run->machine->side;
  ValueName rest = name_from(THE_REST, run->step->form);
  const Action *action = &run->step->action;
  ValueName bytes[SHORT_VECTOR_BYTES];
  for (unsigned i = 0; i < COUNT_OF(action->rest_from); i++) {
    read_register(side, action->rest_from[i], 0, SHORT_VECTOR_BYTES, bytes);
    unsigned size = action->outputs[0].size;
    rest = name_pair(rest, name_bytes(bytes + size, SHORT_VECTOR_BYTES - size));
  }
  return rest;
}

static void compute(const Run *run, const ValueName *names, ValueName flags) {
  const Step *step = run->step;
  const Action *action = &step->action;
  ValueName operation = name_pair(step->form, run->trace->address);
  // What can be seen may also see more than its operands, as a clock does.
  if (action->is_observable) operation = name_pair(operation, run->loaded);
  ValueName result = run->trace->result = name_pair(operation, run->trace->inputs);
  bool is_frame_address = action->sums && step->offset != NO_OFFSET;
  for (unsigned i = 0; i < action->output_count; i++) {
    ValueName bytes[MOST_BYTES];
    Spot spot = action->outputs[i];
    spell_bytes(is_frame_address ? name_frame_address(run->machine, step->offset)
                : i              ? name_pair(result, i)
                                 : result,
                size_of(spot), bytes);
    if (action->fills_rest) {
      spell_bytes(name_rest(run), SHORT_VECTOR_BYTES - spot.size, bytes + spot.size);
      spot.size = SHORT_VECTOR_BYTES;
    }
    write_spot(run, spot, bytes);
  }
  if (action->zero_commutes) run->trace->zero_flag = name_pair(operation, name_inputs(names, 2, true, flags));
  write_flags(run, result, action->zero_commutes ? run->trace->zero_flag : result);
}

static void clear_uppers(const Side *side) {
  enum { VEX_VECTORS = 16 };
  for (unsigned family = FIRST_VECTOR; family < FIRST_VECTOR + VEX_VECTORS; family++) {
    if (families_have(&side->cells->named, family)) fill_register(side, family, SHORT_VECTOR_BYTES, ZERO_BYTES);
  }
}

static void move_pointers(const Run *run, ValueName old_base) {
  const Step *step = run->step;
  const Side *side = &run->machine->side;
  if (step->action.step && step->offset == NO_OFFSET)
    fill_register(side, step->action.base, 0, name_pair(name_from(STEPPED, (uint64_t)step->action.step), old_base));
  if (step->action.leaves && step->offset == NO_OFFSET)
    fill_register(side, side->program->stack_pointer, 0, name_pair(STEPPED, run->trace->address));
  if (step->before.stack != step->after.stack || step->before.frame != step->after.frame)
    set_pointers(run->machine, step->after);
}

static void add_to_history(History *history, const Step *step) {
  // A pop into a register that no one reads only gives back room.
  uint64_t set = step->action.step > 0 && step->offset != NO_OFFSET ? 0 : step->writes.registers;
  history->unread.registers = (history->unread.registers & ~step->reads.registers & ~step->writes.registers) | set;
  history->unread_here = (history->unread_here & ~step->reads.registers & ~step->writes.registers) | set;
  history->unread.slots = (history->unread.slots & ~step->reads.slots) | step->writes.slots;
  history->written_slots |= step->writes.slots;
  history->clobbered &= ~step->writes.registers;
}

void run_step(const Machine *machine, const Step *step, ValueName loaded, Trace *trace) {
  const Action *action = &step->action;
  const Side *side = &machine->side;
  Run run = {machine, step, loaded, trace};
  trace->source_count = 0;
  trace->zero_flag = ZERO_BYTES;
  trace->address = name_address(&run);
  if (!loaded && step->memory > MEMORY_PRIVATE)
    run.loaded = name_pair(trace->address, step->memory == MEMORY_CONSTANT ? 0 : side->own[side->cells->memory]);
  ValueName old_base = action->step && step->offset == NO_OFFSET ? name_register(side, action->base, WORD_BYTES) : 0;
  ValueName bytes[MOST_INPUTS][MOST_BYTES];
  ValueName names[MOST_INPUTS] = {0};
  unsigned count = action->input_count;
  for (unsigned i = 0; i < count; i++) {
    read_spot(&run, action->inputs[i], bytes[i]);
    names[i] = traced(&run, bytes[i], size_of(action->inputs[i]));
  }
  ValueName flags = name_flags(&run, action->flags_read);
  bool commutes = action->commutes || (action->nearly_commutes && machine->is_lenient);
  if (action->may_commute && machine->is_lenient) sort_names(names, count);
  trace->inputs = name_inputs(names, count, commutes, flags);
  trace->result = step->memory > MEMORY_PRIVATE && action->loads ? run.loaded : ZERO_BYTES;
  if (action->kind == ACTION_COMPUTE) {
    compute(&run, names, flags);
  } else if (action->kind == ACTION_CLEAR_UPPERS) {
    clear_uppers(side);
  } else {
    if (action->kind == ACTION_CONSTANT) spell_constant(&run, size_of(action->outputs[0]), bytes[0]);
    for (unsigned i = 0; i < action->output_count; i++) write_spot(&run, action->outputs[i], bytes[i]);
    write_flags(&run, name_from(FLAGS_OF_ZEROING, 0), name_from(FLAGS_OF_ZEROING, 0));
  }
  move_pointers(&run, old_base);
  add_to_history(side->history, step);
}
