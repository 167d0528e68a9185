#include "tables/driver/instruction_rows.h"

static const SourceLine *source_of(const Cursor *cursor) {
  static const SourceLine unknown = {.number = UNKNOWN};
  const SourceLine *line = body_source_line(cursor->body, ((const Sample *)cursor->item)->instruction);
  return line ? line : &unknown;
}

static Value get_source_file(Cursor *cursor, const Column *column) {
  return text_value(source_of(cursor)->file);
}

static Value get_source_line(Cursor *cursor, const Column *column) {
  return count_value(source_of(cursor)->number);
}

static Value get_source_text(Cursor *cursor, const Column *column) {
  return text_value(source_of(cursor)->text);
}

static Value get_count(Cursor *cursor, const Column *column) {
  double count = ((const Sample *)cursor->item)->count;
  return count == floor(count) && fabs(count) < 1e18 ? signed_value((int64_t)count) : real_value(count);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", ORDINAL(Sample, instruction), .key = KEY_SEQ, .doc = "The instruction. A sample often lands on one after the one that took the time."},
  {"event", FIELD(Sample, event), .doc = "What was sampled, such as `cycles`."},
  {"count", TYPE_INTEGER, get_count, .doc = "The number of samples, as printed or as it follows from a percentage and a total."},
  {"method_pct", FIELD(Sample, method_pct), .doc = "Its share of the event's samples in this listing."},
  {"profile_pct", FIELD(Sample, profile_pct), .doc = "Its share of the event's samples in the whole profile. Rank by this."},
  {"source_file", TYPE_TEXT, get_source_file, .needs = PART_SOURCE, .doc = "The source file that perf names, or the innermost method that HotSpot names."},
  {"source_line", TYPE_INTEGER, get_source_line, .needs = PART_SOURCE, .doc = "The line in it."},
  {"source_text", TYPE_TEXT, get_source_text, .needs = PART_SOURCE, .doc = "The text of that line, where it is mixed in with the code."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  return INSTRUCTION_ROWS(cursor, body, &body->samples, Sample);
}

static const void *row(const Cursor *cursor, size_t index) {
  return &cursor->body->samples.items[index];
}

static bool is_profile(const Listing *listing) {
  return text_is_one_of(text_of(listing->traits->format->name), "perf-annotate perfasm");
}

static bool start(Cursor *cursor) {
  ((BodyRowWalk *)cursor->state)->listings.wants = is_profile;
  return body_rows_start(cursor);
}

const Table samples_table = {"samples",
                             "A row for each event with which a profiler caught an instruction.",
                             COLUMNS(columns),
                             .arguments = {DUMP_ARGUMENT},
                             .rows_per_listing = 20,
                             .state_size = sizeof(BodyRowWalk),
                             .start = start,
                             .next = body_rows_next,
                             .stop = body_rows_stop,
                             .kind = &(const BodyRows){PART_CODE, range, row},
                             .exported = EXPORT_PROFILED};
