// The two loops that every byte of a dump passes through, in the best form that this processor runs.
#pragma once

#include "base/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { ESCAPE = 0x1B };

// Where a scan stops: at an escape character, at `lead` when one of `marks` stands two bytes later, and at the start
// of a line whose first byte is not in `line_starts`.
typedef struct {
  char line_starts[16]; // each byte at the index of its low four bits; use LINE_START
  char lead;
  char marks[3];
} Stops;

#define LINE_START(c) [(c)&15] = (c)

typedef struct {
  // The first stop, or `end`. The line that starts at `from` is not judged. Adds the line feeds passed to `lines`.
  const char *(*find_stop)(const char *from, const char *end, const Stops *stops, uint64_t *lines);
  uint64_t (*hash)(Text text);
} Simd;

// JITSQL_SIMD=0 asks for the portable one.
const Simd *simd_choose(void);

extern const Simd simd_portable, simd_avx2;

// Text that is searched with find_any_of must be followed by this many line feeds.
enum { TEXT_PADDING = 32 };

// The first line feed, `a` or `b`.
static inline const char *find_any_of(const char *from, char a, char b) {
#ifdef __SSE2__
  for (;; from += 16) {
    __m128i bytes = _mm_loadu_si128((const void *)from);
    __m128i either = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
    int found = _mm_movemask_epi8(_mm_or_si128(either, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))));
    if (found) return from + __builtin_ctz((unsigned)found);
  }
#else
  while (*from != '\n' && *from != a && *from != b) from++;
  return from;
#endif
}
