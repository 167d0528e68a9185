// What the finders of facts share.
#pragma once

#include "analysis/facts/facts.h"
#include "base/hash_map.h"

typedef struct {
  uint32_t instruction;
  ptrdiff_t callee; // a number for it
} InlinedCall;

typedef struct {
  bool is_found;
  int inliner;               // the side that inlines more, or UNKNOWN
  VECTOR(InlinedCall) calls; // of the other side
} Inlining;

typedef struct {
  Workbench *bench; // its arena is for work, and remembers a lack of memory
  Arena *arena;     // for the facts
  Facts *facts;
  Buffer scratch;
  int32_t effects[SIDES][FEATURES];     // from find_counts on
  Inlining inlining;                    // see find_inlining
  int32_t inlined_in_loops[SITE_KINDS]; // from find_loop_changes on
} Finder;

const Name *make_name(Finder *finder, Text text); // NULL for unknown text
void set_rows(Finder *finder, FactKind kind, const void *rows, size_t count);

// Counts on each side by a key, in the order in which the keys first come.
typedef struct {
  Text text;
  int32_t counts[SIDES];
  int32_t hunk;
  uint64_t form;
  int32_t indirect_delta;
  bool has_several_forms;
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
enum { ANY_LOOP = -2 };
const Inlining *find_inlining(Finder *finder); // on first use
// A callee that the other side calls in that loop, and the inliner does not. Sets `callees` to 0, 1, or 2 for several.
Text name_inlined(Finder *finder, int32_t loop, int32_t *callees);

// In the order in which they run.
void find_counts(Finder *finder);
void find_calls(Finder *finder);
void find_loop_changes(Finder *finder);
void find_checks(Finder *finder);
void find_local_moves(Finder *finder);
bool find_edits(Finder *finder, Error *error);
void find_edited_names(Finder *finder, const Hunks *hunks); // a part of find_edits
