#include "analysis/diff/block_diff.h"
#include "tables/driver/pair_walk.h"

typedef struct {
  PairWalk pair;
  BlockDiff diff;
  size_t next;
} State;

static const Body *body_of(const Cursor *cursor, size_t side) {
  return &((const State *)cursor->state)->pair.bench->bodies[side];
}

static const Block *block_of(const Cursor *cursor, size_t side) {
  int32_t block = ((const BlockPair *)cursor->item)->blocks[side];
  return block == UNKNOWN ? NULL : &body_of(cursor, side)->blocks.items[block];
}

static Value get_status(Cursor *cursor, const Column *column) {
  Status paired = ((const BlockPair *)cursor->item)->is_changed ? STATUS_CHANGED : STATUS_SAME;
  return string_value(status_names[!block_of(cursor, BASE)   ? STATUS_ADDED
                                   : !block_of(cursor, DIFF) ? STATUS_REMOVED
                                                             : paired]);
}

enum { SIZE, PERF_SCORE, INSTRUCTIONS };

// A missing block counts as 0, if its listing has such figures at all.
static double figure_of(const Cursor *cursor, size_t side, size_t figure) {
  const Block *own = block_of(cursor, side);
  const Body *body = body_of(cursor, side);
  const Block *block = own || !body->blocks.count ? own : &body->blocks.items[body->blocks.count / 2];
  if (!block) return NAN;
  double value = figure == PERF_SCORE     ? block->perf_score
                 : figure == INSTRUCTIONS ? block->count
                 : block->size < 0        ? (double)NAN
                                          : block->size;
  return own ? value : value * 0;
}

static Value get_delta(Cursor *cursor, const Column *column) {
  Value delta = real_delta_value(figure_of(cursor, BASE, column->field), figure_of(cursor, DIFF, column->field));
  return delta.type && column->type == TYPE_INTEGER ? signed_value((int64_t)delta.real) : delta;
}

static Value get_weight(Cursor *cursor, const Column *column) {
  const Block *block = block_of(cursor, column->field);
  return block ? real_value(block->weight) : NULL_VALUE;
}

static Value get_label(Cursor *cursor, const Column *column) {
  const Block *block = block_of(cursor, column->field);
  return block ? text_value(block->label) : NULL_VALUE;
}

static Value get_loop_depth(Cursor *cursor, const Column *column) {
  const Block *block = block_of(cursor, block_of(cursor, DIFF) ? DIFF : BASE);
  return block ? count_value(block->loop_depth) : NULL_VALUE;
}

// clang-format off
static const Column columns[] = {
  {"base_block", ORDINAL(BlockPair, blocks[BASE]), .doc = "The block on the base side."},
  {"diff_block", ORDINAL(BlockPair, blocks[DIFF]), .doc = "The block on the diff side."},
  {"status", TYPE_TEXT, get_status, .doc = "`same`, `changed`, `added` or `removed`, with `addresses` ignored."},
  {"size_delta", TYPE_INTEGER, get_delta, SIZE, .doc = "The change in bytes, where the listings give sizes."},
  {"perf_score_delta", TYPE_REAL, get_delta, PERF_SCORE, .doc = "The change in PerfScore."},
  {"instruction_count_delta", TYPE_INTEGER, get_delta, INSTRUCTIONS, .doc = "The change in instructions."},
  {"base_weight", TYPE_REAL, get_weight, BASE, .doc = "The base block's weight."},
  {"diff_weight", TYPE_REAL, get_weight, DIFF, .doc = "The diff block's weight."},
  {"loop_depth", TYPE_INTEGER, get_loop_depth, .doc = "On the diff side if there is one, else on the base side."},
  {"base_label", TYPE_TEXT, get_label, BASE, .doc = "The base block's label."},
  {"diff_label", TYPE_TEXT, get_label, DIFF, .doc = "The diff block's label."},
};
// clang-format on

static bool start(Cursor *cursor) {
  State *state = cursor->state;
  return pair_walk_load_two(cursor) && workbench_prepare(state->pair.bench, PART_LOOPS, &cursor->error) &&
         block_diff_build(state->pair.bench, &state->diff, &cursor->error);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  if (state->next == state->diff.count) return false;
  cursor->item = &state->diff.items[state->next++];
  cursor->rowid = (int64_t)(state->pair.comparison->serial + state->next);
  return true;
}

const Table diff_blocks_table = {
    "diff_blocks",
    "The blocks of any two listings aligned. A missing block counts as 0, so the rows add up to the method's delta.",
    COLUMNS(columns),
    .arguments = {TWO_LISTING_ARGUMENTS},
    .state_size = sizeof(State),
    .start = start,
    .next = next,
    .stop = pair_walk_stop};
