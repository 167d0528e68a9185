// Names repeat within one run too, so a repeated name alone shows little. A run shows in one of three ways: the
// file's first methods come again in their order; it falls into two parts that have most of their methods in common; or
// it starts or ends with several methods that are all in the rest of it too.
#include "catalog/repeated_runs.h"

#include "base/hash.h"

#define PROBLEM_REPEATED_RUN "repeated-run"

typedef struct {
  const Listing *listings; // of one file
  uint32_t count, distinct;
  uint32_t *methods;        // for each listing, a number that namesakes share, in the order of their first listings
  uint32_t *before, *after; // for each method, its listings on either side of a place
} Sequence;

// How much it says for a second run that this listing has a namesake. ENOUGH is needed in all.
enum { NO_EVIDENCE, SOME_EVIDENCE, ENOUGH };

static unsigned evidence_of(const Listing *listing) {
  Text name = listing_name(listing);
  Text tier = listing_tag(listing, TAG_TIER);
  // One run instruments a method with a loop twice, and may replace it on the stack each time.
  if (!name.length || text_is_one_of(tier, "Instrumented* *OSR") ||
      text_is_one_of(name, "*ILStubClass* (dynamicClass*"))
    return NO_EVIDENCE;
  // Before .NET 7, all instantiations of a generic class have the same names, and come one after the other.
  Text class_name = name_class(name);
  if (text_find_char(class_name, '`') && !text_find_char(class_name, '[')) return NO_EVIDENCE;
  // Overloads share a name where it leaves out their types.
  return tier.length && !text_is_one_of(name, "*byref* *(ref* *,ref* *struct* *ptr*") ? ENOUGH : SOME_EVIDENCE;
}

static bool are_namesakes(const Listing *a, const Listing *b) {
  return a->name == b->name && a->osr_entry == b->osr_entry &&
         (a->traits == b->traits || traits_key(a->traits, 0) == traits_key(b->traits, 0));
}

static bool number_methods(Sequence *sequence, Arena *arena) {
  const Listing *listings = sequence->listings;
  size_t size = 4;
  while (size < (size_t)sequence->count * 2) size *= 2;
  uint32_t *firsts = arena_zeros(arena, uint32_t, size); // places plus one
  sequence->methods = arena_array(arena, uint32_t, sequence->count);
  if (!firsts || !sequence->methods) return false;
  for (uint32_t i = 0; i < sequence->count; i++) {
    // Names are interned, so the address stands for the text.
    size_t at = hash_mix(0, (uintptr_t)listings[i].name) & (size - 1);
    while (firsts[at] && !are_namesakes(&listings[firsts[at] - 1], &listings[i])) at = (at + 1) & (size - 1);
    sequence->methods[i] = firsts[at] ? sequence->methods[firsts[at] - 1] : sequence->distinct++;
    if (!firsts[at]) firsts[at] = i + 1;
  }
  return true;
}

static void count_parts(const Sequence *sequence, uint32_t start, uint32_t place) {
  memset(sequence->before, 0, sequence->distinct * sizeof(uint32_t));
  memset(sequence->after, 0, sequence->distinct * sizeof(uint32_t));
  for (uint32_t i = start; i < place; i++) sequence->before[sequence->methods[i]]++;
  for (uint32_t i = place; i < sequence->count; i++) sequence->after[sequence->methods[i]]++;
}

// Of the listings in each part, the share that has a namesake in the other.
typedef struct {
  double before, after;
} Overlap;

static Overlap overlap_at(const Sequence *sequence, uint32_t start, uint32_t place) {
  count_parts(sequence, start, place);
  uint32_t before = 0;
  uint32_t after = 0;
  for (uint32_t method = 0; method < sequence->distinct; method++) {
    before += sequence->after[method] ? sequence->before[method] : 0;
    after += sequence->before[method] ? sequence->after[method] : 0;
  }
  return (Overlap){(double)before / (place - start), (double)after / (sequence->count - place)};
}

// After overlap_at. Each method counts once.
static bool has_evidence(const Sequence *sequence, uint32_t place) {
  unsigned evidence = NO_EVIDENCE;
  for (uint32_t i = place; i < sequence->count && evidence < ENOUGH; i++) {
    if (sequence->before[sequence->methods[i]]) evidence += evidence_of(&sequence->listings[i]);
    sequence->before[sequence->methods[i]] = 0;
  }
  return evidence >= ENOUGH;
}

// The listings up to the third method that would be evidence; 0 if that is far.
static uint32_t opening_length(const Sequence *sequence) {
  enum { FIRST_METHODS = 3, FARTHEST = 64 };
  for (uint32_t i = 0, seen = 0, telling = 0; i < MIN_OF(sequence->count, FARTHEST); i++) {
    if (sequence->methods[i] < seen) continue;
    seen++;
    if (evidence_of(&sequence->listings[i]) && ++telling == FIRST_METHODS) return i + 1;
  }
  return 0;
}

