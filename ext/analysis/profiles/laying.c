// A run's samples are sorted into spaces: those of one binary, or of one process's compiled code. Each space is tried
// on each map of code that it might be of, and the pairs that lay the most samples are taken first.
#include "analysis/profiles/laying.h"

#include <assert.h>

#include "analysis/profiles/code_map.h"
#include "base/growing_map.h"
#include "base/hash.h"

typedef struct {
  Text binary;
  bool may_be_jitted;
  bool is_taken;
  VECTOR(uint32_t) samples;
} Space;

typedef struct {
  uint32_t file;
  const SampledRun *samples;
  VECTOR(Space) spaces;
  Spot *spots; // one for each sample
  size_t laid, misfits;
  // Why samples were not laid:
  const CodeMap *misfit_map, *taken_map;
  const Space *misfit_space;
} Run;

typedef struct {
  Run *run;
  Space *space;
  size_t map, laid, closeness, order;
} Match;

typedef struct {
  CodeMaps maps;
  Attachments *result;
  Arena *kept;
  Arena arena, trial_arena;
  VECTOR(Run) runs;
  VECTOR(Match) matches;
} Laying;

static void sort_into_spaces(Laying *laying, Run *run) {
  const SampledRun *samples = run->samples;
  Arena *arena = &laying->arena;
  uint32_t *space_of = arena_array(arena, uint32_t, samples->symbols.count + 1);
  run->spots = arena_zeros(arena, Spot, samples->samples.count + 1);
  HashMap places;
  if (!hash_map_init(&places, arena, samples->symbols.count)) return;
  for (size_t i = 0; i < samples->symbols.count && !arena->failed; i++) {
    Text binary = samples->symbols.items[i].binary;
    int64_t process;
    bool is_jitted = may_be_jitted(binary, &process);
    uint32_t *place = hash_map_slot(&places, process != UNKNOWN ? hash_mix(0, (uint64_t)process) : hash_text(binary));
    if (!*place) arena_push(arena, &run->spaces, (Space){binary, .may_be_jitted = is_jitted});
    if (!*place) *place = (uint32_t)run->spaces.count;
    space_of[i] = *place - 1;
  }
  for (uint32_t i = 0; i < samples->samples.count && !arena->failed; i++) {
    const SampledSite *site = &samples->sites.items[samples->samples.items[i].site];
    if (site->has_address) arena_push(arena, &run->spaces.items[space_of[site->symbol]].samples, i);
  }
}

static bool may_be_of(const Space *space, const CodeMap *map) {
  if (map->is_jitted) return space->may_be_jitted;
  return !space->binary.data || (!space->may_be_jitted && may_be_same_binary(space->binary, map->binary));
}

static Trial try_map(Laying *laying, const Run *run, const Space *space, const CodeMap *map) {
  Arena *arena = &laying->trial_arena;
  arena_reset(arena);
  Trial trial = {&laying->maps,
                 map,
                 run->samples,
                 space->samples.items,
                 space->samples.count,
                 arena,
                 arena_zeros(arena, Spot, space->samples.count),
                 0};
  if (trial.spots) (map->is_jitted ? lay_on_jitted_code : lay_on_binary)(&trial);
  if (arena->failed) trial.count = 0;
  laying->arena.failed |= arena->failed;
  return trial;
}

static void find_matches(Laying *laying, Run *run, Space *space) {
  const Index *index = laying->maps.index;
  for (size_t i = 0; i < laying->maps.maps.count && space->samples.count && !laying->maps.error->kind; i++) {
    const CodeMap *map = &laying->maps.maps.items[i];
    if (!may_be_of(space, map)) continue;
    Trial trial = try_map(laying, run, space, map);
    Match match = {run, space, i, 0, shared_folders(index, run->file, map->file), laying->matches.count};
    for (size_t sample = 0; sample < trial.count; sample++) match.laid += trial.spots[sample].code != NULL;
    if (match.laid) arena_push(&laying->arena, &laying->matches, match);
    if (match.laid || trial.misfits <= run->misfits || !map->binary.data) continue;
    run->misfits = trial.misfits;
    run->misfit_map = map;
    run->misfit_space = space;
  }
}

