// Blocks pair so as to keep the most matched instructions together.
#include "analysis/diff/block_diff.h"

// Two blocks that share matched instructions, or whose labels pair. Links never cross, though they may share a block.
typedef struct {
  int32_t blocks[SIDES];
  uint32_t shared, equal; // the counterparts, and how many of them are partners
  uint64_t best;          // the greatest weight of links up to this one that share no block
  int32_t before;         // the last link that shares no block with this one, or UNKNOWN
} Link;

typedef VECTOR(Link) Links;

static void add_link(Links *links, int32_t base, int32_t diff, uint32_t shared, uint32_t equal, Arena *arena) {
  Link *last = links->count ? vector_last(links) : NULL;
  if (last && last->blocks[BASE] == base && last->blocks[DIFF] == diff) {
    last->shared += shared;
    last->equal += equal;
  } else if (!last || (last->blocks[BASE] <= base && last->blocks[DIFF] <= diff)) {
    arena_push(arena, links, (Link){{base, diff}, shared, equal, 0, UNKNOWN});
  }
}

static Links find_links(const Alignment *alignment, Arena *arena) {
  const Outline *base = &alignment->outlines[BASE];
  const Outline *diff = &alignment->outlines[DIFF];
  Links links = {0};
  size_t item = 0;
  for (size_t block = 0; block < base->body->blocks.count; block++) {
    int32_t label = alignment->label_partners[BASE][block];
    if (label != UNKNOWN) add_link(&links, (int32_t)block, label, 0, 0, arena);
    for (; item < (block + 1 < base->body->blocks.count ? base->block_starts[block + 1] : base->count); item++) {
      int32_t partner = alignment->counterparts[BASE][item];
      if (partner == UNKNOWN || diff->items[partner].instruction == UNKNOWN) continue;
      add_link(&links, (int32_t)block, (int32_t)diff->body->instructions.items[diff->items[partner].instruction].block,
               1, alignment->item_partners[BASE][item] != UNKNOWN, arena);
    }
  }
  return links;
}

static void weigh(const Links *links) {
  int32_t before = UNKNOWN;
  for (size_t i = 0; i < links->count; i++) {
    Link *link = &links->items[i];
    while (links->items[before + 1].blocks[BASE] < link->blocks[BASE] &&
           links->items[before + 1].blocks[DIFF] < link->blocks[DIFF]) {
      before++;
    }
    link->before = before;
    uint64_t with = 2 * (uint64_t)link->shared + 1 + (before == UNKNOWN ? 0 : links->items[before].best);
    link->best = MAX_OF(with, i ? link[-1].best : 0);
  }
}

static uint32_t items_in(const Outline *outline, int32_t block) {
  const Block *extent = &outline->body->blocks.items[block];
  uint32_t end = outline->block_starts[block];
  while (end < outline->count && (uint32_t)outline->items[end].instruction < extent->first + extent->count) end++;
  return end - outline->block_starts[block];
}

// Adds, last first, the blocks between `stops` and `ends`.
static void add_unpaired(BlockDiff *diff, const int32_t ends[SIDES], const int32_t stops[SIDES], Arena *arena) {
  for (int32_t i = ends[DIFF] - 1; i > stops[DIFF]; i--) arena_push(arena, diff, (BlockPair){{UNKNOWN, i}, true});
  for (int32_t i = ends[BASE] - 1; i > stops[BASE]; i--) arena_push(arena, diff, (BlockPair){{i, UNKNOWN}, true});
}

bool block_diff_build(Workbench *bench, BlockDiff *diff, Error *error) {
  Alignment alignment;
  *diff = (BlockDiff){0};
  if (!workbench_prepare(bench, PART_LAYOUT | PART_FLOW, error) || !align(bench, RUNG_ADDRESSES, &alignment, error)) {
    return false;
  }
  Arena *arena = &bench->arena;
  Links links = find_links(&alignment, arena);
  weigh(&links);
  int32_t ends[SIDES] = {(int32_t)bench->bodies[BASE].blocks.count, (int32_t)bench->bodies[DIFF].blocks.count};
  for (int32_t i = (int32_t)links.count - 1; i >= 0;) {
    const Link *link = &links.items[i];
    if (i && link[-1].best == link->best) {
      i--;
      continue;
    }
    add_unpaired(diff, ends, link->blocks, arena);
    bool is_changed = link->equal != items_in(&alignment.outlines[BASE], link->blocks[BASE]) ||
                      link->equal != items_in(&alignment.outlines[DIFF], link->blocks[DIFF]);
    arena_push(arena, diff, (BlockPair){{link->blocks[BASE], link->blocks[DIFF]}, is_changed});
    memcpy(ends, link->blocks, sizeof ends);
    i = link->before;
  }
  add_unpaired(diff, ends, (int32_t[]){UNKNOWN, UNKNOWN}, arena);
  for (size_t i = 0; i < diff->count / 2; i++) {
    BlockPair swapped = diff->items[i];
    diff->items[i] = diff->items[diff->count - 1 - i];
    diff->items[diff->count - 1 - i] = swapped;
  }
  return !arena->failed || fail_memory(error);
}
