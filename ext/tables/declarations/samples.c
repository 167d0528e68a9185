// First the samples that are printed with their code, then those that are laid on listings by address.
#include "analysis/profiles/attachment.h"
#include "formats/sampled_run.h"
#include "tables/driver/instruction_rows.h"

typedef struct {
  BodyRowWalk printed; // first, for body_rows_next
  bool is_past_printed;
  DumpWalk dumps;
  Dump *dump;
  RowRange laid;
} State;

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

static Value get_profile_pct(Cursor *cursor, const Column *column) {
  if (cursor->listing->traits->format->overlay_role == OVERLAY_PROFILE) {
    const Attachments *attachments = dump_attachments(&cursor->connection->catalog, cursor->dump, &cursor->error);
    if (!attachments || attachments->lacks_jit_code) return NULL_VALUE;
  }
  return real_value(((const Sample *)cursor->item)->profile_pct);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", ORDINAL(Sample, instruction), .key = KEY_SEQ, .doc = "The instruction. A sample often lands on one after the one that took the time."},
  {"event", FIELD(Sample, event), .doc = "What was sampled, such as `cycles`."},
  {"count", TYPE_INTEGER, get_count, .doc = "The number of samples, as printed or as it follows from a percentage and a total."},
  {"method_pct", FIELD(Sample, method_pct), .doc = "Its share of the event's samples in this listing."},
  {"profile_pct", TYPE_REAL, get_profile_pct, .doc = "Its share of the event's samples in the whole profile. Rank by this."},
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
  State *state = cursor->state;
  state->printed.listings.wants = is_profile;
  return body_rows_start(cursor) && dump_walk_start(&state->dumps, cursor);
}

static size_t first_laid_from(const Attachments *attachments, uint32_t listing, int64_t instruction) {
  size_t low = 0;
  for (size_t high = attachments->laid.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    const LaidSample *laid = &attachments->laid.items[middle];
    if (laid->listing != listing ? laid->listing < listing : laid->sample.instruction < instruction) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static RowRange laid_range(const Cursor *cursor, const Dump *dump) {
  const Value *keys = cursor->keys;
  if (!keys[KEY_ID].type) return (RowRange){0, dump->attachments->laid.count};
  const Listing *listing = dump_listing(dump, keys[KEY_ID].integer);
  if (!listing) return (RowRange){0, 0};
  RowRange wanted = narrow_range((RowRange){0, UINT32_MAX}, keys[KEY_SEQ], keys[KEY_SEQ]);
  wanted = narrow_range(wanted, keys[KEY_SEQ_FROM], keys[KEY_SEQ_TO]);
  uint32_t position = index_position(dump->index, listing);
  return (RowRange){first_laid_from(dump->attachments, position, (int64_t)wanted.first),
                    first_laid_from(dump->attachments, position, (int64_t)wanted.end)};
}

static bool has_sampled_runs(const Dump *dump) {
  for (size_t i = 0; i < dump->index->records.count; i++) {
    if (dump->index->records.items[i].kind == sampled_run_record) return true;
  }
  return false;
}

static bool next_laid(Cursor *cursor, State *state) {
  for (;;) {
    while (!state->dump || state->laid.first >= state->laid.end) {
      state->dump = dump_walk_next(&state->dumps);
      if (!state->dump) return false;
      state->laid = (RowRange){0, 0};
      if (!state->dump->attachments && !has_sampled_runs(state->dump)) continue;
      if (!dump_attachments(&cursor->connection->catalog, state->dump, &cursor->error)) return false;
      state->laid = laid_range(cursor, state->dump);
    }
    const LaidSample *laid = &state->dump->attachments->laid.items[state->laid.first++];
    const Listing *listing = &state->dump->index->listings.items[laid->listing];
    if (!dump_keeps(state->dump, listing)) continue;
    if (cursor->dump != state->dump || cursor->listing != listing)
      cursor_set_listing(cursor, state->dump, listing, NULL);
    cursor->item = &laid->sample;
    cursor->rowid = -(int64_t)((uint64_t)state->dump->first_id << 32 | state->laid.first);
    return true;
  }
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  if (!state->is_past_printed && body_rows_next(cursor)) return true;
  state->is_past_printed = true;
  return !cursor->error.kind && next_laid(cursor, state);
}

static void stop(Cursor *cursor) {
  body_rows_stop(cursor);
  dump_walk_stop(&((State *)cursor->state)->dumps, cursor);
}

const Table samples_table = {"samples",
                             "A row for each event with which a profiler caught an instruction.",
                             COLUMNS(columns),
                             .arguments = {DUMP_ARGUMENT},
                             .rows_per_listing = 20,
                             .state_size = sizeof(State),
                             .start = start,
                             .next = next,
                             .stop = stop,
                             .kind = &(const BodyRows){PART_CODE, range, row},
                             .is_exported_with_code = true};
