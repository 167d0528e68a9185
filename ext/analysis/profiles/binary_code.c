// Lays samples on the functions of a binary. Each process may have loaded it elsewhere, and in a call chain perf gives
// offsets in the file, so a sample's address is the listing's plus some shift: always a whole number of pages.
//
// Shifts are proposed by the samples whose symbol names a function that lies at the same place in its page, and by
// perf's record of mappings; no shift at all is always proposed. Each sample takes the best-supported shift that leads
// into a function. If many then miss the starts of instructions, or their symbol's function, the binary is another
// build.
#include "analysis/profiles/code_map.h"
#include "base/hash.h"
#include "base/hash_map.h"

enum { PAGE = 4096, MOST_MISFITS_PCT = 10 };

typedef struct {
  uint64_t shift;
  size_t votes;
} Shift;

typedef struct {
  Trial *trial;
  uint32_t *by_page_place, *next_at_place; // chains of codes, plus one
  HashMap names;                           // to a code, plus one
  SortedNumbers proposals;
  VECTOR(Shift) shifts; // the best first
} Layer;

static Text symbol_of(const Trial *trial, const SampledSite *site) {
  return trial->run->symbols.items[site->symbol].name;
}

static bool list_codes(Layer *layer) {
  const CodeMap *map = layer->trial->map;
  Arena *arena = layer->trial->arena;
  layer->by_page_place = arena_zeros(arena, uint32_t, PAGE);
  layer->next_at_place = arena_array(arena, uint32_t, map->codes.count);
  if (!hash_map_init(&layer->names, arena, map->codes.count) || arena->failed) return false;
  for (uint32_t i = 0; i < map->codes.count; i++) {
    const Code *code = &map->codes.items[i];
    layer->next_at_place[i] = layer->by_page_place[code->start % PAGE];
    layer->by_page_place[code->start % PAGE] = i + 1;
    *hash_map_slot(&layer->names, hash_text(listing_name(code->listing))) = i + 1;
  }
  return true;
}

static const Code *code_named(const Layer *layer, Text symbol) {
  uint32_t found = symbol.length ? *hash_map_slot(&layer->names, hash_text(symbol)) : 0;
  return found ? &layer->trial->map->codes.items[found - 1] : NULL;
}

static void propose(Layer *layer, uint64_t shift) {
  arena_push(layer->trial->arena, &layer->proposals, shift);
}

static void propose_for_site(Layer *layer, const SampledSite *site) {
  Text symbol = symbol_of(layer->trial, site);
  if (!symbol.length) return;
  if (site->offset == UNKNOWN) {
    const Code *code = code_named(layer, symbol);
    if (!code) return;
    for (uint64_t offset = (site->address - code->start) % PAGE;
         offset < code->end - code->start && offset < 256 * PAGE; offset += PAGE)
      propose(layer, site->address - offset - code->start);
    return;
  }
  uint64_t start = site->address - (uint64_t)site->offset;
  for (uint32_t next = layer->by_page_place[start % PAGE]; next; next = layer->next_at_place[next - 1]) {
    const Code *code = &layer->trial->map->codes.items[next - 1];
    if (code->listing->name && may_name_function(symbol, listing_name(code->listing)))
      propose(layer, start - code->start);
  }
}

static int compare_shifts(const void *left, const void *right) {
  const Shift *a = left;
  const Shift *b = right;
  return a->votes != b->votes ? (a->votes > b->votes ? -1 : 1) : (a->shift > b->shift) - (a->shift < b->shift);
}

static void count_votes(Layer *layer) {
  const SampledRun *run = layer->trial->run;
  Arena *arena = layer->trial->arena;
  for (size_t i = 0; i < run->mappings.count; i++) {
    const Mapping *mapping = &run->mappings.items[i];
    Text binary = run->symbols.items[run->sites.items[trial_sample(layer->trial, 0)->site].symbol].binary;
    if (binary.data ? text_equal(mapping->binary, binary)
                    : may_be_same_binary(mapping->binary, layer->trial->map->binary))
      propose(layer, mapping->shift);
  }
  propose(layer, 0);
  sort_vector(&layer->proposals);
  for (size_t i = 0; i < layer->proposals.count && !arena->failed; i++) {
    uint64_t shift = layer->proposals.items[i];
    if (!i || shift != layer->proposals.items[i - 1]) arena_push(arena, &layer->shifts, (Shift){shift, 0});
    if (!arena->failed) vector_last(&layer->shifts)->votes++;
  }
  if (!arena->failed) qsort(layer->shifts.items, layer->shifts.count, sizeof(Shift), compare_shifts);
}

// A symbol that the listings lack is no evidence: it may be an alias, or the binary was stripped.
static bool contradicts(const Layer *layer, const SampledSite *site, const Code *code, uint64_t address) {
  Text symbol = symbol_of(layer->trial, site);
  if (!code_named(layer, symbol)) return false;
  return site->offset == UNKNOWN ? !text_equal(symbol, listing_name(code->listing))
                                 : address - (uint64_t)site->offset != code->start;
}

typedef struct {
  Spot spot;
  bool is_sampled, is_misfit;
} Landing;

static void land(const Layer *layer, const SampledSite *site, Landing *landing) {
  for (size_t i = 0; i < layer->shifts.count; i++) {
    uint64_t address = site->address - layer->shifts.items[i].shift;
    Code *code = code_map_next_at(layer->trial->map, address, &(size_t){SIZE_MAX});
    if (!code) continue;
    int32_t instruction =
        contradicts(layer, site, code, address) ? UNKNOWN : code_instruction_at(layer->trial->maps, code, address);
    landing->is_misfit = instruction == UNKNOWN;
    if (!landing->is_misfit) landing->spot = (Spot){code, (uint32_t)instruction};
    return;
  }
  landing->is_misfit = code_named(layer, symbol_of(layer->trial, site)) != NULL;
}

void lay_on_binary(Trial *trial) {
  const SampledRun *run = trial->run;
  Layer layer = {.trial = trial};
  Landing *landings = arena_zeros(trial->arena, Landing, run->sites.count);
  if (!landings || !list_codes(&layer)) return;
  for (size_t i = 0; i < trial->count; i++) landings[trial_sample(trial, i)->site].is_sampled = true;
  for (size_t i = 0; i < run->sites.count; i++) {
    if (landings[i].is_sampled) propose_for_site(&layer, &run->sites.items[i]);
  }
  count_votes(&layer);
  for (size_t i = 0; i < run->sites.count; i++) {
    if (landings[i].is_sampled) land(&layer, &run->sites.items[i], &landings[i]);
  }
  size_t laid = 0;
  for (size_t i = 0; i < trial->count; i++) {
    const Landing *landing = &landings[trial_sample(trial, i)->site];
    trial->misfits += landing->is_misfit;
    laid += landing->spot.code != NULL;
  }
  if (trial->misfits * 100 > (laid + trial->misfits) * MOST_MISFITS_PCT) return;
  for (size_t i = 0; i < trial->count; i++) trial->spots[i] = landings[trial_sample(trial, i)->site].spot;
}
