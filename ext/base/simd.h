// The loops that every byte of a dump passes through, in the best form that this processor runs.
#pragma once

#include "base/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { ESCAPE = 0x1B };

// Where a scan stops: at an escape character, at `lead` when one of `marks` stands two bytes later, and at the start
// of a line whose first byte is not in `line_starts`.
typedef struct {
  char line_starts[16];
  char lead;
  char marks[16];
} Stops;

// A set holds each byte at the index of its low four bits, so its members must differ in those.
#define IN_SET(c) [(c)&15] = (c)

#define SPACING                                                                                                        \
  { IN_SET(' '), IN_SET('\t'), IN_SET('\r'), IN_SET('\n') }

enum { MOST_DEPARTURES = 4096 };

// A *plain* line is an indent, lower-case letters and two blanks, and then anything but a semicolon or an escape.
typedef struct {
  size_t lines;
  size_t indented_words; // lines that start as a plain one does
  size_t letters;        // that those start with
  size_t count;
  // Where lines depart from the plain, in order: their first byte that is no blank, the two bytes after their letters,
  // and the first of each run of semicolons and escapes.
  const char *departures[MOST_DEPARTURES];
} SortedLines;

// A bit for each of 64 bytes. Spacing is a blank or a line feed, letters are lower case, and marks are
// semicolons and escapes.
typedef struct {
  uint64_t feeds, spacing, letters, marks;
} Kinds;

typedef struct {
  // The first stop, or `end`. The line that starts at `from` is not judged. Adds the line feeds passed to `lines`.
  const char *(*find_stop)(const char *from, const char *end, const Stops *stops, uint64_t *lines);
  // Sorts the lines up to the first that starts with a semicolon or an escape, and returns that one; NULL if there is
  // none, or too much before it. It may read TEXT_PADDING bytes past the end. The indent is from 1 to 62.
  const char *(*sort_lines)(const char *from, const char *end, unsigned indent, SortedLines *sorted);
  uint64_t (*hash)(Text text);
} Simd;

// JITSQL_SIMD=0 asks for the portable one, and JITSQL_SIMD=256 for no wider vectors than that.
const Simd *simd_choose(void);

extern const Simd simd_portable, simd_avx2, simd_avx512;

// Text that is searched with the next three functions must be followed by this many line feeds.
enum { TEXT_PADDING = 64 };

// A bit for each line feed in 64 bytes.
static inline uint64_t line_feeds_in_64(const char *from) {
  uint64_t feeds = 0;
#ifdef __SSE2__
  for (unsigned at = 0; at < 64; at += 16) {
    __m128i found = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(from + at)), _mm_set1_epi8('\n'));
    feeds |= (uint64_t)(unsigned)_mm_movemask_epi8(found) << at;
  }
#else
  for (unsigned at = 0; at < 64; at++) feeds |= (uint64_t)(from[at] == '\n') << at;
#endif
  return feeds;
}

// The first byte that is not from `low` to `high`, which are printable.
static inline const char *skip_range(const char *from, char low, char high) {
#ifdef __SSE2__
  for (;; from += 16) {
    __m128i bytes = _mm_loadu_si128((const void *)from);
    int found = _mm_movemask_epi8(
        _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8(low)), _mm_cmpgt_epi8(bytes, _mm_set1_epi8(high))));
    if (found) return from + __builtin_ctz((unsigned)found);
  }
#else
  while (*from >= low && *from <= high) from++;
  return from;
#endif
}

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
