// Where values cross into code that we do not see: calls, returns, and the runtime's entries into the method.
#include "analysis/proof/walk.h"
#include "isa/passing.h"

enum { OF_ONE_SIDE = 32, STACK_ALIGNMENT = 16 };

static uint64_t bit(unsigned number) {
  return UINT64_C(1) << number;
}

static unsigned take_lowest(uint64_t *bits) {
  unsigned number = (unsigned)__builtin_ctzll(*bits);
  *bits &= *bits - 1;
  return number;
}

static uint64_t named_among(const Walk *walk, Families set) {
  return set.bits[0] & walk->cells->named.bits[0];
}

// A value that the other side has nowhere.
static ValueName name_of_one_side(int side, uint64_t what) {
  return name_from(OF_ONE_SIDE + (uint64_t)side, what);
}

static bool registers_agree(Walk *walk, uint64_t registers, unsigned general_size, unsigned vector_size) {
  for (registers &= walk->cells->named.bits[0]; registers;) {
    unsigned family = take_lowest(&registers);
    unsigned size = is_vector_family(family) ? vector_size : general_size;
    ValueName bytes[MOST_BYTES];
    ValueName names[SIDES];
    for (int side = BASE; side < SIDES; side++) {
      Machine machine = machine_of(walk, side);
      read_register(&machine.side, family, 0, size, bytes);
      names[side] = name_low_bytes(&machine, bytes, size);
    }
    if (!names_agree(names[BASE], names[DIFF])) return walk_differs(walk, bytes[0]);
  }
  return true;
}

// The bytes at one distance from each side's stack pointer.
static bool stack_agrees(Walk *walk, int32_t distance, int32_t size) {
  ValueName bytes[MOST_BYTES];
  ValueName names[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    Machine machine = machine_of(walk, side);
    read_slots(&machine.side, step_of(walk, side)->before.stack + distance, (unsigned)size, bytes);
    names[side] = name_low_bytes(&machine, bytes, (unsigned)size);
  }
  return names_agree(names[BASE], names[DIFF]) || walk_differs(walk, bytes[0]);
}

static bool knows_stack(const Walk *walk) {
  return step_of(walk, BASE)->before.stack != NO_OFFSET && step_of(walk, DIFF)->before.stack != NO_OFFSET;
}

static bool marked_slots_agree(Walk *walk, int side, uint64_t marks) {
  const Program *program = &walk->programs[side];
  int32_t stack = step_of(walk, side)->before.stack;
  if (program->has_unmarked_slots && marks >> (MARKED_SLOTS - 1)) return walk_gives_up(walk);
  for (size_t i = first_slot_after(program, stack); marks && i < program->slots.count; i++) {
    const Slot *slot = &program->slots.items[i];
    if (slot->mark == UNKNOWN || !(marks & bit((unsigned)slot->mark)) || slot->offset >= 0) continue;
    if (!stack_agrees(walk, slot->offset - stack, slot->size)) return false;
  }
  return true;
}

// The slots that have been stored to from the first place for an argument on, with no more between them than padding.
static uint64_t filled_slots(const Walk *walk, int side, const Passing *passing) {
  const Program *program = &walk->programs[side];
  int32_t stack = step_of(walk, side)->before.stack;
  if (!passing->may_use_stack || stack == NO_OFFSET) return 0;
  uint64_t written = walk->state->history[side].written_slots & program->passed_slots;
  uint64_t filled = 0;
  int32_t reach = stack + passing->shadow_size;
  for (size_t i = first_slot_after(program, stack); i < program->slots.count; i++) {
    const Slot *slot = &program->slots.items[i];
    if (slot->offset > reach) break;
    if (slot->mark == UNKNOWN || !(written & bit((unsigned)slot->mark))) continue;
    filled |= bit((unsigned)slot->mark);
    reach = MAX_OF(reach, slot->offset + slot->size + WORD_BYTES - 1);
  }
  return filled;
}

static uint64_t argument_slots(const Walk *walk, int side, const Passing *passing) {
  uint64_t unread = walk->state->history[side].unread.slots & ~step_of(walk, side)->live.slots;
  uint64_t filled = filled_slots(walk, side, passing);
  if (walk->is_lenient) return passing->has_signature ? unread & filled : 0;
  return filled | (passing->may_use_stack ? unread : unread & walk->programs[side].passed_slots);
}

