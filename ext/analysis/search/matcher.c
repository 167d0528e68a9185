// A pattern is runs of adjacent steps, with `...` between them. Each run's occurrences are found by themselves, and are
// then joined from left to right. Three things keep that near to linear in a long block:
// - Occurrences are filed under the values of the variables that earlier runs bind, and changes.h tells how far `...`
//   can reach, so no instruction is ever stepped over.
// - An occurrence is dropped beforehand unless each later run has one in reach that agrees with it.
// - What came of a run with certain bindings is remembered, for all the starts that lead there.
// Joins of many variables can still be hard, so the work has a limit, past which it is an error.
#include "analysis/search/matcher.h"

#include <assert.h>

#include "analysis/flow/basic_blocks.h"
#include "analysis/flow/flow.h"
#include "analysis/search/changes.h"
#include "base/hash.h"

enum { LEAST_TRIES = 1 << 22, TRIES_PER_INSTRUCTION = 64, NOWHERE = UINT32_MAX >> 1 };

// How far a run's occurrences have been tried: up to the first that led to a match, if one did.
typedef struct {
  uint64_t state;
  uint32_t after, until;
  bool is_found;
  Match match;
} Outcome;

struct BodySearch {
  const Pattern *pattern;
  Body *body;
  uint32_t count; // of instructions
  const MnemonicFit *fits;
  uint32_t *next_solid; // from each instruction on, the first that is neither padding nor a prefix
  uint32_t *stretch_of; // for each, the number of labels up to it that control can arrive at from elsewhere
  Changes changes;
  FiledList occurrences[MOST_RUNS];
  uint32_t shared[MOST_RUNS]; // the variables that a run has in common with earlier ones
  uint32_t reused;            // all of those, and those of `dead`
  Outcome *outcomes;          // as many as instructions; NULL if none are kept
  bool checks_dead;
  int64_t tries_left;
};

static bool may_fit(const BodySearch *search, unsigned step, uint32_t at) {
  return at < search->count && (search->fits[at].steps >> step & 1) &&
         step_names(&search->pattern->steps[step], search->body, at);
}

static void mark_stale(const BodySearch *search, uint32_t at, Bindings *bindings) {
  for (uint32_t rest = bindings->bound & ~bindings->stale; rest; rest &= rest - 1) {
    const Binding *binding = &bindings->values[__builtin_ctz(rest)];
    if (binding->kind != OPERAND_MEMORY) continue;
    Families changed = changed_registers(&search->changes, at);
    const Operand *memory = binding->operand;
    bool is_untold = memory->reg.of && memory->reg.family == NO_FAMILY;
    if (is_untold || families_have(&changed, memory->reg.family) || families_have(&changed, memory->index))
      bindings->stale |= rest & (0 - rest);
  }
}

// Returns the run's last instruction, or NOWHERE. `steps` may be NULL.
static uint32_t match_run(const BodySearch *search, unsigned number, uint32_t at, Bindings *bindings, uint32_t *steps) {
  const StepRun *run = &search->pattern->runs[number];
  for (unsigned step = run->first; step < run->end; step++) {
    if (step > run->first && !may_fit(search, step, ++at)) at = search->next_solid[at];
    if (!may_fit(search, step, at) || !step_fits_operands(&search->pattern->steps[step], search->body, at, bindings))
      return NOWHERE;
    mark_stale(search, at, bindings);
    if (steps) steps[step] = at;
  }
  return at;
}

static uint32_t match_alone(const BodySearch *search, unsigned run, uint32_t at, Bindings *bindings) {
  bindings->bound = bindings->stale = 0;
  return match_run(search, run, at, bindings, NULL);
}

static bool find_solid(BodySearch *search) {
  search->next_solid = arena_array(search->body->arena, uint32_t, search->count + 1);
  if (!search->next_solid) return false;
  search->next_solid[search->count] = search->count;
  for (uint32_t i = search->count; i-- > 0;) {
    const Meaning *meaning = &search->body->meanings[i];
    bool is_filler = meaning->category == CATEGORY_PADDING || (meaning->traits & TRAIT_PREFIX);
    search->next_solid[i] = is_filler ? search->next_solid[i + 1] : i;
  }
  return true;
}

