// Compiled with -mavx2, so nothing here may run before simd_choose has picked it.
#include "base/simd.h"

#ifdef __AVX2__
#include <immintrin.h>

typedef struct {
  __m256i line_starts, lead, marks;
} Patterns;

static inline Patterns patterns_of(const Stops *stops) {
  return (Patterns){_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)stops->line_starts)),
                    _mm256_set1_epi8(stops->lead),
                    _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)stops->marks))};
}

static inline __m256i is_in_set(__m256i set, const char *at) {
  __m256i bytes = _mm256_loadu_si256((const void *)at);
  return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(set, bytes), bytes);
}

static inline uint64_t classify_half(const char *at, const Patterns *patterns, uint64_t *feeds) {
  __m256i bytes = _mm256_loadu_si256((const void *)at);
  __m256i feed = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
  __m256i stop = _mm256_and_si256(is_in_set(patterns->marks, at + 2), _mm256_cmpeq_epi8(bytes, patterns->lead));
  stop = _mm256_or_si256(stop, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(ESCAPE)));
  stop = _mm256_or_si256(stop, _mm256_andnot_si256(is_in_set(patterns->line_starts, at + 1), feed));
  *feeds = (uint32_t)_mm256_movemask_epi8(feed);
  return (uint32_t)_mm256_movemask_epi8(stop);
}

static inline uint64_t classify(const char *at, const Patterns *patterns, uint64_t *feeds) {
  uint64_t later_feeds;
  uint64_t found = classify_half(at, patterns, feeds) | classify_half(at + 32, patterns, &later_feeds) << 32;
  *feeds |= later_feeds << 32;
  return found;
}

static inline Kinds kinds_in_half(const char *at) {
  static const char spacing_set[16] = SPACING;
  __m256i bytes = _mm256_loadu_si256((const void *)at);
  __m256i spacing = is_in_set(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)spacing_set)), at);
  __m256i letters = _mm256_cmpgt_epi8(_mm256_add_epi8(bytes, _mm256_set1_epi8(INT8_MAX - 'z')),
                                      _mm256_set1_epi8(INT8_MAX - ('z' - 'a') - 1));
  __m256i marks = _mm256_cmpeq_epi8(_mm256_or_si256(bytes, _mm256_set1_epi8(';' ^ ESCAPE)), _mm256_set1_epi8(';'));
  return (Kinds){(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'))),
                 (uint32_t)_mm256_movemask_epi8(spacing), (uint32_t)_mm256_movemask_epi8(letters),
                 (uint32_t)_mm256_movemask_epi8(marks)};
}

static inline Kinds kinds_at(const char *at) {
  Kinds low = kinds_in_half(at);
  Kinds high = kinds_in_half(at + 32);
  return (Kinds){low.feeds | high.feeds << 32, low.spacing | high.spacing << 32, low.letters | high.letters << 32,
                 low.marks | high.marks << 32};
}

#include "base/simd_wide.h"

const Simd simd_avx2 = {find_stop, sort_lines, hash};
#endif
