#include "base/vector.h"

#include <stdint.h>

#include "base/os.h"

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  size_t wanted = MAX_OF(needed, *capacity * 2 + 8);
  void *grown = wanted <= SIZE_MAX / 2 / item_size ? realloc(items, wanted * item_size) : NULL;
  if (!grown) return items;
  os_expect_dense_use(grown, wanted * item_size);
  *capacity = wanted;
  return grown;
}
