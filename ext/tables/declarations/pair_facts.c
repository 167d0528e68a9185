// What is counted of each changed pair. The views of deltas rest on these.
#include "isa/dotnet.h"
#include "tables/declarations/methods.h"
#include "tables/driver/fact_rows.h"

static Value get_size(Cursor *cursor, const Column *column) {
  return count_value(pair_walk_listing(cursor->state, (int)column->field)->size);
}

static Value get_frame_size(Cursor *cursor, const Column *column) {
  return count_value(pair_walk_listing(cursor->state, (int)column->field)->frame_size);
}

static Value get_edit_count(Cursor *cursor, const Column *column) {
  return signed_value(((const FactRowWalk *)cursor->state)->facts->counts[FACT_EDITS]);
}

static Value get_renamed_count(Cursor *cursor, const Column *column) {
  const int32_t *renamed = ((const FactRowWalk *)cursor->state)->facts->rows[FACT_RENAMED];
  return signed_value(renamed ? *renamed : 0);
}

static Value get_check_kind(Cursor *cursor, const Column *column) {
  return string_value(check_names[((const CheckCount *)cursor->item)->kind]);
}

static Value get_moved_to(Cursor *cursor, const Column *column) {
  return string_value(((const LocalMove *)cursor->item)->is_on_stack ? "stack" : "register");
}

// clang-format off
#define PAIR_COLUMNS \
  ID_COLUMNS, \
  {"file", TYPE_TEXT, get_file, .key = KEY_FILE, .doc = "As in `diff`."}, \
  {"name", TYPE_TEXT, get_name, .key = KEY_NAME, .doc = "As in `diff`."}, \
  {"tier", TYPE_TEXT, get_tag, TAG_TIER, .doc = "As in `diff`."}
#define ON_EACH_SIDE(member, text) \
  {"base_" #member, FIELD(PairCounts, sides[BASE].member), .doc = (text)}, \
  {"diff_" #member, FIELD(PairCounts, sides[DIFF].member), .doc = "The same on the diff side."}

static const Column count_columns[] = {
  PAIR_COLUMNS,
  {"edit_count", TYPE_INTEGER, get_edit_count, .needs = NEED_EDITS, .doc = "Its rows in `edits`."},
  {"base_size", TYPE_INTEGER, get_size, BASE, .doc = "As in `diff`."},
  {"diff_size", TYPE_INTEGER, get_size, DIFF, .doc = "As in `diff`."},
  {"base_frame_size", TYPE_INTEGER, get_frame_size, BASE, .doc = "As in `diff`."},
  {"diff_frame_size", TYPE_INTEGER, get_frame_size, DIFF, .doc = "As in `diff`."},
  ON_EACH_SIDE(loops, "The base side's loops."),
  ON_EACH_SIDE(loop_instructions, "Its instructions inside loops."),
  ON_EACH_SIDE(cold_instructions, "Those outside loops in blocks of weight 0 or, without weights, in blocks that end in a throw."),
  ON_EACH_SIDE(other_instructions, "Those in all other blocks."),
  ON_EACH_SIDE(loop_size, "Its bytes inside loops; NULL if blocks have no sizes."),
  ON_EACH_SIDE(cold_size, "Its bytes in cold blocks."),
  ON_EACH_SIDE(stack_loads, "Its loads from frame slots, outside pushes and pops."),
  ON_EACH_SIDE(stack_stores, "Its stores to them."),
  ON_EACH_SIDE(spill_count, "The spills that its footer states."),
  ON_EACH_SIDE(spill_slots, "The `TEMP` slots among its locals."),
  ON_EACH_SIDE(vector_bits, "Its widest vector, apart from saving registers and clearing the frame; 0 for none."),
  {"renamed_count", TYPE_INTEGER, get_renamed_count, .needs = NEED_EDITS, .doc = "The instructions that changed only a register or a slot, which are in no edit."},
};

static const Column call_columns[] = {
  PAIR_COLUMNS,
  {"callee", KEPT_NAME(NameCount, name), .doc = "The method called; NULL for the calls whose target the listing does not name."},
  {"base_count", FIELD(NameCount, counts[BASE]), .doc = "How many the base side has."},
  {"diff_count", FIELD(NameCount, counts[DIFF]), .doc = "How many the diff side has."},
};

static const Column check_columns[] = {
  PAIR_COLUMNS,
  {"kind", TYPE_TEXT, get_check_kind, .doc = "`bounds check`, or a kind of `helper_kinds`."},
  {"base_count", FIELD(CheckCount, counts[BASE]), .doc = "How many the base side has."},
  {"diff_count", FIELD(CheckCount, counts[DIFF]), .doc = "How many the diff side has."},
  {"base_in_loops", FIELD(CheckCount, in_loops[BASE]), .doc = "How many of the base side's are inside loops; NULL if that is known of none."},
  {"diff_in_loops", FIELD(CheckCount, in_loops[DIFF]), .doc = "The same on the diff side."},
};

static const Column local_columns[] = {
  PAIR_COLUMNS,
  {"local", KEPT_NAME(LocalMove, name), .doc = "The local's name."},
  {"moved_to", TYPE_TEXT, get_moved_to, .doc = "`stack` or `register`."},
  {"base_home", KEPT_NAME(LocalMove, homes[BASE]), .doc = "Where it was."},
  {"diff_home", KEPT_NAME(LocalMove, homes[DIFF]), .doc = "Where it is."},
  {"weight", FIELD(LocalMove, weight), .doc = "Its weighted references on the diff side."},
};

const Table pair_counts_table = {
  "pair_counts", "A row for each changed pair, with counts of each side. They are NULL for a side whose code is not shown.",
  COLUMNS(count_columns), .rows_per_listing = 1, FACT_ROWS(NEED_TALLIES, FACT_COUNTS, 0)};

const Table pair_calls_table = {
  "pair_calls", "A row for each changed pair and each method that it calls more or less often.",
  COLUMNS(call_columns), .rows_per_listing = 2, FACT_ROWS(NEED_TALLIES, FACT_CALLS, 0)};

const Table pair_checks_table = {
  "pair_checks", "A row for each changed pair and each kind of check of which it has more or fewer, in all or in loops.",
  COLUMNS(check_columns), .rows_per_listing = 1, FACT_ROWS(NEED_TALLIES, FACT_CHECKS, 0)};

const Table pair_locals_table = {
  "pair_locals", "A row for each local that moved between a register and the stack. A local is the same if its name, type and note are.",
  COLUMNS(local_columns), .rows_per_listing = 1, FACT_ROWS(NEED_TALLIES, FACT_LOCALS, 0)};
// clang-format on
