#include "tables/declarations/methods.h"
#include "tables/driver/pair_walk.h"

typedef enum { METRIC_SIZE, METRIC_PERF_SCORE, METRIC_INSTRUCTION_COUNT, METRIC_PROLOG_SIZE, METRIC_FRAME_SIZE } Metric;

static bool is_found_damaged(Cursor *cursor, int side) {
  const PairWalk *walk = cursor->state;
  Verdict unused;
  if (!walk->comparison->pairs.items[walk->pair].is_in_doubt) return false;
  return !pair_walk_judge(cursor, NEED_STATUS, &unused) ||
         (comparison_stored_verdict(walk->comparison, walk->pair).damaged_sides & 1U << side) != 0;
}

// NAN where it is unknown.
static double metric_of(Cursor *cursor, int side, size_t metric) {
  const Listing *listing = pair_walk_listing(cursor->state, side);
  if (!listing || listing->extent == EXTENT_DAMAGED || is_found_damaged(cursor, side)) return NAN;
  if (metric == METRIC_PERF_SCORE) return listing->perf_score;
  int32_t value = metric == METRIC_SIZE          ? listing->size
                  : metric == METRIC_PROLOG_SIZE ? listing->prolog_size
                                                 : listing->frame_size;
  if (metric == METRIC_INSTRUCTION_COUNT) {
    Verdict unused;
    value = pair_walk_judge(cursor, NEED_COUNT, &unused) ? known_instruction_count(listing) : UNKNOWN;
  }
  return value < 0 ? (double)NAN : value;
}

static Value metric_value(const Column *column, double value) {
  return column->type == TYPE_REAL || isnan(value) ? real_value(value) : signed_value((int64_t)value);
}

static Value get_base(Cursor *cursor, const Column *column) {
  return metric_value(column, metric_of(cursor, BASE, column->field));
}

static Value get_diff(Cursor *cursor, const Column *column) {
  return metric_value(column, metric_of(cursor, DIFF, column->field));
}

static Value get_delta(Cursor *cursor, const Column *column) {
  double base = metric_of(cursor, BASE, column->field);
  double diff = metric_of(cursor, DIFF, column->field);
  return column->type == TYPE_REAL ? real_delta_value(base, diff) : metric_value(column, diff - base);
}

static Value get_percent(Cursor *cursor, const Column *column) {
  double base = metric_of(cursor, BASE, column->field);
  Value delta = real_delta_value(base, metric_of(cursor, DIFF, column->field));
  return base > 0 && delta.type ? real_value(100 * delta.real / base) : NULL_VALUE;
}

static Value get_size_net(Cursor *cursor, const Column *column) {
  const PairWalk *walk = cursor->state;
  Status status = comparison_known_status(walk->comparison, walk->pair);
  double base = status == STATUS_ADDED ? 0 : metric_of(cursor, BASE, METRIC_SIZE);
  return metric_value(column, (status == STATUS_REMOVED ? 0 : metric_of(cursor, DIFF, METRIC_SIZE)) - base);
}

static Value get_base_name(Cursor *cursor, const Column *column) {
  const Listing *base = pair_walk_listing(cursor->state, BASE);
  return base ? text_value(listing_name(base)) : NULL_VALUE;
}

static Value get_base_tier(Cursor *cursor, const Column *column) {
  const Listing *base = pair_walk_listing(cursor->state, BASE);
  return base ? text_value(listing_tag(base, TAG_TIER)) : NULL_VALUE;
}

static Value get_osr_entry(Cursor *cursor, const Column *column) {
  return count_value(cursor->listing->osr_entry);
}

static Value get_base_osr_entry(Cursor *cursor, const Column *column) {
  const Listing *base = pair_walk_listing(cursor->state, BASE);
  return base ? count_value(base->osr_entry) : NULL_VALUE;
}

static Pairing pairing_of(const Cursor *cursor) {
  const PairWalk *walk = cursor->state;
  return walk->comparison->pairs.items[walk->pair].pairing;
}

static Value get_paired_by(Cursor *cursor, const Column *column) {
  static const char *const names[] = {
      [PAIRED_BY_NAME] = "name", [PAIRED_BY_FOLDED] = "folded", [PAIRED_BY_TIER] = "tier"};
  return pairing_of(cursor) < COUNT_OF(names) ? string_value(names[pairing_of(cursor)]) : NULL_VALUE;
}

