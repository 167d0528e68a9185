#include "base/sorted.h"

#include <stdlib.h>

static int compare_numbers(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void sort_numbers(uint64_t *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, compare_numbers);
}

size_t first_at_least(const uint64_t *numbers, size_t first, size_t end, uint64_t number) {
  while (first < end) {
    size_t middle = first + (end - first) / 2;
    if (numbers[middle] < number) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}
