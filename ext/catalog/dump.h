// An index as SQL sees it: under a name or its path, perhaps filtered, and with its own range of ids.
#pragma once

#include "catalog/filter.h"

// A posted diff holds both sides in one file. What has no side counts as the diff's.
typedef enum { BOTH_SIDES, BASE_SIDE, DIFF_SIDE } ReportSide;

typedef struct {
  Text name; // unknown for a dump that is known by its path alone
  Text path;
  Text filter;
  ReportSide side;
} DumpSpec;

typedef struct {
  Text mnemonic;
  int64_t instructions, methods;
} MnemonicCount;

typedef struct {
  size_t references;
  Arena arena;
  DumpSpec spec;
  Filter filter;
  Index *index;
  const struct Attachments *attachments; // worked out on first use
  const struct DumpTraits *traits;       // likewise
  const MnemonicCount *mnemonic_counts;  // likewise; the commonest first
  size_t mnemonics;
  int64_t first_id;
  uint64_t checked_epoch; // when its files were last compared with the index
  bool is_retired;        // closed or replaced, though a cursor may still use it
} Dump;

// Returns a dump with one reference and no ids yet, or NULL. It adds a reference to the index.
Dump *dump_create(const DumpSpec *spec, Index *index, Error *error);
void dump_release(Dump *dump); // accepts NULL

static inline Dump *dump_retain(Dump *dump) {
  dump->references++;
  return dump;
}
static inline Text dump_label(const Dump *dump) {
  return dump->spec.name.data ? dump->spec.name : dump->spec.path;
}
static inline int64_t dump_id_of(const Dump *dump, const Listing *listing) {
  return dump->first_id + index_position(dump->index, listing);
}
static inline bool is_on_side(const Listing *listing, ReportSide side) {
  return side == BOTH_SIDES || text_equal(listing_tag(listing, TAG_SIDE), LITERAL("base")) == (side == BASE_SIDE);
}
static inline bool dump_keeps(const Dump *dump, const Listing *listing) {
  return is_on_side(listing, dump->spec.side) &&
         (!dump->filter.columns || filter_keeps(&dump->filter, dump->index, listing));
}
// Whether rows that belong to a file, not a listing, appear under this dump.
static inline bool dump_has_file_rows(const Dump *dump) {
  return dump->spec.side != BASE_SIDE;
}
bool dump_keeps_problem(const Dump *dump, const Problem *problem);
const Listing *dump_listing(const Dump *dump, int64_t id); // NULL if the id is not one of the dump's
