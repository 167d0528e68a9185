// The bodies that lookups used last, so that a join parses a listing once. A zeroed cache is empty.
#pragma once

#include "catalog/loader.h"

typedef struct CachedBody CachedBody;

typedef struct {
  VECTOR(CachedBody *) entries; // the most recently used comes last
} BodyCache;

// A body with at least its text, which stays until it is released. NULL after an error.
Body *body_cache_acquire(BodyCache *cache, Loader *loader, const Index *index, const Listing *listing, Error *error);
void body_cache_release(Body *body);     // accepts NULL
void body_cache_clear(BodyCache *cache); // frees all that is not in use