static bool stack_arguments_agree(Walk *walk, const Passing *passing) {
  const Program *programs = walk->programs;
  bool is_aligned_alike =
      !knows_stack(walk) ||
      (step_of(walk, BASE)->before.stack - step_of(walk, DIFF)->before.stack) % STACK_ALIGNMENT == 0;
  if (!is_aligned_alike && !walk->is_lenient) return walk_differs(walk, ZERO_BYTES);
  if (programs->is_exposed) { // the stores were stops, so it is enough that the callee looks in the same place
    bool may_pass =
        passing->may_use_stack || programs[BASE].stores_exposed_arguments || programs[DIFF].stores_exposed_arguments;
    return !may_pass || walk->is_lenient || registers_agree(walk, bit(programs->stack_pointer), WORD_BYTES, 0);
  }
  uint64_t marks[SIDES] = {argument_slots(walk, BASE, passing), argument_slots(walk, DIFF, passing)};
  if (walk->is_lenient && (!marks[BASE] || !marks[DIFF])) return true;
  return marked_slots_agree(walk, BASE, marks[BASE]) && marked_slots_agree(walk, DIFF, marks[DIFF]);
}

// Arguments fill their registers in order, so none follows a register that holds junk on both sides.
static uint64_t argument_registers(const Walk *walk, const Passing *passing) {
  const History *history = walk->state->history;
  uint64_t junk = history[BASE].clobbered & history[DIFF].clobbered;
  uint64_t possible = passing->possible.bits[0] & ~junk;
  bool has_ended = false;
  for (const uint8_t *family = passing->order; family && *family != NO_FAMILY; family++) {
    has_ended |= (junk & bit(*family)) != 0;
    if (has_ended) possible &= ~bit(*family);
  }
  uint64_t unread[SIDES];
  for (int side = BASE; side < SIDES; side++)
    unread[side] = history[side].unread.registers & passing->if_unread.bits[0];
  uint64_t likely = passing->hidden | (passing->has_signature ? 0 : possible);
  // HotSpot may find a variable in the frame pointer, but it is as likely to hold a leftover.
  const Program *program = walk->programs;
  uint64_t in_doubt = program->body->runtime == RUNTIME_JVM ? bit(program->frame_pointer) : 0;
  if (walk->is_lenient) return (passing->certain.bits[0] & ~in_doubt) | (unread[BASE] & unread[DIFF] & likely);
  if (passing->may_be_stub)
    possible |= (history[BASE].unread_here | history[DIFF].unread_here) & walk->programs->convention.hidden.bits[0];
  return passing->certain.bits[0] | possible | unread[BASE] | unread[DIFF];
}

static bool arguments_agree(Walk *walk, Convention *call, Passing *passing) {
  const Program *program = &walk->programs[BASE];
  *call = convention_of_call(program->body, &program->convention, walk->at[BASE]);
  *passing = passing_to_callee(program->body, &program->convention, call, walk->at[BASE]);
  // The diff's text may show more of what the callee takes, or name it by a comment alone.
  const Program *diff = &walk->programs[DIFF];
  Convention other = convention_of_call(diff->body, &diff->convention, walk->at[DIFF]);
  Passing more = passing_to_callee(diff->body, &diff->convention, &other, walk->at[DIFF]);
  if (memcmp(&call->clobbered, &other.clobbered, sizeof(Families)) != 0) return walk_gives_up(walk);
  passing->possible = families_union(passing->possible, more.possible);
  passing->vector_size = MAX_OF(passing->vector_size, more.vector_size);
  passing->may_use_stack |= more.may_use_stack;
  uint64_t pinned = program->convention.pinned.bits[0] & ~bit(program->stack_pointer);
  return registers_agree(walk, argument_registers(walk, passing) | pinned, WORD_BYTES, passing->vector_size);
}

// A callee may know less than the convention allows, and leave a register as it was. So what a register holds after a
// call follows from what it held before, unless it is a result.
static void clobber_registers(const Walk *walk, const Side *side, const Convention *call, const Passing *passing,
                              ValueName event) {
  const Convention *usual = &side->program->convention;
  Families unsure = families_without(walk->cells->named, families_union(usual->preserved, usual->clobbered));
  Families lost = families_union(call->clobbered, families_without(unsure, call->preserved));
  if (walk->is_lenient && !passing->has_signature) lost = (Families){{0}};
  for (unsigned family = 0; family < FAMILY_FLAGS; family++) {
    if (!families_have(&walk->cells->named, family)) continue;
    if (families_have(&call->results, family)) {
      bool is_in_doubt = walk->is_lenient && passing->may_return_argument;
      fill_register(side, family, 0, is_in_doubt ? ANY_BYTES : name_from(event, family));
    } else if (families_have(&lost, family)) {
      scramble_register(side, family, 0, name_from(event, family));
    } else if (families_have(&call->half_preserved, family)) {
      scramble_register(side, family, preserved_vector_size(side->program->body), name_from(event, family));
    }
  }
  for (uint32_t i = 0; i < FLAG_GROUPS; i++) side->own[walk->cells->flags + i] = event;
  side->history->clobbered = (side->history->clobbered | call->clobbered.bits[0]) & ~call->results.bits[0];
  side->history->unread_here &= ~call->clobbered.bits[0];
  side->history->unread.registers &= ~(call->clobbered.bits[0] | call->arguments.bits[0]);
}

