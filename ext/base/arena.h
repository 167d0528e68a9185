// Memory that is freed all at once. A zeroed arena is empty. Failure sticks, so a builder may check once at its end.
#pragma once

#include <stdarg.h>

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
  ArenaBlock *blocks;
  struct ArenaHold *holds;
  char *next;
  size_t left;
  size_t bytes; // held in all blocks
  bool failed;
} Arena;

void *arena_alloc(Arena *arena, size_t count, size_t item_size); // not cleared; NULL when memory runs out
void *arena_zeroed(Arena *arena, size_t count, size_t item_size);
// Makes one block for about that much, which the system can then give in large pages.
void arena_expect(Arena *arena, size_t bytes);
#define arena_array(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define arena_zeros(arena, Type, count) ((Type *)arena_zeroed(arena, count, sizeof(Type)))

// The copies end in a NUL. Unknown text stays unknown.
Text arena_copy(Arena *arena, Text text);
PRINTF_LIKE(2) Text arena_format(Arena *arena, const char *format, ...);
Text arena_vformat(Arena *arena, const char *format, va_list arguments);

// A VECTOR that lives in an arena, and so is never freed by itself.
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t needed, size_t item_size);
#define arena_reserve(arena, vector, needed)                                                                           \
  ((needed) <= (vector)->capacity ||                                                                                   \
   ((vector)->items =                                                                                                  \
        arena_grow(arena, (vector)->items, (vector)->count, &(vector)->capacity, (needed), sizeof *(vector)->items),   \
    (needed) <= (vector)->capacity))
#define arena_push(arena, vector, ...)                                                                                 \
  (void)(arena_reserve(arena, vector, (vector)->count + 1) &&                                                          \
         ((vector)->items[(vector)->count++] = (__VA_ARGS__), true))

// Has `release` called when the arena's contents are freed; or at once, and returns false, when memory runs out.
bool arena_hold(Arena *arena, void *resource, void (*release)(void *resource));

void arena_adopt(Arena *arena, Arena *donor); // takes over the donor's memory and leaves it empty
void arena_reset(Arena *arena);               // forgets the contents, and keeps some memory for the next use
void arena_free(Arena *arena);