// False if some run has none.
static bool find_occurrences(BodySearch *search) {
  Bindings bindings;
  for (unsigned run = 0; run < search->pattern->run_count; run++) {
    for (uint32_t at = 0; at < search->count; at++) {
      if (!(search->fits[at].steps >> search->pattern->runs[run].first & 1)) continue;
      uint32_t last = match_alone(search, run, at, &bindings);
      if (last != NOWHERE) arena_push(search->body->arena, &search->occurrences[run], (Filed){0, at, last});
    }
    if (!search->occurrences[run].count) return false;
  }
  return true;
}

static void mark_target(const Body *body, const Target *target, uint32_t *marks) {
  if (target->block != UNKNOWN) marks[body->blocks.items[target->block].first] = 1;
}

static bool find_stretches(BodySearch *search) {
  const Body *body = search->body;
  const BasicBlocks *blocks = body->basic_blocks;
  uint32_t *starts = search->stretch_of = arena_zeros(body->arena, uint32_t, search->count + 1);
  if (!starts) return false;
  for (uint32_t i = 0; i < blocks->count; i++) {
    const BasicBlock *block = &blocks->items[i];
    const Block *group = &body->blocks.items[body->instructions.items[block->first].block];
    // What follows a call that throws is a root too, but has no label.
    if (block->follows_gap || (block->is_root && group->label.data && group->first == block->first))
      starts[block->first] = 1;
    const Meaning *last = &body->meanings[block->end - 1];
    for (uint32_t k = 0; k < block->successor_count; k++) {
      uint32_t next = blocks->successors[block->first_successor + k];
      if (next != i + 1 || last->category == CATEGORY_JUMP) starts[blocks->items[next].first] = 1;
    }
  }
  for (uint32_t i = 0; i < search->count; i++) mark_target(body, &body->meanings[i].target, starts);
  for (size_t i = 0; i < body->data.count; i++) mark_target(body, &body->data.items[i].target, starts);
  for (uint32_t i = 1; i < search->count; i++) starts[i] += starts[i - 1];
  return true;
}

// Whether nothing that is bound so far keeps it from being the end of a match.
static bool may_end_at(const BodySearch *search, uint32_t last, const Bindings *bindings) {
  for (size_t i = 0; search->checks_dead && i < search->pattern->dead.count; i++) {
    const Atom *atom = &search->pattern->dead.items[i];
    if (atom->kind == ATOM_VARIABLE && !(bindings->bound >> atom->variable & 1)) continue;
    const Binding *binding = &bindings->values[atom->variable];
    unsigned family = atom->kind == ATOM_NAME             ? family_named(search->body, atom->name)
                      : binding->kind == OPERAND_REGISTER ? binding->family
                                                          : NO_FAMILY;
    const Families *live = search->body->live_after;
    if (!live || family >= FAMILY_PROGRAM_COUNTER || families_have(&live[last], family)) return false;
  }
  return true;
}

static uint64_t key_of(const Bindings *bindings, uint32_t variables) {
  uint64_t key = 0;
  for (; variables; variables &= variables - 1)
    key = hash_mix(key, bindings->values[__builtin_ctz(variables)].identity);
  return key;
}

static void file_under(BodySearch *search, unsigned run, uint32_t variables) {
  FiledList *list = &search->occurrences[run];
  Bindings bindings;
  for (size_t i = 0; i < list->count; i++) {
    if (variables) match_alone(search, run, list->items[i].at, &bindings);
    list->items[i].key = key_of(&bindings, variables);
  }
  filed_sort(list);
}

// The last instruction at which the run after the one that ends at `last` may start; `last` if there is none.
static uint32_t reach_after(BodySearch *search, uint32_t last, const Bindings *bindings) {
  if (last + 1 == search->count || search->stretch_of[last + 1] != search->stretch_of[last]) return last;
  const BasicBlocks *blocks = search->body->basic_blocks;
  uint32_t change = first_change(&search->changes, bindings, last + 1);
  return MIN_OF(change, blocks->items[blocks->block_of[last + 1]].end - 1);
}

