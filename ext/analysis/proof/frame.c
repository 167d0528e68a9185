// Where the stack and frame pointers stand at each step, and which slots are the method's alone.
//
// The text does not tell how far an object in the frame reaches. So once any address in it gets out, all of the frame
// is exposed, but for the slots that hold the caller's registers.
#include <stdlib.h>

#include "analysis/flow/basic_blocks.h"
#include "analysis/proof/program.h"
#include "base/hash.h"
#include "isa/passing.h"

enum { LARGEST_FRAME = 1 << 28, MOST_SAVES = 128, MOST_ROUNDS = 64 };

// What is known on the way into a basic block.
typedef struct {
  Pointers pointers;
  uint64_t written; // the registers that may no longer hold what they held on entry
  bool is_reached, is_stale;
} Arrival;

typedef struct {
  Program *program;
  Arrival *arrivals;
} Follower;

static int32_t moved(int32_t offset, int32_t distance) {
  return offset == NO_OFFSET || abs(offset + distance) > LARGEST_FRAME ? NO_OFFSET : offset + distance;
}

static void set_pointer(const Program *program, Pointers *pointers, unsigned family, int32_t offset) {
  if (family == program->stack_pointer) pointers->stack = offset;
  if (family == program->frame_pointer) pointers->frame = offset;
}

static bool holds_callers_values(const Program *program, const Action *action, uint64_t written) {
  for (size_t i = 0; i < action->input_count; i++) {
    unsigned family = action->inputs[i].family;
    bool is_kept = families_have(&program->convention.preserved, family) || family == link_register_of(program->body);
    if (action->inputs[i].kind != SPOT_REGISTER || !is_kept || family == program->stack_pointer) return false;
    if (written >> family & 1 || families_have(&program->convention.pinned, family)) return false;
  }
  return true;
}

static void follow_step(const Program *program, Step *step, Arrival *now) {
  const Action *action = &step->action;
  step->is_reached = true;
  step->before = step->after = now->pointers;
  step->offset = NO_OFFSET;
  if (action->kind == ACTION_NOTHING) return;
  int32_t base = offset_in(program, step->before, action->base);
  step->offset = moved(base, action->displacement);
  step->saves = action->kind == ACTION_COPY && action->stores && step->offset != NO_OFFSET && action->is_plain &&
                holds_callers_values(program, action, now->written);
  if (action->step) set_pointer(program, &step->after, action->base, moved(base, action->step));
  if (action->leaves) step->after.stack = moved(base, WORD_BYTES);
  for (const Spot *spot = action->outputs; spot != action->outputs + action->output_count; spot++) {
    if (spot->kind != SPOT_REGISTER || spot->family >= FIRST_MASK) continue;
    now->written |= UINT64_C(1) << spot->family;
    set_pointer(program, &step->after, spot->family,
                action->sums && spot->size == WORD_BYTES ? step->offset : NO_OFFSET);
  }
  if (step->stop == STOP_CALL) now->written |= program->convention.clobbered.bits[0];
  now->pointers = step->after;
}

static void arrive(Follower *follower, uint32_t block, Arrival from) {
  Arrival *known = &follower->arrivals[block];
  if (!known->is_reached) {
    *known = (Arrival){from.pointers, from.written, true, true};
    return;
  }
  Pointers common = {known->pointers.stack == from.pointers.stack ? from.pointers.stack : NO_OFFSET,
                     known->pointers.frame == from.pointers.frame ? from.pointers.frame : NO_OFFSET};
  // A pointer of which we lose track is as good as out.
  if (memcmp(&known->pointers, &from.pointers, sizeof common) != 0)
    follower->program->is_exposed = follower->program->is_fixed = true;
  known->is_stale |= memcmp(&known->pointers, &common, sizeof common) != 0 || (from.written & ~known->written);
  known->pointers = common;
  known->written |= from.written;
}

