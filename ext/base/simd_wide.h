// The part of a vector Simd that is the same at every width. Its includer has defined, for its own instructions:
//
//   Patterns patterns_of(const Stops *stops)
//   uint64_t classify(const char *at, const Patterns *patterns, uint64_t *feeds)
//   Kinds kinds_at(const char *at)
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

// Adding a bit at the start of a run of ones clears the run, and sets the bit after it.
static inline uint64_t carry_through(uint64_t runs, uint64_t starts, uint64_t *carry) {
  uint64_t sum = runs + (starts | *carry);
  *carry = sum < runs;
  return sum;
}

// Two places are stored whether they are there or not, since a branch on their number could not be predicted.
static inline const char **list_places(uint64_t bits, const char *from, const char **places) {
  const char **end = places + __builtin_popcountll(bits);
  do {
    *places++ = from + _tzcnt_u64(bits);
    bits &= bits - 1;
    *places++ = from + _tzcnt_u64(bits);
    bits &= bits - 1;
  } while (bits);
  return end;
}

static inline __attribute__((always_inline)) const char *sort_lines_at(const char *from, const char *end,
                                                                       unsigned indent, SortedLines *sorted) {
  uint64_t earlier_feeds = 1ULL << 63;
  uint64_t earlier_word_ends = 0;
  uint64_t in_blanks = 0;
  uint64_t in_letters = 0;
  size_t lines = 0;
  size_t indented_words = 0;
  size_t letters = 0;
  const char **next = sorted->departures;
  for (; from < end && next <= sorted->departures + (MOST_DEPARTURES - 64); from += 64) {
    Kinds kinds = kinds_at(from);
    uint64_t line_starts = kinds.feeds << 1 | earlier_feeds >> 63;
    uint64_t indents = kinds.feeds << (indent + 1) | earlier_feeds >> (63 - indent);
    earlier_feeds = kinds.feeds;
    uint64_t blanks = kinds.spacing ^ kinds.feeds;
    uint64_t firsts = carry_through(blanks, line_starts, &in_blanks) & ~blanks;
    uint64_t words = firsts & indents & kinds.letters;
    uint64_t past_words = carry_through(kinds.letters, words, &in_letters);
    uint64_t word_ends = past_words & ~kinds.letters;
    uint64_t in_words = kinds.letters & ~past_words;
    uint64_t departures = ((firsts ^ words) | word_ends | word_ends << 1 | earlier_word_ends >> 63) & ~kinds.spacing;
    earlier_word_ends = word_ends;
    departures |= kinds.marks & ~(kinds.marks << 1);
    uint64_t stops = line_starts & kinds.marks;
    if (stops) {
      unsigned length = (unsigned)_tzcnt_u64(stops);
      sorted->lines = lines + (size_t)__builtin_popcountll(_bzhi_u64(kinds.feeds, length));
      sorted->indented_words = indented_words + (size_t)__builtin_popcountll(_bzhi_u64(words, length));
      sorted->letters = letters + (size_t)__builtin_popcountll(_bzhi_u64(in_words, length));
      sorted->count = (size_t)(list_places(_bzhi_u64(departures, length), from, next) - sorted->departures);
      return length < end - from ? from + length : NULL;
    }
    next = list_places(departures, from, next);
    lines += (size_t)__builtin_popcountll(kinds.feeds);
    indented_words += (size_t)__builtin_popcountll(words);
    letters += (size_t)__builtin_popcountll(in_words);
  }
  return NULL;
}

// With a constant indent, the loop has registers enough.
static const char *sort_lines(const char *from, const char *end, unsigned indent, SortedLines *sorted) {
  return indent == 7 ? sort_lines_at(from, end, 7, sorted) : sort_lines_at(from, end, indent, sorted);
}

static uint64_t hash(Text text) {
  return XXH3_64bits(text.data, text.length);
}
