#include "analysis/diff/line_diff.h"
#include "tables/declarations/methods.h"
#include "tables/driver/pair_walk.h"

static bool write_diff(Workbench *bench, Buffer *text, Error *error) {
  LineDiff diff;
  if (!line_diff_build(bench, RUNG_ADDRESSES, &diff, error)) return false;
  line_diff_write_unified(&diff, USUAL_CONTEXT, text);
  return !text->failed || fail_memory(error);
}

static Value get_diff_text(Cursor *cursor, const Column *column) {
  return text_value(pair_walk_text(cursor));
}

// clang-format off
static const Column columns[] = {
  ID_COLUMNS,
  {"name", TYPE_TEXT, get_name, .doc = "The method's name."},
  {"text", TYPE_TEXT, get_diff_text, .needs = NEED_LINES, .doc = "Its unified diff, as from `diff_text`: empty if only comments and addresses differ."},
};
// clang-format on

static bool start(Cursor *cursor) {
  ((PairWalk *)cursor->state)->write_text = cursor->needs & NEED_LINES ? write_diff : NULL;
  return pair_walk_start(cursor, STATUS_CHANGED);
}

const Table diff_texts_table = {"diff_texts",           "A row for each changed pair, with its diff as text.",
                                COLUMNS(columns),       .arguments = {COMPARISON_ARGUMENTS},
                                .rows_per_listing = 1,  .state_size = sizeof(PairWalk),
                                .start = start,         .next = pair_walk_next,
                                .stop = pair_walk_stop, .is_exported_with_code = true};
