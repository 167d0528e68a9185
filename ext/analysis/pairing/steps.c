#include "analysis/pairing/steps.h"

#include "base/hash.h"
#include "base/hash_map.h"

// The open entries that share a key.
typedef struct {
  uint32_t count[SIDES];
  uint32_t next_diff; // the first on the diff side that is not taken, as a place in `open`
} Bucket;

typedef struct {
  HashMap map; // to a bucket's number plus one
  Bucket *buckets;
  uint32_t *next_diff; // chains the diff side
} Buckets;

Text pairing_name(const Match *match, int side, const Listing *listing) {
  Text name = listing_name(listing);
  bool keeps_class = !(match->left_out & (1U << FILTER_NAME | 1U << FILTER_CLASS));
  if (match->left_out & (1U << FILTER_NAME | 1U << FILTER_MEMBER)) return keeps_class ? name_class(name) : NO_TEXT;
  if (!keeps_class && name_class(name).data) name = text_between(text_end(name_class(name)), text_end(name));
  Spelling spelling = match->comparison->options & PAIR_EXACT ? SPELLING_UNKNOWN : match->comparison->spelling[side];
  return spelling ? name_respelled(name, spelling, &match->matcher->respelled) : name;
}

uint64_t folded_name(const Match *match, int side, Entry *entry) {
  if (entry->folded_name) return entry->folded_name;
  Text name = name_folded(pairing_name(match, side, entry->listing), &match->matcher->folded);
  // .NET 8 writes `bool` where .NET 9 writes `ubyte`.
  return entry->folded_name = hash_text(name_respelled(name, SPELLING_OLD, &match->matcher->respelled));
}

static Pairing pairing_of(const Match *match, const Entry *base, const Entry *diff) {
  bool has_same_tier = text_equal(listing_tag(base->listing, TAG_TIER), listing_tag(diff->listing, TAG_TIER)) &&
                       base->listing->osr_entry == diff->listing->osr_entry;
  if (!has_same_tier && !(match->left_out & 1U << TAG_TIER)) return PAIRED_BY_TIER;
  return base->name == diff->name ? PAIRED_BY_NAME : PAIRED_BY_FOLDED;
}

static void pair(Match *match, uint32_t base, uint32_t diff) {
  match->entries[BASE][base].partner = diff;
  match->entries[BASE][base].pairing = pairing_of(match, &match->entries[BASE][base], &match->entries[DIFF][diff]);
  match->entries[DIFF][diff].partner = base;
}

bool drop_paired(Match *match) {
  for (int side = BASE; side < SIDES; side++) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < match->open_count[side]; i++) {
      if (open_entry(match, side, i)->partner == NO_LISTING) match->open[side][kept++] = match->open[side][i];
    }
    match->open_count[side] = kept;
  }
  return match->open_count[BASE] && match->open_count[DIFF];
}

static Bucket *bucket_of(const Buckets *buckets, uint64_t key) {
  uint32_t number = key == NO_KEY ? 0 : *hash_map_slot(&buckets->map, key);
  return number ? &buckets->buckets[number - 1] : NULL;
}

static bool fill_buckets(const Match *match, Buckets *buckets) {
  Arena *arena = &match->matcher->arena;
  size_t keyed = 0;
  for (uint32_t i = 0; i < match->open_count[DIFF]; i++) keyed += open_entry(match, DIFF, i)->key != NO_KEY;
  buckets->buckets = arena_array(arena, Bucket, keyed);
  buckets->next_diff = arena_array(arena, uint32_t, match->open_count[DIFF]);
  if (!hash_map_init(&buckets->map, arena, keyed) || arena->failed) return fail_memory(match->error);
  for (uint32_t i = match->open_count[DIFF], used = 0; i-- > 0;) {
    uint64_t key = open_entry(match, DIFF, i)->key;
    if (key == NO_KEY) continue;
    uint32_t *number = hash_map_slot(&buckets->map, key);
    if (!*number) buckets->buckets[(*number = ++used) - 1] = (Bucket){.next_diff = NO_LISTING};
    Bucket *bucket = &buckets->buckets[*number - 1];
    buckets->next_diff[i] = bucket->next_diff;
    bucket->next_diff = i;
    bucket->count[DIFF]++;
  }
  return true;
}

