// Every block of two listings, side by side.
#pragma once

#include "analysis/diff/align.h"

typedef struct {
  int32_t blocks[SIDES]; // UNKNOWN on a side that has none
  bool is_changed;       // at `addresses`, where both sides have one
} BlockPair;

typedef VECTOR(BlockPair) BlockDiff;

// For the bench's couple; the result lives in its arena.
bool block_diff_build(Workbench *bench, BlockDiff *diff, Error *error);
