// Sorted arrays of numbers, whose high bits are a key and whose low bits say where its item is.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/vector.h"

typedef VECTOR(uint64_t) SortedNumbers;

void sort_numbers(uint64_t *numbers, size_t count);
// The first place from `first` on that holds at least `number`; `end` if there is none.
size_t first_at_least(const uint64_t *numbers, size_t first, size_t end, uint64_t number);

static inline void sort_vector(const SortedNumbers *numbers) {
  if (numbers->count) sort_numbers(numbers->items, numbers->count);
}
static inline bool has_between(const SortedNumbers *numbers, uint64_t low, uint64_t high) {
  size_t at = first_at_least(numbers->items, 0, numbers->count, low);
  return at < numbers->count && numbers->items[at] <= high;
}
