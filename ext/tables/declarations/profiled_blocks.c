#include "analysis/profiles/attachment.h"
#include "tables/driver/dump_walk.h"

typedef struct {
  DumpWalk dumps;
  const Attachments *attachments;
  size_t next, end;
} State;

static const Listing *profile_of(const Cursor *cursor) {
  return &cursor->dump->index->listings.items[((const ProfiledBlock *)cursor->item)->profile];
}

static Value get_profile_id(Cursor *cursor, const Column *column) {
  return signed_value(dump_id_of(cursor->dump, profile_of(cursor)));
}

static Value get_profile_file(Cursor *cursor, const Column *column) {
  return text_value(index_source(cursor->dump->index, profile_of(cursor))->name);
}

static Value get_count(Cursor *cursor, const Column *column) {
  double count = ((const ProfiledBlock *)cursor->item)->count;
  return count < 1e18 ? signed_value((int64_t)count) : real_value(count);
}

static Value get_sum(Cursor *cursor, const Column *column) {
  Value sum = get_real(cursor, column);
  return sum.type ? real_delta_value(0, sum.real) : sum;
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"block", ORDINAL(ProfiledBlock, block), .doc = "The block of the RyuJIT listing."},
  {"label", FIELD(ProfiledBlock, label), .doc = "Its label."},
  {"event", FIELD(ProfiledBlock, event), .doc = "What was sampled, such as `cycles`."},
  {"count", TYPE_INTEGER, get_count, .doc = "The samples that fall in it, where the profile tells."},
  {"method_pct", TYPE_REAL, get_sum, offsetof(ProfiledBlock, method_pct), .doc = "Its share of the event's samples in this method."},
  {"profile_pct", TYPE_REAL, get_sum, offsetof(ProfiledBlock, profile_pct), .doc = "Its share of the event's samples in the whole profile."},
  {"profile_id", TYPE_INTEGER, get_profile_id, .doc = "The `method_id` of perf's listing."},
  {"profile_seq", ORDINAL(ProfiledBlock, first_instruction), .doc = "The instruction there at which the block starts; NULL for an empty block."},
  {"profile_file", TYPE_TEXT, get_profile_file, .doc = "The file that holds the profile."},
};
// clang-format on

// The first row of a listing whose position is at least `listing`.
static size_t first_row_from(const Attachments *attachments, int64_t listing) {
  size_t low = 0;
  size_t high = attachments->blocks.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (attachments->blocks.items[middle].listing < listing) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static bool enter_next_dump(Cursor *cursor, State *state) {
  cursor_set_listing(cursor, dump_walk_next(&state->dumps), NULL, NULL);
  if (!cursor->dump) return false;
  state->attachments = dump_attachments(&cursor->connection->catalog, cursor->dump, &cursor->error);
  if (!state->attachments) return false;
  state->next = 0;
  state->end = state->attachments->blocks.count;
  Value id = cursor->keys[KEY_ID];
  if (!id.type) return true;
  const Listing *wanted = dump_listing(cursor->dump, id.integer);
  int64_t position = wanted ? (int64_t)index_position(cursor->dump->index, wanted) : UNKNOWN;
  state->next = first_row_from(state->attachments, position);
  state->end = first_row_from(state->attachments, position + 1);
  return true;
}

static bool start(Cursor *cursor) {
  return dump_walk_start(&((State *)cursor->state)->dumps, cursor);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  for (;;) {
    while (state->next == state->end) {
      if (!enter_next_dump(cursor, state)) return false;
    }
    const ProfiledBlock *row = cursor->item = &state->attachments->blocks.items[state->next++];
    cursor->listing = &cursor->dump->index->listings.items[row->listing];
    cursor->rowid = (int64_t)((uint64_t)cursor->dump->first_id << 32 | state->next);
    if (dump_keeps(cursor->dump, cursor->listing)) return true;
  }
}

static void stop(Cursor *cursor) {
  dump_walk_stop(&((State *)cursor->state)->dumps, cursor);
}

const Table profiled_blocks_table = {
    "profiled_blocks",
    "For each RyuJIT listing whose `perf annotate` profile is in the same dump, a row for each block and event.",
    COLUMNS(columns),
    .arguments = {DUMP_ARGUMENT},
    .rows_per_listing = 10,
    .state_size = sizeof(State),
    .start = start,
    .next = next,
    .stop = stop,
    .is_exported_with_code = true};
