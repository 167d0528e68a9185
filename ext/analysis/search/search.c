#include "analysis/search/search.h"

#include "analysis/flow/flow.h"
#include "base/hash.h"

// Follows a listing's mnemonics, to see whether the steps' come in their order.
typedef struct {
  const Pattern *pattern;
  FitMemo *memo; // or NULL
  const Isa *isa;
  uint32_t before_gaps; // a bit for each step that ends a run
  uint32_t reached;     // and for each that may have been the latest so far
} Sieve;

static Sieve sieve_for(const Pattern *pattern, FitMemo *memo, const Isa *isa) {
  Sieve sieve = {.pattern = pattern, .memo = memo, .isa = isa};
  for (unsigned i = 0; i < pattern->run_count; i++) sieve.before_gaps |= 1U << (pattern->runs[i].end - 1);
  return sieve;
}

static inline MnemonicFit fit_of(const Sieve *sieve, Text mnemonic) {
  FitMemo *memo = sieve->memo;
  if (!memo) return pattern_fit_mnemonic(sieve->pattern, sieve->isa, mnemonic);
  uint64_t key = hash_mix(hash_text(mnemonic), (uintptr_t)sieve->isa) | 1;
  size_t at = (size_t)(key >> 1) % COUNT_OF(memo->known);
  if (memo->known[at].key != key && memo->known[at].key) at ^= 1;
  if (memo->known[at].key != key) {
    memo->known[at].key = key;
    memo->known[at].fit = pattern_fit_mnemonic(sieve->pattern, sieve->isa, mnemonic);
  }
  return memo->known[at].fit;
}

static inline MnemonicFit sift(Sieve *sieve, Text mnemonic) {
  MnemonicFit fit = fit_of(sieve, mnemonic);
  uint32_t stays = fit.may_be_filler ? UINT32_MAX : sieve->before_gaps;
  sieve->reached = (sieve->reached & stays) | ((sieve->reached << 1 | 1) & fit.steps);
  return fit;
}

static bool has_passed(const Sieve *sieve) {
  return sieve->reached >> (sieve->pattern->step_count - 1) & 1;
}

// Without parsing. True after an error too, which reading the body then reports.
static bool may_have_mnemonics(Sieve sieve, Loader *loader, const Index *index, const Listing *listing, Arena *arena) {
  const Format *format = listing->traits->format;
  if (!listing->is_sound || !format->list_mnemonics || !sieve.isa) return true;
  Text code;
  Error ignored;
  ignored.kind = ERROR_NONE;
  if (!loader_read_code(loader, index, listing, arena, &code, &ignored)) return true;
  Mnemonics mnemonics = {0};
  if (!arena_reserve(arena, &mnemonics, code.length / 32)) return true;
  format->list_mnemonics(code, arena, &mnemonics);
  for (size_t i = 0; i < mnemonics.count && !has_passed(&sieve); i++) sift(&sieve, mnemonics.items[i]);
  return has_passed(&sieve) || arena->failed;
}

static const Found *out_of_memory(Error *error) {
  fail_memory(error);
  return NULL;
}

const Found *search_listing(const Pattern *pattern, FitMemo *memo, Loader *loader, const Index *index,
                            const Listing *listing, Arena *arena, Error *error) {
  static const Found nothing;
  if (!index->takes_shortcuts) memo = NULL;
  if (memo && !may_have_mnemonics(sieve_for(pattern, memo, pattern_isa(listing, NULL)), loader, index, listing, arena))
    return &nothing;
  Body *body = arena_array(arena, Body, 1);
  Found *found = arena_zeros(arena, Found, 1);
  if (arena->failed) return out_of_memory(error);
  if (!loader_read(loader, index, listing, arena, body, error)) return NULL;
  MnemonicFit *fits = body_prepare(body, PART_CODE, &loader->memo)
                          ? arena_array(arena, MnemonicFit, body->instructions.count + 1)
                          : NULL;
  if (!fits) return out_of_memory(error);
  Sieve sieve = sieve_for(pattern, memo, pattern_isa(listing, body));
  for (size_t i = 0; i < body->instructions.count; i++) fits[i] = sift(&sieve, body->instructions.items[i].mnemonic);
  if (memo && !has_passed(&sieve)) return &nothing;
  if (!body_prepare(body, PART_MEANING | PART_LAYOUT, &loader->memo)) return out_of_memory(error);
  found->body = body;
  found->search = match_body(pattern, body, fits, &loader->memo, &found->matches, error);
  return found->search ? found : NULL;
}
