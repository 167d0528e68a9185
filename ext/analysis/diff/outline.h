// A listing as the sequence of items that a rung compares: its instructions, lines of data and unread lines, in order.
#pragma once

#include "analysis/diff/couple.h"

typedef struct {
  uint64_t handle, annotation; // see Normal
  uint32_t line;
  int32_t instruction;  // or UNKNOWN
  int32_t data;         // or UNKNOWN
  int32_t target_block; // of several that start at one place, the last
  int32_t target_item;  // for a reference to data
} Item;

typedef struct {
  const Body *body;
  Spelling spelling;
  uint64_t *keys;
  uint64_t *loose_keys; // the same, unless outline_loosen has put those of the last rung here
  Item *items;
  size_t count;
  uint32_t *block_starts; // for each block, the first item at or after it
  bool *is_target;        // for each block
} Outline;

// That side of the bench needs rung_parts. False without memory.
bool outline_build(Outline *outline, Workbench *bench, int side, Rung rung);
// For an outline of `addresses` or `stack`, which have the items of `registers`. Needs the parts of that rung.
bool outline_loosen(Outline *outline, Workbench *bench);
static inline bool is_unread(const Item *item) {
  return item->instruction == UNKNOWN && item->data == UNKNOWN;
}
// Equal keys are not enough where both the address and the annotation of a handle differ.
static inline bool same_handle(const Item *a, const Item *b) {
  return !a->annotation || !b->annotation || a->annotation == b->annotation || a->handle == b->handle;
}
bool same_keys(const Outline *a, const Outline *b);
bool outlines_equal(const Outline *a, const Outline *b, Rung rung);
bool same_unread_lines(const Body *a, const Body *b);
bool outlines_are_reordered(const Outline *a, const Outline *b); // the same instructions in another order
