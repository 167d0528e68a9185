#include "tables/driver/instruction_rows.h"

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", ORDINAL(InlineFrame, instruction), .key = KEY_SEQ, .doc = "The instruction."},
  {"depth", FIELD(InlineFrame, depth), .doc = "1 for the innermost frame. The deepest is the compiled method itself."},
  {"method", FIELD(InlineFrame, method), .doc = "The frame's method, as `package.Class::member`."},
  {"bci", FIELD(InlineFrame, bci), .doc = "The bytecode index in it; NULL at a method's entry."},
  {"source_line", FIELD(InlineFrame, source_line), .doc = "The line of its source."},
  {"bytecode", FIELD(InlineFrame, bytecode), .doc = "The bytecode, such as `getfield size`, for the innermost frame."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return INSTRUCTION_ROWS(cursor, body, &body->frames, InlineFrame);
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->frames.items[index];
}

const Table inline_frames_table = {
    "inline_frames", "A row for each source frame that HotSpot names for an instruction.", COLUMNS(columns),
    .rows_per_listing = 50, BODY_ROWS((&(const BodyRows){PART_SOURCE, range, row}))};
