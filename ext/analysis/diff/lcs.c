// Myers' search from both ends, in linear space. When it has spent its budget on a box, it splits the box at the point
// that got furthest, so the work is at most the length times the budget. A box that is small enough is solved outright,
// 64 cells at a step, by the bit-vector method of Crochemore, Iliopoulos, Pinzon and Reid.
#include "analysis/diff/lcs.h"

#include "base/hash_map.h"

enum { LARGEST_BUDGET = 1024, SMALLEST_BUDGET = 16, TOTAL_WORK = 100000000 };
enum { LARGEST_TABLE = 2048 }; // keys of each side

typedef struct {
  ptrdiff_t a, b;
} Point;

typedef struct {
  Point low, high;
} Box;

// The keys that take part, and where each stands in its sequence.
typedef struct {
  uint64_t *keys;
  uint32_t *positions;
  bool *unmatched;
  ptrdiff_t count;
} Candidates;

typedef struct {
  Candidates a, b;
  ptrdiff_t budget;
  ptrdiff_t *forward, *backward; // how far each diagonal has come, measured from its own corner; -1 if it has not
  uint64_t *masks, *rows;        // room for the largest table
} Search;

// Takes a diagonal one edit further. `a` and `b` point at the keys in its corner, and `step` is its direction.
static ptrdiff_t extend(ptrdiff_t *reach, ptrdiff_t diagonal, Point size, const uint64_t *a, const uint64_t *b,
                        ptrdiff_t step) {
  ptrdiff_t across = reach[diagonal - 1] >= 0 && reach[diagonal - 1] < size.a ? reach[diagonal - 1] + 1 : -1;
  ptrdiff_t down = reach[diagonal + 1] - diagonal <= size.b ? reach[diagonal + 1] : -1;
  ptrdiff_t x = MAX_OF(across, down);
  while (x >= 0 && x < size.a && x - diagonal < size.b && a[x * step] == b[(x - diagonal) * step]) x++;
  return reach[diagonal] = x;
}

static Point furthest(const Search *search, Box box, ptrdiff_t rounds) {
  Point best = {1, 0};
  for (ptrdiff_t diagonal = -rounds; diagonal <= rounds; diagonal += 2) {
    ptrdiff_t x = search->forward[diagonal];
    if (x >= 0 && 2 * x - diagonal > best.a + best.b) best = (Point){x, x - diagonal};
  }
  return (Point){box.low.a + best.a, box.low.b + best.b};
}

// The box is not empty, and its first keys differ, as do its last.
static Point find_split(const Search *search, Box box) {
  Point size = {box.high.a - box.low.a, box.high.b - box.low.b};
  ptrdiff_t *forward = search->forward;
  ptrdiff_t *backward = search->backward;
  forward[0] = backward[0] = 0;
  forward[-1] = forward[1] = backward[-1] = backward[1] = -1;
  for (ptrdiff_t round = 1; round <= search->budget; round++) {
    forward[-round - 1] = forward[round + 1] = backward[-round - 1] = backward[round + 1] = -1;
    for (ptrdiff_t diagonal = -round; diagonal <= round; diagonal += 2) {
      ptrdiff_t x = extend(forward, diagonal, size, search->a.keys + box.low.a, search->b.keys + box.low.b, 1);
      ptrdiff_t opposite = size.a - size.b - diagonal;
      bool meets = x >= 0 && (opposite + round) % 2 && llabs(opposite) < round && backward[opposite] >= size.a - x;
      if (meets) return (Point){box.low.a + x, box.low.b + x - diagonal};
    }
    for (ptrdiff_t diagonal = -round; diagonal <= round; diagonal += 2) {
      ptrdiff_t x =
          extend(backward, diagonal, size, search->a.keys + box.high.a - 1, search->b.keys + box.high.b - 1, -1);
      ptrdiff_t opposite = size.a - size.b - diagonal;
      bool meets = x >= 0 && (opposite + round) % 2 == 0 && llabs(opposite) <= round && forward[opposite] >= size.a - x;
      if (meets) return (Point){box.high.a - x, box.high.b - (x - diagonal)};
    }
  }
  return furthest(search, box, search->budget);
}

static Box trim(const uint64_t *a, const uint64_t *b, Box box) {
  for (; box.low.a < box.high.a && box.low.b < box.high.b && a[box.low.a] == b[box.low.b]; box.low.a++) box.low.b++;
  for (; box.low.a < box.high.a && box.low.b < box.high.b && a[box.high.a - 1] == b[box.high.b - 1]; box.high.a--)
    box.high.b--;
  return box;
}

static void give_up(const Candidates *side, ptrdiff_t from, ptrdiff_t to) {
  for (ptrdiff_t i = from; i < to; i++) side->unmatched[side->positions[i]] = true;
}

static size_t words_for(ptrdiff_t bits) {
  return ((size_t)bits + 63) / 64;
}

