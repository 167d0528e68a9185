// A diff of two cases, as diffs.c finds it and sides.c takes it apart.
#pragma once

#include "formats/benchmarkdotnet/benchmarkdotnet.h"

typedef struct {
  Text content; // without margin, mark and indentation
  uint32_t number;
  BdnLine kind;
  char mark; // `-`, `+` or 0
} DiffLine;

typedef struct {
  Text method;   // as the title names it; unknown without one
  Text cases[2]; // the lines below the title: the base's, then the diff's
  VECTOR(DiffLine) lines;
  bool is_cut; // its fence is not closed
} CaseDiff;

// Adds the listings of the side whose lines are not marked with `hidden_mark`.
void bdn_add_side(Batch *batch, const CaseDiff *diff, Traits traits, char hidden_mark);
