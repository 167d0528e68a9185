#include "tables/driver/pair_walk.h"

#include "tables/driver/dump_walk.h"
#include "tables/driver/find_comparison.h"
#include "tables/driver/helper_rules.h"

enum { TASK_BYTES = 512 << 10, FEWEST_PREFETCHED = 16 };

typedef struct {
  size_t pair;
  unsigned tiers;
  Facts facts;
  Text text;
} FoundFacts;

typedef struct Compared {
  size_t end;
  Arena arena;
  VECTOR(FoundFacts) found; // in the arena
} Compared;

static size_t pair_at(const PairWalk *walk, size_t place) {
  return walk->uses_chosen ? walk->chosen.items[place] : place;
}

static bool pending_may_be_wanted(const PairWalk *walk) {
  return walk->wanted <= STATUS_CHANGED || (walk->wanted == STATUS_UNKNOWN && walk->comparison->has_doubts);
}

static bool may_be_wanted(const PairWalk *walk, Status known) {
  return !walk->wanted || known == walk->wanted || (known == STATUS_PENDING && pending_may_be_wanted(walk));
}

static bool keeps_facts(const PairWalk *walk) {
  return walk->comparison->dumps[BASE]->index->takes_shortcuts;
}

// The bytes that would be read for the pair.
static size_t work_for(const PairWalk *walk, size_t pair) {
  const Comparison *comparison = walk->comparison;
  if (!may_be_wanted(walk, comparison_known_status(comparison, pair)) ||
      !(walk->write_text || comparison_lacks(comparison, pair, walk->needs)))
    return 0;
  size_t bytes = 1;
  for (int side = BASE; side < SIDES; side++) {
    const Listing *listing = comparison_listing(comparison, &comparison->pairs.items[pair], side);
    bytes += listing ? listing->length : 0;
  }
  return bytes;
}

// Works out all that the walk needs of the pair. `found` gets the facts that the comparison does not have yet.
static bool analyse(const PairWalk *walk, Workbench *bench, Arena *arena, FoundFacts *found, Error *error) {
  unsigned lacking = comparison_lacks(walk->comparison, found->pair, walk->needs);
  Verdict verdict;
  Couple couple = comparison_couple(walk->comparison, &walk->comparison->pairs.items[found->pair]);
  workbench_begin(bench, &couple);
  bench->loader.memo.helpers.rules = walk->helper_rules;
  if (!comparison_judge(walk->comparison, found->pair, lacking, bench, &verdict, error)) return false;
  found->tiers = verdict.status == STATUS_CHANGED ? lacking & NEED_FACTS : 0;
  return !found->tiers || facts_find(bench, found->tiers, arena, &found->facts, error);
}

// A failure is left for the cursor to meet, if it gets that far.
static void compare_ahead(void *context, size_t task, void *slot, void *bench) {
  const PairWalk *walk = context;
  Compared *ready = slot;
  arena_reset(&ready->arena);
  *ready = (Compared){.end = walk->task_starts.items[task + 1], .arena = ready->arena};
  Error ignored;
  Buffer text = {0};
  for (size_t place = walk->task_starts.items[task]; place < ready->end; place++) {
    if (!work_for(walk, pair_at(walk, place))) continue;
    FoundFacts found = {.pair = pair_at(walk, place)};
    ignored.kind = ERROR_NONE;
    if (!analyse(walk, bench, &ready->arena, &found, &ignored)) continue;
    buffer_clear(&text);
    if (walk->write_text && comparison_known_status(walk->comparison, found.pair) == STATUS_CHANGED &&
        walk->write_text(bench, &text, &ignored))
      found.text = arena_copy(&ready->arena, buffer_text(&text));
    if (found.tiers || found.text.data) arena_push(&ready->arena, &ready->found, found);
  }
  buffer_free(&text);
}

static bool take_compared(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  Progress progress = {"comparing", NULL, walk->next, walk->end};
  if (!may_continue_after(&cursor->connection->catalog.engine.interrupt, &progress, &cursor->error)) return false;
  const Compared *ready = walk->ready = pipeline_next(walk->pipeline);
  walk->ready_end = ready->end;
  for (size_t i = 0; keeps_facts(walk) && i < ready->found.count; i++) {
    const FoundFacts *found = &ready->found.items[i];
    if (found->tiers && !fact_store_keep(&walk->comparison->facts, found->pair, found->tiers, &found->facts))
      return fail_memory(&cursor->error);
  }
  return true;
}

static void free_compared(void *slot) {
  arena_free(&((Compared *)slot)->arena);
}

static void free_bench(void *bench) {
  workbench_free(bench);
}

// A plain loop, since every scan by status asks, and after the first there is nothing to do.
static bool has_pending_status(const PairWalk *walk) {
  for (size_t place = walk->next; place < walk->end; place++) {
    if (comparison_known_status(walk->comparison, pair_at(walk, place)) == STATUS_PENDING) return true;
  }
  return false;
}

