// A number lies in a region if a known address is within a thousandth of it. So a region is many gigabytes wide at the
// top of the address space, where constants are rare, and a few megabytes where they are common.
#include "analysis/masks/regions.h"

#include "analysis/flow/flow.h"
#include "formats/format.h"
#include "isa/annotations.h"

enum { REACH_SHIFT = 10, MOST_SAMPLES = 1024, MOST_JVM_SAMPLES = 32, MOST_SAMPLED_BYTES = 64 << 20 };

// On a 64-bit target, too many constants are below 2^32 for their size to tell anything.
static bool is_in_telling_range(const Body *body, uint64_t value) {
  return has_narrow_addresses(body) ? value >> 20 && !(value >> 32) : value >> 32 && !(value >> 48);
}

static bool may_be_address(const Body *body, uint64_t value) {
  return is_in_telling_range(body, value) && !is_pattern(value) && !is_round(value);
}

static bool has_placeholders(const Body *body) {
  return body->evidence && (body->evidence->kinds & HAS_PLACEHOLDER);
}

// A method that never returns stores the cookie without ever checking it. The base of classes counts as one.
static bool may_be_cookie(const Number *number) {
  return number->is_stored_on_entry || number->may_be_class_base;
}

bool may_lie_in_region(const Body *body, const Number *number) {
  return number->use == USE_UNKNOWN && !has_placeholders(body) &&
         (may_be_address(body, number->value) || may_be_cookie(number));
}

bool lies_in_region(const Regions *regions, const Body *body, const Number *number) {
  uint64_t value = number->value;
  uint64_t reach = MAX_OF(value >> REACH_SHIFT, LOWEST_ADDRESS);
  return (may_be_cookie(number) && has_between(&regions->cookies, value, value)) ||
         (may_be_address(body, value) && has_between(&regions->addresses, value - reach, value + reach));
}

static void add_address(Regions *regions, const Body *body, uint64_t address, Arena *arena) {
  if (is_in_telling_range(body, address)) arena_push(arena, &regions->addresses, address & ~UINT64_C(0xFFF));
}

static void add_listing(Regions *regions, const Body *body, Arena *arena) {
  if (!body->instructions.count || has_placeholders(body)) return;
  add_address(regions, body, (uint64_t)body->instructions.items[0].address, arena);
  if (!body->evidence) return;
  for (size_t i = 0; i < body->evidence->numbers.count; i++) {
    const Number *number = &body->evidence->numbers.items[i];
    // HotSpot names every object, so any other number that lies in its heap is a constant.
    if (number->use == USE_ADDRESS && !names_object(body, number->first))
      add_address(regions, body, number->value, arena);
    if (number->use == USE_COOKIE || number->use == USE_CLASS_BASE) arena_push(arena, &regions->cookies, number->value);
  }
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (!(body->meanings[i].numbers & HAS_PLAIN_ADDRESS)) continue;
    const Decoded *decoded = body_decoded(body, i);
    for (size_t j = 0; j < decoded->field_count; j++) {
      if (is_plain_address(&decoded->fields[j])) add_address(regions, body, decoded->fields[j].value, arena);
    }
  }
}

static void sort_regions(const Regions *regions) {
  sort_vector(&regions->addresses);
  sort_vector(&regions->cookies);
}

Regions listing_regions(const Body *body) {
  Regions regions = {0};
  add_listing(&regions, body, body->arena);
  sort_regions(&regions);
  return regions;
}

// Every listing of a JVM has its own address and most have many others, so a few show all that a thousand would.
static size_t count_samples(const Index *index) {
  bool is_jvm = index->listings.count && index->listings.items[0].traits->format->runtime == RUNTIME_JVM;
  return MIN_OF(index->listings.count, is_jvm ? MOST_JVM_SAMPLES : MOST_SAMPLES);
}

static bool sample_listings(const Index *index, Loader *loader, DumpRegions *kept, Error *error) {
  size_t samples = count_samples(index);
  Arena work = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < samples; i++) {
    const Listing *listing = &index->listings.items[(uint64_t)i * index->listings.count / samples];
    if (listing->length > MOST_SAMPLED_BYTES / samples || listing->extent == EXTENT_DAMAGED) continue;
    Body body;
    arena_reset(&work);
    ok = loader_read(loader, index, listing, &work, &body, error) &&
         (body_prepare(&body, PART_EVIDENCE, &loader->memo) || fail_memory(error));
    if (ok) add_listing(&kept->regions, &body, &kept->arena);
    ok = ok && (!(work.failed || kept->arena.failed) || fail_memory(error));
  }
  arena_free(&work);
  if (ok) sort_regions(&kept->regions);
  return ok;
}

const Regions *dump_regions(const Index *index, Loader *loader, Error *error) {
  DumpRegions *kept = index->regions;
  pthread_mutex_lock(&kept->lock);
  bool ok = kept->are_found || sample_listings(index, loader, kept, error);
  kept->are_found = ok;
  if (!ok) {
    arena_free(&kept->arena);
    kept->arena = (Arena){0};
    kept->regions = (Regions){0};
  }
  pthread_mutex_unlock(&kept->lock);
  return ok ? &kept->regions : NULL;
}
