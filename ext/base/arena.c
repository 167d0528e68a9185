#include "base/arena.h"

#include <stdio.h>

#include "base/os.h"

enum { ALIGNMENT = 8, FIRST_BLOCK = 1024 };

// For tests, each allocation is a block of its own, so that it can fail and a sanitizer sees its bounds.
#ifdef JITSQL_EXACT_ARENAS
enum { LARGEST_STEP = 1, LARGEST_KEPT = 0 };
#else
enum { LARGEST_STEP = 16 << 20, LARGEST_KEPT = 4 << 20 };
#endif

struct ArenaBlock {
  ArenaBlock *older;
  size_t size;
  char bytes[];
};

typedef struct ArenaHold {
  struct ArenaHold *older;
  void *resource;
  void (*release)(void *resource);
} ArenaHold;

static bool add_block(Arena *arena, size_t needed) {
  size_t size = MAX_OF(needed, MIN_OF(arena->bytes + FIRST_BLOCK, LARGEST_STEP));
  ArenaBlock *block = malloc(sizeof *block + size);
  if (!block) return false;
  os_expect_dense_use(block, size);
  block->older = arena->blocks;
  block->size = size;
  arena->blocks = block;
  arena->next = block->bytes;
  arena->left = size;
  arena->bytes += size;
  return true;
}

void *arena_alloc(Arena *arena, size_t count, size_t item_size) {
  size_t size = 0;
  bool possible = !__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2;
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!possible || ((size > arena->left || !arena->next) && !add_block(arena, size))) {
    arena->failed = true;
    return NULL;
  }
  void *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memory;
}

void arena_expect(Arena *arena, size_t bytes) {
  bytes = MIN_OF(bytes, LARGEST_STEP);
  if (bytes > arena->left && bytes >= FIRST_BLOCK) arena->failed |= !add_block(arena, bytes);
}

void *arena_zeroed(Arena *arena, size_t count, size_t item_size) {
  void *memory = arena_alloc(arena, count, item_size);
  return memory ? memset(memory, 0, count * item_size) : NULL;
}

Text arena_copy(Arena *arena, Text text) {
  char *copy = text.data ? arena_array(arena, char, text.length + 1) : NULL;
  if (!copy) return NO_TEXT;
  memcpy(copy, text.data, text.length);
  copy[text.length] = '\0';
  return (Text){copy, text.length};
}

Text arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, arguments);
  char *text = length >= 0 ? arena_array(arena, char, (size_t)length + 1) : NULL;
  if (text) (void)vsnprintf(text, (size_t)length + 1, format, again);
  va_end(again);
  return text ? (Text){text, (size_t)length} : NO_TEXT;
}

Text arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Text text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t needed, size_t item_size) {
  size_t wanted = MAX_OF(needed, *capacity * 2 + 8);
  void *grown = arena_alloc(arena, wanted, item_size);
  if (!grown) return items;
  *capacity = wanted;
  return count ? memcpy(grown, items, count * item_size) : grown;
}

bool arena_hold(Arena *arena, void *resource, void (*release)(void *resource)) {
  ArenaHold *hold = arena_array(arena, ArenaHold, 1);
  if (!hold) {
    release(resource);
    return false;
  }
  *hold = (ArenaHold){arena->holds, resource, release};
  arena->holds = hold;
  return true;
}

static void release_holds(const Arena *arena) {
  for (const ArenaHold *hold = arena->holds; hold; hold = hold->older) hold->release(hold->resource);
}

void arena_adopt(Arena *arena, Arena *donor) {
  ArenaHold **last = &donor->holds;
  while (*last) last = &(*last)->older;
  *last = arena->holds;
  arena->holds = donor->holds;
  // The donor's blocks go behind the newest one, which stays the one being filled.
  ArenaBlock **place = arena->blocks ? &arena->blocks->older : &arena->blocks;
  for (ArenaBlock *block = donor->blocks, *older; block; block = older) {
    older = block->older;
    block->older = *place;
    *place = block;
  }
  arena->bytes += donor->bytes;
  arena->failed |= donor->failed;
  *donor = (Arena){0};
}

void arena_reset(Arena *arena) {
  release_holds(arena);
  ArenaBlock *largest = NULL;
  for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
    older = block->older;
    bool keep = block->size <= LARGEST_KEPT && (!largest || block->size > largest->size);
    free(keep ? largest : block);
    if (keep) largest = block;
  }
  *arena = (Arena){0};
  if (!largest) return;
  largest->older = NULL;
  *arena = (Arena){.blocks = largest, .next = largest->bytes, .left = largest->size, .bytes = largest->size};
}

void arena_free(Arena *arena) {
  release_holds(arena);
  for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
    older = block->older;
    free(block);
  }
  *arena = (Arena){0};
}
