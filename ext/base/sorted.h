// Sorted arrays of numbers, whose high bits are a key and whose low bits say where its item is.
#pragma once

#include <stddef.h>
#include <stdint.h>

void sort_numbers(uint64_t *numbers, size_t count);
// The first place from `first` on that holds at least `number`; `end` if there is none.
size_t first_at_least(const uint64_t *numbers, size_t first, size_t end, uint64_t number);
