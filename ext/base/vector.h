// Growing arrays on the heap. A zeroed vector is empty; push and reserve return false when memory runs out.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define VECTOR(Type)                                                                                                   \
  struct {                                                                                                             \
    Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                      \
    size_t count, capacity;                                                                                            \
  }

// Returns the array, moved or not. The capacity stays below what is needed if there is no memory.
void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#define vector_reserve(vector, needed)                                                                                 \
  ((needed) <= (vector)->capacity ||                                                                                   \
   ((vector)->items = vector_grow((vector)->items, &(vector)->capacity, (needed), sizeof *(vector)->items),            \
    (needed) <= (vector)->capacity))
#define vector_push(vector, ...)                                                                                       \
  (vector_reserve(vector, (vector)->count + 1) && ((vector)->items[(vector)->count++] = (__VA_ARGS__), true))
#define vector_last(vector) (&(vector)->items[(vector)->count - 1])
#define vector_free(vector) (free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)
