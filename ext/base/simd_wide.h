// The part of a vector Simd that is the same at every width. Its includer has defined, for its own instructions:
//
//   Patterns patterns_of(const Stops *stops)
//   uint64_t classify(const char *at, const Patterns *patterns, uint64_t *feeds)
//
// For 64 bytes, classify sets a bit of `feeds` for each line feed, and returns a bit for each stop or line feed before
// one. It reads two bytes more.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char *find_stop(const char *from, const char *end, const Stops *stops, uint64_t *lines) {
  const Patterns patterns = patterns_of(stops);
  uint64_t passed = *lines;
  for (; end - from >= 66; from += 64) {
    uint64_t feeds;
    uint64_t found = classify(from, &patterns, &feeds);
    if (found) {
      *lines = passed + (uint64_t)__builtin_popcountll(feeds & (found ^ (found - 1)));
      from += __builtin_ctzll(found);
      return from + (*from == '\n');
    }
    passed += (uint64_t)__builtin_popcountll(feeds);
  }
  *lines = passed;
  return simd_portable.find_stop(from, end, stops, lines);
}

static uint64_t hash(Text text) {
  return XXH3_64bits(text.data, text.length);
}