static void clobber_slots(const Walk *walk, int number, const Passing *passing, ValueName event) {
  Side side = side_of(walk->cells, walk->state, number);
  const Step *step = step_of(walk, number);
  const Program *program = side.program;
  // A callee may also change its arguments.
  uint64_t passed = walk->is_lenient ? 0 : filled_slots(walk, number, passing);
  for (size_t i = 0; step->before.stack != NO_OFFSET && i < program->slots.count; i++) {
    const Slot *slot = &program->slots.items[i];
    ValueName *cell = &side.own[walk->cells->slots + i];
    int32_t distance = slot->offset - step->before.stack;
    if (distance < (walk->is_lenient ? 0 : passing->shadow_size)) {
      *cell = name_of_one_side(number, i);
    } else if (!passed) {
      break;
    } else if (slot->mark != UNKNOWN && (passed & bit((unsigned)slot->mark))) {
      *cell = name_pair(name_from(event, (uint64_t)distance), *cell);
    }
  }
  side.history->unread.slots &= step->live.slots;
  if (passing->may_use_stack) side.history->written_slots &= step->live.slots;
}

// Where funclets save nothing, a `finally` may change any register that it names.
static void clobber_by_funclet(const Walk *walk, int number, ValueName event) {
  Side side = side_of(walk->cells, walk->state, number);
  const Program *program = side.program;
  uint64_t pointers = bit(program->stack_pointer) | bit(program->frame_pointer);
  uint64_t lost = program->funclets_save ? 0 : program->written_by_funclets & ~pointers;
  while (lost) {
    unsigned family = take_lowest(&lost);
    if (families_have(&program->convention.preserved, family))
      fill_register(&side, family, 0, walk->is_lenient ? ANY_BYTES : name_of_one_side(number, event + family));
  }
}

bool cross_call(Walk *walk, ValueName event) {
  Convention call;
  Passing passing;
  if (!arguments_agree(walk, &call, &passing) || !stack_arguments_agree(walk, &passing)) return false;
  for (int number = BASE; number < SIDES; number++) {
    Side side = side_of(walk->cells, walk->state, number);
    clobber_registers(walk, &side, &call, &passing, event);
    clobber_slots(walk, number, &passing, event);
    if (step_of(walk, number)->target != NO_STEP) clobber_by_funclet(walk, number, event);
  }
  return true;
}

bool show_state(Walk *walk) {
  uint64_t registers = 0;
  for (int side = BASE; side < SIDES; side++) {
    const Step *step = step_of(walk, side);
    const Marks *unread = &walk->state->history[side].unread;
    Families address = {{0}};
    families_add(&address, step->action.base);
    families_add(&address, step->action.index);
    registers |= unread->registers & ~step->live.registers & ~step->writes.registers & ~address.bits[0];
    if (knows_stack(walk) && !marked_slots_agree(walk, side, unread->slots & ~step->live.slots)) return false;
  }
  registers &= ~bit(walk->programs->stack_pointer);
  return registers_agree(walk, registers, WORD_BYTES, MOST_BYTES);
}

static uint64_t kept_by_funclet(const Walk *walk) {
  const Program *program = walk->programs;
  uint64_t pointers = bit(program->stack_pointer) | bit(program->frame_pointer);
  return named_among(walk, program->convention.preserved) & ~pointers;
}

static bool funclet_restores(Walk *walk) {
  bool must = walk->programs[BASE].funclets_save || walk->programs[DIFF].funclets_save;
  for (uint64_t registers = must ? kept_by_funclet(walk) : 0; registers;) {
    unsigned family = take_lowest(&registers);
    unsigned size = is_vector_family(family) ? preserved_vector_size(walk->programs->body) : WORD_BYTES;
    for (int number = BASE; number < SIDES; number++) {
      Side side = side_of(walk->cells, walk->state, number);
      if (name_register(&side, family, size) != name_of_one_side(number, family)) return walk_gives_up(walk);
    }
  }
  return true;
}

