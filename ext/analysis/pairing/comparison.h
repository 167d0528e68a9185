// The listings of two dumps, paired.
#pragma once

#include "analysis/facts/store.h"
#include "analysis/proof/proof.h"
#include "catalog/dump.h"

enum { PAIR_EXACT = 1, PAIR_IGNORE_FILES = 2 };

typedef enum {
  PAIRED_BY_NAME,
  PAIRED_BY_FOLDED,
  PAIRED_BY_TIER,
  PAIRED_BY_CALLER,
  UNPAIRED_METHOD,
  UNPAIRED_LOST, // the other side has lost lines where it would be
  UNPAIRED_FILE,
  UNPAIRED_UNREADABLE, // the other side has the file, but it could not be read
} Pairing;

typedef struct {
  uint32_t listings[SIDES]; // positions in the indexes, or NO_LISTING
  uint8_t pairing;          // a Pairing
  uint8_t status;           // a Status, as far as the indexes show it; kept here so that a filter need not visit them
  bool is_in_doubt;         // its figures count only once parsing has found no damage
} Pair;

typedef struct {
  size_t references;
  uint64_t serial;
  Dump *dumps[SIDES];
  ReportSide sides[SIDES]; // where both dumps are one report
  unsigned options;
  Spelling spelling[SIDES];
  VECTOR(Pair) pairs;         // by file, in the base's order, and then the added listings
  bool has_doubts;            // some pair is in doubt
  _Atomic uint64_t *verdicts; // one for each pair
  _Atomic Proof *proofs;      // likewise; only those of changed pairs are filled in
  FactStore facts;
  uint32_t *pair_of[SIDES]; // for each listing; made on first use
} Comparison;

// With the same dump on both sides and `is_report`, compares the two sides of a posted diff. NULL after an error.
Comparison *comparison_create(Dump *base, Dump *diff, bool is_report, unsigned options, const Engine *engine,
                              Error *error);
Comparison *comparison_of_two(Dump *const dumps[SIDES], const Listing *const listings[SIDES], Error *error);
void comparison_release(Comparison *comparison); // accepts NULL

static inline const Listing *comparison_listing(const Comparison *comparison, const Pair *pair, int side) {
  return pair->listings[side] == NO_LISTING ? NULL
                                            : &comparison->dumps[side]->index->listings.items[pair->listings[side]];
}
Pair comparison_make_pair(const Comparison *comparison, uint32_t base, uint32_t diff, Pairing pairing);
Couple comparison_couple(const Comparison *comparison, const Pair *pair);
static inline Verdict comparison_stored_verdict(const Comparison *comparison, size_t pair) {
  return (Verdict){.word = atomic_load_explicit(&comparison->verdicts[pair], memory_order_relaxed)};
}
static inline Proof comparison_stored_proof(const Comparison *comparison, size_t pair) {
  return atomic_load_explicit(&comparison->proofs[pair], memory_order_relaxed);
}
// The status as far as it is known without reading any text.
static inline Status comparison_known_status(const Comparison *comparison, size_t pair) {
  Status status = comparison->pairs.items[pair].status;
  return status ? status : (Status)comparison_stored_verdict(comparison, pair).status;
}
// Those of the needs that would take work. Facts need a changed pair, so of any other they lack only the status.
unsigned comparison_lacks(const Comparison *comparison, size_t pair, unsigned needs);
// Works out what `needs` asks for but the facts, and remembers it. From any thread. If it lacked anything, the bench is
// left with the pair's couple.
bool comparison_judge(const Comparison *comparison, size_t pair, unsigned needs, Workbench *bench, Verdict *verdict,
                      Error *error);
// Sets `pair` to the one that holds the listing at that position, or to NO_LISTING.
bool comparison_find_pair(Comparison *comparison, int side, uint32_t listing, uint32_t *pair, Error *error);

// pairing.c
bool comparison_pair_up(Comparison *comparison, const Engine *engine, Error *error);