static void count_base(const Match *match, const Buckets *buckets) {
  for (uint32_t i = 0; i < match->open_count[BASE]; i++) {
    Bucket *bucket = bucket_of(buckets, open_entry(match, BASE, i)->key);
    if (bucket) bucket->count[BASE]++;
  }
}

void set_keys(const Match *match, KeyFunction *key_of) {
  for (int side = BASE; side < SIDES; side++) {
    for (uint32_t i = 0; i < match->open_count[side]; i++)
      open_entry(match, side, i)->key = key_of(match, side, open_entry(match, side, i));
  }
}

// Whether the base's next entry with the bucket's key is to have the diff side's next.
static bool takes_next(const Buckets *buckets, Bucket *bucket, Condition condition) {
  uint32_t *count = bucket->count;
  if (condition == ANY_COUNT) return true;
  if (condition != LAST_ONES) return count[BASE] == count[DIFF] && (condition != ONE_EACH || count[BASE] == 1);
  for (; count[DIFF] > count[BASE]; count[DIFF]--) bucket->next_diff = buckets->next_diff[bucket->next_diff];
  if (count[BASE] == count[DIFF]) return true;
  count[BASE]--;
  return false;
}

static bool may_be_one_method(const Match *match, const Entry *base, const Entry *diff) {
  if (!(match->leeway & ANY_DESCRIPTOR) || (match->left_out & 1U << TAG_DESCRIPTOR)) return true;
  Text a = listing_tag(base->listing, TAG_DESCRIPTOR);
  Text b = listing_tag(diff->listing, TAG_DESCRIPTOR);
  return !a.length || !b.length || text_equal(a, b);
}

// Pairs open entries with equal keys, in order. Returns whether another step could pair more.
static bool pair_equal_keys(Match *match, Condition condition) {
  Buckets buckets;
  if (!fill_buckets(match, &buckets)) return false;
  if (condition != ANY_COUNT) count_base(match, &buckets);
  for (uint32_t i = 0; i < match->open_count[BASE]; i++) {
    const Entry *base = open_entry(match, BASE, i);
    Bucket *bucket = bucket_of(&buckets, base->key);
    if (!bucket || bucket->next_diff == NO_LISTING || !takes_next(&buckets, bucket, condition)) continue;
    if (may_be_one_method(match, base, open_entry(match, DIFF, bucket->next_diff)))
      pair(match, match->open[BASE][i], match->open[DIFF][bucket->next_diff]);
    bucket->next_diff = buckets.next_diff[bucket->next_diff];
  }
  return drop_paired(match);
}

bool step(Match *match, KeyFunction *key_of, Condition condition) {
  set_keys(match, key_of);
  return pair_equal_keys(match, condition);
}

static bool hash_code(const Match *match, int side, Entry *entry) {
  const Index *index = match->comparison->dumps[side]->index;
  return entry->code || (is_compilation(entry->listing) ? hash_code_without_addresses : hash_code_as_compared)(
                            index, entry->listing, &match->matcher->bench, &entry->code, match->error);
}

bool pair_equal_code(Match *match) {
  Buckets names;
  Buckets sizes;
  if (!fill_buckets(match, &names)) return false;
  count_base(match, &names);
  for (int side = BASE; side < SIDES; side++) {
    for (uint32_t i = 0; i < match->open_count[side]; i++) {
      Entry *entry = open_entry(match, side, i);
      const Bucket *bucket = bucket_of(&names, entry->key);
      bool is_in_doubt = bucket && bucket->count[BASE] + bucket->count[DIFF] > 2;
      entry->key = is_in_doubt ? hash_mix(entry->key, (uint32_t)entry->listing->size) : NO_KEY;
    }
  }
  if (!fill_buckets(match, &sizes)) return false;
  count_base(match, &sizes);
  for (int side = BASE; side < SIDES; side++) {
    for (uint32_t i = 0; i < match->open_count[side]; i++) {
      Entry *entry = open_entry(match, side, i);
      const Bucket *bucket = bucket_of(&sizes, entry->key);
      bool is_candidate = bucket && bucket->count[BASE];
      if (is_candidate && !hash_code(match, side, entry)) return false;
      entry->key = is_candidate ? hash_mix(entry->key, entry->code) : NO_KEY;
    }
  }
  return pair_equal_keys(match, ANY_COUNT);
}