static bool start_prefetching(PairWalk *walk, const Engine *engine) {
  static const Stage stage = {sizeof(Compared), sizeof(Workbench), compare_ahead, free_compared, free_bench};
  if (!walk->needs || walk->end - walk->next < FEWEST_PREFETCHED) return true;
  if (walk->needs == NEED_STATUS && (!pending_may_be_wanted(walk) || !has_pending_status(walk))) return true;
  size_t bytes = TASK_BYTES;
  for (size_t place = walk->next; place < walk->end; place++) {
    if (bytes >= TASK_BYTES && !vector_push(&walk->task_starts, place)) return false;
    bytes = (bytes >= TASK_BYTES ? 0 : bytes) + work_for(walk, pair_at(walk, place));
  }
  if (walk->task_starts.count < 2) return true;
  if (!vector_push(&walk->task_starts, walk->end)) return false;
  walk->pipeline = pipeline_start(&stage, walk, walk->task_starts.count - 1, engine->threads);
  return walk->pipeline != NULL;
}

static bool choose_listing(Cursor *cursor, int side, uint32_t position) {
  PairWalk *walk = cursor->state;
  uint32_t pair;
  if (!comparison_find_pair(walk->comparison, side, position, &pair, &cursor->error)) return false;
  // A pair's name and file are those of its diff side, if it has one.
  bool is_by_id = cursor->keys[KEY_BASE_ID].type || cursor->keys[KEY_DIFF_ID].type;
  if (pair == NO_LISTING ||
      (!is_by_id && side == BASE && walk->comparison->pairs.items[pair].listings[DIFF] != NO_LISTING))
    return true;
  return vector_push(&walk->chosen, pair) || fail_memory(&cursor->error);
}

static bool choose_by_id(Cursor *cursor, int side) {
  const Dump *dump = ((PairWalk *)cursor->state)->comparison->dumps[side];
  int64_t id = cursor->keys[side == BASE ? KEY_BASE_ID : KEY_DIFF_ID].integer;
  const Listing *listing = dump_listing(dump, id);
  return listing ? choose_listing(cursor, side, index_position(dump->index, listing))
                 : check_foreign_id(cursor, dump, id);
}

static bool choose_by_name_or_file(Cursor *cursor, int side) {
  Index *index = ((PairWalk *)cursor->state)->comparison->dumps[side]->index;
  Value name = cursor->keys[KEY_NAME];
  if (name.type) {
    if (!index_prepare_names(index)) return fail_memory(&cursor->error);
    for (uint32_t at = NO_LISTING; (at = index_next_named(index, name.text, at)) != NO_LISTING;) {
      if (!choose_listing(cursor, side, at)) return false;
    }
    return true;
  }
  const IndexedFile *file = index_find_file(index, cursor->keys[KEY_FILE].text);
  for (uint32_t i = 0; file && i < file->count; i++) {
    if (!choose_listing(cursor, side, file->first + i)) return false;
  }
  return true;
}

