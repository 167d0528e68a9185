// Pairs the hot loops of the two sides by what their own instructions have in common, the likeliest first, and keeps
// those that differ. Order is a weak hint, since a JIT may lay loops out anew.
#include "analysis/facts/finders.h"
#include "base/hash.h"

enum { BUCKETS = 64, NEIGHBOURS = 24 };

typedef struct {
  int32_t number; // in body->loops
  int32_t partner;
  uint16_t buckets[BUCKETS];
} Sketch;

typedef struct {
  Sketch *items;
  int32_t count;
} Sketches;

typedef struct {
  double likeness;
  int32_t places[SIDES];
} Candidate;

static void add_feature(Sketch *sketch, uint64_t hash) {
  uint16_t *bucket = &sketch->buckets[hash % BUCKETS];
  if (*bucket < UINT16_MAX) ++*bucket;
}

static Sketches sketch_loops(Finder *finder, int side) {
  const Body *body = &finder->bench->bodies[side];
  Sketches sketches = {arena_zeros(body->arena, Sketch, body->loops->count), 0};
  int32_t *place_of = arena_array(body->arena, int32_t, body->loops->count);
  if (!sketches.items || !place_of) return sketches;
  for (int32_t i = 0; i < (int32_t)body->loops->count; i++) {
    place_of[i] = sketches.count;
    if (is_hot_loop(body, i)) sketches.items[sketches.count++] = (Sketch){.number = i, .partner = UNKNOWN};
  }
  for (uint32_t i = 0; sketches.count && i < body->instructions.count; i++) {
    const Meaning *meaning = &body->meanings[i];
    int32_t loop = loop_of_instruction(body, i);
    if (!is_hot_loop(body, loop) || meaning->category == CATEGORY_PADDING) continue;
    // A branch may have been reversed.
    uint64_t hash = meaning->category == CATEGORY_BRANCH ? 0 : hash_text(body->instructions.items[i].mnemonic);
    if (meaning->callee.data) hash = callee_key(finder, side, meaning->callee);
    add_feature(&sketches.items[place_of[loop]], hash_mix(hash, (uint64_t)(meaning->reads_memory + 2)));
  }
  return sketches;
}

static double likeness_of(const Sketch *base, const Sketch *diff) {
  uint32_t common = 0;
  uint32_t sizes[SIDES] = {1, 1};
  for (size_t i = 0; i < BUCKETS; i++) {
    common += MIN_OF(base->buckets[i], diff->buckets[i]);
    sizes[BASE] += base->buckets[i];
    sizes[DIFF] += diff->buckets[i];
  }
  return (common + 1) / sqrt((double)sizes[BASE] * sizes[DIFF]);
}

static int compare_candidates(const void *a, const void *b) {
  const Candidate *first = a;
  const Candidate *second = b;
  if (first->likeness != second->likeness) return first->likeness > second->likeness ? -1 : 1;
  int side = first->places[BASE] == second->places[BASE] ? DIFF : BASE;
  return first->places[side] - second->places[side];
}

static void pair_loops(Arena *arena, const Sketches sides[SIDES]) {
  const double least_likeness = 0.3;
  const double weight_of_order = 0.1;
  VECTOR(Candidate) candidates = {0};
  for (int32_t base = 0; base < sides[BASE].count; base++) {
    double middle = (base + 0.5) * sides[DIFF].count / sides[BASE].count;
    int32_t end = MIN_OF((int32_t)middle + NEIGHBOURS, sides[DIFF].count);
    for (int32_t diff = MAX_OF((int32_t)middle - NEIGHBOURS, 0); diff < end; diff++) {
      double likeness = likeness_of(&sides[BASE].items[base], &sides[DIFF].items[diff]);
      double distance = fabs(diff + 0.5 - middle) / sides[DIFF].count;
      if (likeness >= least_likeness)
        arena_push(arena, &candidates, (Candidate){likeness - weight_of_order * distance, {base, diff}});
    }
  }
  if (candidates.count) qsort(candidates.items, candidates.count, sizeof(Candidate), compare_candidates);
  for (size_t i = 0; i < candidates.count; i++) {
    Sketch *base = &sides[BASE].items[candidates.items[i].places[BASE]];
    Sketch *diff = &sides[DIFF].items[candidates.items[i].places[DIFF]];
    if (base->partner != UNKNOWN || diff->partner != UNKNOWN) continue;
    base->partner = diff->number;
    diff->partner = base->number;
  }
}

