// The effects summed over all changed pairs, which SQL would take far longer over, and what those pairs have in common.
#include "tables/driver/pair_walk.h"

enum { WHOLE_DUMP_BYTES = 16 << 20, SAMPLE_BYTES = 3 << 20 };

typedef struct {
  int64_t base_count, diff_count, methods_up, methods_down;
  int64_t changed_with, sampled_with;
} Total;

typedef struct {
  PairWalk pairs;
  Total totals[FEATURES];
  int64_t changed, sampled;
  bool has_sampled, is_sample;
  size_t next;
} State;

static void add_pair(State *state, const Facts *facts, bool is_real) {
  const EffectCount *rows = facts->rows[FACT_EFFECTS];
  for (size_t i = 0; i < facts->counts[FACT_EFFECTS]; i++) {
    Total *total = &state->totals[rows[i].effect];
    total->base_count += (int64_t)rows[i].base;
    total->diff_count += (int64_t)rows[i].diff;
    total->methods_up += rows[i].diff > rows[i].base;
    total->methods_down += rows[i].diff < rows[i].base;
    total->changed_with += is_real && rows[i].base;
  }
  state->changed += is_real;
  state->totals[FEATURE_HANDLER].changed_with +=
      is_real && ((const PairCounts *)facts->rows[FACT_COUNTS])->has_handlers;
}

static bool start(Cursor *cursor) {
  State *state = cursor->state;
  if (!pair_walk_start(cursor, STATUS_CHANGED)) return false;
  while (pair_walk_next(cursor)) {
    Verdict verdict = {0};
    if ((cursor->needs & NEED_CHANGE) && !pair_walk_judge(cursor, NEED_CHANGE, &verdict)) return false;
    const Facts *facts = pair_walk_facts(cursor);
    if (!facts) return false;
    add_pair(state, facts, verdict.change > RUNG_ADDRESSES && verdict.change != CHANGE_UNKNOWN);
  }
  return !cursor->error.kind;
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  state->next += state->next == SITE_COVARIANCE_CHECK;
  if (state->next == *(const size_t *)cursor->table->kind) return false;
  cursor->index = state->next++;
  cursor->item = &state->totals[cursor->index];
  cursor->rowid = (int64_t)(state->pairs.comparison->serial * FEATURES + cursor->index);
  return true;
}

static const Listing *whole_base_of(const Comparison *comparison, size_t pair) {
  const Listing *listing = comparison_listing(comparison, &comparison->pairs.items[pair], BASE);
  return listing && listing->extent == EXTENT_WHOLE ? listing : NULL;
}

static bool sample_listing(Cursor *cursor, const Listing *listing) {
  State *state = cursor->state;
  cursor_set_listing(cursor, state->pairs.comparison->dumps[BASE], listing, NULL);
  const Body *body = cursor_body(cursor, PARTS_OF_EFFECTS);
  if (!body) return false;
  int32_t counts[FEATURES];
  count_effects(body, counts);
  for (size_t i = 0; i < FEATURES; i++) state->totals[i].sampled_with += counts[i] > 0;
  state->sampled += body->instructions.count > 0;
  return !body->arena->failed || fail_memory(&cursor->error);
}

// Reads every listing of a small base side, and an even sample of a large one.
static bool sample_base(Cursor *cursor) {
  State *state = cursor->state;
  if (state->has_sampled) return true;
  const Comparison *comparison = state->pairs.comparison;
  uint64_t bytes = 0;
  for (size_t i = 0; i < comparison->pairs.count; i++)
    bytes += whole_base_of(comparison, i) ? whole_base_of(comparison, i)->length : 0;
  state->is_sample = bytes > WHOLE_DUMP_BYTES;
  size_t step = state->is_sample ? (size_t)(bytes / SAMPLE_BYTES) : 1;
  for (size_t i = 0; i < comparison->pairs.count; i += step) {
    if (whole_base_of(comparison, i) && !sample_listing(cursor, whole_base_of(comparison, i))) return false;
  }
  return state->has_sampled = true;
}

static Value get_effect(Cursor *cursor, const Column *column) {
  return string_value(effect_name(cursor->index));
}

static Value get_changed(Cursor *cursor, const Column *column) {
  return signed_value(((const State *)cursor->state)->changed);
}

static Value get_sampled(Cursor *cursor, const Column *column) {
  return sample_base(cursor) ? signed_value(((const State *)cursor->state)->sampled) : NULL_VALUE;
}

static Value get_sampled_with(Cursor *cursor, const Column *column) {
  return sample_base(cursor) ? signed_value(((const Total *)cursor->item)->sampled_with) : NULL_VALUE;
}

static Value get_is_sample(Cursor *cursor, const Column *column) {
  return sample_base(cursor) ? signed_value(((const State *)cursor->state)->is_sample) : NULL_VALUE;
}

// clang-format off
static const Column total_columns[] = {
  {"effect", TYPE_TEXT, get_effect, .doc = "As in `effect_deltas`."},
  {"base_count", FIELD(Total, base_count), .doc = "How many the changed pairs have on the base side."},
  {"diff_count", FIELD(Total, diff_count), .doc = "The same on the diff side."},
  {"methods_up", FIELD(Total, methods_up), .doc = "The pairs that have more on the diff side."},
  {"methods_down", FIELD(Total, methods_down), .doc = "Those that have fewer."},
};

static const Column feature_columns[] = {
  {"feature", TYPE_TEXT, get_effect, .doc = "An effect, or `handler`."},
  {"changed", TYPE_INTEGER, get_changed, .needs = NEED_CHANGE, .doc = "The pairs that differ in more than addresses and comments."},
  {"changed_with", FIELD(Total, changed_with), .needs = NEED_CHANGE, .doc = "Those whose base side has the feature."},
  {"listings", TYPE_INTEGER, get_sampled, .doc = "The listings of the base side that were read, changed or not."},
  {"listings_with", TYPE_INTEGER, get_sampled_with, .doc = "Those that have the feature."},
  {"is_sample", TYPE_INTEGER, get_is_sample, .doc = "1 if the base side has over 16 MiB, so that only an even sample of about 3 MiB was read."},
};

#define TOTAL_ROWS(count) \
  .arguments = {COMPARISON_ARGUMENTS}, .needs = NEED_TALLIES, .state_size = sizeof(State), .start = start, .next = next, \
  .stop = pair_walk_stop, .is_exported_with_code = true, .kind = &(const size_t){count}

const Table effect_totals_table = {
  "effect_totals", "The sums of `effect_deltas`, which `effects` ranks.", COLUMNS(total_columns), TOTAL_ROWS(EFFECTS)};

const Table changed_features_table = {
  "changed_features", "How many of the changed methods have each feature, against all methods.", COLUMNS(feature_columns), TOTAL_ROWS(FEATURES)};
// clang-format on
