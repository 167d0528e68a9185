// No two runs of a JVM print the same text for a method, and a name says little: overloads share it where the log
// leaves out the descriptor, and so do a method's several compilations and, without their addresses, all lambdas of a
// class. The size of the bytecode tells most of them apart, and that of the code, or else the code itself, most of the
// rest.
//
// Each round gives more leeway than the last. All are run for methods with as much bytecode, and then for any.
#include "analysis/pairing/steps.h"
#include "base/hash.h"
#include "base/hash_map.h"

static uint64_t key_of(const Match *match, const Listing *listing, uint64_t name) {
  if (!is_compilation(listing)) return NO_KEY;
  unsigned left_out = match->left_out;
  if (match->leeway & ANY_DESCRIPTOR) left_out |= 1U << TAG_DESCRIPTOR;
  if (match->leeway & ANY_LEVEL) left_out |= 1U << TAG_TIER;
  uint64_t key = hash_mix(name, traits_key(listing->traits, left_out));
  if (match->left_out & 1U << TAG_TIER) return key;
  int32_t entry = match->leeway & ANY_OSR_ENTRY ? listing->osr_entry != UNKNOWN : listing->osr_entry;
  // Whether it is optimised tells C1 from C2, which has no level in a run without tiers.
  return hash_mix(hash_mix(key, (uint32_t)entry), (uint32_t)listing->traits->optimized);
}

static uint64_t printed_key(const Match *match, int side, Entry *entry) {
  (void)side;
  return key_of(match, entry->listing, entry->name);
}

static uint64_t folded_key(const Match *match, int side, Entry *entry) {
  bool folds = is_compilation(entry->listing) && !(match->comparison->options & PAIR_EXACT);
  return key_of(match, entry->listing, folds ? folded_name(match, side, entry) : entry->name);
}

static uint64_t with_bytecode(uint64_t key, const Listing *listing) {
  return key == NO_KEY || !listing->extras ? key : hash_mix(key, (uint64_t)listing->extras->bytecode_size);
}

static uint64_t printed_bytecode_key(const Match *match, int side, Entry *entry) {
  return with_bytecode(printed_key(match, side, entry), entry->listing);
}

static uint64_t folded_bytecode_key(const Match *match, int side, Entry *entry) {
  return with_bytecode(folded_key(match, side, entry), entry->listing);
}

static uint64_t sized_key(const Match *match, int side, Entry *entry) {
  uint64_t key = folded_bytecode_key(match, side, entry);
  return key == NO_KEY ? key : hash_mix(key, (uint32_t)entry->listing->size);
}

// Of several compilations of one method, the last is the one that went on running.
static bool pair_by_bytecode(Match *match) {
  if (!step(match, folded_bytecode_key, ONE_EACH) || !step(match, sized_key, ONE_EACH)) return false;
  set_keys(match, folded_bytecode_key);
  return pair_equal_code(match) && step(match, printed_bytecode_key, LAST_ONES) &&
         step(match, folded_bytecode_key, EQUAL_COUNTS);
}

static bool pair_by_name(Match *match) {
  return step(match, printed_key, LAST_ONES) && step(match, folded_key, EQUAL_COUNTS);
}

// The printed names that fold to one.
typedef struct {
  uint64_t sum[SIDES]; // of their hashes
} Namesakes;

// Folding is for names that have moved. Where both sides have the same ones, none has, and a lambda that now has the
// code of another is a change. This takes in the entries that have a partner.
static bool unfold_lasting_names(Match *match) {
  Arena *arena = &match->matcher->arena;
  size_t total = (size_t)match->entry_count[BASE] + match->entry_count[DIFF];
  HashMap seen;
  HashMap set_of;
  Namesakes *sets = arena_zeros(arena, Namesakes, total + 1);
  if (!sets || !hash_map_init(&seen, arena, total) || !hash_map_init(&set_of, arena, total))
    return fail_memory(match->error);
  uint32_t set_count = 0;
  for (int side = BASE; side < SIDES; side++) {
    for (Entry *entry = match->entries[side]; entry != match->entries[side] + match->entry_count[side]; entry++) {
      if (!is_compilation(entry->listing) || (*hash_map_slot(&seen, hash_mix(entry->name, (uint64_t)side)))++) continue;
      uint32_t *number = hash_map_slot(&set_of, folded_name(match, side, entry));
      if (!*number) *number = ++set_count;
      sets[*number].sum[side] += entry->name;
    }
  }
  for (int side = BASE; side < SIDES; side++) {
    for (uint32_t i = 0; i < match->open_count[side]; i++) {
      Entry *entry = open_entry(match, side, i);
      if (!is_compilation(entry->listing)) continue;
      const Namesakes *set = &sets[*hash_map_slot(&set_of, folded_name(match, side, entry))];
      if (set->sum[BASE] == set->sum[DIFF]) entry->folded_name = entry->name;
    }
  }
  return true;
}

static bool run_rounds(Match *match, bool (*round)(Match *)) {
  unsigned most = match->comparison->options & PAIR_EXACT ? 0 : ALL_LEEWAY;
  bool more = true;
  for (match->leeway = 0; more && match->leeway <= most; match->leeway++) more = round(match);
  match->leeway = 0;
  return more;
}

bool pair_compilations(Match *match) {
  bool has_any = false;
  for (uint32_t i = 0; i < match->open_count[BASE]; i++) has_any |= is_compilation(open_entry(match, BASE, i)->listing);
  return !has_any ||
         (unfold_lasting_names(match) && run_rounds(match, pair_by_bytecode) && run_rounds(match, pair_by_name));
}