static Value get_unpaired(Cursor *cursor, const Column *column) {
  Pairing pairing = pairing_of(cursor);
  return pairing < UNPAIRED_METHOD ? NULL_VALUE : string_value(pairing < UNPAIRED_FILE ? "method" : "file");
}

static Value get_respelled(Cursor *cursor, const Column *column) {
  return signed_value(((const PairWalk *)cursor->state)->comparison->spelling[BASE] != SPELLING_UNKNOWN);
}

static Value get_verdict(Cursor *cursor, const Column *column) {
  Verdict verdict;
  if (!pair_walk_judge(cursor, column->needs, &verdict)) return NULL_VALUE;
  if (column->needs == NEED_STATUS) return string_value(status_names[verdict.status]);
  if (verdict.status > STATUS_CHANGED) return NULL_VALUE;
  if (column->needs == NEED_SAME_TEXT) return signed_value(verdict.same_text);
  if (column->needs == NEED_CHANGE)
    return string_value(verdict.status == STATUS_SAME ? "none" : rung_names[verdict.change]);
  return signed_value(column->field == BASE ? verdict.lines_removed : verdict.lines_added);
}

// PROOF_PENDING where there is no pair to prove anything of.
static Proof proof_of(Cursor *cursor) {
  const PairWalk *walk = cursor->state;
  Verdict verdict;
  if (!pair_walk_judge(cursor, NEED_PROOF, &verdict) || verdict.status > STATUS_CHANGED) return PROOF_PENDING;
  return verdict.status == STATUS_SAME ? PROOF_EQUIVALENT : comparison_stored_proof(walk->comparison, walk->pair);
}

static Value get_proof(Cursor *cursor, const Column *column) {
  return string_value(proof_names[proof_kind(proof_of(cursor))]);
}

static Value get_diverges_at(Cursor *cursor, const Column *column) {
  Proof proof = proof_of(cursor);
  return proof_kind(proof) == PROOF_DIVERGES ? signed_value(proof_instruction(proof) + 1) : NULL_VALUE;
}

// clang-format off
#define METRIC_COLUMNS(name, type, metric, need) \
  {"base_" name, type, get_base, metric, .needs = (need), .doc = "The base side's `" name "`."}, \
  {"diff_" name, type, get_diff, metric, .needs = (need), .doc = "The diff side's `" name "`."}, \
  {name "_delta", type, get_delta, metric, .needs = (need), .doc = "Their difference; NULL unless both sides have the figure."}

