#include "catalog/dump_traits.h"

#include "catalog/loader.h"
#include "formats/native_binary.h"
#include "isa/numbers.h"

enum { SAMPLE_LISTINGS = 500, SAMPLE_BYTES = 1 << 20 };

typedef struct {
  Arena arena;
  TextList architectures, instruction_sets, systems;
  uint64_t code_bytes;
} Census;

static bool is_compared(const Dump *dump, const Listing *listing) {
  return !listing->is_superseded && listing->extent != EXTENT_DAMAGED && dump_keeps(dump, listing);
}

// The words are the readers' own, so a list stays short. Each ends in a NUL.
static void add_word(Arena *arena, TextList *words, Text word) {
  if (!word.length) return;
  for (size_t i = 0; i < words->count; i++) {
    if (text_equal(words->items[i], word)) return;
  }
  arena_push(arena, words, word);
}

static int compare_words(const void *a, const void *b) {
  return strcmp(((const Text *)a)->data, ((const Text *)b)->data);
}

static Text join_words(Arena *arena, TextList *words) {
  if (!words->count) return NO_TEXT;
  qsort(words->items, words->count, sizeof(Text), compare_words);
  Text joined = words->items[0];
  for (size_t i = 1; i < words->count; i++)
    joined = arena_format(arena, "%.*s and %s", TEXT_ARGS(joined), words->items[i].data);
  return joined;
}

static void take_census(const Dump *dump, Census *census, DumpTraits *traits) {
  const Traits *latest = NULL;
  for (size_t i = 0; i < dump->index->listings.count; i++) {
    const Listing *listing = &dump->index->listings.items[i];
    if (!is_compared(dump, listing)) continue;
    traits->listings++;
    traits->unoptimised += listing->traits->optimized == 0;
    traits->partial += listing->extent != EXTENT_WHOLE;
    census->code_bytes += listing->length - listing->code_start;
    if (listing->traits == latest) continue;
    latest = listing->traits;
    add_word(&census->arena, &census->architectures, text_of(arch_names[latest->arch]));
    add_word(&census->arena, &census->instruction_sets, latest->tags[TAG_INSTRUCTION_SET]);
    add_word(&census->arena, &census->systems, latest->tags[TAG_OS]);
  }
}

// Reads every `step`th listing. Chance may pick large ones, so the bytes have a limit of their own.
static bool sample_masks(const Dump *dump, uint64_t step, DumpTraits *traits, Error *error) {
  Loader loader = {0};
  Arena arena = {0};
  size_t passed = 0;
  size_t read = 0;
  size_t masked = 0;
  size_t bytes = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < dump->index->listings.count && bytes < (size_t)4 * SAMPLE_BYTES; i++) {
    const Listing *listing = &dump->index->listings.items[i];
    if (!is_compared(dump, listing)) continue;
    if (passed++ % step) {
      traits->hides_data |= may_hide_data(listing, NO_TEXT);
      continue;
    }
    Text code = NO_TEXT;
    arena_reset(&arena);
    ok = loader_read_code(&loader, dump->index, listing, &arena, &code, error);
    masked += ok && shows_placeholder(text_head(code, listing->code_end - listing->code_start));
    traits->hides_data = traits->hides_data || (ok && may_hide_data(listing, code));
    bytes += code.length;
    read++;
  }
  traits->masked_pct = read ? 100.0 * (double)masked / (double)read : (double)NAN;
  loader_close_files(&loader);
  arena_free(&arena);
  return ok;
}

static const DumpTraits *keep_traits(Dump *dump, Census *census, const DumpTraits *traits) {
  DumpTraits *kept = arena_array(&census->arena, DumpTraits, 1);
  if (!kept) return NULL;
  *kept = *traits;
  kept->architectures = join_words(&census->arena, &census->architectures);
  kept->instruction_sets = join_words(&census->arena, &census->instruction_sets);
  kept->systems = join_words(&census->arena, &census->systems);
  if (census->arena.failed) return NULL;
  arena_adopt(&dump->arena, &census->arena);
  return kept;
}

const DumpTraits *dump_traits(Dump *dump, Error *error) {
  if (dump->traits) return dump->traits;
  Census census = {0};
  DumpTraits traits = {0};
  take_census(dump, &census, &traits);
  uint64_t step = 1 + MAX_OF((uint64_t)traits.listings / SAMPLE_LISTINGS, census.code_bytes / SAMPLE_BYTES);
  if (sample_masks(dump, step, &traits, error)) {
    dump->traits = keep_traits(dump, &census, &traits);
    if (!dump->traits) fail_memory(error);
  }
  arena_free(&census.arena);
  return dump->traits;
}
