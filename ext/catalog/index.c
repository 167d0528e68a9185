#include "catalog/index.h"

#include "base/hash.h"
#include "base/hash_map.h"
#include "model/java_name.h"

void index_release(Index *index) {
  if (!index || --index->references) return;
  tree_free(&index->tree);
  vector_free(&index->listings);
  vector_free(&index->problems);
  vector_free(&index->records);
  if (index->regions) {
    pthread_mutex_destroy(&index->regions->lock);
    arena_free(&index->regions->arena);
  }
  arena_free(&index->arena);
  arena_free(&index->members_arena);
  spool_free(&index->spool);
  free(index->occurrences);
  free(index->name_buckets);
  free(index);
}

uint64_t traits_key(const Traits *traits, unsigned left_out) {
  uint64_t key = 0;
  for (unsigned tag = 0; tag < TAG_FORK; tag++) {
    if (traits->tags[tag].length && !(left_out & (1U << tag))) key = hash_mix(key + tag, hash_text(traits->tags[tag]));
  }
  return key;
}

static bool count_occurrences(Index *index, const IndexedFile *file) {
  Arena arena = {0};
  Buffer scratch = {0};
  HashMap seen;
  bool ok = hash_map_init(&seen, &arena, file->count);
  for (uint32_t i = file->first; ok && i < file->first + file->count; i++) {
    const Listing *listing = &index->listings.items[i];
    Text name = java_name_without(NUMBERS_OF_RUN, listing_name(listing), &scratch);
    uint64_t key = hash_mix(traits_key(listing->traits, 0), hash_text(name));
    key = hash_mix(hash_mix(key, (uint32_t)listing->osr_entry), hash_text(listing_tag(listing, TAG_SIDE)));
    index->occurrences[i] = ++*hash_map_slot(&seen, hash_mix(key, listing->is_superseded));
  }
  ok = ok && !scratch.failed;
  buffer_free(&scratch);
  arena_free(&arena);
  return ok;
}

uint32_t index_occurrence(Index *index, const Listing *listing) {
  if (!index->occurrences) index->occurrences = calloc(index->listings.count, sizeof *index->occurrences);
  if (!index->occurrences) return 0;
  const uint32_t *occurrence = &index->occurrences[index_position(index, listing)];
  return *occurrence || count_occurrences(index, &index->files[listing->file]) ? *occurrence : 0;
}

bool index_prepare_names(Index *index) {
  if (index->name_buckets) return true;
  size_t buckets = index->listings.count / 2 + 1;
  index->name_buckets = malloc((buckets + index->listings.count) * sizeof *index->name_buckets);
  if (!index->name_buckets) return false;
  index->bucket_count = buckets;
  index->next_in_bucket = index->name_buckets + buckets;
  memset(index->name_buckets, 0xFF, buckets * sizeof *index->name_buckets);
  for (uint32_t i = (uint32_t)index->listings.count; i-- > 0;) {
    const Name *name = index->listings.items[i].name;
    if (!name) continue;
    index->next_in_bucket[i] = index->name_buckets[name->hash % buckets];
    index->name_buckets[name->hash % buckets] = i;
  }
  return true;
}

uint32_t index_next_named(const Index *index, Text name, uint32_t after) {
  uint32_t at =
      after == NO_LISTING ? index->name_buckets[hash_text(name) % index->bucket_count] : index->next_in_bucket[after];
  while (at != NO_LISTING && !text_equal(listing_name(&index->listings.items[at]), name))
    at = index->next_in_bucket[at];
  return at;
}
