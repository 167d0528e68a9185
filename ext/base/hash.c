#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_text(Text text) {
  return XXH3_64bits(text.data, text.length);
}
