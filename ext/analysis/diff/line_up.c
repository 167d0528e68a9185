// A common subsequence of the loose keys is blind to registers, so where several are as long it may take any. Two
// passes then choose among them for the most exact matches: one slides each run of unmatched items, and one tries
// every way to match the few items around it.
#include "analysis/diff/line_up.h"

#include "analysis/diff/lcs.h"

typedef struct {
  const Outline *outline;
  bool *unmatched;
  uint8_t *seams; // for each item and the end, how good a place it is for an edit to start or end
} Side;

// The other side, by the number of matched items before a place.
typedef struct {
  uint64_t *keys; // of the next matched item
  bool *has_edit;
} Opposite;

// A run of unmatched items can slide over its like neighbours. It is best where most of them match exactly, then
// opposite an edit on the other side, and else where it is made of whole blocks. Returns where it ends.
static size_t slide_run(const Side *side, size_t start, size_t end, size_t gap, Opposite opposite) {
  enum { EXACT = 8, FACING = 3 };
  const uint64_t *loose = side->outline->loose_keys;
  const uint64_t *exact = side->outline->keys;
  size_t length = end - start;
  memset(side->unmatched + start, 0, length);
  for (; start && !side->unmatched[start - 1] && loose[start - 1] == loose[start - 1 + length]; gap--) start--;
  size_t best = start;
  int64_t best_score = 0;
  for (int64_t gained = 0;; start++, gap++) {
    bool joins = (start && side->unmatched[start - 1]) || side->unmatched[start + length];
    int seams = FACING * (opposite.has_edit[gap] || joins) + side->seams[start] + side->seams[start + length];
    int64_t score = EXACT * gained + seams;
    if (score >= best_score) best = start;
    best_score = MAX_OF(score, best_score);
    if (start + length == side->outline->count || side->unmatched[start + length] ||
        loose[start] != loose[start + length])
      break;
    gained += (exact[start] == opposite.keys[gap]) - (exact[start + length] == opposite.keys[gap]);
  }
  memset(side->unmatched + best, 1, length);
  return best + length;
}

static void slide_runs(const Side *side, const Side *other, Arena *arena) {
  size_t most = other->outline->count;
  Opposite opposite = {arena_array(arena, uint64_t, most), arena_zeros(arena, bool, most + 1)};
  if (arena->failed) return;
  for (size_t i = 0, gap = 0; i < most; gap += !other->unmatched[i++]) {
    opposite.keys[gap] = other->outline->keys[i];
    opposite.has_edit[gap] |= other->unmatched[i];
  }
  for (size_t start = 0, unmatched = 0; start < side->outline->count;) {
    size_t end = start;
    while (side->unmatched[end]) end++;
    size_t next = end > start ? slide_run(side, start, end, start - unmatched, opposite) : start + 1;
    unmatched += end - start;
    start = MAX_OF(next, end);
  }
}

enum { LOOSE_WORTH = 2, EXACT_WORTH = 3, WIDEST_WINDOW = 32 };

// The items between two exact matches, and what their own matches are worth.
typedef struct {
  size_t from[SIDES], to[SIDES];
  unsigned worth;
} Window;

static unsigned worth_of(const Side sides[SIDES], size_t b, size_t d) {
  if (sides[BASE].outline->loose_keys[b] != sides[DIFF].outline->loose_keys[d]) return 0;
  return sides[BASE].outline->keys[b] == sides[DIFF].outline->keys[d] ? EXACT_WORTH : LOOSE_WORTH;
}

static void rematch(const Side sides[SIDES], const Window *window) {
  size_t height = window->to[BASE] - window->from[BASE];
  size_t width = window->to[DIFF] - window->from[DIFF];
  if (!window->worth || height > WIDEST_WINDOW || width > WIDEST_WINDOW) return;
  uint8_t best[WIDEST_WINDOW + 1][WIDEST_WINDOW + 1] = {{0}}; // the worth of the first items of each side
  for (size_t b = 0; b < height; b++) {
    for (size_t d = 0; d < width; d++) {
      unsigned matched = best[b][d] + worth_of(sides, window->from[BASE] + b, window->from[DIFF] + d);
      unsigned skipped = MAX_OF(best[b][d + 1], best[b + 1][d]);
      best[b + 1][d + 1] = (uint8_t)MAX_OF(matched, skipped);
    }
  }
  if (best[height][width] <= window->worth) return;
  memset(sides[BASE].unmatched + window->from[BASE], 1, height);
  memset(sides[DIFF].unmatched + window->from[DIFF], 1, width);
  for (size_t b = height, d = width; best[b][d];) {
    if (best[b][d] == best[b - 1][d]) {
      b--;
    } else if (best[b][d] == best[b][d - 1]) {
      d--;
    } else {
      sides[BASE].unmatched[window->from[BASE] + --b] = sides[DIFF].unmatched[window->from[DIFF] + --d] = false;
    }
  }
}

// Where nothing is unmatched, the registers were only renamed, however well another matching would score.
static void rematch_windows(const Side sides[SIDES]) {
  Window window = {0};
  for (bool has_edit = false;;) {
    for (int side = BASE; side < SIDES; side++) {
      for (; sides[side].unmatched[window.to[side]]; window.to[side]++) has_edit = true;
    }
    bool is_end = window.to[BASE] == sides[BASE].outline->count;
    bool closes = is_end || worth_of(sides, window.to[BASE], window.to[DIFF]) == EXACT_WORTH;
    if (closes && has_edit) rematch(sides, &window);
    if (is_end) return;
    window.to[BASE]++;
    window.to[DIFF]++;
    window.worth += LOOSE_WORTH;
    if (!closes) continue;
    window = (Window){{window.to[BASE], window.to[DIFF]}, {window.to[BASE], window.to[DIFF]}, 0};
    has_edit = false;
  }
}

void line_up(const Outline outlines[SIDES], bool *const unmatched[SIDES], Arena *arena) {
  Side sides[SIDES];
  Sequence sequences[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    const Outline *outline = &outlines[side];
    uint8_t *seams = arena_zeros(arena, uint8_t, outline->count + 1);
    if (!seams) return;
    seams[outline->count] = 1;
    for (size_t i = 0; i < outline->body->blocks.count; i++)
      seams[outline->block_starts[i]] = outline->is_target[i] ? 2 : 1;
    sides[side] = (Side){outline, unmatched[side], seams};
    sequences[side] = (Sequence){outline->loose_keys, unmatched[side], outline->count};
  }
  lcs_mark(sequences[BASE], sequences[DIFF], arena);
  if (!arena->failed) slide_runs(&sides[BASE], &sides[DIFF], arena);
  if (!arena->failed) slide_runs(&sides[DIFF], &sides[BASE], arena);
  if (!arena->failed) rematch_windows(sides);
}
