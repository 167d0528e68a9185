// What the finders of facts share.
#pragma once

#include "analysis/facts/facts.h"
#include "base/hash_map.h"

// The methods that one side calls more often than the other.
typedef struct {
  const struct Tallied *first; // NULL if there is none
  Text name;                   // of the first that has one
  unsigned kinds;              // of the sites that they may hold, as bits
  bool are_several;
  bool has_own; // the other side never calls one of them
} LostCalls;

typedef struct {
  Workbench *bench; // its arena is for work, and remembers a lack of memory
  Arena *arena;     // for the facts
  Facts *facts;
  Error *error;
  Buffer scratch;
  int32_t effects[SIDES][FEATURES];      // from find_counts on
  const LostCalls *lost_calls[SIDES][2]; // see find_lost_calls
  struct {
    int32_t delta;
    LostCalls callees;
  } inlined_in_loops[SITE_KINDS]; // from find_loop_changes on
} Finder;

const Name *make_name(Finder *finder, Text text); // NULL for unknown text
void set_rows(Finder *finder, FactKind kind, const void *rows, size_t count);

// Counts on each side by a key, in the order in which the keys first come.
typedef struct Tallied {
  Text text;
  int32_t counts[SIDES];
  int32_t hunk;
  uint64_t form;
  int32_t indirect_delta;
  bool has_several_forms;
  bool has_kinds; // of a callee: `kinds` is worked out
  unsigned kinds;
} Tallied;

typedef struct {
  HashMap places;
  Tallied *items;
  size_t count;
} Tally;

bool tally_init(Tally *tally, Arena *arena, size_t most_keys);
Tallied *tally_add(Tally *tally, uint64_t key, int side);
int compare_texts(Text a, Text b); // as SQLite's BINARY does

uint64_t callee_key(Finder *finder, int side, Text callee); // the same on both sides; 0 for one without a name

static inline size_t count_calls(const Finder *finder) {
  return (size_t)finder->effects[BASE][EFFECT_CALL] + (size_t)finder->effects[DIFF][EFFECT_CALL];
}

// inlining.c
bool may_inline_more(const Finder *finder, int side);
// In the whole listing, or in its hot loops; then the items from 1 on are for each loop. NULL without memory.
const LostCalls *find_lost_calls(Finder *finder, int caller, bool is_for_loops);

// In the order in which they run.
void find_counts(Finder *finder);
void find_calls(Finder *finder);
void find_loop_changes(Finder *finder);
void find_checks(Finder *finder);
void find_local_moves(Finder *finder);
bool find_edits(Finder *finder, Error *error);
void find_edited_names(Finder *finder, const Hunks *hunks); // a part of find_edits
