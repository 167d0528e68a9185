// The hunks of a changed pair, each with a signature that the same edit has in any other method.
#pragma once

#include "analysis/diff/couple.h"

typedef struct {
  int32_t hunk;
  Text text[SIDES];     // the lines removed and added; unknown if there are none
  int32_t first[SIDES]; // the first and last instruction among them, or UNKNOWN
  int32_t last[SIDES];
  int32_t instructions[SIDES];
  Text signature;
} Edit;

typedef VECTOR(Edit) Edits;

// For the loaded couple. The edits and their texts go to `arena`.
bool edits_find(Workbench *bench, const Couple *couple, Arena *arena, Edits *edits, Error *error);
