// A step of matching gives each listing that is still open a key, and pairs those with equal keys.
#pragma once

#include "analysis/pairing/matching.h"
#include "formats/format.h"

#define NO_KEY 0

typedef struct {
  uint64_t name, tags;        // hashes; the tags take in the OSR entry
  uint64_t folded_name, code; // likewise; 0 until they are needed
  uint64_t key;               // for the current step, or NO_KEY to stay out of it
  const Listing *listing;
  uint32_t partner;
  Pairing pairing;
} Entry;

// What a round of pairing compilations does not ask to be equal.
enum { ANY_DESCRIPTOR = 1, ANY_OSR_ENTRY = 2, ANY_LEVEL = 4, ALL_LEEWAY = 7 };

typedef struct {
  Matcher *matcher;
  const Comparison *comparison;
  Error *error;
  unsigned left_out; // bits of Filter.columns
  unsigned leeway;   // of the current round
  Entry *entries[SIDES];
  uint32_t entry_count[SIDES];
  uint32_t *open[SIDES]; // the entries without a partner, in order
  uint32_t open_count[SIDES];
} Match;

// How many entries with one key each side must have. LAST_ONES leaves the first of the side that has more.
typedef enum { ANY_COUNT, LAST_ONES, EQUAL_COUNTS, ONE_EACH } Condition;

static inline Entry *open_entry(const Match *match, int side, uint32_t at) {
  return &match->entries[side][match->open[side][at]];
}

// A method as a JVM compiled it once, and not a hot region of that.
static inline bool is_compilation(const Listing *listing) {
  return listing->traits->format->runtime == RUNTIME_JVM && listing->extent != EXTENT_REGION;
}

Text pairing_name(const Match *match, int side, const Listing *listing); // less the column that a filter names
uint64_t folded_name(const Match *match, int side, Entry *entry);

typedef uint64_t KeyFunction(const Match *match, int side, Entry *entry);

void set_keys(const Match *match, KeyFunction *key_of);
// These return whether another step could pair more.
bool drop_paired(Match *match);
bool step(Match *match, KeyFunction *key_of, Condition condition);
// After set_keys, for the entries that their key does not tell apart, and that have their size in common with one of
// the other side. Only theirs is read.
bool pair_equal_code(Match *match);

// compilations.c
bool pair_compilations(Match *match);
