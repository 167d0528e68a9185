// Which instructions, lines of data and labels of two listings correspond, at a rung from `comments` on.
#pragma once

#include "analysis/diff/couple.h"
#include "analysis/diff/outline.h"

typedef struct Alignment {
  Rung rung;
  Outline outlines[SIDES];
  // The partner on the other side, or UNKNOWN. No two pairs cross.
  int32_t *item_partners[SIDES];
  int32_t *label_partners[SIDES];
} Alignment;

// For the bench's couple. The alignment lives in its arena.
bool align(Workbench *bench, Rung rung, Alignment *alignment, Error *error);
// Whether the block's label is a line that was removed or added.
bool label_is_edit(const Alignment *alignment, int side, size_t block);
uint32_t alignment_count_edits(const Alignment *alignment, int side);
