#include "tables/driver/problem_order.h"

#include "base/sorted.h"

typedef struct ProblemOrder {
  const struct ProblemOrder *next;
  uint64_t index_serial;
  uint64_t *by_listing, *by_file; // the high half of each is the listing or file
} ProblemOrder;

static const ProblemOrder *find_order(Connection *connection, const Index *index) {
  for (const ProblemOrder *known = connection->problem_orders; known; known = known->next) {
    if (known->index_serial == index->serial) return known;
  }
  size_t count = index->problems.count;
  ProblemOrder *order = arena_array(&connection->scratch, ProblemOrder, 1);
  uint64_t *numbers = arena_array(&connection->scratch, uint64_t, 2 * count);
  if (!order || !numbers) return NULL;
  *order = (ProblemOrder){connection->problem_orders, index->serial, numbers, numbers + count};
  for (size_t i = 0; i < count; i++) {
    order->by_listing[i] = (uint64_t)index->problems.items[i].listing << 32 | i;
    order->by_file[i] = (uint64_t)index->problems.items[i].file << 32 | i;
  }
  sort_numbers(order->by_listing, count);
  sort_numbers(order->by_file, count);
  return connection->problem_orders = order;
}

bool problems_choose(Cursor *cursor, ChosenProblems *chosen) {
  const Index *index = cursor->dump->index;
  Value id = cursor->keys[KEY_ID];
  const Listing *listing = id.type ? dump_listing(cursor->dump, id.integer) : NULL;
  const IndexedFile *file = id.type ? NULL : index_find_file(index, cursor->keys[KEY_FILE].text);
  *chosen = (ChosenProblems){0};
  if (!index->problems.count || (!listing && !file)) return true;
  const ProblemOrder *order = find_order(cursor->connection, index);
  if (!order) return fail_memory(&cursor->error);
  const uint64_t *numbers = listing ? order->by_listing : order->by_file;
  uint64_t key = listing ? index_position(index, listing) : (uint64_t)(file - index->files);
  chosen->next = numbers + first_at_least(numbers, 0, index->problems.count, key << 32);
  chosen->end = numbers + first_at_least(numbers, 0, index->problems.count, (key + 1) << 32);
  return true;
}