static const Column columns[] = {
  ID_COLUMNS,
  {"method_key", TYPE_TEXT, get_method_key, .doc = "As in `methods`. Like the next four, the diff side's if there is one."},
  {"file", TYPE_TEXT, get_file, .key = KEY_FILE, .doc = "The file, relative to the dump."},
  {"name", TYPE_TEXT, get_name, .key = KEY_NAME, .doc = "The method's name."},
  {"class", TYPE_TEXT, get_class, .doc = "The class in the name."},
  {"tier", TYPE_TEXT, get_tag, TAG_TIER, .doc = "The tier."},
  {"base_name", TYPE_TEXT, get_base_name, .doc = "The name on the base side."},
  {"base_tier", TYPE_TEXT, get_base_tier, .doc = "The tier on the base side."},
  {"paired_by", TYPE_TEXT, get_paired_by, .doc = "`name`, `folded` (without the ordinals and addresses of lambdas) or `tier` (across tiers or OSR entries)."},
  {"status", TYPE_TEXT, get_verdict, .needs = NEED_STATUS, .key = KEY_STATUS, .doc = "`same`, `changed`, `added`, `removed`, or `unknown` where a side is damaged."},
  {"same_text", TYPE_INTEGER, get_verdict, .needs = NEED_SAME_TEXT, .doc = "Whether the status is `same` and the header and locals are equal too."},
  {"unpaired", TYPE_TEXT, get_unpaired, .doc = "`method`, or `file` if the whole file is on one side only; NULL for a pair."},
  {"change", TYPE_TEXT, get_verdict, .needs = NEED_CHANGE, .doc = "`none`, `comments`, `addresses`, `stack`, `registers`, `order`, `code`, or `unknown` where what differs could not be read."},
  {"lines_added", TYPE_INTEGER, get_verdict, DIFF, .needs = NEED_LINES, .doc = "The `+` rows of `diff_lines`."},
  {"lines_removed", TYPE_INTEGER, get_verdict, BASE, .needs = NEED_LINES, .doc = "The `-` rows of `diff_lines`."},
  METRIC_COLUMNS("size", TYPE_INTEGER, METRIC_SIZE, NEED_FIGURES),
  {"size_pct", TYPE_REAL, get_percent, METRIC_SIZE, .needs = NEED_FIGURES, .doc = "100 x `size_delta` / `base_size`; NULL at a base of 0."},
  {"size_net", TYPE_INTEGER, get_size_net, .needs = NEED_FIGURES, .doc = "Like `size_delta`, but a missing side counts as 0."},
  METRIC_COLUMNS("perf_score", TYPE_REAL, METRIC_PERF_SCORE, NEED_FIGURES),
  {"perf_score_pct", TYPE_REAL, get_percent, METRIC_PERF_SCORE, .needs = NEED_FIGURES, .doc = "100 x `perf_score_delta` / `base_perf_score`; NULL at a base of 0."},
  METRIC_COLUMNS("instruction_count", TYPE_INTEGER, METRIC_INSTRUCTION_COUNT, NEED_FIGURES | NEED_COUNT),
  METRIC_COLUMNS("prolog_size", TYPE_INTEGER, METRIC_PROLOG_SIZE, NEED_FIGURES),
  METRIC_COLUMNS("frame_size", TYPE_INTEGER, METRIC_FRAME_SIZE, NEED_FIGURES),
  {"respelled", TYPE_INTEGER, get_respelled, .doc = "Whether the two dumps spell types differently, as .NET 9 and 10 do."},
  TAG_COLUMNS,
  {"proof", TYPE_TEXT, get_proof, .needs = NEED_PROOF, .doc = "`equivalent`; `diverges` where the instructions correspond, but one reads another value or acts in another order; else `none`."},
  {"diverges_at", TYPE_INTEGER, get_diverges_at, .needs = NEED_PROOF, .doc = "The `seq` of that instruction on the diff side."},
  {"osr_entry", TYPE_INTEGER, get_osr_entry, .doc = "For on-stack replacement, the bytecode offset of the entry; the diff side's if there is one."},
  {"base_osr_entry", TYPE_INTEGER, get_base_osr_entry, .doc = "That offset on the base side."},
};
// clang-format on

// STATUS_PENDING stands for any. False for a word that is no status, which no row has.
static bool find_wanted_status(const Cursor *cursor, Status *wanted) {
  *wanted = STATUS_PENDING;
  for (Status status = STATUS_SAME; cursor->keys[KEY_STATUS].type && status <= STATUS_UNKNOWN; status++) {
    if (key_allows(cursor, KEY_STATUS, text_of(status_names[status]))) *wanted = status;
  }
  return *wanted || !cursor->keys[KEY_STATUS].type;
}

static bool start(Cursor *cursor) {
  Status wanted;
  return find_wanted_status(cursor, &wanted) && pair_walk_start(cursor, wanted);
}

static bool start_two(Cursor *cursor) {
  return find_wanted_status(cursor, &((PairWalk *)cursor->state)->wanted) && pair_walk_start_two(cursor);
}

const Table diff_table = {"diff",
                          "A row for each pair of listings, and for each listing without a partner.",
                          COLUMNS(columns),
                          .arguments = {COMPARISON_ARGUMENTS},
                          .rows_per_listing = 1,
                          .state_size = sizeof(PairWalk),
                          .start = start,
                          .next = pair_walk_next,
                          .stop = pair_walk_stop};

const Table diff_pair_table = {"diff_pair",
                               "The `diff` row of any two listings.",
                               COLUMNS(columns),
                               .arguments = {TWO_LISTING_ARGUMENTS},
                               .state_size = sizeof(PairWalk),
                               .start = start_two,
                               .next = pair_walk_next,
                               .stop = pair_walk_stop};
