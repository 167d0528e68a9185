// A HashMap for a number of keys that is not known beforehand. A zeroed map is empty.
#pragma once

#include "base/hash_map.h"

typedef struct {
  Arena arena;
  HashMap slots;
  uint32_t count;
} GrowingMap;

// Keys are numbered from 1, in the order in which they are first added.
uint32_t growing_map_add(GrowingMap *map, uint64_t key);        // 0 without memory
uint32_t growing_map_find(const GrowingMap *map, uint64_t key); // 0 if it was never added
void growing_map_free(GrowingMap *map);

static inline void growing_map_prefetch(const GrowingMap *map, uint64_t key) {
  if (!map->count) return;
  __builtin_prefetch(&map->slots.keys[key & map->slots.mask]);
  __builtin_prefetch(&map->slots.values[key & map->slots.mask]);
}
