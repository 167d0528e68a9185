// Gives ids to keys, from 1, in bounded memory: past a limit the keys are forgotten, and one that comes again is new.
#pragma once

#include "base/growing_map.h"

typedef struct {
  uint32_t most_keys;
  GrowingMap recent;
  int64_t forgotten;
  bool failed; // for want of memory
} Numbering;

// The key 0 stands for nothing, and has the id 0.
int64_t numbering_id(Numbering *numbering, uint64_t key);
// Replaces each of the keys, which lie `stride` apart, by its id. That is far faster than one by one.
void numbering_replace(Numbering *numbering, uint64_t *keys, size_t count, size_t stride);
void numbering_free(Numbering *numbering);
