#include "analysis/pairing/matching.h"

#include "base/hash.h"
#include "base/hash_map.h"

#define NO_KEY 0

typedef struct {
  uint64_t name, tags; // hashes; the tags take in the OSR entry
  uint64_t key;        // for the current step, or NO_KEY to stay out of it
  const Listing *listing;
  uint32_t partner;
  Pairing pairing;
} Entry;

typedef struct {
  Matcher *matcher;
  const Comparison *comparison;
  Error *error;
  unsigned left_out; // bits of Filter.columns
  Entry *entries[SIDES];
  uint32_t *open[SIDES]; // the entries without a partner, in order
  uint32_t open_count[SIDES];
} Match;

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

typedef enum { ANY_COUNT, EQUAL_COUNTS, ONE_EACH } Condition;

static Entry *open_entry(const Match *match, int side, uint32_t at) {
  return &match->entries[side][match->open[side][at]];
}

// The part of a name that pairing goes by: a filter's column is left out.
static Text pairing_name(const Match *match, int side, const Listing *listing) {
  Text name = listing_name(listing);
  bool keeps_class = !(match->left_out & (1U << FILTER_NAME | 1U << FILTER_CLASS));
  if (match->left_out & (1U << FILTER_NAME | 1U << FILTER_MEMBER)) return keeps_class ? name_class(name) : NO_TEXT;
  if (!keeps_class && name_class(name).data) name = text_between(text_end(name_class(name)), text_end(name));
  Spelling spelling = match->comparison->options & PAIR_EXACT ? SPELLING_UNKNOWN : match->comparison->spelling[side];
  return spelling ? name_respelled(name, spelling, &match->matcher->respelled) : name;
}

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
    entries[at] = (Entry){is_as_printed && takes_shortcuts ? listing->name->hash : hash_text(name),
                          hash_mix(tags, (uint32_t)osr_entry),
                          NO_KEY,
                          listing,
                          NO_LISTING,
                          group->unpaired};
    match->open[side][at] = at;
  }
  return true;
}

static void pair(Match *match, uint32_t base, uint32_t diff, Pairing pairing) {
  match->entries[BASE][base].partner = diff;
  match->entries[BASE][base].pairing = pairing;
  match->entries[DIFF][diff].partner = base;
}

static bool drop_paired(Match *match) {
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

typedef uint64_t KeyFunction(const Match *match, int side, const Entry *entry);

static void set_keys(const Match *match, KeyFunction *key_of) {
  for (int side = BASE; side < SIDES; side++) {
    for (uint32_t i = 0; i < match->open_count[side]; i++)
      open_entry(match, side, i)->key = key_of(match, side, open_entry(match, side, i));
  }
}

// Pairs open entries with equal keys, in order. Returns whether another step could pair more.
static bool pair_equal_keys(Match *match, Condition condition, Pairing pairing) {
  Buckets buckets;
  if (!fill_buckets(match, &buckets)) return false;
  if (condition != ANY_COUNT) count_base(match, &buckets);
  for (uint32_t i = 0; i < match->open_count[BASE]; i++) {
    Bucket *bucket = bucket_of(&buckets, open_entry(match, BASE, i)->key);
    if (!bucket || bucket->next_diff == NO_LISTING) continue;
    if (condition != ANY_COUNT && bucket->count[BASE] != bucket->count[DIFF]) continue;
    if (condition == ONE_EACH && bucket->count[BASE] != 1) continue;
    pair(match, match->open[BASE][i], match->open[DIFF][bucket->next_diff], pairing);
    bucket->next_diff = buckets.next_diff[bucket->next_diff];
  }
  return drop_paired(match);
}

static bool step(Match *match, KeyFunction *key_of, Condition condition, Pairing pairing) {
  set_keys(match, key_of);
  return pair_equal_keys(match, condition, pairing);
}

static uint64_t full_key(const Match *match, int side, const Entry *entry) {
  (void)match, (void)side;
  return hash_mix(entry->name, entry->tags);
}

static uint64_t code_key(const Match *match, int side, const Entry *entry) {
  return hash_mix(full_key(match, side, entry), entry->listing->code_hash);
}

static uint64_t size_key(const Match *match, int side, const Entry *entry) {
  return hash_mix(full_key(match, side, entry), (uint32_t)entry->listing->size);
}

static uint64_t folded_key(const Match *match, int side, const Entry *entry) {
  Buffer *folded = &match->matcher->folded;
  buffer_clear(folded);
  name_fold(pairing_name(match, side, entry->listing), folded);
  // .NET 8 writes `bool` where .NET 9 writes `ubyte`.
  return hash_mix(hash_text(name_respelled(buffer_text(folded), SPELLING_OLD, &match->matcher->respelled)),
                  entry->tags);
}

static uint64_t tierless_key(const Match *match, int side, const Entry *entry) {
  (void)side;
  return hash_mix(entry->name, traits_key(entry->listing->traits, match->left_out | 1U << TAG_TIER));
}

// Equal code may differ in its line ends. The text is read only where that could decide between namesakes.
static bool pair_equal_code_in_other_bytes(Match *match) {
  Buckets names;
  Buckets sizes;
  set_keys(match, full_key);
  if (!fill_buckets(match, &names)) return false;
  count_base(match, &names);
  for (int side = BASE; side < SIDES; side++) {
    for (uint32_t i = 0; i < match->open_count[side]; i++) {
      Entry *entry = open_entry(match, side, i);
      const Bucket *bucket = bucket_of(&names, entry->key);
      entry->key = bucket && bucket->count[BASE] + bucket->count[DIFF] > 2 ? size_key(match, side, entry) : NO_KEY;
    }
  }
  if (!fill_buckets(match, &sizes)) return false;
  count_base(match, &sizes);
  for (int side = BASE; side < SIDES; side++) {
    const Index *index = match->comparison->dumps[side]->index;
    for (uint32_t i = 0; i < match->open_count[side]; i++) {
      Entry *entry = open_entry(match, side, i);
      const Bucket *bucket = bucket_of(&sizes, entry->key);
      uint64_t hash = 0;
      bool is_candidate = bucket && bucket->count[BASE];
      if (is_candidate && !hash_code_as_compared(index, entry->listing, &match->matcher->bench, &hash, match->error))
        return false;
      entry->key = is_candidate ? hash_mix(entry->key, hash) : NO_KEY;
    }
  }
  return pair_equal_keys(match, ANY_COUNT, PAIRED_BY_NAME);
}

static void run_steps(Match *match) {
  bool more = drop_paired(match) && step(match, code_key, ANY_COUNT, PAIRED_BY_NAME) &&
              pair_equal_code_in_other_bytes(match) && step(match, full_key, ANY_COUNT, PAIRED_BY_NAME);
  if (!more || (match->comparison->options & PAIR_EXACT)) return;
  if (step(match, folded_key, EQUAL_COUNTS, PAIRED_BY_FOLDED)) step(match, tierless_key, ONE_EACH, PAIRED_BY_TIER);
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
  uint32_t base_count = match.open_count[BASE];
  uint32_t diff_count = match.open_count[DIFF];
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
