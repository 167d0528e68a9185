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

const Simd simd_portable = {find_stop, hash_text};

const Simd *simd_choose(void) {
  Text limit = text_of(getenv("JITSQL_SIMD"));
  if (text_equal(limit, LITERAL("0"))) return &simd_portable;
#ifdef __x86_64__
  // The processors that came before VBMI slow their clocks for wide vectors.
  if (__builtin_cpu_supports("avx512vbmi") && !text_equal(limit, LITERAL("256"))) return &simd_avx512;
  if (__builtin_cpu_supports("avx2")) return &simd_avx2;
#endif
  return &simd_portable;
}
