// Instructions filed under keys, so that the next one with a key is found in logarithmic time.
#pragma once

#include "base/arena.h"

typedef struct {
  uint64_t key;
  uint32_t at;   // an instruction
  uint32_t last; // of those that belong with it
} Filed;

typedef VECTOR(Filed) FiledList; // in an arena

void filed_sort(FiledList *list);
// The first entry that is not before this key and instruction; the count if there is none.
size_t filed_from(const FiledList *list, uint64_t key, uint32_t at);
// The first instruction from `at` on that has the key; UINT32_MAX if there is none.
uint32_t filed_next(const FiledList *list, uint64_t key, uint32_t at);
