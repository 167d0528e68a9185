// Which instructions, lines of data and labels of two listings correspond, at a rung from `comments` on.
#pragma once

#include "analysis/diff/couple.h"
#include "analysis/diff/outline.h"

typedef struct Alignment {
  Rung rung;
  Outline outlines[SIDES];
  // Each is an index on the other side, or UNKNOWN, and no two pairs cross. An item's counterpart may have other
  // registers and slots, or name another place. If it is equal at the rung, it is also the item's partner.
  int32_t *counterparts[SIDES];
  int32_t *item_partners[SIDES];
  int32_t *label_partners[SIDES];
  uint32_t *gaps[SIDES]; // for each item and the end, how many before it were lined up
} Alignment;

// For the bench's couple. The alignment lives in its arena.
bool align(Workbench *bench, Rung rung, Alignment *alignment, Error *error);
// Whether an item of the base side names the same place as its counterpart, or neither names any.
bool alignment_keeps_target(const Alignment *alignment, size_t item);
// Whether the block's label is a line that was removed or added.
bool label_is_edit(const Alignment *alignment, int side, size_t block);
uint32_t alignment_count_edits(const Alignment *alignment, int side);
