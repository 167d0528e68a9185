// Pairs the listings of one file on each side, or of all files. docs/diff.md gives the steps.
#pragma once

#include "analysis/pairing/comparison.h"

typedef struct {
  uint32_t first[SIDES], count[SIDES]; // listings
  Pairing unpaired;                    // what to say of a listing that finds no partner
} Group;

typedef VECTOR(Pair) Pairs;

// A thread's memory for matching. A zeroed one is ready.
typedef struct {
  Workbench bench;
  Arena arena;
  Buffer respelled, folded;
} Matcher;

bool match_group(Matcher *matcher, const Comparison *comparison, const Group *group, Pairs *pairs, Error *error);
void matcher_free(Matcher *matcher);
