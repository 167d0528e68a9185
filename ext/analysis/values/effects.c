// The text does not say how many arguments a call takes, or whether a method has a result. So each may need any that
// the convention allows and that holds a value: one that the method was given, or has set, or that a call returned.
// What a call merely clobbered is none. A pass forward over the blocks finds which those are.
#include "analysis/values/effects.h"

#include "analysis/flow/basic_blocks.h"
#include "analysis/values/worklist.h"
#include "isa/convention.h"

typedef struct {
  Families held;     // given or set, on some path
  Families returned; // by a call, on some path
} Values;

typedef struct {
  const Body *body;
  MeaningMemo *memo;
  Convention convention;
  Effect *effects;
  Families written; // by any instruction
} Finder;

static const Families everything = {{UINT64_MAX, UINT64_MAX >> 1}};

static Exit exit_at(const Body *body, size_t index) {
  const BasicBlock *block = &body->basic_blocks->items[body->basic_blocks->block_of[index]];
  return index + 1 == block->end ? block->exit : EXIT_NONE;
}

// It is taken to read and to write the registers that it names, and the flags.
static Effect opaque_effect(const Decoded *decoded) {
  Families named = {{0}};
  families_add(&named, FAMILY_FLAGS);
  for (size_t i = 0; i < decoded->operand_count; i++) {
    families_add(&named, decoded->operands[i].reg.family);
    families_add(&named, decoded->operands[i].index);
  }
  return (Effect){.changes = pieces_of(named), .may_need = named, .is_opaque = true};
}

static void add_call(Finder *finder, size_t index) {
  Effect *effect = &finder->effects[index];
  Convention call = convention_of_call(finder->body, &finder->convention, index);
  effect->may_need = call.arguments;
  if (finder->body->meanings[index].category != CATEGORY_CALL) return;
  // The stack pointer comes back as it was, and the return address is of no more use.
  effect->changes = pieces_of(call.results);
  effect->replaces = pieces_of(call.overwritten);
  effect->spoils = families_without(call.clobbered, call.overwritten);
  effect->unlikely = families_without(call.results, call.returned);
}

// Returns whether it is a call. One whose text was seen lately is not decoded.
static bool find_own_effect(const Finder *finder, size_t index, Effect *effect) {
  uint64_t key = finder->body->meanings[index].text_key;
  KnownDependence *known = &finder->memo->dependences[key % COUNT_OF(finder->memo->dependences)];
  if (!key || known->text_key != key) {
    const Decoded *decoded = body_decoded(finder->body, index);
    if (!decoded->has_effects) {
      *effect = opaque_effect(decoded);
      return decoded->category == CATEGORY_CALL;
    }
    *known = (KnownDependence){key, dependence_of(finder->body, index), decoded->category == CATEGORY_CALL};
  }
  const Dependence *own = &known->dependence;
  *effect = (Effect){.needs = own->needs, .changes = own->changes, .replaces = own->replaces};
  return known->is_call;
}

static void describe(Finder *finder, size_t index) {
  const Body *body = finder->body;
  Effect *effect = &finder->effects[index];
  if (find_own_effect(finder, index, effect) || exit_at(body, index) == EXIT_TAIL_CALL) {
    add_call(finder, index);
  } else if (shows_state(body, index)) {
    effect->may_need = (Families){{UINT64_MAX}};
  }
  finder->written = families_union(finder->written, families_of(effect->changes));
}

static void mark_unread_lines(const Body *body, Effect *effects) {
  size_t at = 0;
  for (size_t i = 0; i < body->unread.count; i++) {
    while (at < body->instructions.count && body->instructions.items[at].line < body->unread.items[i].line) at++;
    if (at < body->instructions.count) effects[at].is_opaque = true;
  }
}

static Values values_after(const Finder *finder, size_t index, Values values) {
  const Effect *effect = &finder->effects[index];
  if (effect->is_opaque) values.held = everything;
  if (finder->body->meanings[index].category != CATEGORY_CALL)
    return (Values){families_union(values.held, families_of(effect->changes)), values.returned};
  Families lost = families_union(effect->replaces.low, effect->spoils);
  Families returned = families_without(effect->changes.low, effect->unlikely);
  return (Values){families_without(values.held, lost),
                  families_union(families_without(values.returned, lost), returned)};
}

