// What the registers hold where a region is entered is not shown, so no other choice of them can be proved. The two
// are laid over each other instead, and must be the same instructions but for addresses and padding.
#include "analysis/proof/regions.h"

#include "analysis/diff/outline.h"

enum { MOST_CUT = 64, SHARE_CUT = 4 }; // what only one of them shows is at most a quarter of it

typedef struct {
  Outline outline;
  const Meaning *meanings; // with the distances that the outline's body lacks
  uint32_t *items;         // the instructions that are not padding
  uint32_t *position_of;   // for each item of the outline, the first of those at or after it
  int64_t count;
} Region;

// A branch out of the region is known by its distance from the region's start, which is not the same place on both
// sides.
static bool read_region(Region *region, Workbench *bench, int side) {
  Body *body = &bench->bodies[side];
  Meaning *meanings = body->meanings;
  Meaning *unplaced = arena_array(&bench->arena, Meaning, body->instructions.count);
  if (!unplaced) return false;
  for (size_t i = 0; i < body->instructions.count; i++) {
    unplaced[i] = meanings[i];
    unplaced[i].target.distance = 0;
  }
  body->meanings = unplaced;
  bool is_built = outline_build(&region->outline, bench, side, RUNG_ADDRESSES);
  body->meanings = meanings;
  region->meanings = meanings;
  region->count = 0;
  region->items = is_built ? arena_array(&bench->arena, uint32_t, region->outline.count) : NULL;
  region->position_of = is_built ? arena_array(&bench->arena, uint32_t, region->outline.count + 1) : NULL;
  if (!region->items || !region->position_of) return false;
  for (uint32_t i = 0; i < region->outline.count; i++) {
    int32_t instruction = region->outline.items[i].instruction;
    if (instruction == UNKNOWN) return false;
    region->position_of[i] = (uint32_t)region->count;
    if (meanings[instruction].category != CATEGORY_PADDING) region->items[region->count++] = i;
  }
  region->position_of[region->outline.count] = (uint32_t)region->count;
  return true;
}

static const Item *item_at(const Region *region, int64_t position) {
  return &region->outline.items[region->items[position]];
}

static int64_t target_position(const Region *region, const Item *item) {
  if (item->target_block == UNKNOWN) return UNKNOWN;
  return region->position_of[region->outline.block_starts[item->target_block]];
}

// In bytes from the branch itself.
static int64_t target_distance(const Region *region, const Item *item) {
  const Body *body = region->outline.body;
  const Instruction *instructions = body->instructions.items;
  const Target *target = &region->meanings[item->instruction].target;
  if (target->block != UNKNOWN && body->blocks.items[target->block].first < body->instructions.count)
    return instructions[body->blocks.items[target->block].first].address - instructions[item->instruction].address;
  return target->distance ? instructions[0].address + target->distance - instructions[item->instruction].address : 0;
}

// `shift` is what is added to a position in the base to give that in the diff.
static bool items_agree(const Region regions[SIDES], int64_t position, int64_t shift) {
  const Region *base = &regions[BASE];
  const Region *diff = &regions[DIFF];
  const Item *a = item_at(base, position);
  const Item *b = item_at(diff, position + shift);
  if (base->outline.keys[base->items[position]] != diff->outline.keys[diff->items[position + shift]]) return false;
  if (!same_handle(a, b)) return false;
  if (a->target_block != UNKNOWN && b->target_block != UNKNOWN)
    return target_position(base, a) + shift == target_position(diff, b);
  return target_distance(base, a) == target_distance(diff, b);
}

// A loop that one side alone shows is where its time may have gone.
static bool may_be_cut(const Region *region, int64_t first, int64_t end) {
  if ((region->count - (end - first)) * SHARE_CUT > region->count) return false;
  for (int64_t i = 0; i < region->count; i++) {
    int64_t target = target_position(region, item_at(region, i));
    bool is_left_out = i < first || i >= end;
    if (is_left_out && target != UNKNOWN && target <= i && (i < first || target >= end)) return false;
  }
  return true;
}

static bool agree_with_shift(const Region regions[SIDES], int64_t shift) {
  int64_t first = MAX_OF(0, -shift);
  int64_t end = MIN_OF(regions[BASE].count, regions[DIFF].count - shift);
  for (int64_t position = first; position < end; position++) {
    if (!items_agree(regions, position, shift)) return false;
  }
  return first < end && may_be_cut(&regions[BASE], first, end) &&
         may_be_cut(&regions[DIFF], first + shift, end + shift);
}

bool regions_agree(Workbench *bench) {
  Region regions[SIDES];
  if (!read_region(&regions[BASE], bench, BASE) || !read_region(&regions[DIFF], bench, DIFF)) return false;
  for (int64_t shift = -MOST_CUT; shift <= MOST_CUT; shift++) {
    if (agree_with_shift(regions, shift)) return true;
  }
  return false;
}
