// Instructions are lined up first, with every register, slot and branch target masked. Labels then pair within the gaps
// between them, and two instructions are partners only if their targets did pair: so renumbering changes nothing, and a
// new target does.
#include "analysis/diff/align.h"

#include "analysis/diff/line_up.h"

typedef struct {
  const Outline *outline;
  bool *unmatched;
  uint32_t *gaps; // for each item and the end, the number of matched items before it
  int32_t *counterparts, *item_partners, *label_partners;
} Side;

static bool prepare_side(Side *side, const Outline *outline, Arena *arena) {
  size_t blocks = outline->body->blocks.count;
  *side = (Side){outline,
                 arena_zeros(arena, bool, outline->count + 1),
                 arena_array(arena, uint32_t, outline->count + 1),
                 arena_array(arena, int32_t, outline->count),
                 arena_array(arena, int32_t, outline->count),
                 arena_array(arena, int32_t, blocks)};
  if (arena->failed) return false;
  memset(side->counterparts, 0xFF, outline->count * sizeof(int32_t));
  memset(side->item_partners, 0xFF, outline->count * sizeof(int32_t));
  memset(side->label_partners, 0xFF, blocks * sizeof(int32_t));
  return true;
}

static void count_gaps(Side *side) {
  side->gaps[0] = 0;
  for (size_t i = 0; i < side->outline->count; i++) side->gaps[i + 1] = side->gaps[i] + !side->unmatched[i];
}

static void pair_items(Side *base, Side *diff) {
  for (size_t b = 0, d = 0; b < base->outline->count; b++) {
    if (base->unmatched[b]) continue;
    while (diff->unmatched[d]) d++;
    base->counterparts[b] = (int32_t)d;
    diff->counterparts[d++] = (int32_t)b;
  }
}

static uint32_t gap_of_block(const Side *side, size_t block) {
  return side->gaps[side->outline->block_starts[block]];
}

static bool start_alike(const Side *base, const Side *diff, int32_t b, int32_t d) {
  uint32_t start = base->outline->block_starts[b];
  return start < base->outline->count && base->counterparts[start] == (int32_t)diff->outline->block_starts[d];
}

// Whether pairing `b` with `d` would cross the nearest pair of the same gap in one direction.
static bool crosses(const Side *base, int32_t b, int32_t d, int32_t step) {
  enum { FARTHEST = 1000 };
  int32_t blocks = (int32_t)base->outline->body->blocks.count;
  for (int32_t near = b + step;
       near >= 0 && near < blocks && gap_of_block(base, (size_t)near) == gap_of_block(base, (size_t)b); near += step) {
    if (base->label_partners[near] != UNKNOWN) return (base->label_partners[near] - d) * step < 0;
    if (abs(near - b) == FARTHEST) return true;
  }
  return false;
}

static void try_pair_labels(Side *base, Side *diff, int32_t b, int32_t d) {
  if (base->label_partners[b] != UNKNOWN || diff->label_partners[d] != UNKNOWN) return;
  if (gap_of_block(base, (size_t)b) != gap_of_block(diff, (size_t)d) || crosses(base, b, d, -1) ||
      crosses(base, b, d, 1))
    return;
  base->label_partners[b] = d;
  diff->label_partners[d] = b;
}

static void pair_targets(Side *base, Side *diff, bool only_alike) {
  for (size_t i = 0; i < base->outline->count; i++) {
    if (base->counterparts[i] == UNKNOWN) continue;
    int32_t b = base->outline->items[i].target_block;
    int32_t d = diff->outline->items[base->counterparts[i]].target_block;
    if (b != UNKNOWN && d != UNKNOWN && (!only_alike || start_alike(base, diff, b, d)))
      try_pair_labels(base, diff, b, d);
  }
}

// From the end of each gap, since its last labels head the instruction that matched.
static void pair_other_labels(Side *base, Side *diff) {
  int32_t d = (int32_t)diff->outline->body->blocks.count - 1;
  for (int32_t b = (int32_t)base->outline->body->blocks.count - 1; b >= 0 && d >= 0;) {
    uint32_t base_gap = gap_of_block(base, (size_t)b);
    uint32_t diff_gap = gap_of_block(diff, (size_t)d);
    if (base->label_partners[b] != UNKNOWN) {
      d = base->label_partners[b--] - 1;
    } else if (diff->label_partners[d] != UNKNOWN || base_gap > diff_gap) {
      b--;
    } else if (base_gap < diff_gap) {
      d--;
    } else {
      base->label_partners[b] = d;
      diff->label_partners[d--] = b--;
    }
  }
}

