// Keeps each distinct name once. A zeroed set is empty.
#pragma once

#include "base/arena.h"
#include "model/listing.h"

typedef struct {
  const Name **slots;
  uint16_t *hints; // for each slot, bits of its name's hash, so that a probe need not visit the name; 0 if it is free
  size_t size, count;
} NameSet;

const Name *name_set_intern(NameSet *set, const Name *name, Arena *arena); // the lasting copy; NULL without memory
// Interning waits on memory. This starts fetching what it will need for the name. GCC drops a call that only
// prefetches.
__attribute__((always_inline)) static inline void name_set_prefetch(const NameSet *set, const Name *name) {
  __builtin_prefetch(&set->hints[name->hash & (set->size - 1)]);
  __builtin_prefetch(&set->slots[name->hash & (set->size - 1)]);
}
bool name_set_reserve(NameSet *set, size_t names);
void name_set_free(NameSet *set); // the names stay in their arena