// Where code is not shown, it may come from there with anything.
static Values *values_on_entry(const Finder *finder) {
  const BasicBlocks *blocks = finder->body->basic_blocks;
  const Convention *convention = &finder->convention;
  Values *values = arena_zeros(finder->body->arena, Values, blocks->count);
  Families kept = families_union(convention->preserved, families_without(convention->results, convention->clobbered));
  Families given = families_union(families_without(convention->arguments, convention->hidden), kept);
  for (uint32_t i = 0; values && i < blocks->count; i++) {
    const BasicBlock *block = &blocks->items[i];
    if (block->is_root && !block->is_filler) values[i].held = i && !finder->body->has_groups ? everything : given;
    if (blocks->has_unseen_entries && (i || finder->body->listing->extent != EXTENT_WHOLE)) values[i].held = everything;
  }
  return values;
}

static void spread_values(const Finder *finder, Values *on_entry) {
  const BasicBlocks *blocks = finder->body->basic_blocks;
  Worklist work;
  if (!worklist_init(&work, finder->body->arena, blocks->count)) return;
  for (uint32_t number = 0; number < blocks->count; number++) worklist_add(&work, number);
  while (work.count) {
    uint32_t number = worklist_take(&work);
    const BasicBlock *block = &blocks->items[number];
    Values values = on_entry[number];
    for (uint32_t i = block->first; i < block->end; i++) values = values_after(finder, i, values);
    for (uint32_t i = 0; i < block->successor_count; i++) {
      uint32_t next = blocks->successors[block->first_successor + i];
      Values joined = {families_union(on_entry[next].held, values.held),
                       families_union(on_entry[next].returned, values.returned)};
      if (memcmp(&joined, &on_entry[next], sizeof joined) != 0) worklist_add(&work, next);
      on_entry[next] = joined;
    }
  }
}

static Families handed_back(const Finder *finder) {
  return families_common(finder->convention.preserved, finder->written);
}

static void keep_needed_values(const Finder *finder, size_t index, Values values) {
  const Body *body = finder->body;
  Effect *effect = &finder->effects[index];
  Exit exit = exit_at(body, index);
  if (exit == EXIT_RETURN) effect->may_need = finder->convention.results;
  bool passes = exit == EXIT_TAIL_CALL || body->meanings[index].category == CATEGORY_CALL;
  Families returned = passes ? results_passed_on(body, index, values.held, values.returned) : values.returned;
  effect->may_need = families_common(effect->may_need, families_union(values.held, returned));
  if (exit == EXIT_RETURN || exit == EXIT_TAIL_CALL)
    effect->may_need = families_union(effect->may_need, handed_back(finder));
}

// The stack is walked by the frame pointer, and a handler finds the method's variables through it.
static Families find_always_live(const Finder *finder) {
  const Body *body = finder->body;
  const Convention *convention = &finder->convention;
  Families live = families_union(convention->pinned, families_without(convention->preserved, finder->written));
  bool has_funclet = body->blocks.items[body->blocks.count - 1].kind == BLOCK_FUNCLET;
  return has_funclet || body->has_frame_pointer ? families_union(live, convention->frame_pointer) : live;
}

const Effects *find_effects(const Body *body, MeaningMemo *memo) {
  size_t count = body->instructions.count;
  if (!count || !has_convention(body) || body->garbled || body->listing->extent == EXTENT_DAMAGED) return NULL;
  Effects *effects = arena_array(body->arena, Effects, 1);
  Finder finder = {.body = body,
                   .memo = memo,
                   .convention = convention_of(body),
                   .effects = arena_array(body->arena, Effect, count)};
  Values *on_entry = values_on_entry(&finder);
  if (body->arena->failed) return NULL;
  for (size_t i = 0; i < count; i++) describe(&finder, i);
  mark_unread_lines(body, finder.effects);
  spread_values(&finder, on_entry);
  for (uint32_t number = 0; number < body->basic_blocks->count; number++) {
    const BasicBlock *block = &body->basic_blocks->items[number];
    Values values = on_entry[number];
    for (uint32_t i = block->first; i < block->end; i++) {
      keep_needed_values(&finder, i, values);
      values = values_after(&finder, i, values);
    }
  }
  *effects = (Effects){finder.effects, find_always_live(&finder), handed_back(&finder)};
  return effects;
}
