#include "base/simd.h"

#include <stdlib.h>

#include "base/hash.h"

static const char *find_stop(const char *from, const char *end, const Stops *stops, uint64_t *lines) {
  for (const char *at = from; at < end; at++) {
    if (*at == '\n') {
      ++*lines;
      if (at + 1 < end && stops->line_starts[at[1] & 15] != at[1]) return at + 1;
    } else if (*at == ESCAPE || (*at == stops->lead && end - at > 2 && stops->marks[at[2] & 15] == at[2])) {
      return at;
    }
  }
  return end;
}

static bool is_spacing_at(Text line, size_t at) {
  return at >= line.length || is_blank(line.data[at]);
}

static bool is_mark(char c) {
  return c == ';' || c == ESCAPE;
}

static void depart(SortedLines *sorted, const char *at) {
  if (sorted->count < MOST_DEPARTURES) sorted->departures[sorted->count++] = at;
}

static void sort_line(Text line, unsigned indent, SortedLines *sorted) {
  size_t at = 0;
  while (at < line.length && is_blank(line.data[at])) at++;
  if (at == indent && is_lower(text_at(line, at))) {
    sorted->indented_words++;
    while (is_lower(text_at(line, at))) at++;
    sorted->letters += at - indent;
    if (!is_spacing_at(line, at)) depart(sorted, line.data + at);
    at++;
  }
  if (!is_spacing_at(line, at)) depart(sorted, line.data + at);
  while (++at < line.length) {
    if (is_mark(line.data[at]) && !is_mark(line.data[at - 1])) depart(sorted, line.data + at);
  }
}

static const char *sort_lines(const char *from, const char *end, unsigned indent, SortedLines *sorted) {
  sorted->lines = sorted->indented_words = sorted->letters = sorted->count = 0;
  for (Text rest = text_between(from, end); rest.length && sorted->count < MOST_DEPARTURES; sorted->lines++) {
    if (is_mark(rest.data[0])) return rest.data;
    sort_line(text_take_until(&rest, '\n'), indent, sorted);
  }
  return NULL;
}

const Simd simd_portable = {find_stop, sort_lines, hash_text};

const Simd *simd_choose(void) {
  Text limit = text_of(getenv("JITSQL_SIMD"));
  if (text_equal(limit, LITERAL("0"))) return &simd_portable;
#ifdef __x86_64__
  if (!__builtin_cpu_supports("bmi2")) return &simd_portable;
  // The processors that came before VBMI slow their clocks for wide vectors.
  if (__builtin_cpu_supports("avx512vbmi") && !text_equal(limit, LITERAL("256"))) return &simd_avx512;
  if (__builtin_cpu_supports("avx2")) return &simd_avx2;
#endif
  return &simd_portable;
}