static void drop_unfit(BodySearch *search, unsigned run) {
  FiledList *list = &search->occurrences[run];
  bool checks_dead = search->checks_dead && run + 1 == search->pattern->run_count;
  size_t kept = 0;
  Bindings bindings;
  for (size_t i = 0; i < list->count; i++) {
    Filed found = list->items[i];
    if (search->stretch_of[found.at] != search->stretch_of[found.last]) continue;
    if (!checks_dead || may_end_at(search, match_alone(search, run, found.at, &bindings), &bindings))
      list->items[kept++] = found;
  }
  list->count = kept;
}

static void drop_without_partner(BodySearch *search, unsigned run, unsigned later) {
  uint32_t common = search->pattern->runs[run].variables & search->pattern->runs[later].variables;
  file_under(search, later, common);
  FiledList *list = &search->occurrences[run];
  size_t kept = 0;
  Bindings bindings;
  for (size_t i = 0; i < list->count; i++) {
    uint32_t last = match_alone(search, run, list->items[i].at, &bindings);
    uint32_t partner = filed_next(&search->occurrences[later], key_of(&bindings, common), last + 1);
    if (partner == UINT32_MAX || search->stretch_of[partner] != search->stretch_of[last]) continue;
    if (later > run + 1 || partner <= reach_after(search, last, &bindings)) list->items[kept++] = list->items[i];
  }
  list->count = kept;
}

// All that decides whether an occurrence of the run leads to a match. A variable that does not come again only limits
// the gaps that follow.
static uint64_t state_of(const BodySearch *search, unsigned run, const Bindings *bindings) {
  uint64_t state = hash_mix(0, run);
  bool has_later_gap = run + 1 < search->pattern->run_count;
  for (unsigned i = 0; i < search->pattern->variable_count; i++) {
    if (!(bindings->bound >> i & 1)) continue;
    const Binding *binding = &bindings->values[i];
    bool limits_gap = has_later_gap && binding->kind != OPERAND_IMMEDIATE;
    if (!limits_gap && !(search->reused >> i & 1)) continue;
    state = hash_mix(hash_mix(hash_mix(state, i), binding->identity), bindings->stale >> i & 1);
    const Operand *memory = limits_gap && binding->kind == OPERAND_MEMORY ? binding->operand : NULL;
    if (memory) state = hash_mix(hash_mix(state, (uint64_t)memory->bits), memory->access * 2U + memory->writes_back);
  }
  return state;
}

static bool match_from(BodySearch *search, unsigned run, uint32_t at, Bindings *bindings, Match *match);

