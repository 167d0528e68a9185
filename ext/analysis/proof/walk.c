// The order of the walk: each path runs until both sides come to a join, and a join is walked from again whenever it
// has lost an equality.
#include "analysis/proof/walk.h"

#include "analysis/flow/basic_blocks.h"
#include "base/hash_map.h"

enum { MOST_STATE_BYTES = 24 << 20, MOST_WORK = 200 << 20, WORK_OF_STEP = 32, MOST_LOADS = 64, AN_EVENT = 64 };

typedef struct {
  uint32_t at[SIDES];
  State *state;
  bool is_stale;
} Point;

// The loads that a lenient walk has let pass since the last stop.
typedef struct {
  uint32_t steps[MOST_LOADS];
  size_t count;
} Loads;

typedef struct {
  Walk *walk;
  Arena *arena;
  VECTOR(Point) joins;
  HashMap join_numbers;
  size_t most_joins;
  VECTOR(Point) forks; // branches whose other way is still to be walked; the states past the count are spare
  size_t fork_count;
  Point throwing; // what holds wherever an exception can come
  bool resumes;
  size_t state_bytes;
  uint64_t work;
  Loads loads[SIDES];
} Walker;

static bool spend(Walker *walker, uint64_t work) {
  walker->work += work;
  return walker->work < MOST_WORK || walk_gives_up(walker->walk);
}

static State *new_state(Walker *walker) {
  size_t size = walker->walk->cells->state_size;
  walker->state_bytes += size;
  State *state = walker->state_bytes > MOST_STATE_BYTES ? NULL : arena_alloc(walker->arena, 1, size);
  if (!state) walk_gives_up(walker->walk);
  return state;
}

static bool copy_state(Walker *walker, State *to, const State *from) {
  if (to) memcpy(to, from, walker->walk->cells->state_size);
  return to && spend(walker, walker->walk->cells->side_start[SIDES]);
}

static bool merge_into(Walker *walker, Point *point, uint32_t number) {
  const Walk *walk = walker->walk;
  if (!point->state) {
    point->state = new_state(walker);
    point->is_stale = true;
    return copy_state(walker, point->state, walk->state);
  }
  point->is_stale |= state_merge(walk->cells, point->state, walk->state, number);
  return spend(walker, walk->cells->side_start[SIDES]);
}

static bool join(Walker *walker) {
  Walk *walk = walker->walk;
  if (walker->joins.count == walker->most_joins) return walk_gives_up(walk);
  uint32_t *number = hash_map_slot(&walker->join_numbers, hash_mix(hash_mix(0, walk->at[BASE]), walk->at[DIFF]));
  if (!*number) {
    arena_push(walker->arena, &walker->joins, (Point){{walk->at[BASE], walk->at[DIFF]}, NULL, false});
    if (walker->arena->failed) return walk_gives_up(walk);
    *number = (uint32_t)walker->joins.count;
  }
  return merge_into(walker, &walker->joins.items[*number - 1], *number + 1);
}

static bool fork_to(Walker *walker, uint32_t base, uint32_t diff) {
  if (walker->fork_count == walker->forks.count)
    arena_push(walker->arena, &walker->forks, (Point){.state = new_state(walker)});
  if (walker->arena->failed) return walk_gives_up(walker->walk);
  Point *fork = &walker->forks.items[walker->fork_count++];
  fork->at[BASE] = base;
  fork->at[DIFF] = diff;
  return copy_state(walker, fork->state, walker->walk->state);
}

static bool is_plain_load(const Step *step) {
  return step->stop == STOP_EFFECT && !step->action.stores && !step->action.is_observable;
}

// A lenient walk lets loads change places among themselves.
static bool must_stop(Walker *walker, int side, const Machine *machine) {
  const Step *step = step_of(walker->walk, side);
  if (!step->stop || !machine->is_lenient) return step->stop;
  if (!is_plain_load(step)) return true;
  Loads *loads = &walker->loads[side];
  if (loads->count < MOST_LOADS) loads->steps[loads->count] = walker->walk->at[side];
  loads->count++;
  return false;
}

typedef enum { HALT_FAILED, HALT_AT_STOP, HALT_AT_JOIN } Halt;

