// Compiled with -mavx512bw, so nothing here may run before simd_choose has picked it.
#include "base/simd.h"

#ifdef __AVX512BW__
#include <immintrin.h>

typedef struct {
  __m512i line_starts, lead, marks;
} Patterns;

static inline Patterns patterns_of(const Stops *stops) {
  return (Patterns){_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)stops->line_starts)),
                    _mm512_set1_epi8(stops->lead), _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)stops->marks))};
}

static inline uint64_t classify(const char *at, const Patterns *patterns, uint64_t *feeds) {
  __m512i first = _mm512_loadu_si512(at);
  __m512i second = _mm512_loadu_si512(at + 1);
  __m512i third = _mm512_loadu_si512(at + 2);
  *feeds = _mm512_cmpeq_epi8_mask(first, _mm512_set1_epi8('\n'));
  __mmask64 leads = _mm512_cmpeq_epi8_mask(first, patterns->lead);
  return _mm512_mask_cmpneq_epi8_mask(*feeds, _mm512_shuffle_epi8(patterns->line_starts, second), second) |
         _mm512_mask_cmpeq_epi8_mask(leads, _mm512_shuffle_epi8(patterns->marks, third), third) |
         _mm512_cmpeq_epi8_mask(first, _mm512_set1_epi8(ESCAPE));
}

static inline Kinds kinds_at(const char *at) {
  static const char spacing_set[16] = SPACING;
  __m512i spacing = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)spacing_set));
  __m512i bytes = _mm512_loadu_si512(at);
  return (Kinds){_mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n')),
                 _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(spacing, bytes), bytes),
                 _mm512_cmple_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8('a')), _mm512_set1_epi8('z' - 'a')),
                 _mm512_cmpeq_epi8_mask(_mm512_or_si512(bytes, _mm512_set1_epi8(';' ^ ESCAPE)), _mm512_set1_epi8(';'))};
}

#include "base/simd_wide.h"

const Simd simd_avx512 = {find_stop, sort_lines, hash};
#endif
