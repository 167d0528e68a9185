// What is counted of each changed pair. The views of deltas rest on these.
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
  return string_value(site_kind_names[((const CheckCount *)cursor->item)->kind]);
}

static Value get_signed(Cursor *cursor, const Column *column) {
  int32_t value;
  memcpy(&value, (const char *)cursor->item + column->field, sizeof value);
  return signed_value(value);
}

static Value get_inliner(Cursor *cursor, const Column *column) {
  int32_t side = ((const LoopChange *)cursor->item)->inliner;
  return side == UNKNOWN ? NULL_VALUE : string_value(side == BASE ? "base" : "diff");
}

static Value get_effect(Cursor *cursor, const Column *column) {
  return string_value(effect_name((size_t)((const EffectCount *)cursor->item)->effect));
}

static Value get_effect_count(Cursor *cursor, const Column *column) {
  const EffectCount *row = cursor->item;
  return signed_value(column->field == BASE ? row->base : row->diff);
}

static Value get_effect_delta(Cursor *cursor, const Column *column) {
  const EffectCount *row = cursor->item;
  return signed_value((int64_t)row->diff - (int64_t)row->base);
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
#define BOTH(name, Struct, base, diff, text) \
  {"base_" name, FIELD(Struct, base), .doc = (text)}, \
  {"diff_" name, FIELD(Struct, diff), .doc = "The same on the diff side."}
#define ON_EACH_SIDE(member, text) BOTH(#member, PairCounts, sides[BASE].member, sides[DIFF].member, text)
#define OF_EACH_LOOP(name, member, text) BOTH(name, LoopChange, counts[BASE].member, counts[DIFF].member, text)

static const Column count_columns[] = {
  PAIR_COLUMNS,
  {"edit_count", TYPE_INTEGER, get_edit_count, .needs = NEED_EDITS, .doc = "Its rows in `edits`."},
  {"base_size", TYPE_INTEGER, get_size, BASE, .doc = "As in `diff`."},
  {"diff_size", TYPE_INTEGER, get_size, DIFF, .doc = "As in `diff`."},
  {"base_frame_size", TYPE_INTEGER, get_frame_size, BASE, .doc = "As in `diff`."},
  {"diff_frame_size", TYPE_INTEGER, get_frame_size, DIFF, .doc = "As in `diff`."},
  ON_EACH_SIDE(loops, "The base side's hot loops: all but the slow copies."),
  ON_EACH_SIDE(cloned_loops, "Those that have a slow copy."),
  ON_EACH_SIDE(vector_loops, "Those that do vector arithmetic themselves."),
  ON_EACH_SIDE(loop_instructions, "Its instructions inside hot loops."),
  ON_EACH_SIDE(cold_instructions, "Those in slow copies, on throwing paths, and outside loops in blocks of weight 0."),
  ON_EACH_SIDE(other_instructions, "All others, and all padding."),
  ON_EACH_SIDE(loop_size, "Its bytes inside hot loops; NULL if blocks have no sizes."),
  ON_EACH_SIDE(cold_size, "Its bytes in cold blocks."),
  ON_EACH_SIDE(stack_loads, "Its loads from frame slots, outside pushes and pops."),
  ON_EACH_SIDE(stack_stores, "Its stores to them."),
  ON_EACH_SIDE(spill_count, "The spills that its footer states."),
  ON_EACH_SIDE(spill_slots, "The `TEMP` slots among its locals."),
  ON_EACH_SIDE(vector_bits, "The widest of its vector arithmetic; 0 for none."),
  ON_EACH_SIDE(loop_vector_bits, "The same inside hot loops."),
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
  {"kind", TYPE_TEXT, get_check_kind, .doc = "A kind of `helper_kinds`."},
  BOTH("count", CheckCount, counts[BASE], counts[DIFF], "How many the base side has."),
  BOTH("in_loops", CheckCount, in_loops[BASE], in_loops[DIFF], "How many of those are hot; NULL if that is known of none."),
  BOTH("in_slow_copies", CheckCount, in_slow_copies[BASE], in_slow_copies[DIFF], "How many are in the slow copies of cloned loops."),
  BOTH("in_helpers", CheckCount, in_helpers[BASE], in_helpers[DIFF], "How many are hidden inside helpers."),
  {"helper", KEPT_NAME(CheckCount, helper), .doc = "One that hides more of them on one side."},
  {"inlined_in_loops", TYPE_INTEGER, get_signed, offsetof(CheckCount, inlined_in_loops), .doc = "The hot ones that came in with inlined callees; negative if they left with callees that are no longer inlined."},
  {"inlined_elsewhere", TYPE_INTEGER, get_signed, offsetof(CheckCount, inlined_elsewhere), .doc = "The same outside loops."},
  {"inlined_callee", KEPT_NAME(CheckCount, callee), .doc = "The first such callee that has a name."},
  {"has_other_callees", FIELD(CheckCount, has_other_callees), .doc = "Whether there are more."},
};

static const Column loop_columns[] = {
  PAIR_COLUMNS,
  {"base_loop", ORDINAL(LoopChange, labels[BASE]), .doc = "The `loop` on the base side; NULL if it has none like it, whose counts are then 0."},
  {"diff_loop", ORDINAL(LoopChange, labels[DIFF]), .doc = "The same on the diff side."},
  {"depth", FIELD(LoopChange, depth), .doc = "On the diff side if it has the loop, else on the base side."},
  OF_EACH_LOOP("instructions", instructions, "The base loop's, without those of the loops inside it."),
  OF_EACH_LOOP("bounds_checks", sites[SITE_BOUNDS_CHECK], "Likewise."),
  OF_EACH_LOOP("calls", calls, "Likewise."),
  OF_EACH_LOOP("allocations", sites[SITE_ALLOCATION], "Likewise."),
  OF_EACH_LOOP("static_inits", sites[SITE_STATIC_INIT], "Likewise its static-init checks."),
  OF_EACH_LOOP("stack_loads", stack_loads, "Likewise."),
  OF_EACH_LOOP("stack_stores", stack_stores, "Likewise."),
  OF_EACH_LOOP("simd_instructions", simd_instructions, "Likewise."),
  OF_EACH_LOOP("simd_bits", simd_bits, "Likewise."),
  {"has_new_callee", FIELD(LoopChange, has_new_callee), .doc = "Whether it makes more calls, one of them of a method that no hot loop of the base side calls."},
  {"replaces_call", FIELD(LoopChange, replaces_call), .doc = "Whether it grew, and calls some method less often than it did."},
  {"inlined_on", TYPE_TEXT, get_inliner, .doc = "`base` or `diff`, if that side has inlined what the other calls here, or has the loop from an inlinee."},
  {"inlined_callee", KEPT_NAME(LoopChange, callee), .doc = "The first such callee that has a name."},
};

static const Column effect_columns[] = {
  PAIR_COLUMNS,
  {"effect", TYPE_TEXT, get_effect, .doc = "A kind of `sites`, `hot bounds check`, `inlinee`, `alignment`, `epilog`, `loop`, `top-tested loop`, `indexed access in a loop`, `stack load`, `stack store`, `saved register`, `load`, `store`, `move`, `branch`, `jump`, `call`, `VEX instruction` or `SIMD instruction`."},
  {"base_count", TYPE_INTEGER, get_effect_count, BASE, .doc = "How many the base side has."},
  {"diff_count", TYPE_INTEGER, get_effect_count, DIFF, .doc = "How many the diff side has."},
  {"delta", TYPE_INTEGER, get_effect_delta, .doc = "Their difference."},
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
  "pair_checks", "A row for each changed pair and each kind of site of which it has more or fewer: in all, in hot loops or inside helpers.",
  COLUMNS(check_columns), .rows_per_listing = 1, FACT_ROWS(NEED_TALLIES, FACT_CHECKS, 0)};

const Table pair_loops_table = {
  "pair_loops", "A row for each hot loop that changed, came or went. The sides' loops are paired by the likeness of their instructions.",
  COLUMNS(loop_columns), .rows_per_listing = 1, FACT_ROWS(NEED_TALLIES, FACT_LOOPS, 0)};

const Table effect_deltas_table = {
  "effect_deltas", "A row for each changed pair and each effect that either side has, and that both can count.",
  COLUMNS(effect_columns), .rows_per_listing = 10, FACT_ROWS(NEED_TALLIES, FACT_EFFECTS, 0)};

const Table pair_locals_table = {
  "pair_locals", "A row for each local that moved between a register and the stack. A local is the same if its name, type and note are.",
  COLUMNS(local_columns), .rows_per_listing = 1, FACT_ROWS(NEED_TALLIES, FACT_LOCALS, 0)};
// clang-format on