static bool spread(Follower *follower) {
  const BasicBlocks *blocks = follower->program->body->basic_blocks;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    bool has_worked = false;
    for (uint32_t i = 0; i < blocks->count; i++) {
      const BasicBlock *block = &blocks->items[i];
      if (!follower->arrivals[i].is_stale) continue;
      follower->arrivals[i].is_stale = false;
      has_worked = true;
      Arrival now = follower->arrivals[i];
      for (uint32_t k = block->first; k < block->end; k++)
        follow_step(follower->program, &follower->program->steps[k], &now);
      for (uint32_t k = 0; k < block->successor_count; k++)
        arrive(follower, blocks->successors[block->first_successor + k], now);
    }
    if (!has_worked) return true;
  }
  return false;
}

// The pointers at the calls, or without any where the stack is deepest. False if the calls disagree.
static bool find_body_pointers(Program *program) {
  bool has_call = false;
  bool is_steady = true;
  program->in_body = (Pointers){0, NO_OFFSET};
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    if (!step->is_reached || (has_call && step->stop != STOP_CALL)) continue;
    is_steady &= !has_call || step->before.stack == program->in_body.stack || step->before.stack == NO_OFFSET ||
                 program->in_body.stack == NO_OFFSET || !program->in_body.stack || !step->before.stack;
    bool is_first_call = !has_call && step->stop == STOP_CALL;
    bool gains_frame = step->before.stack == program->in_body.stack && step->before.frame != NO_OFFSET;
    if (is_first_call || gains_frame || step->before.stack < program->in_body.stack) program->in_body = step->before;
    has_call |= is_first_call;
  }
  return is_steady;
}

// HotSpot's frame has one size wherever an exception can come. A barrier saves registers below it for its call.
static void find_fixed_frame(Program *program) {
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    bool is_shallower = step->before.stack < 0 && step->before.stack > program->in_body.stack;
    if (step->is_reached && step->stop == STOP_CALL && is_shallower) program->in_body = step->before;
  }
}

bool follow_pointers(Program *program) {
  const BasicBlocks *blocks = program->body->basic_blocks;
  Follower follower = {program, arena_zeros(program->body->arena, Arrival, blocks->count)};
  if (!follower.arrivals) return false;
  arrive(&follower, 0, (Arrival){.pointers = {0, NO_OFFSET}});
  if (!spread(&follower)) return false;
  if (!program->entries.count) return true;
  bool is_steady = find_body_pointers(program);
  if (!is_steady && program->body->runtime != RUNTIME_JVM) return false;
  if (!is_steady) find_fixed_frame(program);
  for (const Entry *entry = program->entries.items; entry != program->entries.items + program->entries.count; entry++) {
    Arrival funclet = {.pointers = {FUNCLET_FRAME, NO_OFFSET}};
    arrive(&follower, blocks->block_of[entry->step],
           entry->is_funclet ? funclet : (Arrival){.pointers = program->in_body, .written = UINT64_MAX});
  }
  return spread(&follower);
}

static void let_out(Program *program, int32_t offset) {
  if (offset == NO_OFFSET) return;
  program->is_exposed = true;
  program->is_fixed |= offset >= 0;
  program->anchor = MIN_OF(program->anchor, offset);
}

static bool is_slot_access(const Step *step) {
  const Action *action = &step->action;
  return step->offset != NO_OFFSET && (action->loads || action->stores) && action->is_plain && action->memory_size;
}

static void find_escapes(Program *program, const Step *step) {
  const Action *action = &step->action;
  if (step->after.stack == NO_OFFSET) program->is_exposed = program->is_fixed = true;
  bool sets_pointer = action->sums && offset_in(program, step->after, action->outputs[0].family) != NO_OFFSET;
  bool only_compares = !action->output_count && !action->has_address && !step->stop;
  if (sets_pointer || only_compares) return;
  if (!is_slot_access(step)) let_out(program, step->offset);
  let_out(program, offset_in(program, step->before, action->index));
  for (size_t i = 0; i < action->input_count && !action->sums; i++) {
    if (action->inputs[i].kind == SPOT_REGISTER)
      let_out(program, offset_in(program, step->before, action->inputs[i].family));
  }
}

