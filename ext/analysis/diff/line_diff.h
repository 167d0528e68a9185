// Every line of two listings, side by side.
#pragma once

#include "analysis/diff/hunks.h"

typedef struct {
  Text text;
  int32_t instruction, block; // or UNKNOWN
  int32_t run;                // of an edited line, from 0, unless the rung is `nothing`
  int32_t partner;            // the line that the alignment pairs it with, or UNKNOWN
  bool is_edit;
} Line;

typedef struct {
  char op;              // = - + or ~
  int32_t hunk, run;    // from 1; UNKNOWN unless the op is - or +
  int32_t lines[SIDES]; // UNKNOWN on a side that has none
} LinePair;

typedef struct {
  Hunks hunks; // unless the rung is `nothing`
  VECTOR(Line) lines[SIDES];
  VECTOR(LinePair) rows;
} LineDiff;

// For the bench's couple; the result lives in its arena.
bool line_diff_build(Workbench *bench, Rung rung, LineDiff *diff, Error *error);

// For each row, how far it is from a row of code that differs. UNKNOWN if none does, and before the code.
int32_t *line_diff_find_distances(const LineDiff *diff, Arena *arena);

enum { USUAL_CONTEXT = 3 };

// As a unified diff. A line that differs only in what is left out is context, and is shown as the base has it.
void line_diff_write_unified(const LineDiff *diff, size_t context, Buffer *into);
