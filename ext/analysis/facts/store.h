// The facts of a comparison's pairs, for as long as it lasts. A zeroed store is empty. Only the connection's own thread
// keeps and reads facts; any may ask which tiers are kept.
#pragma once

#include "analysis/facts/facts.h"
#include "catalog/name_set.h"

typedef struct {
  Arena arena;
  NameSet names;
  Facts **of_pair;
  _Atomic uint8_t *tiers; // for each pair
  uint64_t rules_hash;    // of the rules by which the sites among the tallies were found
} FactStore;

bool fact_store_init(FactStore *store, size_t pairs);
unsigned fact_store_tiers(const FactStore *store, size_t pair); // as bits of Need
// Copies the lists of those tiers, unless it has them. False without memory.
bool fact_store_keep(FactStore *store, size_t pair, unsigned tiers, const Facts *facts);
// Forgets the tallies if other rules made them. No thread may be at work on any.
void fact_store_follow_rules(FactStore *store, size_t pairs, uint64_t rules_hash);
void fact_store_free(FactStore *store);
