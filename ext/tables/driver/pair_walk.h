// The pairs that a cursor covers, found by id, name or file where it has such a key. In a scan, threads compare the
// pairs ahead of the cursor, and do only what the query's columns need.
#pragma once

#include "base/pipeline.h"
#include "tables/driver/table.h"

typedef struct {
  Comparison *comparison;
  unsigned needs;
  const HelperRules *helper_rules; // if it needs tallies
  Status wanted;                   // STATUS_PENDING for any
  size_t pair;                     // the current one
  size_t next, end;
  VECTOR(uint32_t) chosen; // if a key picks the pairs, `next` and `end` are places in this
  bool uses_chosen;
  bool (*write_text)(Workbench *bench, Buffer *text, Error *error); // optional, of a changed pair; from any thread

  Pipeline *pipeline;
  VECTOR(size_t) task_starts;
  const struct Compared *ready; // the task whose results were taken last
  size_t ready_end;
  Arena arena; // for facts that no thread found
  Facts found;
  Workbench *bench; // holds the pair after pair_walk_load_two
} PairWalk;

// clang-format off
#define COMPARISON_ARGUMENTS \
  {"base", "A path or an open dump; alone, a posted diff. Without it, the dumps of `jit_compare`.", false}, \
  {"diff", "A path or an open dump.", false}, \
  {"options", "Words: `exact` pairs equal names only, and `ignore-files` pairs across files.", false}
#define TWO_LISTING_ARGUMENTS {"base_id", "The `method_id` of any listing.", true}, {"diff_id", "That of any other.", true}
#define ID_COLUMNS \
  {"base_id", TYPE_INTEGER, get_side_id, BASE, .key = KEY_BASE_ID, .doc = "The `method_id` on the base side."}, \
  {"diff_id", TYPE_INTEGER, get_side_id, DIFF, .key = KEY_DIFF_ID, .doc = "The `method_id` on the diff side."}
// clang-format on

// The cursor's state must start with its PairWalk.
bool pair_walk_start(Cursor *cursor, Status wanted);
bool pair_walk_start_two(Cursor *cursor); // the one pair that TWO_LISTING_ARGUMENTS name; none if an id is NULL
bool pair_walk_load_two(Cursor *cursor);  // the same, on a bench of its own; false if there is none
bool pair_walk_next(Cursor *cursor);      // sets the cursor's listing to the diff side's, else the base's
void pair_walk_stop(Cursor *cursor);

static inline const Listing *pair_walk_listing(const PairWalk *walk, int side) {
  return comparison_listing(walk->comparison, &walk->comparison->pairs.items[walk->pair], side);
}
bool pair_walk_judge(Cursor *cursor, unsigned needs, Verdict *verdict);
const Facts *pair_walk_facts(Cursor *cursor); // of a changed pair, and good until the next; NULL after an error
Text pair_walk_text(Cursor *cursor);          // what `write_text` gives for it; unknown after an error
Value get_side_id(Cursor *cursor, const Column *column);
