// What two sequences of hashes have in common.
#pragma once

#include "base/arena.h"

typedef struct {
  const uint64_t *keys;
  bool *unmatched; // the result; starts all false
  size_t count;
} Sequence;

// Marks all but a common subsequence, which is a longest one unless finding that would cost too much.
void lcs_mark(Sequence a, Sequence b, Arena *arena);