static int compare_pairs(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool choose_pairs(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  const Value *keys = cursor->keys;
  bool ok = true;
  walk->uses_chosen = true;
  if (keys[KEY_BASE_ID].type || keys[KEY_DIFF_ID].type) {
    ok = choose_by_id(cursor, keys[KEY_BASE_ID].type ? BASE : DIFF);
  } else if (keys[KEY_NAME].type || keys[KEY_FILE].type) {
    ok = choose_by_name_or_file(cursor, BASE) && choose_by_name_or_file(cursor, DIFF);
  } else {
    walk->uses_chosen = false;
  }
  if (walk->chosen.count > 1) qsort(walk->chosen.items, walk->chosen.count, sizeof(uint32_t), compare_pairs);
  walk->end = walk->uses_chosen ? walk->chosen.count : walk->comparison->pairs.count;
  return ok;
}

// While a pair's code is at hand, all is worked out that the rest of the statement will ask of it. Edits cost so much
// more than the rest that they bring it along in any case, but for the proof.
static unsigned widen(unsigned needs, const Connection *connection) {
  if (needs & NEEDS_OF_CODE) needs |= (connection->planned_needs | connection->foreseen_needs) & NEEDS_OF_CODE;
  return needs & NEED_EDITS ? needs | NEEDS_OF_CODE : needs;
}

static bool prepare_tallies(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  for (int side = BASE; side < SIDES; side++) {
    if (!index_prepare_names(walk->comparison->dumps[side]->index)) return fail_memory(&cursor->error);
  }
  walk->helper_rules = connection_helper_rules(cursor->connection, &cursor->error);
  if (walk->helper_rules)
    fact_store_follow_rules(&walk->comparison->facts, walk->comparison->pairs.count, walk->helper_rules->hash);
  return walk->helper_rules;
}

bool pair_walk_start(Cursor *cursor, Status wanted) {
  PairWalk *walk = cursor->state;
  walk->comparison = find_comparison(cursor);
  if (!walk->comparison) return false;
  walk->comparison->references++;
  walk->wanted = wanted;
  walk->needs = cursor->needs | (wanted ? NEED_STATUS : 0);
  if (keeps_facts(walk)) walk->needs = widen(walk->needs, cursor->connection);
  if ((walk->needs & NEED_TALLIES) && !prepare_tallies(cursor)) return false;
  // The figures are in the index, unless a pair must be checked for damage first.
  if (!walk->comparison->has_doubts || (walk->needs & NEED_STATUS)) walk->needs &= ~(unsigned)NEED_FIGURES;
  return choose_pairs(cursor) &&
         (start_prefetching(walk, &cursor->connection->catalog.engine) || fail_memory(&cursor->error));
}

bool pair_walk_start_two(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  if (!cursor->arguments[BASE] || !cursor->arguments[DIFF])
    return fail(&cursor->error, "%s takes its ids in the query", cursor->table->name);
  walk->comparison = connection_compare_two(cursor->connection, cursor->arguments, &cursor->error);
  walk->end = 1;
  return walk->comparison != NULL;
}

bool pair_walk_load_two(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  if (!pair_walk_start_two(cursor)) return false;
  Couple couple = comparison_couple(walk->comparison, walk->comparison->pairs.items);
  walk->bench = calloc(1, sizeof *walk->bench);
  if (walk->bench) workbench_begin(walk->bench, &couple);
  return walk->bench || fail_memory(&cursor->error);
}

bool pair_walk_judge(Cursor *cursor, unsigned needs, Verdict *verdict) {
  const PairWalk *walk = cursor->state;
  // One parse serves all the columns that need the code.
  if (needs & NEEDS_OF_CODE) needs |= cursor->needs & (NEED_CHANGE | NEED_LINES | NEED_PROOF);
  return comparison_judge(walk->comparison, walk->pair, needs, &cursor->connection->bench, verdict, &cursor->error);
}

bool pair_walk_next(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  while (walk->next < walk->end) {
    if (walk->pipeline && walk->next >= walk->ready_end && !take_compared(cursor)) return false;
    walk->pair = pair_at(walk, walk->next++);
    if (walk->wanted) {
      Status known = comparison_known_status(walk->comparison, walk->pair);
      Verdict verdict = {.status = known & 7U};
      if (!may_be_wanted(walk, known)) continue;
      if (!known && !pair_walk_judge(cursor, NEED_STATUS, &verdict)) return false;
      if (verdict.status != walk->wanted) continue;
    }
    int side = pair_walk_listing(walk, DIFF) ? DIFF : BASE;
    cursor_set_listing(cursor, walk->comparison->dumps[side], pair_walk_listing(walk, side), NULL);
    cursor->rowid = (int64_t)((walk->comparison->serial << 32 | walk->comparison->serial >> 32) + walk->pair);
    return true;
  }
  return false;
}

const Facts *pair_walk_facts(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  FactStore *store = &walk->comparison->facts;
  if (!comparison_lacks(walk->comparison, walk->pair, cursor->needs & NEED_FACTS)) return store->of_pair[walk->pair];
  arena_reset(&walk->arena);
  FoundFacts found = {.pair = walk->pair};
  if (!analyse(walk, &cursor->connection->bench, &walk->arena, &found, &cursor->error)) return NULL;
  walk->found = found.facts;
  if (!keeps_facts(walk)) return &walk->found;
  if (fact_store_keep(store, walk->pair, found.tiers, &found.facts)) return store->of_pair[walk->pair];
  fail_memory(&cursor->error);
  return NULL;
}

Text pair_walk_text(Cursor *cursor) {
  const PairWalk *walk = cursor->state;
  for (size_t i = 0; walk->ready && i < walk->ready->found.count; i++) {
    const FoundFacts *found = &walk->ready->found.items[i];
    if (found->pair == walk->pair && found->text.data) return found->text;
  }
  Couple couple = comparison_couple(walk->comparison, &walk->comparison->pairs.items[walk->pair]);
  workbench_begin(&cursor->connection->bench, &couple);
  return walk->write_text(&cursor->connection->bench, &cursor->text, &cursor->error) ? buffer_text(&cursor->text)
                                                                                     : NO_TEXT;
}

void pair_walk_stop(Cursor *cursor) {
  PairWalk *walk = cursor->state;
  pipeline_stop(walk->pipeline);
  comparison_release(walk->comparison);
  vector_free(&walk->task_starts);
  vector_free(&walk->chosen);
  arena_free(&walk->arena);
  if (walk->bench) workbench_free(walk->bench);
  free(walk->bench);
}

Value get_side_id(Cursor *cursor, const Column *column) {
  const PairWalk *walk = cursor->state;
  const Listing *listing = pair_walk_listing(walk, (int)column->field);
  return listing ? signed_value(dump_id_of(walk->comparison->dumps[column->field], listing)) : NULL_VALUE;
}