// Several runs of one binary fit each other's listings, and then the folders tell which belong together.
static int compare_matches(const void *left, const void *right) {
  const Match *a = left;
  const Match *b = right;
  if (a->closeness != b->closeness) return a->closeness > b->closeness ? -1 : 1;
  if (a->laid != b->laid) return a->laid > b->laid ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

// A listing has the samples of one run, and compiled code those of one process.
static void take_match(Laying *laying, const Match *match, const Match **owner) {
  const CodeMap *map = &laying->maps.maps.items[match->map];
  Run *run = match->run;
  if (match->space->is_taken) return;
  if (*owner && (*owner)->run != run) run->taken_map = map;
  if (*owner && ((*owner)->run != run || (map->is_jitted && match->space->binary.data && (*owner)->space->binary.data)))
    return;
  if (!*owner) *owner = match;
  match->space->is_taken = match->space->binary.data != NULL;
  Trial trial = try_map(laying, run, match->space, map);
  for (size_t i = 0; i < trial.count; i++) {
    Spot *spot = &run->spots[trial.samples[i]];
    if (spot->code || !trial.spots[i].code) continue;
    *spot = trial.spots[i];
    run->laid++;
  }
}

static void report(const Laying *laying, const Run *run) {
  const Index *index = laying->maps.index;
  Text message = NO_TEXT;
  bool has_other_build = run->misfit_map && !(run->misfit_space->binary.data ? run->misfit_space->is_taken : run->laid);
  if (has_other_build) {
    message = arena_format(laying->kept,
                           "no sample is laid on the listings of %.*s in %.*s: too many miss their instructions, as "
                           "those of another build would",
                           TEXT_ARGS(run->misfit_map->binary),
                           TEXT_ARGS(index->tree.files.items[run->misfit_map->file].name));
  } else if (!run->laid && run->taken_map) {
    message = arena_format(laying->kept,
                           "the listings in %.*s have the samples of another file; give each run a dump of its own",
                           TEXT_ARGS(index->tree.files.items[run->taken_map->file].name));
  } else if (!run->laid && index->listings.count) {
    message =
        LITERAL("no sample falls on a listing of this dump. A JVM's log must be of the same run, and have none of "
                "the program's own output in it; a stripped binary needs `perf script --show-mmap-events`; .NET's "
                "listings need `perf annotate`");
  }
  if (!message.data) return;
  arena_push(laying->kept, &laying->result->problems,
             (Problem){PROBLEM_UNMATCHED_PROFILE, message, UNKNOWN, UNKNOWN, run->file});
}

static int compare_laid(const void *left, const void *right) {
  const LaidSample *a = left;
  const LaidSample *b = right;
  if (a->listing != b->listing) return a->listing < b->listing ? -1 : 1;
  if (a->sample.instruction != b->sample.instruction) return a->sample.instruction < b->sample.instruction ? -1 : 1;
  return (a->event > b->event) - (a->event < b->event);
}

static int compare_unlisted(const void *left, const void *right) {
  const UnlistedSamples *a = left;
  const UnlistedSamples *b = right;
  if (a->file != b->file) return a->file < b->file ? -1 : 1;
  if (a->profile_pct != b->profile_pct) return a->profile_pct > b->profile_pct ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

// The row with that key, or the one that is to be added for it.
static uint32_t row_for(Laying *laying, GrowingMap *rows, uint64_t key, size_t first) {
  uint32_t number = growing_map_add(rows, key);
  laying->arena.failed |= !number;
  return (uint32_t)first + number - 1;
}

// Samples are weighed by their periods, as `perf report` does.
static void add_rows(Laying *laying, const Run *run) {
  const SampledRun *samples = run->samples;
  Attachments *result = laying->result;
  double *totals = arena_zeros(&laying->arena, double, samples->events.count + 1);
  for (size_t i = 0; totals && i < samples->samples.count; i++)
    totals[samples->samples.items[i].event] += samples->samples.items[i].period;
  GrowingMap laid_rows = {0};
  GrowingMap unlisted_rows = {0};
  size_t first_laid = result->laid.count;
  size_t first_unlisted = result->unlisted.count;
  for (size_t i = 0; i < samples->samples.count && !laying->arena.failed && !laying->kept->failed; i++) {
    const TimedSample *sample = &samples->samples.items[i];
    const Spot *spot = &run->spots[i];
    Text event = samples->events.items[sample->event];
    double share = totals[sample->event] > 0 ? 100 * sample->period / totals[sample->event] : 0;
    if (spot->code) {
      uint32_t listing = index_position(laying->maps.index, spot->code->listing);
      uint64_t key = hash_mix(hash_mix(0, (uint64_t)listing << 32 | spot->instruction), sample->event);
      uint32_t row = row_for(laying, &laid_rows, key, first_laid);
      if (row == result->laid.count)
        arena_push(laying->kept, &result->laid,
                   (LaidSample){{event, 0, 0, 0, spot->instruction}, listing, sample->event});
      if (row >= result->laid.count) break;
      result->laid.items[row].sample.count++;
      result->laid.items[row].sample.profile_pct += share;
    } else {
      uint32_t symbol = samples->sites.items[sample->site].symbol;
      uint32_t row =
          row_for(laying, &unlisted_rows, hash_mix(0, (uint64_t)symbol << 32 | sample->event), first_unlisted);
      const SampledSymbol *named = &samples->symbols.items[symbol];
      if (row == result->unlisted.count)
        arena_push(laying->kept, &result->unlisted,
                   (UnlistedSamples){event, named->name, named->binary, 0, 0, run->file, row});
      if (row >= result->unlisted.count) break;
      result->unlisted.items[row].count++;
      result->unlisted.items[row].profile_pct += share;
    }
  }
  growing_map_free(&laid_rows);
  growing_map_free(&unlisted_rows);
}

static void share_out_methods(Laying *laying, size_t most_events) {
  LaidSample *rows = laying->result->laid.items;
  size_t count = laying->result->laid.count;
  double *sums = arena_zeros(&laying->arena, double, most_events + 1);
  for (size_t first = 0, end = 0; sums && first < count; first = end) {
    for (; end < count && rows[end].listing == rows[first].listing; end++) {
      assert(rows[end].event < most_events);
      sums[rows[end].event] += rows[end].sample.profile_pct;
    }
    for (size_t i = first; i < end; i++)
      rows[i].sample.method_pct = 100 * rows[i].sample.profile_pct / sums[rows[i].event];
    for (size_t i = first; i < end; i++) sums[rows[i].event] = 0;
  }
}

static void match_runs(Laying *laying) {
  for (size_t i = 0; i < laying->runs.count && !laying->arena.failed; i++) {
    Run *run = &laying->runs.items[i];
    sort_into_spaces(laying, run);
    for (size_t space = 0; space < run->spaces.count && !laying->arena.failed; space++)
      find_matches(laying, run, &run->spaces.items[space]);
  }
  const Match **owners = arena_zeros(&laying->arena, const Match *, laying->maps.maps.count + 1);
  if (laying->arena.failed || !laying->matches.count) return;
  qsort(laying->matches.items, laying->matches.count, sizeof(Match), compare_matches);
  for (size_t i = 0; i < laying->matches.count; i++)
    take_match(laying, &laying->matches.items[i], &owners[laying->matches.items[i].map]);
}

static void keep_results(Laying *laying) {
  Attachments *result = laying->result;
  size_t most_events = 0;
  for (size_t i = 0; i < laying->runs.count && !laying->arena.failed; i++) {
    add_rows(laying, &laying->runs.items[i]);
    report(laying, &laying->runs.items[i]);
    most_events = MAX_OF(most_events, laying->runs.items[i].samples->events.count);
  }
  if (laying->arena.failed) return;
  if (result->laid.count) qsort(result->laid.items, result->laid.count, sizeof(LaidSample), compare_laid);
  if (result->unlisted.count)
    qsort(result->unlisted.items, result->unlisted.count, sizeof(UnlistedSamples), compare_unlisted);
  share_out_methods(laying, most_events);
}

bool lay_samples(Catalog *catalog, const Index *index, Attachments *result, Arena *kept, Error *error) {
  Laying laying = {.maps = {.catalog = catalog, .index = index, .error = error}, .result = result, .kept = kept};
  for (size_t i = 0; i < index->records.count; i++) {
    const Record *record = &index->records.items[i];
    if (record->kind == sampled_run_record)
      arena_push(&laying.arena, &laying.runs, (Run){record->file, .samples = record->row});
  }
  if (laying.runs.count && code_maps_find(&laying.maps)) {
    match_runs(&laying);
    if (!error->kind) keep_results(&laying);
  }
  if (!error->kind && (laying.arena.failed || kept->failed)) fail_memory(error);
  code_maps_free(&laying.maps);
  arena_free(&laying.arena);
  arena_free(&laying.trial_arena);
  return !error->kind;
}
