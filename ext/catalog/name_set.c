#include "catalog/name_set.h"

static uint16_t hint_of(const Name *name) {
  return (uint16_t)(name->hash >> 48 | 1);
}

static size_t find_slot(const NameSet *set, const Name *name) {
  size_t at = (size_t)name->hash & (set->size - 1);
  for (; set->hints[at]; at = (at + 1) & (set->size - 1)) {
    const Name *other = set->hints[at] == hint_of(name) ? set->slots[at] : NULL;
    if (other && text_equal((Text){other->text, other->length}, (Text){name->text, name->length})) break;
  }
  return at;
}

static void put(NameSet *set, size_t at, const Name *name) {
  set->slots[at] = name;
  set->hints[at] = hint_of(name);
  set->count++;
}

bool name_set_reserve(NameSet *set, size_t names) {
  if (names < set->size - set->size / 4) return true;
  NameSet grown = {.size = MAX_OF(set->size, 64)};
  while (names >= grown.size - grown.size / 4) grown.size *= 2;
  grown.slots = malloc(grown.size * sizeof *grown.slots);
  grown.hints = calloc(grown.size, sizeof *grown.hints);
  if (!grown.slots || !grown.hints) {
    name_set_free(&grown);
    return false;
  }
  for (size_t i = 0; i < set->size; i++) {
    if (set->hints[i]) put(&grown, find_slot(&grown, set->slots[i]), set->slots[i]);
  }
  NameSet outgrown = *set;
  *set = grown;
  name_set_free(&outgrown);
  return true;
}

const Name *name_set_intern(NameSet *set, const Name *name, Arena *arena) {
  if (!name_set_reserve(set, set->count + 1)) return NULL;
  size_t at = find_slot(set, name);
  if (set->hints[at]) return set->slots[at];
  size_t size = offsetof(Name, text) + name->length;
  Name *copy = arena_alloc(arena, 1, size);
  if (copy) put(set, at, memcpy(copy, name, size));
  return copy;
}

void name_set_free(NameSet *set) {
  free(set->slots);
  free(set->hints);
  *set = (NameSet){0};
}
