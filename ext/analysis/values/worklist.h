// A queue of the blocks that must be looked at again. Each is in it at most once.
#pragma once

#include "base/arena.h"

typedef struct {
  uint32_t *ring;
  bool *has;
  uint32_t size, first, count;
} Worklist;

static inline bool worklist_init(Worklist *work, Arena *arena, uint32_t blocks) {
  *work = (Worklist){arena_array(arena, uint32_t, blocks), arena_zeros(arena, bool, blocks), blocks, 0, 0};
  return work->ring && work->has;
}

static inline void worklist_add(Worklist *work, uint32_t block) {
  if (!work->has[block]) work->ring[(work->first + work->count++) % work->size] = block;
  work->has[block] = true;
}

static inline uint32_t worklist_take(Worklist *work) {
  uint32_t block = work->ring[work->first];
  work->first = (work->first + 1) % work->size;
  work->count--;
  work->has[block] = false;
  return block;
}
