#include "analysis/facts/store.h"

// Pages that are never touched cost nothing, so a query without facts does not pay for these.
bool fact_store_init(FactStore *store, size_t pairs) {
  store->of_pair = calloc(pairs + 1, sizeof(Facts *));
  store->tiers = calloc(pairs + 1, sizeof *store->tiers);
  return store->of_pair && store->tiers;
}

unsigned fact_store_tiers(const FactStore *store, size_t pair) {
  return atomic_load_explicit(&store->tiers[pair], memory_order_relaxed) * (unsigned)NEED_TALLIES;
}

static bool keep_rows(FactStore *store, Facts *kept, const Facts *found, FactKind kind) {
  const FactLayout *layout = &fact_layouts[kind];
  size_t count = found->counts[kind];
  kept->counts[kind] = 0;
  if (!count) return true;
  char *rows = arena_alloc(&store->arena, count, layout->row_size);
  if (!rows) return false;
  memcpy(rows, found->rows[kind], count * layout->row_size);
  for (size_t i = 0; layout->name_count && i < count; i++) {
    const Name **names = (const Name **)(void *)(rows + i * layout->row_size);
    for (const Name **name = names; name != names + layout->name_count; name++) {
      if (*name && (*name = name_set_intern(&store->names, *name, &store->arena)) == NULL) return false;
    }
  }
  kept->rows[kind] = rows;
  kept->counts[kind] = (uint32_t)count;
  return true;
}

bool fact_store_keep(FactStore *store, size_t pair, unsigned tiers, const Facts *facts) {
  tiers &= NEED_FACTS & ~fact_store_tiers(store, pair);
  if (!store->of_pair[pair]) store->of_pair[pair] = arena_zeros(&store->arena, Facts, 1);
  if (!store->of_pair[pair]) return false;
  for (FactKind kind = 0; kind < FACT_KINDS; kind++) {
    if ((tiers & fact_layouts[kind].tier) && !keep_rows(store, store->of_pair[pair], facts, kind)) return false;
  }
  atomic_fetch_or_explicit(&store->tiers[pair], (uint8_t)(tiers / NEED_TALLIES), memory_order_relaxed);
  return true;
}

void fact_store_follow_rules(FactStore *store, size_t pairs, uint64_t rules_hash) {
  for (size_t i = 0; store->rules_hash != rules_hash && i < pairs; i++) {
    if (store->of_pair[i]) atomic_fetch_and_explicit(&store->tiers[i], (uint8_t)~1U, memory_order_relaxed);
  }
  store->rules_hash = rules_hash;
}

void fact_store_free(FactStore *store) {
  arena_free(&store->arena);
  name_set_free(&store->names);
  free((void *)store->of_pair);
  free((void *)store->tiers);
}
