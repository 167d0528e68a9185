#include "tables/driver/listing_walk.h"

static Value get_kind(Cursor *cursor, const Column *column) {
  return string_value(edge_kind_names[((const Edge *)cursor->item)->kind]);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"from_block", ORDINAL(Edge, from), .doc = "The block that control leaves."},
  {"to_block", ORDINAL(Edge, to), .doc = "The block that it enters."},
  {"kind", TYPE_TEXT, get_kind, .doc = "`fall`, `branch`, `jump` or `switch`."},
  {"is_back", FIELD(Edge, is_back), .needs = PART_LOOPS, .doc = "Whether it closes a loop."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return (RowRange){0, body->edges.count};
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->edges.items[index];
}

const Table edges_table = {"edges", "A row for each way from one block to another. Exceptions make none.",
                           COLUMNS(columns), .rows_per_listing = 12,
                           BODY_ROWS((&(const BodyRows){PART_FLOW, range, row}))};
