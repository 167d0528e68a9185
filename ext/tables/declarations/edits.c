#include "base/hash.h"
#include "tables/driver/pair_walk.h"

typedef struct {
  PairWalk pairs;
  Edits edits;
  size_t next;
  int64_t pair_rowid;
} State;

// clang-format off
static const Column columns[] = {
  ID_COLUMNS,
  {"hunk", FIELD(Edit, hunk), .doc = "The hunk's number in `diff_lines`."},
  {"removed", FIELD(Edit, text[BASE]), .doc = "The lines removed; NULL if there are none."},
  {"added", FIELD(Edit, text[DIFF]), .doc = "The lines added; NULL if there are none."},
  {"signature", FIELD(Edit, signature), .doc = "The edit without registers, slots, labels and addresses, which other methods may share."},
  {"removed_count", FIELD(Edit, instructions[BASE]), .doc = "Instructions removed."},
  {"added_count", FIELD(Edit, instructions[DIFF]), .doc = "Instructions added."},
  {"base_first", ORDINAL(Edit, first[BASE]), .doc = "The `seq` of the first instruction removed."},
  {"base_last", ORDINAL(Edit, last[BASE]), .doc = "That of the last."},
  {"diff_first", ORDINAL(Edit, first[DIFF]), .doc = "The `seq` of the first instruction added."},
  {"diff_last", ORDINAL(Edit, last[DIFF]), .doc = "That of the last."},
};
// clang-format on

static bool start(Cursor *cursor) {
  return pair_walk_start(cursor, NEED_EDITS, STATUS_CHANGED);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  while (state->next == state->edits.count) {
    state->next = 0;
    if (!pair_walk_next(cursor) || !pair_walk_edits(cursor, &state->edits)) return false;
    state->pair_rowid = cursor->rowid;
  }
  cursor->item = &state->edits.items[state->next++];
  cursor->rowid = (int64_t)(hash_mix(0, (uint64_t)state->pair_rowid) + state->next);
  return true;
}

const Table edits_table = {"edits",
                           "A row for each hunk of each changed pair.",
                           COLUMNS(columns),
                           .arguments = {COMPARISON_ARGUMENTS},
                           .rows_per_listing = 20,
                           .state_size = sizeof(State),
                           .start = start,
                           .next = next,
                           .stop = pair_walk_stop};
