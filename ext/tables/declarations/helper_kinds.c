#include "isa/dotnet.h"
#include "tables/driver/table.h"

static Value get_kind(Cursor *cursor, const Column *column) {
  return string_value(check_names[((const Helper *)cursor->item)->kind]);
}

static Value get_pattern(Cursor *cursor, const Column *column) {
  return string_value(((const Helper *)cursor->item)->pattern);
}

// clang-format off
static const Column columns[] = {
  {"kind", TYPE_TEXT, get_kind, .doc = "`allocation`, `write barrier` or `static-init check`."},
  {"pattern", TYPE_TEXT, get_pattern, .doc = "A GLOB pattern for the callee."},
};
// clang-format on

static bool start(Cursor *cursor) {
  return true;
}

static bool next(Cursor *cursor) {
  size_t *place = cursor->state;
  while (never_returns(helpers[*place].kind)) ++*place;
  cursor->item = &helpers[*place];
  cursor->rowid = (int64_t)*place;
  return helpers[(*place)++].pattern != NULL;
}

const Table helper_kinds_table = {"helper_kinds",   "What the runtime's helpers do.",
                                  COLUMNS(columns), .state_size = sizeof(size_t),
                                  .start = start,   .next = next};
