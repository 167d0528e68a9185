#include "catalog/dump_traits.h"

#include "tables/driver/dump_walk.h"

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  {"architectures", FIELD(DumpTraits, architectures), .doc = "Each `arch` that a header states, as in `arm64 and x64`."},
  {"instruction_sets", FIELD(DumpTraits, instruction_sets), .doc = "Likewise each `instruction_set`."},
  {"systems", FIELD(DumpTraits, systems), .doc = "Likewise each `os`."},
  {"listings", FIELD(DumpTraits, listings), .doc = "The listings that the row covers: all that are neither damaged nor superseded."},
  {"unoptimised", FIELD(DumpTraits, unoptimised), .doc = "Those whose `optimized` is 0."},
  {"partial", FIELD(DumpTraits, partial), .doc = "Those that are an excerpt or a hot region."},
  {"masked_pct", FIELD(DumpTraits, masked_pct), .doc = "The share of them that print `0xD1FFAB1E` for a constant. Of a large dump, an even sample of up to 500, or about 1 MiB, is read."},
  {"hides_data", FIELD(DumpTraits, hides_data), .doc = "Whether objdump printed code that may refer to data, which it does not show."},
};
// clang-format on

static size_t count(const Cursor *cursor) {
  return 1;
}

static const void *row(Cursor *cursor) {
  return dump_traits(cursor->dump, &cursor->error);
}

const Table dump_traits_table = {"dump_traits", "A row for each dump: what kind of code it holds. It parses nothing.",
                                 COLUMNS(columns), DUMP_ROWS((&(const DumpRows){count, row})), .primary_key = "dump"};