bool alignment_keeps_target(const Alignment *alignment, size_t item) {
  const Item *b = &alignment->outlines[BASE].items[item];
  const Item *d = &alignment->outlines[DIFF].items[alignment->counterparts[BASE][item]];
  if (b->target_block != UNKNOWN || d->target_block != UNKNOWN) {
    return b->target_block != UNKNOWN && d->target_block != UNKNOWN &&
           alignment->label_partners[BASE][b->target_block] == d->target_block;
  }
  if (b->target_item == UNKNOWN || d->target_item == UNKNOWN) return b->target_item == d->target_item;
  // The same constant, or one that was itself edited.
  const uint32_t *base = &alignment->gaps[BASE][b->target_item];
  const uint32_t *diff = &alignment->gaps[DIFF][d->target_item];
  return base[0] == diff[0] && base[1] == diff[1];
}

static void confirm_pairs(const Alignment *alignment, Side *base, Side *diff) {
  for (size_t b = 0; b < base->outline->count; b++) {
    int32_t d = base->counterparts[b];
    if (d == UNKNOWN) continue;
    if (!same_handle(&base->outline->items[b], &diff->outline->items[d])) {
      base->counterparts[b] = diff->counterparts[d] = UNKNOWN;
    } else if (base->outline->keys[b] == diff->outline->keys[d] && alignment_keeps_target(alignment, b)) {
      base->item_partners[b] = d;
      diff->item_partners[d] = (int32_t)b;
    }
  }
}

static void part_renamed_labels(Side *base, Side *diff) {
  for (size_t b = 0; b < base->outline->body->blocks.count; b++) {
    int32_t d = base->label_partners[b];
    if (d == UNKNOWN ||
        text_equal(base->outline->body->blocks.items[b].label, diff->outline->body->blocks.items[d].label))
      continue;
    base->label_partners[b] = diff->label_partners[d] = UNKNOWN;
  }
}

// Where all keys are equal, there is nothing to line up.
static bool build_outlines(Workbench *bench, Rung rung, Outline outlines[SIDES], Error *error) {
  if (!workbench_prepare(bench, rung_parts(rung), error)) return false;
  for (int side = BASE; side < SIDES; side++) {
    if (!outline_build(&outlines[side], bench, side, rung)) return fail_memory(error);
  }
  if (rung < RUNG_ADDRESSES || rung == RUNG_REGISTERS || same_keys(&outlines[BASE], &outlines[DIFF])) return true;
  if (!workbench_prepare(bench, rung_parts(RUNG_REGISTERS), error)) return false;
  return (outline_loosen(&outlines[BASE], bench) && outline_loosen(&outlines[DIFF], bench)) || fail_memory(error);
}

static bool align_anew(Workbench *bench, Rung rung, Alignment *alignment, Error *error) {
  if (!build_outlines(bench, rung, alignment->outlines, error)) return false;
  Arena *arena = &bench->arena;
  Side sides[SIDES];
  alignment->rung = rung;
  for (int side = BASE; side < SIDES; side++) {
    if (!prepare_side(&sides[side], &alignment->outlines[side], arena)) return fail_memory(error);
    atomic_fetch_add_explicit(&bench->bodies[side].work->alignments, 1, memory_order_relaxed);
    alignment->gaps[side] = sides[side].gaps;
    alignment->counterparts[side] = sides[side].counterparts;
    alignment->item_partners[side] = sides[side].item_partners;
    alignment->label_partners[side] = sides[side].label_partners;
  }
  Side *base = &sides[BASE];
  Side *diff = &sides[DIFF];
  line_up(alignment->outlines, (bool *[]){base->unmatched, diff->unmatched}, arena);
  if (arena->failed) return fail_memory(error);
  count_gaps(base);
  count_gaps(diff);
  pair_items(base, diff);
  pair_targets(base, diff, true);
  pair_targets(base, diff, false);
  pair_other_labels(base, diff);
  confirm_pairs(alignment, base, diff);
  if (rung < RUNG_ADDRESSES) part_renamed_labels(base, diff);
  return true;
}

bool align(Workbench *bench, Rung rung, Alignment *alignment, Error *error) {
  if (rung == RUNG_ADDRESSES && bench->alignment) {
    *alignment = *bench->alignment;
    return true;
  }
  if (!align_anew(bench, rung, alignment, error)) return false;
  if (rung != RUNG_ADDRESSES || !bench->bodies[BASE].takes_shortcuts) return true;
  Alignment *kept = arena_array(&bench->arena, Alignment, 1);
  if (!kept) return fail_memory(error);
  *kept = *alignment;
  bench->alignment = kept;
  return true;
}

bool label_is_edit(const Alignment *alignment, int side, size_t block) {
  const Outline *outline = &alignment->outlines[side];
  return outline->body->blocks.items[block].line != UNKNOWN && alignment->label_partners[side][block] == UNKNOWN &&
         (alignment->rung < RUNG_ADDRESSES || outline->is_target[block]);
}

uint32_t alignment_count_edits(const Alignment *alignment, int side) {
  const Outline *outline = &alignment->outlines[side];
  uint32_t edits = 0;
  for (size_t i = 0; i < outline->count; i++) edits += alignment->item_partners[side][i] == UNKNOWN;
  for (size_t i = 0; i < outline->body->blocks.count; i++) edits += label_is_edit(alignment, side, i);
  return edits;
}
