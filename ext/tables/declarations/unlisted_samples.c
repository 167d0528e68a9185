#include "analysis/profiles/attachment.h"
#include "tables/driver/dump_walk.h"

static Value get_file(Cursor *cursor, const Column *column) {
  return text_value(cursor->dump->index->tree.files.items[((const UnlistedSamples *)cursor->item)->file].name);
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"file", TYPE_TEXT, get_file, .doc = "The output of `perf script`, relative to the dump."},
  {"event", FIELD(UnlistedSamples, event), .doc = "What was sampled, such as `cycles`."},
  {"symbol", FIELD(UnlistedSamples, symbol), .doc = "What perf calls the code there; NULL if it has no name for it."},
  {"binary", FIELD(UnlistedSamples, binary), .doc = "The file that perf says the code is from."},
  {"count", FIELD(UnlistedSamples, count), .doc = "The number of samples."},
  {"profile_pct", FIELD(UnlistedSamples, profile_pct), .doc = "Their share of the event's samples in the whole profile."},
};
// clang-format on

static bool next(Cursor *cursor) {
  DumpRowWalk *walk = cursor->state;
  while (!cursor->dump || !dump_has_file_rows(cursor->dump) ||
         walk->next == cursor->dump->attachments->unlisted.count) {
    walk->next = 0;
    cursor->dump = dump_walk_next(&walk->dumps);
    if (!cursor->dump || !dump_attachments(&cursor->connection->catalog, cursor->dump, &cursor->error)) return false;
  }
  cursor->item = &cursor->dump->attachments->unlisted.items[walk->next];
  cursor->rowid = (int64_t)((uint64_t)cursor->dump->first_id << 32 | walk->next++);
  return true;
}

const Table unlisted_samples_table = {"unlisted_samples",
                                      "The samples of `perf script` that fall on no listing of their dump: a row for "
                                      "each symbol and event, hottest first.",
                                      COLUMNS(columns),
                                      .arguments = {DUMP_ARGUMENT},
                                      .state_size = sizeof(DumpRowWalk),
                                      .start = dump_rows_start,
                                      .next = next,
                                      .stop = dump_rows_stop};