// Runs one side up to its next stop or join. With `leaves`, a join at which it stands is behind it.
static Halt advance(Walker *walker, int side, bool leaves) {
  Walk *walk = walker->walk;
  Machine machine = machine_of(walk, side);
  for (; walk->at[side] != NO_STEP && step_of(walk, side)->is_reached; leaves = false) {
    const Step *step = step_of(walk, side);
    if (step->is_join && !leaves) return HALT_AT_JOIN;
    if (must_stop(walker, side, &machine)) return HALT_AT_STOP;
    if (!spend(walker, WORK_OF_STEP)) break;
    if (step->action.kind != ACTION_NOTHING) run_step(&machine, step, ZERO_BYTES, &walk->traces[side][walk->at[side]]);
    walk->at[side] = step->next;
  }
  walk_gives_up(walk);
  return HALT_FAILED;
}

static bool has_load_of(const Walker *walker, int side, ValueName address) {
  for (size_t i = 0; i < walker->loads[side].count; i++) {
    if (names_agree(walker->walk->traces[side][walker->loads[side].steps[i]].address, address)) return true;
  }
  return false;
}

static bool loads_agree(Walker *walker) {
  Walk *walk = walker->walk;
  bool is_listed = walker->loads[BASE].count <= MOST_LOADS && walker->loads[DIFF].count <= MOST_LOADS;
  for (int side = DIFF; is_listed && side >= BASE; side--) {
    for (size_t i = 0; i < walker->loads[side].count; i++) {
      uint32_t step = walker->loads[side].steps[i];
      if (has_load_of(walker, SIDES - 1 - side, walk->traces[side][step].address)) continue;
      if (walker->loads[BASE].count != walker->loads[DIFF].count && !walk->blames_order) return walk_gives_up(walk);
      if (side == DIFF) walk->at[DIFF] = step;
      return walk_differs(walk, ZERO_BYTES);
    }
  }
  walker->loads[BASE].count = walker->loads[DIFF].count = 0;
  return true;
}

// Each line of the tables that either side may jump through leads to a pair of cases.
static bool fork_to_cases(Walker *walker) {
  const Walk *walk = walker->walk;
  uint32_t from[SIDES] = {walk->at[BASE], walk->at[DIFF]};
  for (size_t line = 0; line < walk->programs->body->data.count; line++) {
    bool is_case = false;
    for (int side = BASE; side < SIDES; side++) {
      const Body *body = walk->programs[side].body;
      const BasicBlocks *blocks = body->basic_blocks;
      const BasicBlock *block = &blocks->items[blocks->block_of[from[side]]];
      int32_t group = body->data.items[line].target.block;
      uint32_t first = group == UNKNOWN ? NO_STEP : body->blocks.items[group].first;
      walker->walk->at[side] = first < body->instructions.count ? first : NO_STEP;
      for (uint32_t i = 0; i < block->successor_count && !is_case; i++)
        is_case = blocks->items[blocks->successors[block->first_successor + i]].first == first;
      if (!spend(walker, block->successor_count)) return false;
    }
    if (is_case && (walk->at[BASE] == NO_STEP || walk->at[DIFF] == NO_STEP)) return walk_gives_up(walker->walk);
    if (is_case && !join(walker)) return false;
  }
  return true;
}

// Two stores to other fields of one object may change places, and so may anything and a branch that is laid out anew.
static bool meet_out_of_order(Walk *walk) {
  const Step *steps[SIDES] = {step_of(walk, BASE), step_of(walk, DIFF)};
  ValueName bases[SIDES];
  if (!walk->blames_order) return walk_gives_up(walk);
  for (int side = BASE; side < SIDES; side++) {
    const Action *action = &steps[side]->action;
    if (steps[side]->stop > STOP_CALL && steps[SIDES - 1 - side]->stop > STOP_CALL) return walk_gives_up(walk);
    if (steps[side]->memory == MEMORY_EXPOSED) return walk_gives_up(walk);
    Side own = side_of(walk->cells, walk->state, side);
    bool is_field = steps[side]->stop == STOP_EFFECT && action->is_plain && !action->is_observable;
    bases[side] = is_field ? name_register(&own, action->base, WORD_BYTES) : name_from(0, (uint64_t)side);
  }
  return names_agree(bases[BASE], bases[DIFF]) ? walk_gives_up(walk) : walk_differs(walk, ZERO_BYTES);
}

