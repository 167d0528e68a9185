// Lays samples on the code of one process, in which an address may hold one method after another. The log may list all
// of them, or only some; and a map of symbols that is written at the exit names only the last. So time decides:
//
// 1. A method's life is the stretch of time in which the samples within its range fall on its instructions.
// 2. A sample that only it or later methods fit shows that it, and all that was printed before it, had been compiled by
//    then. Where the log has times, the tightest such bound sets the log's clock against the profiler's.
// 3. A sample belongs to the last method that fits it and had been compiled.
#include "analysis/profiles/code_map.h"

// One that misses outweighs this many that hit, since about one byte in four starts an x86 instruction.
enum { MISS_WEIGHT = 8 };
// It takes this many addresses that all hit to overrule a symbol.
enum { TELLING_SITES = 4 };

// A code that has a site within its range.
typedef struct {
  uint32_t code;
  int32_t instruction; // or UNKNOWN
  bool is_counted;
} Candidate;

typedef struct {
  uint32_t first, count; // its candidates
  bool is_listed;
  bool is_named; // its symbol may be that of a candidate
} Site;

typedef struct {
  size_t first, end; // its life, as numbers of samples
  size_t run_start;
  int64_t run_score, best_score;
  uint32_t telling_sites;
  bool has_miss;
  double born;
} Life;

typedef struct {
  Trial *trial;
  Site *sites;
  Life *lives;
  VECTOR(Candidate) candidates;
} Layer;

static void list_candidates(Layer *layer, uint32_t number) {
  Trial *trial = layer->trial;
  const SampledSite *sampled = &trial->run->sites.items[number];
  Site *site = &layer->sites[number];
  *site = (Site){(uint32_t)layer->candidates.count, .is_listed = true};
  size_t cursor = SIZE_MAX;
  for (Code *code; (code = code_map_next_at(trial->map, sampled->address, &cursor)) != NULL;) {
    int32_t instruction = code_instruction_at(trial->maps, code, sampled->address);
    if (!code->count) continue;
    arena_push(trial->arena, &layer->candidates,
               (Candidate){(uint32_t)(code - trial->map->codes.items), instruction, false});
    site->is_named |= may_name_method(trial->run->symbols.items[sampled->symbol].name, listing_name(code->listing));
  }
  site->count = (uint32_t)layer->candidates.count - site->first;
}

static const Site *site_of(const Layer *layer, size_t sample) {
  return &layer->sites[trial_sample(layer->trial, sample)->site];
}

// The stretch with the highest score, as Kadane finds it.
static void find_lives(const Layer *layer) {
  for (size_t sample = 0; sample < layer->trial->count; sample++) {
    const Site *site = site_of(layer, sample);
    for (uint32_t i = site->first; i < site->first + site->count; i++) {
      Life *life = &layer->lives[layer->candidates.items[i].code];
      if (life->run_score <= 0) {
        life->run_score = 0;
        life->run_start = sample;
      }
      life->run_score += layer->candidates.items[i].instruction == UNKNOWN ? -MISS_WEIGHT : 1;
      if (life->run_score <= life->best_score) continue;
      life->best_score = life->run_score;
      life->first = life->run_start;
      life->end = sample + 1;
    }
  }
}

static bool is_alive(const Life *life, size_t sample) {
  return sample >= life->first && sample < life->end;
}

// Where all instructions are aligned words, any sample hits one.
static void weigh_evidence(const Layer *layer) {
  for (size_t sample = 0; sample < layer->trial->count; sample++) {
    const Site *site = site_of(layer, sample);
    uint64_t address = layer->trial->run->sites.items[trial_sample(layer->trial, sample)->site].address;
    for (uint32_t i = site->first; i < site->first + site->count; i++) {
      Candidate *candidate = &layer->candidates.items[i];
      Life *life = &layer->lives[candidate->code];
      if (!is_alive(life, sample) || candidate->is_counted) continue;
      candidate->is_counted = true;
      life->has_miss |= candidate->instruction == UNKNOWN;
      life->telling_sites += address % 4 != 0;
    }
  }
}

// The first or last code that the sample fits and that had been compiled by then; or NULL.
static const Candidate *choose(const Layer *layer, size_t sample, bool wants_last) {
  const Site *site = site_of(layer, sample);
  const Candidate *chosen = NULL;
  for (uint32_t i = site->first; i < site->first + site->count; i++) {
    const Candidate *candidate = &layer->candidates.items[i];
    const Life *life = &layer->lives[candidate->code];
    bool is_plausible = site->is_named || (life->telling_sites >= TELLING_SITES && !life->has_miss);
    if (candidate->instruction == UNKNOWN || !is_alive(life, sample) || !is_plausible) continue;
    if (wants_last && life->born > trial_sample(layer->trial, sample)->time) continue;
    if (!chosen || (candidate->code > chosen->code) == wants_last) chosen = candidate;
  }
  return chosen;
}

static void find_births(const Layer *layer) {
  const Trial *trial = layer->trial;
  const Code *codes = trial->map->codes.items;
  size_t count = trial->map->codes.count;
  for (size_t i = 0; i < count; i++) layer->lives[i].born = INFINITY;
  double start_of_process = INFINITY;
  for (size_t sample = 0; sample < trial->count; sample++) {
    const Candidate *first = choose(layer, sample, false);
    if (!first) continue;
    double time = trial_sample(trial, sample)->time;
    layer->lives[first->code].born = fmin(layer->lives[first->code].born, time);
    if (trial->run->has_times) start_of_process = fmin(start_of_process, time - codes[first->code].uptime);
  }
  double next_born = INFINITY;
  for (size_t i = count; i-- > 0;)
    next_born = layer->lives[i].born = fmin(fmin(layer->lives[i].born, next_born), start_of_process + codes[i].uptime);
}

void lay_on_jitted_code(Trial *trial) {
  Layer layer = {trial, arena_zeros(trial->arena, Site, trial->run->sites.count),
                 .lives = arena_zeros(trial->arena, Life, trial->map->codes.count)};
  for (size_t sample = 0; sample < trial->count && !trial->arena->failed; sample++) {
    if (!site_of(&layer, sample)->is_listed) list_candidates(&layer, trial_sample(trial, sample)->site);
  }
  if (trial->arena->failed || !layer.candidates.items) return;
  find_lives(&layer);
  weigh_evidence(&layer);
  find_births(&layer);
  for (size_t sample = 0; sample < trial->count; sample++) {
    const Candidate *last = choose(&layer, sample, true);
    if (last) trial->spots[sample] = (Spot){&trial->map->codes.items[last->code], (uint32_t)last->instruction};
    trial->misfits += !last && site_of(&layer, sample)->count;
  }
}
