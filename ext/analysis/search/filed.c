#include "analysis/search/filed.h"

static bool is_before(const Filed *entry, uint64_t key, uint32_t at) {
  return entry->key < key || (entry->key == key && entry->at < at);
}

static int compare_filed(const void *left, const void *right) {
  const Filed *a = left;
  const Filed *b = right;
  return is_before(b, a->key, a->at) - is_before(a, b->key, b->at);
}

void filed_sort(FiledList *list) {
  if (list->count) qsort(list->items, list->count, sizeof *list->items, compare_filed);
}

size_t filed_from(const FiledList *list, uint64_t key, uint32_t at) {
  size_t low = 0;
  for (size_t high = list->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (is_before(&list->items[middle], key, at)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

uint32_t filed_next(const FiledList *list, uint64_t key, uint32_t at) {
  size_t found = filed_from(list, key, at);
  return found < list->count && list->items[found].key == key ? list->items[found].at : UINT32_MAX;
}
