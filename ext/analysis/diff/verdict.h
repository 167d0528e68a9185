// What comparing two listings found. Each part is worked out only when asked for, and most need no text at all.
#pragma once

#include "analysis/diff/couple.h"
#include "analysis/diff/normalise.h"

typedef enum { STATUS_PENDING, STATUS_SAME, STATUS_CHANGED, STATUS_ADDED, STATUS_REMOVED, STATUS_UNKNOWN } Status;

extern const char *const status_names[];

// These go on from the bits of Part.
typedef enum {
  NEED_COUNT = 1 << 16, // Listing.instruction_count
  NEED_STATUS = 1 << 17,
  NEED_SAME_TEXT = 1 << 18,
  NEED_CHANGE = 1 << 19,
  NEED_FIGURES = 1 << 20, // whether a side is damaged, so that its figures do not count
  NEED_LINES = 1 << 21,
  NEED_TALLIES = 1 << 22, // the two tiers of facts
  NEED_EDITS = 1 << 23,
  NEED_PROOF = 1 << 24,
  NEED_FACTS = NEED_TALLIES | NEED_EDITS,
  NEEDS_OF_CODE = NEED_CHANGE | NEED_LINES | NEED_FACTS | NEED_PROOF, // of a changed pair, which must be parsed
} Need;

// One word, so that threads can share it without a lock. Zero has nothing worked out.
typedef union {
  uint64_t word;
  struct {
    unsigned lines_removed : 26;
    unsigned status : 3; // a Status
    unsigned change : 3; // a Rung; RUNG_NOTHING on a changed pair means not worked out
    unsigned lines_added : 26;
    unsigned has_lines : 1;
    unsigned has_same_text : 1;
    unsigned same_text : 1;
    unsigned damaged_sides : 2; // a bit for each side in which parsing found damage
  };
} Verdict;

// Adds what `needs` asks for. The bench's couple has both listings, and the index knows of no damage in them.
bool verdict_complete(Verdict *verdict, unsigned needs, Workbench *bench, Error *error);
// The status as far as the index shows it: STATUS_PENDING if the texts must be read.
Status status_from_index(const Listing *base, const Listing *diff);
static inline bool may_hide_damage(const Listing *base, const Listing *diff) {
  return !base->is_sound || !diff->is_sound;
}

// A hash that is equal where the status would be `same`.
bool hash_code_as_compared(const Index *index, const Listing *listing, Workbench *bench, uint64_t *hash, Error *error);
// One that is equal for two runs' code, as far as each listing by itself shows its addresses.
bool hash_code_without_addresses(const Index *index, const Listing *listing, Workbench *bench, uint64_t *hash,
                                 Error *error);
// Makes sure that the listing's instruction_count is there.
bool count_instructions(const Index *index, const Listing *listing, Workbench *bench, Error *error);
int32_t known_instruction_count(const Listing *listing);
void remember_instruction_count(const Body *body); // from a body with PART_CODE
