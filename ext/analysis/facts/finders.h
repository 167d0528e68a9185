// What the finders of facts share.
#pragma once

#include "analysis/facts/facts.h"
#include "base/hash_map.h"

typedef struct {
  Workbench *bench; // its arena is for work, and remembers a lack of memory
  Arena *arena;     // for the facts
  Facts *facts;
  Buffer scratch;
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

void find_counts(Finder *finder);
void find_calls(Finder *finder);
void find_checks(Finder *finder);
void find_local_moves(Finder *finder);
bool find_edits(Finder *finder, Error *error);
void find_edited_names(Finder *finder, const Hunks *hunks); // a part of find_edits
