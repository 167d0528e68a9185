#include "analysis/pairing/comparison.h"

static Comparison *begin(Dump *base, Dump *diff, Error *error) {
  Comparison *comparison = malloc(sizeof *comparison);
  if (!comparison) {
    fail_memory(error);
    return NULL;
  }
  *comparison = (Comparison){.references = 1, .dumps = {dump_retain(base), dump_retain(diff)}};
  couple_find_spellings(base->index, diff->index, comparison->spelling);
  return comparison;
}

static Comparison *finish(Comparison *comparison, bool ok, Error *error) {
  if (ok) comparison->verdicts = calloc(comparison->pairs.count + 1, sizeof *comparison->verdicts);
  if (comparison->verdicts) comparison->proofs = calloc(comparison->pairs.count + 1, sizeof *comparison->proofs);
  if (comparison->proofs && fact_store_init(&comparison->facts, comparison->pairs.count)) return comparison;
  fail_memory(error);
  comparison_release(comparison);
  return NULL;
}

Comparison *comparison_create(Dump *base, Dump *diff, bool is_report, unsigned options, const Engine *engine,
                              Error *error) {
  Comparison *comparison = begin(base, diff, error);
  if (!comparison) return NULL;
  comparison->options = options;
  comparison->sides[BASE] = is_report ? BASE_SIDE : BOTH_SIDES;
  comparison->sides[DIFF] = is_report ? DIFF_SIDE : BOTH_SIDES;
  return finish(comparison, comparison_pair_up(comparison, engine, error), error);
}

Comparison *comparison_of_two(Dump *const dumps[SIDES], const Listing *const listings[SIDES], Error *error) {
  Comparison *comparison = begin(dumps[BASE], dumps[DIFF], error);
  if (!comparison) return NULL;
  Pair pair = comparison_make_pair(comparison, index_position(dumps[BASE]->index, listings[BASE]),
                                   index_position(dumps[DIFF]->index, listings[DIFF]), PAIRED_BY_CALLER);
  return finish(comparison, vector_push(&comparison->pairs, pair), error);
}

void comparison_release(Comparison *comparison) {
  if (!comparison || --comparison->references) return;
  for (int side = BASE; side < SIDES; side++) {
    dump_release(comparison->dumps[side]);
    free(comparison->pair_of[side]);
  }
  vector_free(&comparison->pairs);
  free((void *)comparison->verdicts);
  free((void *)comparison->proofs);
  fact_store_free(&comparison->facts);
  free(comparison);
}

Couple comparison_couple(const Comparison *comparison, const Pair *pair) {
  return (Couple){{comparison->dumps[BASE]->index, comparison->dumps[DIFF]->index},
                  {comparison_listing(comparison, pair, BASE), comparison_listing(comparison, pair, DIFF)},
                  {comparison->spelling[BASE], comparison->spelling[DIFF]}};
}

static Status status_without_text(const Listing *base, const Listing *diff, Pairing pairing) {
  if ((base && base->extent == EXTENT_DAMAGED) || (diff && diff->extent == EXTENT_DAMAGED)) return STATUS_UNKNOWN;
  if (base && diff) return status_from_index(base, diff);
  // A method that is not hot in the other profile is still there.
  bool is_region = (base && base->extent == EXTENT_REGION) || (diff && diff->extent == EXTENT_REGION);
  return is_region || pairing == UNPAIRED_UNREADABLE || pairing == UNPAIRED_LOST ? STATUS_UNKNOWN
         : base                                                                  ? STATUS_REMOVED
                                                                                 : STATUS_ADDED;
}

Pair comparison_make_pair(const Comparison *comparison, uint32_t base, uint32_t diff, Pairing pairing) {
  Pair pair = {.listings = {base, diff}, .pairing = (uint8_t)pairing};
  const Listing *before = comparison_listing(comparison, &pair, BASE);
  const Listing *after = comparison_listing(comparison, &pair, DIFF);
  pair.status = (uint8_t)status_without_text(before, after, pairing);
  pair.is_in_doubt = before && after && pair.status == STATUS_PENDING && may_hide_damage(before, after);
  return pair;
}

