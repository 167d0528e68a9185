#include "analysis/values/uses.h"

#include "tables/driver/listing_walk.h"

static Value get_family(Cursor *cursor, const Column *column) {
  const Use *use = cursor->item;
  return use->instruction == UNKNOWN ? NULL_VALUE : string_value(isa_of(cursor->body)->family_names[use->family]);
}

static Value get_kind(Cursor *cursor, const Column *column) {
  const Use *use = cursor->item;
  return use->instruction == UNKNOWN ? NULL_VALUE : string_value(use_kind_names[use->kind]);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", ORDINAL(Use, instruction), .key = KEY_SEQ, .doc = "The instruction that reads. NULL in the only row of a listing that has too many."},
  {"family", TYPE_TEXT, get_family, .doc = "The register."},
  {"def_seq", ORDINAL(Use, definition), .key = KEY_DEF_SEQ, .doc = "The instruction that wrote it, or the call that returned it; NULL for the value on entry."},
  {"kind", TYPE_TEXT, get_kind, .doc = "`operand` if the instruction itself reads it. Else it may be an `argument`, a `result` or saved register that is handed back, or `state` that the runtime sees."},
};
// clang-format on

static size_t first_use_from(const Uses *uses, size_t instruction) {
  return uses->starts ? uses->starts[instruction] : uses->count;
}

static RowRange range(const Cursor *cursor, const Body *body) {
  const Value *keys = cursor->keys;
  if (keys[KEY_DEF_SEQ].type && !keys[KEY_SEQ].type) {
    RowRange writers = narrow_range((RowRange){0, body->instructions.count}, keys[KEY_DEF_SEQ], keys[KEY_DEF_SEQ]);
    if (writers.first >= writers.end || !body->uses->spans) return (RowRange){0, 0};
    return (RowRange){body->uses->spans[writers.first].first, body->uses->spans[writers.first].end};
  }
  if (!keys[KEY_SEQ].type && !keys[KEY_SEQ_FROM].type && !keys[KEY_SEQ_TO].type)
    return (RowRange){0, body->uses->count};
  RowRange readers = narrow_range((RowRange){0, body->instructions.count}, keys[KEY_SEQ], keys[KEY_SEQ]);
  readers = narrow_range(readers, keys[KEY_SEQ_FROM], keys[KEY_SEQ_TO]);
  return (RowRange){first_use_from(body->uses, readers.first), first_use_from(body->uses, readers.end)};
}

static const void *row(const Cursor *cursor, size_t index) {
  const Use *use = &cursor->body->uses->items[index];
  const Value *wanted = &cursor->keys[KEY_DEF_SEQ];
  return wanted->type && wanted->integer != use->definition + 1 ? NULL : use;
}

const Table uses_table = {"uses", "A row for each read of a register and each write that can reach it.",
                          COLUMNS(columns), .rows_per_listing = 100,
                          BODY_ROWS((&(const BodyRows){PART_USES, range, row}))};
