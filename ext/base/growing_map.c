#include "base/growing_map.h"

static bool grow(GrowingMap *map) {
  GrowingMap grown = {.count = map->count};
  if (map->count > UINT32_MAX / 2 || !hash_map_init(&grown.slots, &grown.arena, map->slots.mask + 1)) {
    arena_free(&grown.arena);
    return false;
  }
  for (size_t i = 0; map->count && i <= map->slots.mask; i++) {
    if (map->slots.values[i]) *hash_map_slot(&grown.slots, map->slots.keys[i]) = map->slots.values[i];
  }
  arena_free(&map->arena);
  *map = grown;
  return true;
}

uint32_t growing_map_add(GrowingMap *map, uint64_t key) {
  if (map->count >= map->slots.mask / 3 * 2 && !grow(map)) return 0;
  uint32_t *number = hash_map_slot(&map->slots, key);
  if (!*number) *number = ++map->count;
  return *number;
}

uint32_t growing_map_find(const GrowingMap *map, uint64_t key) {
  return map->count ? hash_map_find(&map->slots, key) : 0;
}

void growing_map_free(GrowingMap *map) {
  arena_free(&map->arena);
  *map = (GrowingMap){0};
}