typedef struct {
  Slot items[MOST_SAVES];
  size_t count;
} Saves;

static int32_t bytes_saved(const Saves *saves, int32_t offset, int32_t size) {
  int32_t bytes = 0;
  for (const Slot *save = saves->items; save != saves->items + saves->count; save++)
    bytes += MAX_OF(0, MIN_OF(offset + size, save->offset + save->size) - MAX_OF(offset, save->offset));
  return bytes;
}

static bool find_saves(Program *program, Saves *saves) {
  program->room = -program->anchor;
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    if (!step->is_reached || !step->saves) continue;
    int32_t size = step->action.memory_size;
    int32_t known = bytes_saved(saves, step->offset, size);
    if (known != size && (known || saves->count == MOST_SAVES)) return false;
    if (!known) saves->items[saves->count++] = (Slot){step->offset, size, false, UNKNOWN};
    if (step->offset >= program->anchor) program->room = MIN_OF(program->room, step->offset - program->anchor);
    bool is_pointer = step->action.inputs[0].family == program->frame_pointer;
    program->funclets_save |= step->offset < FUNCLET_FRAME && !is_pointer;
  }
  return true;
}

// A signal or an exception may overwrite what lies below the stack, and so does a `push`.
static bool reads_what_is_lost(const Program *program, const Step *step) {
  const Action *action = &step->action;
  if (!action->loads || step->offset >= step->before.stack) return false;
  if (program->copies_below_stack && !action->is_observable) return true;
  return action->kind == ACTION_COPY &&
         step->offset < step->before.stack - red_zone_size(program->body, &program->convention);
}

static bool sort_accesses(Program *program) {
  Saves saves;
  saves.count = 0;
  if (program->is_exposed && !find_saves(program, &saves)) return false;
  for (Step *step = program->steps; step != program->steps + program->count; step++) {
    const Action *action = &step->action;
    if (!step->is_reached || step->offset == NO_OFFSET) continue;
    if (!is_slot_access(step)) {
      if (action->loads || action->stores) step->memory = MEMORY_ANY;
    } else {
      int32_t saved = bytes_saved(&saves, step->offset, action->memory_size);
      if (reads_what_is_lost(program, step)) return false;
      program->misaligned_accesses += action->needs_alignment && (step->offset + WORD_BYTES) % SHORT_VECTOR_BYTES;
      if (saved && (saved != action->memory_size || (action->stores && !step->saves))) return false;
      step->memory = saved || !program->is_exposed ? MEMORY_PRIVATE : MEMORY_EXPOSED;
      program->stores_exposed_arguments |=
          step->memory == MEMORY_EXPOSED && action->stores && action->base == program->stack_pointer;
    }
    bool sets_pointer = action->sums && offset_in(program, step->after, action->outputs[0].family) != NO_OFFSET;
    if (step->memory != MEMORY_PRIVATE && !sets_pointer)
      program->layout =
          hash_mix(program->layout, (uint64_t)(step->offset - program->anchor) << 8 | action->memory_size);
  }
  return true;
}

typedef struct {
  int32_t offset;
  int32_t change; // in the number of accesses that cover the bytes from here
} Cut;

static int compare_cuts(const void *a, const void *b) {
  return (((const Cut *)a)->offset > ((const Cut *)b)->offset) - (((const Cut *)a)->offset < ((const Cut *)b)->offset);
}

typedef VECTOR(Cut) Cuts;

static bool writes_narrow_registers(const Program *program) {
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    const Spot *output = step->action.outputs;
    if (step->action.output_count && output->kind == SPOT_REGISTER && output->size < 4) return true;
  }
  return false;
}

