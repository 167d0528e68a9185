#include "catalog/body_cache.h"

enum { MOST_BODIES = 16, MOST_BYTES = 32 << 20 };

struct CachedBody {
  Body body; // first, so that a body leads back to its entry
  Arena arena;
  uint64_t index_serial;
  const Listing *listing;
  size_t users;
};

static CachedBody *take_entry(BodyCache *cache, size_t at) {
  CachedBody *entry = cache->entries.items[at];
  cache->entries.count--;
  memmove(&cache->entries.items[at], &cache->entries.items[at + 1], (cache->entries.count - at) * sizeof(CachedBody *));
  return entry;
}

static void free_entry(CachedBody *entry) {
  if (entry) arena_free(&entry->arena);
  free(entry);
}

// Drops the oldest unused entries until the cache is within its bounds, and returns one for reuse if it dropped any.
static CachedBody *evict(BodyCache *cache, size_t most_bodies) {
  size_t bytes = 0;
  for (size_t i = 0; i < cache->entries.count; i++) bytes += cache->entries.items[i]->arena.bytes;
  CachedBody *spare = NULL;
  // The newest two stay whatever their size: they are the two sides of a pair.
  for (size_t i = 0; i < cache->entries.count;) {
    if (cache->entries.count <= most_bodies && (bytes <= MOST_BYTES || i + 1 >= cache->entries.count)) break;
    if (cache->entries.items[i]->users) {
      i++;
      continue;
    }
    free_entry(spare);
    spare = take_entry(cache, i);
    bytes -= spare->arena.bytes;
  }
  return spare;
}

static CachedBody *find_entry(BodyCache *cache, const Index *index, const Listing *listing) {
  for (size_t i = cache->entries.count; i-- > 0;) {
    const CachedBody *entry = cache->entries.items[i];
    if (entry->listing == listing && entry->index_serial == index->serial && !entry->arena.failed)
      return take_entry(cache, i);
  }
  return NULL;
}

static CachedBody *load_entry(BodyCache *cache, Loader *loader, const Index *index, const Listing *listing,
                              Error *error) {
  CachedBody *entry = evict(cache, MOST_BODIES - 1);
  if (!entry) entry = calloc(1, sizeof *entry);
  if (!entry) {
    fail_memory(error);
    return NULL;
  }
  arena_reset(&entry->arena);
  entry->index_serial = index->serial;
  entry->listing = listing;
  if (loader_read(loader, index, listing, &entry->arena, &entry->body, error)) return entry;
  free_entry(entry);
  return NULL;
}

Body *body_cache_acquire(BodyCache *cache, Loader *loader, const Index *index, const Listing *listing, Error *error) {
  if (!vector_reserve(&cache->entries, cache->entries.count + 1)) {
    fail_memory(error);
    return NULL;
  }
  CachedBody *entry = find_entry(cache, index, listing);
  if (!entry) entry = load_entry(cache, loader, index, listing, error);
  if (!entry) return NULL;
  cache->entries.items[cache->entries.count++] = entry;
  entry->users++;
  return &entry->body;
}

void body_cache_release(Body *body) {
  if (body) ((CachedBody *)body)->users--;
}

void body_cache_clear(BodyCache *cache) {
  free_entry(evict(cache, 0));
  if (!cache->entries.count) vector_free(&cache->entries);
}