static bool note_throw(Walker *walker) {
  const Walk *walk = walker->walk;
  const Step *step = step_of(walk, BASE);
  bool is_in_body = step->before.stack == walk->programs->in_body.stack || step->before.stack == NO_OFFSET ||
                    walk->programs->in_body.stack == NO_OFFSET;
  if (!walker->resumes || !is_in_body || is_in_funclet(walk->programs, walk->at[BASE])) return true;
  return merge_into(walker, &walker->throwing, 1);
}

// Runs the two steps, which have one form, and checks what they read.
static bool run_stop(Walker *walker, ValueName event) {
  Walk *walk = walker->walk;
  const Step *step = step_of(walk, BASE);
  const Trace *traces[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    Machine machine = machine_of(walk, side);
    Trace *trace = &walk->traces[side][walk->at[side]];
    run_step(&machine, step_of(walk, side), event, trace);
    if (!is_plain_load(step) && step->stop <= STOP_CALL) machine.side.own[walk->cells->memory] = event;
    traces[side] = trace;
  }
  // What a load goes on to compute is not seen yet.
  bool inputs_agree = is_plain_load(step) || names_agree(traces[BASE]->inputs, traces[DIFF]->inputs);
  if (inputs_agree && names_agree(traces[BASE]->address, traces[DIFF]->address)) return true;
  return walk_differs(walk, ZERO_BYTES);
}

// On the way where a comparison has found two values equal, a compiler may use either.
static void assume_equal(const Walk *walk, State *state) {
  const Step *steps = walk->programs[BASE].steps;
  uint32_t at = walk->at[BASE];
  while (at && !steps[at].action.flags_written && !steps[at].is_join) at--;
  const Trace *trace = &walk->traces[BASE][at];
  if (!steps[at].action.zero_commutes || trace->source_count < 2) return;
  const ValueName *compared = &trace->sources[trace->source_count - 2];
  if (compared[0] >= FIRST_OWN_NAME && compared[1] >= FIRST_OWN_NAME)
    state_rename(walk->cells, state, compared[0], compared[1]);
}

static bool take_branch(Walker *walker) {
  Walk *walk = walker->walk;
  // What the method reads on one of the two ways was not set for a callee on the other.
  for (int side = BASE; side < SIDES; side++) {
    History *history = &walk->state->history[side];
    history->unread.registers &= ~step_of(walk, side)->live.registers;
    history->unread.slots &= ~step_of(walk, side)->live.slots;
  }
  if (step_of(walk, BASE)->stop == STOP_SWITCH) return fork_to_cases(walker);
  uint32_t base = step_of(walk, BASE)->target;
  uint32_t diff = step_of(walk, DIFF)->target;
  if (base == NO_STEP && diff == NO_STEP) return cross_tail_call(walk);
  if (!fork_to(walker, base, diff)) return false;
  const Action *action = &step_of(walk, BASE)->action;
  if (walk->is_lenient && action->flags_read == FLAG_ZERO)
    assume_equal(walk, action->is_taken_if_equal ? walker->forks.items[walker->fork_count - 1].state : walk->state);
  return true;
}

// False where the path ends, for better or worse.
static bool pass_stop(Walker *walker) {
  Walk *walk = walker->walk;
  const Step *base = step_of(walk, BASE);
  const Step *diff = step_of(walk, DIFF);
  if (base->stop != diff->stop || base->form != diff->form || base->memory != diff->memory)
    return meet_out_of_order(walk);
  if (base->group != diff->group) return walk_gives_up(walk);
  bool may_deoptimise =
      shows_state(walk->programs[BASE].body, walk->at[BASE]) || shows_state(walk->programs[DIFF].body, walk->at[DIFF]);
  if (may_deoptimise && !walk->is_lenient && !show_state(walk)) return false;
  if (base->stop == STOP_EFFECT && base->memory != MEMORY_EXPOSED && !note_throw(walker)) return false;
  ValueName event = name_from(AN_EVENT, ++walk->events);
  if (!spend(walker, WORK_OF_STEP) || !run_stop(walker, event)) return false;
  bool goes_on = true;
  switch (base->stop) {
  case STOP_CALL:
    goes_on = spend(walker, walk->cells->side_start[SIDES]) && cross_call(walk, event) && note_throw(walker);
    break;
  case STOP_BRANCH:
  case STOP_SWITCH: goes_on = take_branch(walker); break;
  case STOP_TAIL_CALL: goes_on = cross_tail_call(walk); break;
  case STOP_RETURN: goes_on = cross_return(walk); break;
  default: break;
  }
  if (!goes_on || (base->next == NO_STEP && diff->next == NO_STEP)) return false;
  walk->at[BASE] = base->next;
  walk->at[DIFF] = diff->next;
  return true;
}

