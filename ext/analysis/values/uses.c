// Each write is followed forward, until all that it wrote has been replaced or is dead. So the work is the sum of the
// lengths of all live ranges, and needs no set of writes for each block.
#include "analysis/values/uses.h"

#include <stdlib.h>

#include "analysis/flow/basic_blocks.h"
#include "analysis/values/effects.h"

const char *const use_kind_names[] = {"operand", "argument", "result", "state"};

// What is left of the value at some place.
typedef struct {
  Pieces pieces;
  bool is_spoilt; // by a call, so that only an operand shows that it is still there
  uint32_t block;
} Trail;

// The trails of the current value that have entered a block.
typedef struct {
  Pieces seen[2]; // by is_spoilt
  uint32_t value;
} Visit;

typedef struct {
  const Body *body;
  const BasicBlocks *blocks;
  Families *touched; // for each block: what it reads, replaces or spoils
  Visit *visits;     // for each block, and one for the place where jumps through unprinted tables meet
  VECTOR(Trail) trails;
  VECTOR(Use) uses;
  size_t steps;
  // The value at hand.
  uint32_t value;
  int32_t definition;
  uint8_t family;
} Finder;

static bool is_over_limit(const Finder *finder) {
  return finder->uses.count > MOST_USES || finder->steps > MOST_USE_STEPS || finder->body->arena->failed;
}

static UseKind possible_kind(const Finder *finder, uint32_t index) {
  Category category = finder->body->meanings[index].category;
  if (category == CATEGORY_RETURN) return USE_RESULT;
  if (category == CATEGORY_CALL) return USE_ARGUMENT;
  if (category != CATEGORY_JUMP) return USE_STATE;
  return families_have(&finder->body->effects->handed_back, finder->family) ? USE_RESULT : USE_ARGUMENT;
}

static void add_use(Finder *finder, uint32_t index, UseKind kind) {
  arena_push(finder->body->arena, &finder->uses,
             (Use){(int32_t)index, finder->definition, finder->family, (uint8_t)kind});
}

static void enter(Finder *finder, Trail trail, uint32_t block) {
  Visit *visit = &finder->visits[block];
  if (visit->value != finder->value) *visit = (Visit){.value = finder->value};
  trail.pieces = pieces_without(trail.pieces, visit->seen[trail.is_spoilt]);
  visit->seen[trail.is_spoilt] = pieces_union(visit->seen[trail.is_spoilt], trail.pieces);
  trail.block = block;
  finder->steps++;
  if (!pieces_are_empty(trail.pieces)) arena_push(finder->body->arena, &finder->trails, trail);
}

// From an instruction to the end of its block.
static void follow(Finder *finder, Trail trail, uint32_t first) {
  const BasicBlock *block = &finder->blocks->items[trail.block];
  if (!families_have(&finder->touched[trail.block], finder->family)) first = block->end;
  for (uint32_t i = first; i < block->end; i++, finder->steps++) {
    const Effect *effect = &finder->body->effects->items[i];
    if (pieces_meet(effect->needs, trail.pieces)) {
      add_use(finder, i, USE_OPERAND);
    } else if (!trail.is_spoilt && pieces_meet(pieces_of_values(effect->may_need), trail.pieces)) {
      add_use(finder, i, possible_kind(finder, i));
    }
    if (finder->blocks->handler_of && finder->blocks->handler_of[i])
      enter(finder, trail, finder->blocks->handler_of[i]);
    trail.pieces = pieces_without(trail.pieces, effect->replaces);
    trail.is_spoilt |= families_have(&effect->spoils, finder->family);
    if (pieces_are_empty(trail.pieces) || !families_have(&finder->body->live_after[i], finder->family)) return;
  }
  if (!families_have(&finder->body->live_after[block->end - 1], finder->family)) return;
  for (uint32_t i = 0; i < block->successor_count; i++)
    enter(finder, trail, finder->blocks->successors[block->first_successor + i]);
  if (block->has_unseen_cases) enter(finder, trail, finder->blocks->count);
}

// The cases of a table that is not printed are among the blocks that nothing else reaches.
static bool may_be_case(const Finder *finder, uint32_t number) {
  const BasicBlock *block = &finder->blocks->items[number];
  return number && block->is_root && !block->is_filler && !block->handles_fault;
}

static void follow_trails(Finder *finder) {
  while (finder->trails.count && !is_over_limit(finder)) {
    Trail trail = finder->trails.items[--finder->trails.count];
    if (trail.block < finder->blocks->count) {
      follow(finder, trail, finder->blocks->items[trail.block].first);
      continue;
    }
    for (uint32_t i = 0; i < finder->blocks->count; i++, finder->steps++) {
      if (may_be_case(finder, i)) enter(finder, trail, i);
    }
  }
}

static void start_value(Finder *finder, int32_t definition, unsigned family) {
  finder->value++;
  finder->definition = definition;
  finder->family = (uint8_t)family;
}

static unsigned take_family(Families *set) {
  unsigned word = !set->bits[0];
  unsigned family = word * 64 + (unsigned)__builtin_ctzll(set->bits[word]);
  set->bits[word] &= set->bits[word] - 1;
  return family;
}