// Where the opening last comes again, or 0. This also finds a run that stopped early.
static uint32_t find_restart(const Sequence *sequence) {
  const uint32_t *methods = sequence->methods;
  uint32_t length = opening_length(sequence);
  for (uint32_t place = sequence->count - length; length && place >= length; place--) {
    if (methods[place] != 0 || memcmp(methods + place, methods, length * sizeof *methods) != 0) continue;
    Overlap overlap = overlap_at(sequence, 0, place);
    return MAX_OF(overlap.before, overlap.after) >= 0.8 ? place : 0;
  }
  return 0;
}

// The place that leaves the most listings a namesake on its other side. Among equals, one with the file's first method.
static uint32_t find_best_split(const Sequence *sequence, uint32_t start) {
  count_parts(sequence, start, start);
  uint32_t best = 0;
  int64_t best_score = 0;
  int64_t shared = 0;
  for (uint32_t place = start + 1; place < sequence->count; place++) {
    uint32_t method = sequence->methods[place - 1];
    shared -= MIN_OF(sequence->before[method], sequence->after[method]);
    sequence->before[method]++;
    sequence->after[method]--;
    shared += MIN_OF(sequence->before[method], sequence->after[method]);
    int64_t score = 2 * shared + (sequence->methods[place] == 0);
    if (score > best_score) best = place;
    best_score = MAX_OF(score, best_score);
  }
  return best;
}

static bool has_several_full_names(const Sequence *sequence, uint32_t from, uint32_t to) {
  enum { SEVERAL = 3 };
  unsigned found = 0;
  memset(sequence->before, 0, sequence->distinct * sizeof(uint32_t));
  for (uint32_t i = from; i < to && found < SEVERAL; i++)
    found += !sequence->before[sequence->methods[i]]++ && evidence_of(&sequence->listings[i]) == ENOUGH;
  return found == SEVERAL;
}

// For a run that asked for fewer methods than the other: where the last run starts, or 0.
static uint32_t find_narrow_run(const Sequence *sequence) {
  const uint32_t *methods = sequence->methods;
  count_parts(sequence, 0, 0);
  uint32_t place = sequence->count;
  while (--sequence->after[methods[place - 1]]) place--;
  if (has_several_full_names(sequence, place, sequence->count)) return place;
  count_parts(sequence, 0, 0);
  for (place = 0; --sequence->after[methods[place]];) place++;
  return has_several_full_names(sequence, 0, place) ? place : 0;
}

// Threads and tiers change the order from run to run, and an edit changes some of the methods.
static uint32_t find_last_run(const Sequence *sequence) {
  uint32_t start = find_restart(sequence);
  for (uint32_t place; (place = find_best_split(sequence, start)) != 0; start = place) {
    Overlap overlap = overlap_at(sequence, start, place);
    if (MIN_OF(overlap.before, overlap.after) < 0.6 || !has_evidence(sequence, place)) break;
  }
  return start ? start : find_narrow_run(sequence);
}

static bool mark_file(Index *index, uint32_t number, Arena *arena) {
  const IndexedFile *file = &index->files[number];
  Listing *listings = index->listings.items + file->first;
  Sequence sequence = {.listings = listings, .count = file->count};
  if (!number_methods(&sequence, arena)) return false;
  if (sequence.distinct == sequence.count) return true;
  sequence.before = arena_array(arena, uint32_t, sequence.distinct);
  sequence.after = arena_array(arena, uint32_t, sequence.distinct);
  if (!sequence.before || !sequence.after) return false;
  uint32_t start = find_last_run(&sequence);
  if (!start) return true;
  for (uint32_t i = 0; i < start; i++) listings[i].is_superseded = true;
  Text message = arena_format(&index->arena,
                              "another run starts here, and only that one is compared, without the %u listing%s before "
                              "it; the JIT appends to its output file, so delete the file between runs",
                              start, start == 1 ? "" : "s");
  Problem problem = {PROBLEM_REPEATED_RUN, message, listing_line(&listings[start], 0), UNKNOWN, number};
  return message.data && vector_push(&index->problems, problem);
}

bool mark_repeated_runs(Index *index) {
  Arena arena = {0};
  bool ok = true;
  for (uint32_t i = 0; ok && i < index->tree.files.count; i++) {
    const IndexedFile *file = &index->files[i];
    if (file->count < 2 || !file->format || !file->format->is_appended_to) continue;
    ok = mark_file(index, i, &arena);
    arena_reset(&arena);
  }
  arena_free(&arena);
  return ok;
}