static bool caller_registers_agree(Walk *walk) {
  const Program *program = walk->programs;
  uint64_t registers = program->convention.preserved.bits[0] | program->convention.pinned.bits[0];
  if (is_in_funclet(program, walk->at[BASE])) {
    if (!funclet_restores(walk)) return false;
    registers &= ~kept_by_funclet(walk);
  }
  return registers_agree(walk, registers, WORD_BYTES, preserved_vector_size(program->body));
}

static bool stack_above_agrees(Walk *walk, int32_t distance) {
  for (int side = BASE; side < SIDES && knows_stack(walk); side++) {
    const Program *program = &walk->programs[side];
    int32_t stack = step_of(walk, side)->before.stack;
    for (size_t i = first_slot_after(program, stack + distance); i < program->slots.count; i++) {
      const Slot *slot = &program->slots.items[i];
      if (stack <= FUNCLET_FRAME && slot->offset > FUNCLET_FRAME / 2) break;
      if (!stack_agrees(walk, slot->offset - stack, slot->size)) return false;
    }
  }
  return true;
}

// The callee may take all that lies above the stack pointer.
bool cross_tail_call(Walk *walk) {
  Convention call;
  Passing passing;
  if (!arguments_agree(walk, &call, &passing)) return false;
  if (walk->is_lenient && (step_of(walk, BASE)->before.stack || step_of(walk, DIFF)->before.stack)) return true;
  if (!caller_registers_agree(walk)) return false;
  return (walk->is_lenient && !(passing.has_signature && passing.may_use_stack)) || stack_above_agrees(walk, 0);
}

bool cross_return(Walk *walk) {
  const History *history = walk->state->history;
  for (int side = BASE; side < SIDES; side++) {
    const Program *program = &walk->programs[side];
    Passing result = passing_to_caller(program->body, &program->convention, is_in_funclet(program, walk->at[side]));
    uint64_t registers = result.possible.bits[0];
    if (walk->is_lenient)
      registers &= result.certain.bits[0] | (history[BASE].unread.registers & history[DIFF].unread.registers);
    if (!registers_agree(walk, registers, result.general_size, result.vector_size)) return false;
  }
  bool has_address_on_stack = link_register_of(walk->programs->body) == NO_FAMILY && knows_stack(walk);
  if (!caller_registers_agree(walk) || (has_address_on_stack && !stack_agrees(walk, 0, WORD_BYTES))) return false;
  // Where the method's own arguments end and its caller's frame begins is not known.
  int32_t own =
      (has_address_on_stack ? WORD_BYTES : 0) + own_shadow_size(walk->programs->body, &walk->programs->convention);
  return walk->is_lenient || continues_frame(walk->programs->body) || stack_above_agrees(walk, own);
}

// It gets the frame pointer and its arguments. What the other registers hold is not for it to read.
void enter_funclet(Walk *walk) {
  state_enter(walk->cells, walk->state);
  const Program *program = walk->programs;
  uint64_t given = funclet_arguments(program->body).bits[0] | bit(program->stack_pointer) | bit(program->frame_pointer);
  for (int side = BASE; side < SIDES; side++) {
    Machine machine = machine_of(walk, side);
    for (uint64_t registers = walk->cells->named.bits[0] & ~given; registers;) {
      unsigned family = take_lowest(&registers);
      bool is_kept = families_have(&program->convention.preserved, family);
      if (is_kept || !walk->is_lenient) fill_register(&machine.side, family, 0, name_of_one_side(side, family));
    }
    machine.side.history->clobbered = program->convention.clobbered.bits[0] & ~given;
    set_pointers(&machine, (Pointers){FUNCLET_FRAME, NO_OFFSET});
  }
}

// The state is what holds at every place that can throw. After a catch, the scratch registers hold junk.
void resume_method(Walk *walk) {
  ValueName event = name_from(OF_ONE_SIDE + SIDES, ++walk->events);
  for (int side = BASE; side < SIDES; side++) {
    Machine machine = machine_of(walk, side);
    const Program *program = machine.side.program;
    set_pointers(&machine, program->in_body);
    machine.side.own[walk->cells->memory] = event;
    *machine.side.history =
        (History){.clobbered = program->body->has_groups ? program->convention.clobbered.bits[0] : 0};
  }
}