// Row `r` is for the first `r` keys of b. Its bit `i` is clear where key `i` of a lengthens their common subsequence.
static void fill_table(const Search *search, Box box, Arena *arena) {
  ptrdiff_t width = box.high.a - box.low.a;
  size_t words = words_for(width);
  HashMap numbers; // of the keys of a, from 1; each has a mask of its places
  if (!hash_map_init(&numbers, arena, (size_t)(width + box.high.b - box.low.b))) return;
  uint32_t count = 0;
  memset(search->masks, 0, words * sizeof(uint64_t));
  for (ptrdiff_t i = 0; i < width; i++) {
    uint32_t *number = hash_map_slot(&numbers, search->a.keys[box.low.a + i]);
    if (!*number) {
      *number = ++count;
      memset(search->masks + count * words, 0, words * sizeof(uint64_t));
    }
    search->masks[*number * words + (size_t)i / 64] |= 1ULL << i % 64;
  }
  uint64_t *row = memset(search->rows, 0xFF, words * sizeof(uint64_t));
  for (ptrdiff_t b = box.low.b; b < box.high.b; b++, row += words) {
    const uint64_t *mask = search->masks + *hash_map_slot(&numbers, search->b.keys[b]) * words;
    bool carry = false;
    for (size_t i = 0; i < words; i++) {
      uint64_t sum = row[i] + (row[i] & mask[i]) + carry;
      carry = sum < row[i] || (carry && sum == row[i]);
      row[words + i] = sum | (row[i] & ~mask[i]);
    }
  }
}

static void solve_by_table(const Search *search, Box box, Arena *arena) {
  size_t words = words_for(box.high.a - box.low.a);
  fill_table(search, box, arena);
  while (!arena->failed) {
    while (box.low.a < box.high.a && box.low.b < box.high.b &&
           search->a.keys[box.high.a - 1] == search->b.keys[box.high.b - 1]) {
      box.high = (Point){box.high.a - 1, box.high.b - 1};
    }
    if (box.low.a == box.high.a || box.low.b == box.high.b) break;
    size_t bit = (size_t)(box.high.a - 1 - box.low.a);
    if (search->rows[(size_t)(box.high.b - box.low.b) * words + bit / 64] >> bit % 64 & 1) {
      search->a.unmatched[search->a.positions[--box.high.a]] = true;
    } else {
      search->b.unmatched[search->b.positions[--box.high.b]] = true;
    }
  }
  give_up(&search->a, box.low.a, box.high.a);
  give_up(&search->b, box.low.b, box.high.b);
}

static void solve(const Search *search, Arena *arena) {
  VECTOR(Box) pending = {0};
  arena_push(arena, &pending, (Box){{0, 0}, {search->a.count, search->b.count}});
  while (pending.count) {
    Box box = trim(search->a.keys, search->b.keys, pending.items[--pending.count]);
    if (box.low.a == box.high.a || box.low.b == box.high.b) {
      give_up(&search->a, box.low.a, box.high.a);
      give_up(&search->b, box.low.b, box.high.b);
      continue;
    }
    if (box.high.a - box.low.a <= LARGEST_TABLE && box.high.b - box.low.b <= LARGEST_TABLE) {
      solve_by_table(search, box, arena);
      continue;
    }
    Point split = find_split(search, box);
    arena_push(arena, &pending, (Box){split, box.high});
    arena_push(arena, &pending, (Box){box.low, split});
  }
}

// A key that the other side lacks cannot match, and leaving it out shortens the search.
static Candidates sift(Sequence own, ptrdiff_t from, ptrdiff_t to, const HashMap *sides, Arena *arena) {
  size_t count = (size_t)(to - from);
  Candidates kept = {arena_array(arena, uint64_t, count), arena_array(arena, uint32_t, count), own.unmatched, 0};
  for (ptrdiff_t i = from; kept.keys && kept.positions && i < to; i++) {
    own.unmatched[i] = sides && *hash_map_slot(sides, own.keys[i]) != 3;
    kept.keys[kept.count] = own.keys[i];
    kept.positions[kept.count] = (uint32_t)i;
    kept.count += !own.unmatched[i];
  }
  return kept;
}

void lcs_mark(Sequence a, Sequence b, Arena *arena) {
  Box box = trim(a.keys, b.keys, (Box){{0, 0}, {(ptrdiff_t)a.count, (ptrdiff_t)b.count}});
  ptrdiff_t length = box.high.a - box.low.a + box.high.b - box.low.b;
  if (!length) return;
  HashMap sides; // a bit for each side that has the key
  bool sifts = length > LARGEST_TABLE && hash_map_init(&sides, arena, (size_t)length);
  for (ptrdiff_t i = box.low.a; sifts && i < box.high.a; i++) *hash_map_slot(&sides, a.keys[i]) |= 1;
  for (ptrdiff_t i = box.low.b; sifts && i < box.high.b; i++) *hash_map_slot(&sides, b.keys[i]) |= 2;
  Search search = {sift(a, box.low.a, box.high.a, sifts ? &sides : NULL, arena),
                   sift(b, box.low.b, box.high.b, sifts ? &sides : NULL, arena),
                   MIN_OF(MIN_OF(length, LARGEST_BUDGET), MAX_OF(TOTAL_WORK / length, SMALLEST_BUDGET)),
                   NULL,
                   NULL,
                   NULL,
                   NULL};
  Point table = {MIN_OF(search.a.count, LARGEST_TABLE), MIN_OF(search.b.count, LARGEST_TABLE)};
  search.masks = arena_array(arena, uint64_t, (size_t)(table.a + 1) * words_for(table.a));
  search.rows = arena_array(arena, uint64_t, (size_t)(table.b + 1) * words_for(table.a));
  size_t diagonals = 2 * (size_t)search.budget + 3;
  ptrdiff_t *reach = arena_array(arena, ptrdiff_t, 2 * diagonals);
  if (!reach || arena->failed) return;
  search.forward = reach + search.budget + 1;
  search.backward = search.forward + diagonals;
  solve(&search, arena);
}