// A slot is also cut where a register is, so that it can hold all that the register does.
static void cut_access(const Step *step, int32_t narrowest, Cuts *cuts, Arena *arena) {
  const Action *action = &step->action;
  bool is_pair = action->kind == ACTION_COPY && action->input_count == 2;
  int32_t size = is_pair ? action->memory_size / 2 : action->memory_size;
  for (int32_t start = step->offset; start < step->offset + action->memory_size; start += size) {
    arena_push(arena, cuts, (Cut){start, 1});
    arena_push(arena, cuts, (Cut){start + size, -1});
    for (int32_t width = narrowest; action->stores && !step->saves && width < size; width *= 2)
      arena_push(arena, cuts, (Cut){start + width, 0});
  }
}

static bool cut_slots(Program *program) {
  Arena *arena = program->body->arena;
  Cuts cuts = {0};
  int32_t narrowest = writes_narrow_registers(program) ? 1 : 4;
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    if (step->memory == MEMORY_PRIVATE) cut_access(step, narrowest, &cuts, arena);
  }
  if (arena->failed) return false;
  if (cuts.count) qsort(cuts.items, cuts.count, sizeof(Cut), compare_cuts);
  int32_t depth = 0;
  bool continues = true;
  for (size_t i = 0; i + 1 < cuts.count; i++) {
    depth += cuts.items[i].change;
    continues &= !cuts.items[i].change;
    int32_t size = cuts.items[i + 1].offset - cuts.items[i].offset;
    if (depth && size) arena_push(arena, &program->slots, (Slot){cuts.items[i].offset, size, continues, UNKNOWN});
    continues |= size != 0;
  }
  return !arena->failed;
}

size_t first_slot_after(const Program *program, int32_t offset) {
  size_t low = 0;
  for (size_t high = program->slots.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (program->slots.items[middle].offset + program->slots.items[middle].size > offset) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// `push rax` before anything has set rax is a short way to make room.
static void drop_padding_push(Program *program, uint32_t start) {
  for (Step *step = program->steps + start; step != program->steps + program->count; step++) {
    if (step->action.pads_frame) {
      step->action = (Action){.kind = ACTION_COMPUTE, .base = NO_FAMILY, .index = NO_FAMILY, .output_count = 1};
      step->action.outputs[0] = register_spot(program->stack_pointer, WORD_BYTES, WORD_BYTES);
      action_make_sum(&step->action, program->stack_pointer, -WORD_BYTES);
    }
    if (!step->saves && !(step->action.sums && step->offset != NO_OFFSET)) return;
  }
}

static void survey(Program *program) {
  const Body *body = program->body;
  drop_padding_push(program, 0);
  for (size_t i = 0; i < program->entries.count; i++) {
    if (program->entries.items[i].is_funclet) drop_padding_push(program, program->entries.items[i].step);
  }
  // A funclet shares the frame, and OSR code takes over one whose addresses may be out already.
  if ((body->has_groups && program->entries.count) || continues_frame(body))
    program->is_exposed = program->is_fixed = true;
  for (const Step *step = program->steps; step != program->steps + program->count; step++) {
    if (step->is_reached && step->action.kind != ACTION_NOTHING) find_escapes(program, step);
  }
}

bool lay_out_frames(Program programs[SIDES]) {
  Program *base = &programs[BASE];
  Program *diff = &programs[DIFF];
  survey(base);
  survey(diff);
  base->is_exposed = diff->is_exposed = base->is_exposed || diff->is_exposed;
  base->is_fixed = diff->is_fixed = base->is_fixed || diff->is_fixed;
  if (base->is_fixed) base->anchor = diff->anchor = 0;
  if (!sort_accesses(base) || !sort_accesses(diff) || base->room != diff->room) return false;
  if (base->misaligned_accesses != diff->misaligned_accesses) return false;
  // Funclets find the slots from the frame pointer, or from the stack pointer that the runtime hands them.
  bool has_funclets = base->body->has_groups && base->entries.count;
  if (has_funclets && memcmp(&base->in_body, &diff->in_body, sizeof(Pointers)) != 0) return false;
  return cut_slots(base) && cut_slots(diff);
}
