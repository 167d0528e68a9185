#include "tables/driver/listing_walk.h"

static Value get_kind(Cursor *cursor, const Column *column) {
  return string_value(block_kind_names[((const Block *)cursor->item)->kind]);
}

static Value get_count(Cursor *cursor, const Column *column) {
  return signed_value(((const Block *)cursor->item)->count);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"block", TYPE_INTEGER, get_index, .key = KEY_BLOCK, .doc = "The block's place in its listing, from 1."},
  {"label", FIELD(Block, label), .doc = "Its label, without the colon."},
  {"offset", FIELD(Block, offset), .needs = PART_LAYOUT, .doc = "Bytes from the start of the listing."},
  {"size", FIELD(Block, size), .needs = PART_LAYOUT, .doc = "Bytes of code, as stated or as follows from offsets or code bytes."},
  {"weight", FIELD(Block, weight), .doc = "The JIT's estimate of how often it runs in a call."},
  {"perf_score", FIELD(Block, perf_score), .doc = "Its share of the PerfScore, weight included."},
  {"kind", TYPE_TEXT, get_kind, .needs = PART_FLOW, .doc = "`prolog`, `body`, `epilog`, `funclet` for any part of a handler, or `stub` for HotSpot's own code and filling."},
  {"instruction_count", TYPE_INTEGER, get_count, .doc = "Its rows in `instructions`."},
  {"loop_depth", FIELD(Block, loop_depth), .needs = PART_LOOPS, .doc = "The number of loops around its start; NULL if it may be in one that the text does not show."},
  {"loop_header", ORDINAL(Block, loop_header), .needs = PART_LOOPS, .doc = "The block that heads the innermost of them; NULL outside loops."},
  {"outer_loop", ORDINAL(Block, outer_loop), .needs = PART_LOOPS, .doc = "For a block that heads a nested loop, the one that heads the loop around it."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return narrow_range((RowRange){0, body->blocks.count}, cursor->keys[KEY_BLOCK], cursor->keys[KEY_BLOCK]);
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->blocks.items[index];
}

const Table blocks_table = {
    "blocks",
    "A row for each labelled group of a .NET listing, which may branch midway; elsewhere for each basic block.",
    COLUMNS(columns), .rows_per_listing = 10, BODY_ROWS((&(const BodyRows){PART_CODE, range, row}))};