static void follow_entry_values(Finder *finder, Families needed) {
  const BasicBlocks *blocks = finder->blocks;
  bool has_unseen_cases = false;
  for (uint32_t i = 0; i < blocks->count; i++) has_unseen_cases |= blocks->items[i].has_unseen_cases;
  bool roots_are_cases = has_unseen_cases && !finder->body->has_groups && finder->body->listing->extent == EXTENT_WHOLE;
  while (!families_are_empty(needed)) {
    start_value(finder, UNKNOWN, take_family(&needed));
    for (uint32_t i = 0; i < blocks->count; i++) {
      const BasicBlock *block = &blocks->items[i];
      if (!i || block->follows_gap || (may_be_case(finder, i) && !roots_are_cases))
        enter(finder, (Trail){.pieces = pieces_of_family(finder->family)}, i);
    }
    follow_trails(finder);
  }
}

static void follow_writes(Finder *finder, uint32_t index) {
  const Effect *effect = &finder->body->effects->items[index];
  Families written = families_common(families_of(effect->changes), finder->body->live_after[index]);
  while (!families_are_empty(written)) {
    start_value(finder, (int32_t)index, take_family(&written));
    Trail trail = {pieces_common(effect->changes, pieces_of_family(finder->family)),
                   families_have(&effect->unlikely, finder->family), finder->blocks->block_of[index]};
    follow(finder, trail, index + 1);
    follow_trails(finder);
  }
}

static int compare_uses(const void *first, const void *second) {
  const Use *a = first;
  const Use *b = second;
  if (a->family != b->family) return a->family - b->family;
  if (a->definition != b->definition) return a->definition < b->definition ? -1 : 1;
  return a->kind - b->kind;
}

// Sorts the uses of one instruction, of which there are mostly one or two.
static void sort_uses(Use *uses, size_t count) {
  enum { FEWEST_FOR_QSORT = 24 };
  if (count >= FEWEST_FOR_QSORT) qsort(uses, count, sizeof *uses, compare_uses);
  for (size_t i = 1; count < FEWEST_FOR_QSORT && i < count; i++) {
    Use use = uses[i];
    size_t at = i;
    for (; at && compare_uses(&uses[at - 1], &use) > 0; at--) uses[at] = uses[at - 1];
    uses[at] = use;
  }
}

// Sets `starts` to where each instruction's uses end.
static void group_by_instruction(const Finder *finder, Use *uses, uint32_t *starts) {
  for (size_t i = 0; i < finder->uses.count; i++) starts[finder->uses.items[i].instruction + 1]++;
  for (size_t i = 0; i < finder->body->instructions.count; i++) starts[i + 1] += starts[i];
  for (size_t i = 0; i < finder->uses.count; i++)
    uses[starts[finder->uses.items[i].instruction]++] = finder->uses.items[i];
}

// A write may reach a read by several trails, and then counts once.
static void put_in_order(const Finder *finder, Uses *result) {
  size_t instructions = finder->body->instructions.count;
  Use *uses = arena_array(finder->body->arena, Use, finder->uses.count);
  uint32_t *starts = arena_zeros(finder->body->arena, uint32_t, instructions + 1);
  if (!uses || !starts) return;
  group_by_instruction(finder, uses, starts);
  uint32_t kept = 0;
  for (uint32_t i = 0, at = 0; i < instructions; i++) {
    uint32_t end = starts[i];
    sort_uses(uses + at, end - at);
    for (starts[i] = kept; at < end; at++) {
      const Use *last = kept > starts[i] ? &uses[kept - 1] : NULL;
      if (!last || last->family != uses[at].family || last->definition != uses[at].definition) uses[kept++] = uses[at];
    }
  }
  starts[instructions] = kept;
  result->items = uses;
  result->count = kept;
  result->starts = starts;
}

void find_uses(Body *body) {
  static const Uses none;
  static const Use unknown = {UNKNOWN, UNKNOWN, NO_FAMILY, USE_STATE};
  static const Uses too_many = {.items = &unknown, .count = 1};
  body->uses = &none;
  if (!body->effects) return;
  const BasicBlocks *blocks = body->basic_blocks;
  Finder finder = {.body = body,
                   .blocks = blocks,
                   .touched = arena_zeros(body->arena, Families, blocks->count),
                   .visits = arena_zeros(body->arena, Visit, blocks->count + 1)};
  Uses *uses = arena_array(body->arena, Uses, 1);
  UseSpan *spans = arena_zeros(body->arena, UseSpan, body->instructions.count);
  if (body->arena->failed) return;
  Families needed = {{0}};
  for (uint32_t i = 0; i < body->instructions.count; i++) {
    const Effect *effect = &body->effects->items[i];
    Families own = families_of(all_needed(effect));
    Families lost = families_union(families_of(effect->replaces), effect->spoils);
    if (blocks->handler_of && blocks->handler_of[i]) lost = (Families){{UINT64_MAX, UINT64_MAX}};
    Families *touched = &finder.touched[blocks->block_of[i]];
    *touched = families_union(*touched, families_union(own, lost));
    needed = families_union(needed, own);
  }
  follow_entry_values(&finder, needed);
  for (uint32_t i = 0; i < body->instructions.count && !is_over_limit(&finder); i++) follow_writes(&finder, i);
  body->uses = &too_many;
  if (is_over_limit(&finder)) return;
  *uses = (Uses){.spans = spans};
  put_in_order(&finder, uses);
  for (uint32_t i = 0; i < uses->count; i++) {
    if (uses->items[i].definition == UNKNOWN) continue;
    UseSpan *span = &spans[uses->items[i].definition];
    *span = (UseSpan){span->end ? span->first : i, i + 1};
  }
  body->uses = uses;
}
