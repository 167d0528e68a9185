// Pairs the files of two dumps, and has threads match the listings of each pair of files.
#include "analysis/pairing/matching.h"
#include "base/pipeline.h"

enum { LISTINGS_PER_TASK = 4096 };

typedef struct {
  const Comparison *comparison;
  VECTOR(Group) groups;
  VECTOR(size_t) task_starts; // in `groups`, and their end
} Plan;

typedef struct {
  Pairs pairs;
  Error error;
} Slot;

// A file without listings is as good as missing: a run that died early leaves one.
static Pairing unpaired_in(const IndexedFile *base, const IndexedFile *diff) {
  if (!base || !diff) return UNPAIRED_FILE;
  if (base->is_unreadable || diff->is_unreadable) return UNPAIRED_UNREADABLE;
  return base->count && diff->count ? UNPAIRED_METHOD : UNPAIRED_FILE;
}

static bool add_file_group(Plan *plan, const IndexedFile *base, const IndexedFile *diff) {
  Group group = {.unpaired = unpaired_in(base, diff)};
  const IndexedFile *files[SIDES] = {base, diff};
  for (int side = BASE; side < SIDES; side++) {
    group.first[side] = files[side] ? files[side]->first : 0;
    group.count[side] = files[side] ? files[side]->count : 0;
  }
  return (!group.count[BASE] && !group.count[DIFF]) || vector_push(&plan->groups, group);
}

// A single file pairs with another, or with the only one of a directory that may have listings, unless the directory
// has its namesake.
static bool pairs_by_any_name(const Index *single, const Index *other) {
  if (!single->tree.is_single_file) return false;
  if (other->tree.is_single_file) return true;
  size_t candidates = 0;
  for (size_t i = 0; i < other->tree.files.count; i++) {
    if (other->files[i].is_unreadable || tree_find(&single->tree, other->tree.files.items[i].name)) return false;
    candidates += other->files[i].count != 0;
  }
  return candidates == 1;
}

static bool find_groups(Plan *plan) {
  const Comparison *comparison = plan->comparison;
  const Index *base = comparison->dumps[BASE]->index;
  const Index *diff = comparison->dumps[DIFF]->index;
  unsigned filtered = comparison->dumps[BASE]->filter.columns | comparison->dumps[DIFF]->filter.columns;
  if ((comparison->options & PAIR_IGNORE_FILES) || (filtered & 1U << FILTER_FILE) || pairs_by_any_name(base, diff) ||
      pairs_by_any_name(diff, base)) {
    return vector_push(
        &plan->groups,
        (Group){{0, 0}, {(uint32_t)base->listings.count, (uint32_t)diff->listings.count}, UNPAIRED_METHOD});
  }
  for (size_t b = 0, d = 0; b < base->tree.files.count || d < diff->tree.files.count;) {
    int order = b == base->tree.files.count ? 1
                : d == diff->tree.files.count
                    ? -1
                    : tree_compare_names(base->tree.files.items[b].name, diff->tree.files.items[d].name);
    if (!add_file_group(plan, order <= 0 ? &base->files[b++] : NULL, order >= 0 ? &diff->files[d++] : NULL))
      return false;
  }
  return true;
}

static bool plan_tasks(Plan *plan) {
  if (!find_groups(plan)) return false;
  size_t load = LISTINGS_PER_TASK;
  for (size_t i = 0; i < plan->groups.count; i++) {
    if (load >= LISTINGS_PER_TASK && !vector_push(&plan->task_starts, i)) return false;
    load =
        (load >= LISTINGS_PER_TASK ? 0 : load) + plan->groups.items[i].count[BASE] + plan->groups.items[i].count[DIFF];
  }
  return vector_push(&plan->task_starts, plan->groups.count);
}

static void run_task(void *context, size_t task, void *content, void *matcher) {
  const Plan *plan = context;
  Slot *slot = content;
  slot->pairs.count = 0;
  for (size_t i = plan->task_starts.items[task]; i < plan->task_starts.items[task + 1]; i++) {
    if (!match_group(matcher, plan->comparison, &plan->groups.items[i], &slot->pairs, &slot->error)) return;
  }
}

static void free_slot(void *slot) {
  vector_free(&((Slot *)slot)->pairs);
}

static void free_matcher(void *matcher) {
  matcher_free(matcher);
}

static bool take_pairs(Comparison *comparison, const Slot *slot, Error *error) {
  if (slot->error.kind) return fail_as(error, &slot->error);
  if (!vector_reserve(&comparison->pairs, comparison->pairs.count + slot->pairs.count)) return fail_memory(error);
  for (size_t i = 0; i < slot->pairs.count; i++) {
    comparison->pairs.items[comparison->pairs.count++] = slot->pairs.items[i];
    comparison->has_doubts |= slot->pairs.items[i].is_in_doubt;
  }
  return true;
}

bool comparison_pair_up(Comparison *comparison, const Engine *engine, Error *error) {
  static const Stage stage = {sizeof(Slot), sizeof(Matcher), run_task, free_slot, free_matcher};
  Plan plan = {.comparison = comparison};
  Pipeline *pipeline =
      plan_tasks(&plan) ? pipeline_start(&stage, &plan, plan.task_starts.count - 1, engine->threads) : NULL;
  bool ok = pipeline || fail_memory(error);
  for (const Slot *slot; ok && (slot = pipeline_next(pipeline)) != NULL;) {
    ok = take_pairs(comparison, slot, error) && may_continue(&engine->interrupt, error);
  }
  pipeline_stop(pipeline);
  vector_free(&plan.groups);
  vector_free(&plan.task_starts);
  return ok;
}
