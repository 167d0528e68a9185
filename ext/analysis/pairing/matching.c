#include "analysis/pairing/matching.h"

#include "analysis/pairing/steps.h"
#include "base/hash.h"

static bool list_entries(Match *match, const Group *group, int side) {
  const Dump *dump = match->comparison->dumps[side];
  Entry *entries = match->entries[side] = arena_array(&match->matcher->arena, Entry, group->count[side]);
  match->open[side] = arena_array(&match->matcher->arena, uint32_t, group->count[side]);
  if (!entries || !match->open[side]) return false;
  const Traits *traits = NULL;
  uint64_t tags = 0;
  bool takes_shortcuts = dump->index->takes_shortcuts;
  for (uint32_t i = 0; i < group->count[side]; i++) {
    const Listing *listing = &dump->index->listings.items[group->first[side] + i];
    if (listing->is_superseded || !dump_keeps(dump, listing) || !is_on_side(listing, match->comparison->sides[side]))
      continue;
    if (listing->traits != traits || !takes_shortcuts) tags = traits_key(traits = listing->traits, match->left_out);
    Text name = pairing_name(match, side, listing);
    bool is_as_printed = listing->name && name.data == listing->name->text && name.length == listing->name->length;
    int32_t osr_entry = match->left_out & 1U << TAG_TIER ? UNKNOWN : listing->osr_entry;
    uint32_t at = match->open_count[side]++;
    entries[at] = (Entry){.name = is_as_printed && takes_shortcuts ? listing->name->hash : hash_text(name),
                          .tags = hash_mix(tags, (uint32_t)osr_entry),
                          .listing = listing,
                          .partner = NO_LISTING,
                          .pairing = group->unpaired};
    match->open[side][at] = at;
  }
  return true;
}

static uint64_t full_key(const Match *match, int side, Entry *entry) {
  (void)match, (void)side;
  return hash_mix(entry->name, entry->tags);
}

static uint64_t code_key(const Match *match, int side, Entry *entry) {
  return hash_mix(full_key(match, side, entry), entry->listing->code_hash);
}

static uint64_t folded_key(const Match *match, int side, Entry *entry) {
  return hash_mix(folded_name(match, side, entry), entry->tags);
}

static uint64_t tierless_key(const Match *match, int side, Entry *entry) {
  (void)side;
  return hash_mix(entry->name, traits_key(entry->listing->traits, match->left_out | 1U << TAG_TIER));
}

static void run_steps(Match *match) {
  if (!drop_paired(match) || !step(match, code_key, ANY_COUNT) || !pair_compilations(match)) return;
  set_keys(match, full_key);
  bool more = pair_equal_code(match) && step(match, full_key, ANY_COUNT);
  if (!more || (match->comparison->options & PAIR_EXACT)) return;
  if (step(match, folded_key, EQUAL_COUNTS)) step(match, tierless_key, ONE_EACH);
}

static void mark_lost(const Match *match, int side, uint32_t count) {
  const Entry *latest = NULL; // with a partner
  for (uint32_t i = 0; i < count && match->open_count[side]; i++) {
    Entry *entry = &match->entries[side][i];
    if (entry->partner != NO_LISTING) {
      latest = entry;
    } else if (latest && match->entries[!side][latest->partner].listing->may_hide_others) {
      entry->pairing = UNPAIRED_LOST;
    }
  }
}

static uint32_t position(const Match *match, int side, uint32_t entry) {
  return entry == NO_LISTING
             ? NO_LISTING
             : index_position(match->comparison->dumps[side]->index, match->entries[side][entry].listing);
}

bool match_group(Matcher *matcher, const Comparison *comparison, const Group *group, Pairs *pairs, Error *error) {
  Match match = {.matcher = matcher, .comparison = comparison, .error = error};
  match.left_out = comparison->dumps[BASE]->filter.columns | comparison->dumps[DIFF]->filter.columns;
  arena_reset(&matcher->arena);
  if (!list_entries(&match, group, BASE) || !list_entries(&match, group, DIFF)) return fail_memory(error);
  uint32_t base_count = match.entry_count[BASE] = match.open_count[BASE];
  uint32_t diff_count = match.entry_count[DIFF] = match.open_count[DIFF];
  run_steps(&match);
  if (error->kind) return false;
  mark_lost(&match, BASE, base_count);
  mark_lost(&match, DIFF, diff_count);
  if (matcher->respelled.failed || matcher->folded.failed ||
      !vector_reserve(pairs, pairs->count + base_count + match.open_count[DIFF])) {
    return fail_memory(error);
  }
  for (uint32_t i = 0; i < base_count; i++) {
    const Entry *entry = &match.entries[BASE][i];
    pairs->items[pairs->count++] = comparison_make_pair(comparison, position(&match, BASE, i),
                                                        position(&match, DIFF, entry->partner), entry->pairing);
  }
  for (uint32_t i = 0; i < match.open_count[DIFF]; i++) {
    pairs->items[pairs->count++] = comparison_make_pair(
        comparison, NO_LISTING, position(&match, DIFF, match.open[DIFF][i]), open_entry(&match, DIFF, i)->pairing);
  }
  return true;
}

void matcher_free(Matcher *matcher) {
  workbench_free(&matcher->bench);
  arena_free(&matcher->arena);
  buffer_free(&matcher->respelled);
  buffer_free(&matcher->folded);
}
