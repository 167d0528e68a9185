// A map from hashes to numbers, in an arena, with room for a known number of keys.
#pragma once

#include "base/arena.h"

typedef struct {
  uint64_t *keys;
  uint32_t *values; // 0 marks a free slot
  size_t mask;
} HashMap;

static inline bool hash_map_init(HashMap *map, Arena *arena, size_t most_keys) {
  size_t size = 4;
  while (size < most_keys + most_keys / 2 + 1) size *= 2;
  *map = (HashMap){arena_array(arena, uint64_t, size), arena_zeros(arena, uint32_t, size), size - 1};
  return map->keys && map->values;
}

static inline size_t hash_map_place(const HashMap *map, uint64_t key) {
  size_t at = (size_t)key & map->mask;
  while (map->values[at] && map->keys[at] != key) at = (at + 1) & map->mask;
  return at;
}

// 0 if the key has no value. It changes nothing, so threads may share the map.
static inline uint32_t hash_map_find(const HashMap *map, uint64_t key) {
  return map->values[hash_map_place(map, key)];
}

// The key's value, which is 0 until the caller stores another.
static inline uint32_t *hash_map_slot(const HashMap *map, uint64_t key) {
  size_t at = hash_map_place(map, key);
  map->keys[at] = key;
  return &map->values[at];
}
