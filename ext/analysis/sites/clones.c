// A JIT clones a loop to drop its checks: guards choose between a fast copy, and a slow one that keeps them. The copies
// need not look alike, so it is the structure that tells. Every way into the slow copy comes straight from a guard, and
// the other way out of each guard leads straight to the next guard or to the fast copy. So neither reaches the other.
// An `if` between two loops in the source has that structure too, but mostly tests a flag or a null, and the two then
// do other work.
#include "analysis/sites/sites.h"

#define NONE UINT32_MAX

enum { MOST_GUARDS = 32, LONGEST_WAY = 8 };

typedef struct {
  uint32_t items[MOST_GUARDS];
  uint32_t others[MOST_GUARDS]; // where each goes if not toward the loop
  uint32_t count;
} Guards;

// The successor other than `except` that does not only throw; NONE if there is not exactly one.
static uint32_t sole_way(const Body *body, uint32_t block, uint32_t except) {
  uint32_t found = NONE;
  for (uint32_t i = 0; i < body->basic_blocks->items[block].successor_count; i++) {
    uint32_t next = successor_of(body->basic_blocks, block, i);
    if (next == except || body->loops->is_throwing[next]) continue;
    if (found != NONE) return NONE;
    found = next;
  }
  return found;
}

// The first choice or loop that control meets from here.
static uint32_t go_straight(const Body *body, uint32_t block, int32_t parent) {
  for (int steps = 0; steps < LONGEST_WAY && body->loops->loop_of[block] == parent; steps++) {
    uint32_t next = sole_way(body, block, NONE);
    if (next == NONE) break;
    block = next;
  }
  return block;
}

// False unless every way into the loop starts at a choice nearby.
static bool find_guards(const Body *body, const Loop *loop, Guards *guards) {
  const Loops *loops = body->loops;
  uint32_t pending[MOST_GUARDS + LONGEST_WAY] = {loop->header};
  guards->count = 0;
  for (uint32_t done = 0, count = 1; done < count; done++) {
    uint32_t block = pending[done];
    if (body->basic_blocks->items[block].is_root) return false;
    for (uint32_t i = loops->first_predecessor[block]; i < loops->first_predecessor[block + 1]; i++) {
      uint32_t from = loops->predecessors[i];
      if (loop_holds(loops, loop, from)) continue;
      if (loops->loop_of[from] != loop->parent || count == COUNT_OF(pending) || guards->count == MOST_GUARDS)
        return false;
      if (sole_way(body, from, NONE) == block) {
        pending[count++] = from;
        continue;
      }
      uint32_t other = sole_way(body, from, block);
      if (other == NONE) return false;
      guards->items[guards->count] = from;
      guards->others[guards->count++] = go_straight(body, other, loop->parent);
    }
  }
  return guards->count;
}

static bool is_guard(const Guards *guards, uint32_t block) {
  for (uint32_t i = 0; i < guards->count; i++) {
    if (guards->items[i] == block) return true;
  }
  return false;
}

// No index is known to be in range without a look at a bound or a sign. Older JITs gather those for one branch.
static bool tests_an_order(const Body *body, const Guards *guards) {
  for (uint32_t guard = 0; guard < guards->count; guard++) {
    const BasicBlock *block = &body->basic_blocks->items[guards->items[guard]];
    for (uint32_t i = block->first; i < block->end; i++) {
      if (body->meanings[i].shapes & SHAPE_TESTS_ORDER) return true;
    }
  }
  return false;
}

// The one loop that the guards of this one lead to otherwise, or UNKNOWN.
static int32_t find_alternative(const Body *body, const Loop *loop, Guards *guards) {
  if (loop->entries != 1 || !find_guards(body, loop, guards) || !tests_an_order(body, guards)) return UNKNOWN;
  uint32_t header = NONE;
  for (uint32_t i = 0; i < guards->count; i++) {
    if (is_guard(guards, guards->others[i])) continue;
    if (header != NONE) return UNKNOWN;
    header = guards->others[i];
  }
  int32_t found = header == NONE ? UNKNOWN : body->loops->loop_of[header];
  const Loop *other = found == UNKNOWN ? NULL : &body->loops->items[found];
  if (!other || other == loop || other->header != header || other->parent != loop->parent) return UNKNOWN;
  Guards last;
  return other->entries == 1 && find_guards(body, other, &last) && last.count == 1 ? found : UNKNOWN;
}

