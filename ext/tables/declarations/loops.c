#include "analysis/sites/sites.h"
#include "tables/driver/listing_walk.h"

static const Loop *loop_at(const Cursor *cursor) {
  return &cursor->body->loops->items[cursor->index];
}

static Value get_loop(Cursor *cursor, const Column *column) {
  return ordinal_value(loop_label(cursor->body, (int32_t)cursor->index));
}

static Value get_parent(Cursor *cursor, const Column *column) {
  return ordinal_value(loop_label(cursor->body, loop_at(cursor)->parent));
}

static Value get_depth(Cursor *cursor, const Column *column) {
  return signed_value(loop_at(cursor)->depth);
}

static Value get_entries(Cursor *cursor, const Column *column) {
  return signed_value(loop_at(cursor)->entries);
}

static Value get_role(Cursor *cursor, const Column *column) {
  static const char *const names[] = {[LOOP_PLAIN] = "plain", [LOOP_FAST] = "fast", [LOOP_SLOW] = "slow"};
  return string_value(names[((const LoopWork *)cursor->item)->role]);
}

static Value get_tested_at(Cursor *cursor, const Column *column) {
  return string_value(loop_at(cursor)->is_tested_at_top ? "top" : "bottom");
}

static Value get_size(Cursor *cursor, const Column *column) {
  const LoopExtent *extents = loop_extents(cursor->body);
  if (!extents) fail_memory(&cursor->error);
  return extents ? count_value(extents[cursor->index].size) : NULL_VALUE;
}

static Value get_perf_score(Cursor *cursor, const Column *column) {
  const LoopExtent *extents = loop_extents(cursor->body);
  if (!extents) fail_memory(&cursor->error);
  return extents ? real_delta_value(0, extents[cursor->index].perf_score) : NULL_VALUE;
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"loop", TYPE_INTEGER, get_loop, .doc = "The block that heads the loop."},
  {"parent", TYPE_INTEGER, get_parent, .doc = "The `loop` around it; NULL for an outermost one."},
  {"depth", TYPE_INTEGER, get_depth, .doc = "1 for an outermost loop."},
  {"entries", TYPE_INTEGER, get_entries, .doc = "The places at which it is entered: more than 1 where an async method resumes in it, say."},
  {"role", TYPE_TEXT, get_role, .doc = "`plain`; `fast` and `slow` for the two copies of a cloned loop, and for the loops inside them."},
  {"tested_at", TYPE_TEXT, get_tested_at, .doc = "`bottom` if the branch that goes round again can also leave; else `top`."},
  {"instruction_count", FIELD(LoopWork, all.instructions), .doc = "Its instructions, without padding."},
  {"size", TYPE_INTEGER, get_size, .needs = PART_LAYOUT, .doc = "Their bytes; where only blocks have sizes, those of the blocks that start in it."},
  {"perf_score", TYPE_REAL, get_perf_score, .needs = PART_LAYOUT, .doc = "That of the blocks that start in it."},
  {"bounds_checks", FIELD(LoopWork, all.sites[SITE_BOUNDS_CHECK]), .doc = "Its sites of that kind."},
  {"calls", FIELD(LoopWork, all.calls), .doc = "Its calls, but for the runtime's slow paths, such as a poll's or that of an inline allocation."},
  {"allocations", FIELD(LoopWork, all.sites[SITE_ALLOCATION]), .doc = "Its sites of that kind."},
  {"polls", FIELD(LoopWork, all.sites[SITE_POLL]), .doc = "Its sites of that kind."},
  {"stack_loads", FIELD(LoopWork, all.stack_loads), .doc = "Its loads from frame slots."},
  {"stack_stores", FIELD(LoopWork, all.stack_stores), .doc = "Its stores to them."},
  {"simd_bits", FIELD(LoopWork, all.simd_bits), .doc = "The widest of its vector arithmetic; 0 for none."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return (RowRange){0, body->loops->count};
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->sites->loops[index];
}

const Table loops_table = {
    "loops", "A row for each loop. Its figures include the loops inside it, and no path that only throws.",
    COLUMNS(columns), .rows_per_listing = 1, BODY_ROWS((&(const BodyRows){PART_SITES, range, row}))};