// A join of one side alone is passed, and the states are merged at the next stop instead.
static void walk_path(Walker *walker, bool leaves_join) {
  for (bool leaves = leaves_join, has_passed_join = false;;) {
    Halt base = advance(walker, BASE, leaves);
    Halt diff = advance(walker, DIFF, leaves);
    if (base == HALT_FAILED || diff == HALT_FAILED) return;
    leaves = base != diff;
    has_passed_join |= leaves;
    if (leaves) continue;
    if (!loads_agree(walker)) return;
    if (base == HALT_AT_JOIN || has_passed_join) {
      join(walker);
      return;
    }
    if (!pass_stop(walker)) return;
  }
}

static void start_from(Walker *walker, const Point *point, bool is_join) {
  Walk *walk = walker->walk;
  memcpy(walk->at, point->at, sizeof walk->at);
  if (copy_state(walker, walk->state, point->state)) walk_path(walker, is_join);
}

// The one that comes first in the text, so that most joins have heard from all their ways.
static Point *first_stale_join(Walker *walker) {
  Point *first = NULL;
  for (size_t i = 0; i < walker->joins.count; i++) {
    Point *point = &walker->joins.items[i];
    if (point->is_stale && (!first || point->at[BASE] < first->at[BASE])) first = point;
  }
  return spend(walker, walker->joins.count / 4) ? first : NULL;
}

static void settle(Walker *walker) {
  while (walker->walk->outcome == WALK_AGREES) {
    if (walker->fork_count) {
      start_from(walker, &walker->forks.items[--walker->fork_count], false);
      continue;
    }
    Point *point = first_stale_join(walker);
    if (!point) return;
    point->is_stale = false;
    start_from(walker, point, true);
  }
}

static void enter_all(Walker *walker, bool funclets) {
  Walk *walk = walker->walk;
  for (size_t i = 0; i < walk->programs->entries.count && walk->outcome == WALK_AGREES; i++) {
    if (walk->programs->entries.items[i].is_funclet != funclets) continue;
    for (int side = BASE; side < SIDES; side++) walk->at[side] = walk->programs[side].entries.items[i].step;
    if (funclets) {
      enter_funclet(walk);
    } else if (copy_state(walker, walk->state, walker->throwing.state)) {
      resume_method(walk);
    }
    join(walker);
  }
  settle(walker);
}

static void enter_method(Walk *walk) {
  state_enter(walk->cells, walk->state);
  for (int side = BASE; side < SIDES; side++) {
    Machine machine = machine_of(walk, side);
    set_pointers(&machine, (Pointers){0, NO_OFFSET});
    walk->at[side] = 0;
  }
}

void walk_programs(Walk *walk, Arena *arena) {
  const Program *programs = walk->programs;
  Walker walker = {.walk = walk, .arena = arena};
  walker.most_joins = 2 * ((size_t)programs[BASE].body->basic_blocks->count + programs[DIFF].body->basic_blocks->count);
  for (size_t i = 0; i < programs->entries.count; i++) walker.resumes |= !programs->entries.items[i].is_funclet;
  walk->state = new_state(&walker);
  if (!walk->state || !hash_map_init(&walker.join_numbers, arena, walker.most_joins)) {
    walk_gives_up(walk);
    return;
  }
  enter_method(walk);
  walk_path(&walker, false);
  settle(&walker);
  enter_all(&walker, true);
  if (walker.resumes && !walker.throwing.state) { // nothing can throw, so these are other ways to call it
    enter_method(walk);
    merge_into(&walker, &walker.throwing, 1);
  }
  // Which place resumes where is not known, so a difference that shows only from there is no sure one.
  while (walker.throwing.is_stale && walk->outcome == WALK_AGREES && !walk->is_lenient) {
    walker.throwing.is_stale = false;
    enter_all(&walker, false);
  }
}