// The fast copy touches each element that the slow one does, but for those that it loads before it starts. Each of
// those takes guards of its own.
static bool touch_same_elements(const LoopCounts *fast, const LoopCounts *slow, const Guards *guards) {
  enum { GUARDS_OF_AN_ARRAY = 2 };
  return slow->indexed_accesses <= fast->accesses || guards->count > GUARDS_OF_AN_ARRAY;
}

// The guards may also have settled a test of the program's own. That is believed only of a copy that is laid out
// behind the other, as cold code is.
static bool are_copies(const LoopCounts *fast, const LoopCounts *slow, bool is_slow_behind) {
  if (fast->sites[SITE_BOUNDS_CHECK] >= slow->sites[SITE_BOUNDS_CHECK] || fast->stores != slow->stores) return false;
  if (fast->branches == slow->branches && fast->calls == slow->calls) return true;
  int32_t dropped_checks = slow->sites[SITE_BOUNDS_CHECK] - fast->sites[SITE_BOUNDS_CHECK];
  return is_slow_behind && fast->calls <= slow->calls && fast->branches <= slow->branches &&
         slow->branches - fast->branches <= dropped_checks;
}

// A loop as it would be without the slow copies inside it and their guards, which only one of its own two copies may
// have.
typedef struct {
  LoopCounts counts;
  uint32_t first_child, next_sibling;
} Nest;

// Returns the number of their guards.
static int32_t pair_siblings(const Body *body, Sites *sites, const Nest *nests, uint32_t first) {
  int32_t guard_count = 0;
  for (uint32_t slow = first; slow != NONE; slow = nests[slow].next_sibling) {
    Guards guards;
    const LoopCounts *counts = &nests[slow].counts;
    int32_t fast =
        counts->sites[SITE_BOUNDS_CHECK] ? find_alternative(body, &body->loops->items[slow], &guards) : UNKNOWN;
    if (fast == UNKNOWN || !touch_same_elements(&nests[fast].counts, counts, &guards) ||
        !are_copies(&nests[fast].counts, counts, (uint32_t)fast < slow))
      continue;
    sites->loops[slow].role = LOOP_SLOW;
    sites->loops[fast].role = LOOP_FAST;
    sites->loops[slow].starts_copy = sites->loops[fast].starts_copy = true;
    guard_count += (int32_t)guards.count;
  }
  return guard_count;
}

void find_clones(const Body *body, Sites *sites) {
  const Loops *loops = body->loops;
  Nest *nests = loops->count > 1 ? arena_array(body->arena, Nest, loops->count) : NULL;
  if (!nests) return;
  for (uint32_t i = 0; i < loops->count; i++) nests[i] = (Nest){sites->loops[i].own, NONE, NONE};
  uint32_t first_outermost = NONE;
  for (uint32_t i = loops->count; i-- > 0;) {
    uint32_t loop = loops->parents_first[i];
    nests[loop].counts.branches -= pair_siblings(body, sites, nests, nests[loop].first_child);
    for (uint32_t child = nests[loop].first_child; child != NONE; child = nests[child].next_sibling) {
      if (sites->loops[child].role != LOOP_SLOW) add_loop_counts(&nests[loop].counts, &nests[child].counts);
    }
    int32_t parent = loops->items[loop].parent;
    uint32_t *first = parent == UNKNOWN ? &first_outermost : &nests[parent].first_child;
    nests[loop].next_sibling = *first;
    *first = loop;
  }
  pair_siblings(body, sites, nests, first_outermost);
  for (uint32_t i = 0; i < loops->count; i++) {
    int32_t parent = loops->items[loops->parents_first[i]].parent;
    LoopRole *role = &sites->loops[loops->parents_first[i]].role;
    if (parent != UNKNOWN) *role = MAX_OF(*role, sites->loops[parent].role);
  }
}