typedef VECTOR(LoopChange) LoopChanges;

// A loop that only the larger side has may be that of any callee. A site that none of them can hold is new.
static void note_inlining(Finder *finder, const int32_t numbers[SIDES], LoopChange *change) {
  int larger = change->counts[BASE].instructions > change->counts[DIFF].instructions ? BASE : DIFF;
  bool has_partner = numbers[!larger] != UNKNOWN;
  const LostCalls *lost = find_lost_calls(finder, !larger, has_partner);
  if (lost && has_partner) lost += 1 + numbers[!larger];
  if (!lost || !lost->first) return;
  for (SiteKind kind = 0; kind < SITE_KINDS; kind++) {
    if (change->counts[larger].sites[kind] > change->counts[!larger].sites[kind] && !(lost->kinds >> kind & 1)) return;
  }
  change->replaces_call = has_partner && larger == DIFF;
  if (!may_inline_more(finder, larger)) return;
  change->inliner = larger;
  change->callee = make_name(finder, lost->name);
  for (SiteKind kind = 0; kind < SITE_KINDS; kind++) {
    int32_t gained = change->counts[larger].sites[kind] - change->counts[!larger].sites[kind];
    if (gained <= 0) continue;
    LostCalls *callees = &finder->inlined_in_loops[kind].callees;
    bool are_several =
        lost->are_several || callees->are_several || (callees->first && !text_equal(callees->name, lost->name));
    if (!callees->name.data) *callees = *lost;
    callees->are_several = are_several;
    finder->inlined_in_loops[kind].delta += larger == DIFF ? gained : -gained;
  }
}

static void add_change(Finder *finder, const int32_t numbers[SIDES], LoopChanges *changes) {
  LoopChange change = {.inliner = UNKNOWN};
  for (int side = BASE; side < SIDES; side++) {
    const Body *body = &finder->bench->bodies[side];
    change.labels[side] = loop_label(body, numbers[side]);
    if (numbers[side] == UNKNOWN) continue;
    change.depth = body->loops->items[numbers[side]].depth;
    change.counts[side] = body->sites->loops[numbers[side]].own;
  }
  if (memcmp(&change.counts[BASE], &change.counts[DIFF], sizeof(LoopCounts)) == 0) return;
  note_inlining(finder, numbers, &change);
  const LostCalls *gained =
      change.counts[DIFF].calls > change.counts[BASE].calls ? find_lost_calls(finder, DIFF, true) : NULL;
  change.has_new_callee = gained && gained[1 + numbers[DIFF]].has_own;
  arena_push(&finder->bench->arena, changes, change);
}

void find_loop_changes(Finder *finder) {
  if (!finder->effects[BASE][EFFECT_LOOP] && !finder->effects[DIFF][EFFECT_LOOP]) return;
  Sketches sides[SIDES] = {sketch_loops(finder, BASE), sketch_loops(finder, DIFF)};
  pair_loops(&finder->bench->arena, sides);
  LoopChanges changes = {0};
  for (const Sketch *diff = sides[DIFF].items; diff != sides[DIFF].items + sides[DIFF].count; diff++)
    add_change(finder, (int32_t[]){diff->partner, diff->number}, &changes);
  for (const Sketch *base = sides[BASE].items; base != sides[BASE].items + sides[BASE].count; base++) {
    if (base->partner == UNKNOWN) add_change(finder, (int32_t[]){base->number, UNKNOWN}, &changes);
  }
  set_rows(finder, FACT_LOOPS, changes.items, changes.count);
}
