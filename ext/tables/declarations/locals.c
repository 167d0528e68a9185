#include "tables/driver/listing_walk.h"

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"number", FIELD(Local, number), .doc = "The nn of `Vnn`; NULL for a spill slot."},
  {"name", FIELD(Local, name), .doc = "Its role, such as `this`, `arg1`, `loc0`, `tmp3`, `cse0` or `TEMP_01`."},
  {"tracked", FIELD(Local, tracked), .doc = "The nn of `Tnn`; NULL if its liveness is not tracked."},
  {"refs", FIELD(Local, refs), .doc = "References to it."},
  {"weight", FIELD(Local, weight), .doc = "The references, weighted by block."},
  {"type", FIELD(Local, type), .doc = "The JIT's type."},
  {"size", FIELD(Local, size), .doc = "Bytes, for a struct or block."},
  {"home", FIELD(Local, home), .doc = "Its register or frame slot, as printed."},
  {"home_kind", FIELD(Local, home_kind), .doc = "`register`, `stack` or `none`. One on the stack may still spend time in a register."},
  {"flags", FIELD(Local, flags), .doc = "Such as `addr-exposed` or `single-def`."},
  {"note", FIELD(Local, note), .doc = "The JIT's reason for making it."},
  {"class", FIELD(Local, class_name), .doc = "Its class, where the JIT prints one."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return (RowRange){0, body->locals.count};
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->locals.items[index];
}

const Table locals_table = {"locals", "A row for each line of the table of locals that a Checked build prints.",
                            COLUMNS(columns), .rows_per_listing = 10,
                            BODY_ROWS((&(const BodyRows){PART_LOCALS, range, row}))};
