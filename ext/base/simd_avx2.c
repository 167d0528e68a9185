// Compiled with -mavx2, so nothing here may run before simd_choose has picked it.
#include "base/simd.h"

#ifdef __AVX2__
#include <immintrin.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
  __m256i line_starts, lead, marks[3];
} Patterns;

// For 32 bytes: sets a bit of `feeds` for each line feed, and returns a bit for each stop or line feed before one.
static inline uint64_t classify(const char *at, const Patterns *patterns, uint64_t *feeds) {
  __m256i first = _mm256_loadu_si256((const void *)at);
  __m256i second = _mm256_loadu_si256((const void *)(at + 1));
  __m256i third = _mm256_loadu_si256((const void *)(at + 2));
  __m256i feed = _mm256_cmpeq_epi8(first, _mm256_set1_epi8('\n'));
  __m256i usual = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(patterns->line_starts, second), second);
  __m256i mark =
      _mm256_or_si256(_mm256_cmpeq_epi8(third, patterns->marks[0]), _mm256_cmpeq_epi8(third, patterns->marks[1]));
  mark = _mm256_or_si256(mark, _mm256_cmpeq_epi8(third, patterns->marks[2]));
  __m256i stop = _mm256_and_si256(mark, _mm256_cmpeq_epi8(first, patterns->lead));
  stop = _mm256_or_si256(stop, _mm256_cmpeq_epi8(first, _mm256_set1_epi8(ESCAPE)));
  *feeds = (uint32_t)_mm256_movemask_epi8(feed);
  return (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(stop, _mm256_andnot_si256(usual, feed)));
}

static const char *find_stop(const char *from, const char *end, const Stops *stops, uint64_t *lines) {
  const Patterns patterns = {
      _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)stops->line_starts)),
      _mm256_set1_epi8(stops->lead),
      {_mm256_set1_epi8(stops->marks[0]), _mm256_set1_epi8(stops->marks[1]), _mm256_set1_epi8(stops->marks[2])}};
  uint64_t passed = *lines;
  for (; end - from >= 66; from += 64) {
    uint64_t feeds;
    uint64_t later_feeds;
    uint64_t found = classify(from, &patterns, &feeds);
    found |= classify(from + 32, &patterns, &later_feeds) << 32;
    feeds |= later_feeds << 32;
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

const Simd simd_avx2 = {find_stop, hash};
#endif