// NOLINTNEXTLINE(misc-no-recursion): once for each run
static void search_on(BodySearch *search, unsigned run, uint32_t reach, Bindings *bindings, Outcome *outcome) {
  const FiledList *list = &search->occurrences[run];
  uint64_t key = key_of(bindings, search->shared[run]);
  size_t first = filed_from(list, key, outcome->until + 1);
  outcome->until = reach;
  for (size_t i = first; i < list->count && !outcome->is_found; i++) {
    const Filed *next = &list->items[i];
    if (next->key != key || next->at > reach || --search->tries_left < 0) break;
    outcome->is_found = match_from(search, run, next->at, bindings, &outcome->match);
    if (outcome->is_found) outcome->until = next->at;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): once for each run
static bool match_after_gap(BodySearch *search, unsigned run, uint32_t last, Bindings *bindings, Match *match) {
  uint32_t reach = reach_after(search, last, bindings);
  if (reach == last || (bindings->stale & search->shared[run])) return false;
  uint64_t state = state_of(search, run, bindings);
  Outcome *kept = search->outcomes ? &search->outcomes[state % search->count] : NULL;
  bool is_known = kept && kept->state == state && kept->after <= last && last < kept->until;
  Outcome outcome = is_known ? *kept : (Outcome){.state = state, .after = last, .until = last};
  if (!outcome.is_found && outcome.until < reach) search_on(search, run, reach, bindings, &outcome);
  if (kept) *kept = outcome;
  *match = outcome.match;
  return outcome.is_found && outcome.until <= reach;
}

// Matches the run at an instruction, and all later ones. Leaves the bindings as they were.
// NOLINTNEXTLINE(misc-no-recursion): once for each run
static bool match_from(BodySearch *search, unsigned run, uint32_t at, Bindings *bindings, Match *match) {
  uint32_t bound = bindings->bound;
  uint32_t stale = bindings->stale;
  uint32_t last = match->last = match_run(search, run, at, bindings, NULL);
  bool is_found = last != NOWHERE &&
                  (run + 1 == search->pattern->run_count ? may_end_at(search, last, bindings)
                                                         : match_after_gap(search, run + 1, last, bindings, match));
  match->starts[run] = at;
  bindings->bound = bound;
  bindings->stale = stale;
  return is_found;
}

static void join_runs(BodySearch *search, Matches *matches, size_t most) {
  unsigned runs = search->pattern->run_count;
  Arena *arena = search->body->arena;
  for (unsigned run = runs; run-- > 0;) {
    drop_unfit(search, run);
    for (unsigned later = run + 1; runs > 2 && search->body->takes_shortcuts && later < runs; later++)
      drop_without_partner(search, run, later);
  }
  for (unsigned run = 1; run < runs; run++) file_under(search, run, search->shared[run]);
  if (runs > 1 && search->body->takes_shortcuts) search->outcomes = arena_zeros(arena, Outcome, search->count);
  matches->count = 0;
  Bindings bindings;
  bindings.bound = bindings.stale = 0;
  const FiledList *starts = &search->occurrences[0];
  for (size_t i = 0; i < starts->count && matches->count < most && search->tries_left >= 0 && !arena->failed; i++) {
    Match match = {0};
    if (match_from(search, 0, starts->items[i].at, &bindings, &match)) arena_push(arena, matches, match);
  }
}

static void find_matches(BodySearch *search, MeaningMemo *memo, Matches *matches) {
  const Pattern *pattern = search->pattern;
  Body *body = search->body;
  if (!find_solid(search) || !find_occurrences(search)) return;
  if (!body_prepare(body, PART_BASIC_BLOCKS, memo) || !find_stretches(search)) return;
  if (pattern->run_count > 1) changes_index(&search->changes);
  if (body->arena->failed) return;
  join_runs(search, matches, pattern->dead.count ? 1 : SIZE_MAX);
  if (!pattern->dead.count || !matches->count || !body_prepare(body, PART_LIVENESS, memo)) return;
  search->checks_dead = true;
  join_runs(search, matches, SIZE_MAX);
}

BodySearch *match_body(const Pattern *pattern, Body *body, const MnemonicFit *fits, MeaningMemo *memo, Matches *matches,
                       Error *error) {
  BodySearch *search = arena_array(body->arena, BodySearch, 1);
  if (search) {
    *search = (BodySearch){pattern,
                           body,
                           (uint32_t)body->instructions.count,
                           fits,
                           .changes = {body, convention_of(body)},
                           .tries_left = LEAST_TRIES + (int64_t)body->instructions.count * TRIES_PER_INSTRUCTION};
    for (uint32_t run = 0, earlier = 0; run < pattern->run_count; earlier |= pattern->runs[run++].variables) {
      search->shared[run] = pattern->runs[run].variables & earlier;
      search->reused |= search->shared[run];
    }
    for (size_t i = 0; i < pattern->dead.count; i++)
      search->reused |= (uint32_t)(pattern->dead.items[i].kind == ATOM_VARIABLE) << pattern->dead.items[i].variable;
    find_matches(search, memo, matches);
  }
  if (!search || body->arena->failed) {
    fail_memory(error);
  } else if (search->tries_left < 0) {
    fail(error, "the pattern has too many ways to go on in %.*s: spell out more of it, or use fewer of '...'",
         TEXT_ARGS(listing_name(body->listing)));
  }
  return error->kind ? NULL : search;
}

void match_explain(const BodySearch *search, const Match *match, uint32_t steps[MOST_STEPS], Bindings *bindings) {
  bindings->bound = bindings->stale = 0;
  for (unsigned run = 0; run < search->pattern->run_count; run++)
    match_run(search, run, match->starts[run], bindings, steps);
  assert(steps[search->pattern->step_count - 1] == match->last);
}