static bool lacks_count(const Comparison *comparison, const Pair *pair) {
  for (int side = BASE; side < SIDES; side++) {
    const Listing *listing = comparison_listing(comparison, pair, side);
    if (listing && known_instruction_count(listing) == NOT_COUNTED) return true;
  }
  return false;
}

unsigned comparison_lacks(const Comparison *comparison, size_t pair, unsigned needs) {
  const Pair *own = &comparison->pairs.items[pair];
  Status status = comparison_known_status(comparison, pair);
  unsigned lacking = (needs & NEED_COUNT) && lacks_count(comparison, own) ? NEED_COUNT : 0;
  if (status == STATUS_PENDING)
    return lacking | (needs & ~(unsigned)(NEED_COUNT | (own->is_in_doubt ? 0 : NEED_FIGURES)));
  if (status == STATUS_SAME && (needs & NEED_SAME_TEXT) && !comparison_stored_verdict(comparison, pair).has_same_text)
    lacking |= NEED_SAME_TEXT;
  if (status != STATUS_CHANGED || !(needs & NEEDS_OF_CODE)) return lacking;
  Verdict verdict = comparison_stored_verdict(comparison, pair);
  unsigned known = (verdict.change ? NEED_CHANGE : 0) | (verdict.has_lines ? NEED_LINES : 0);
  if (needs & NEED_FACTS) known |= fact_store_tiers(&comparison->facts, pair);
  if ((needs & NEED_PROOF) && comparison_stored_proof(comparison, pair)) known |= NEED_PROOF;
  return lacking | (needs & NEEDS_OF_CODE & ~known);
}

static bool count_both(const Couple *couple, Workbench *bench, Error *error) {
  for (int side = BASE; side < SIDES; side++) {
    if (couple->listing[side] && !count_instructions(couple->index[side], couple->listing[side], bench, error))
      return false;
  }
  return true;
}

bool comparison_judge(const Comparison *comparison, size_t pair, unsigned needs, Workbench *bench, Verdict *verdict,
                      Error *error) {
  unsigned lacking = comparison_lacks(comparison, pair, needs);
  *verdict = comparison_stored_verdict(comparison, pair);
  if (!verdict->status) verdict->status = comparison->pairs.items[pair].status & 7U;
  if (!lacking) return true;
  Couple couple = comparison_couple(comparison, &comparison->pairs.items[pair]);
  if ((lacking & NEED_COUNT) && !count_both(&couple, bench, error)) return false;
  workbench_begin(bench, &couple);
  if (lacking == NEED_COUNT) return true;
  if (!verdict_complete(verdict, lacking & NEED_PROOF ? lacking | NEED_CHANGE : lacking, bench, error)) return false;
  if ((lacking & NEED_PROOF) && verdict->status == STATUS_CHANGED) {
    Proof proof;
    if (!prove(bench, (Rung)verdict->change, &proof, error)) return false;
    atomic_store_explicit(&comparison->proofs[pair], proof, memory_order_relaxed);
  }
  // Another thread may have stored other parts meanwhile, or the same ones with the same values.
  atomic_fetch_or_explicit(&comparison->verdicts[pair], verdict->word, memory_order_relaxed);
  return true;
}

bool comparison_find_pair(Comparison *comparison, int side, uint32_t listing, uint32_t *pair, Error *error) {
  if (!comparison->pair_of[side]) {
    size_t bytes = (comparison->dumps[side]->index->listings.count + 1) * sizeof(uint32_t);
    comparison->pair_of[side] = malloc(bytes);
    if (!comparison->pair_of[side]) return fail_memory(error);
    memset(comparison->pair_of[side], 0xFF, bytes);
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
      uint32_t position = comparison->pairs.items[i].listings[side];
      if (position != NO_LISTING) comparison->pair_of[side][position] = i;
    }
  }
  *pair = comparison->pair_of[side][listing];
  return true;
}
