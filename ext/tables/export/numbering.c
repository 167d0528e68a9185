#include "tables/export/numbering.h"

enum { KEYS_FETCHED_AHEAD = 32 };

int64_t numbering_id(Numbering *numbering, uint64_t key) {
  if (!key) return 0;
  if (numbering->recent.count == numbering->most_keys) {
    numbering->forgotten += numbering->recent.count;
    growing_map_free(&numbering->recent);
  }
  uint32_t number = growing_map_add(&numbering->recent, key);
  numbering->failed |= !number;
  return number ? numbering->forgotten + number : 0;
}

void numbering_replace(Numbering *numbering, uint64_t *keys, size_t count, size_t stride) {
  for (size_t i = 0, fetched = 0; i < count; i++) {
    for (; fetched < MIN_OF(count, i + KEYS_FETCHED_AHEAD); fetched++)
      growing_map_prefetch(&numbering->recent, keys[fetched * stride]);
    keys[i * stride] = (uint64_t)numbering_id(numbering, keys[i * stride]);
  }
}

void numbering_free(Numbering *numbering) {
  growing_map_free(&numbering->recent);
}
