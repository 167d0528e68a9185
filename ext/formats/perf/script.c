// The index pass over `perf script`. It holds no code, so it gives no listings: only a record of all its samples.
#include "formats/perf/script.h"

#include "base/growing_map.h"
#include "base/hash.h"
#include "base/utf8.h"

typedef enum { OUTSIDE_CHAIN, AWAITS_FRAME, AWAITS_OUTER_FRAME, PAST_FIRST_FRAME } ChainState;

typedef struct {
  Batch *batch;
  int64_t line;
  SampledRun run; // on the heap until the end
  GrowingMap events, symbols, sites;
  Buffer repaired_event;
  ChainState chain;
  int64_t bad_lines, first_bad_line, lost_line;
  bool has_failed;
} Reader;

// The key's place in its vector, which has `count` items: that many if the key is new.
static uint32_t place_of(Reader *reader, GrowingMap *map, uint64_t key) {
  uint32_t number = growing_map_add(map, key);
  reader->has_failed |= !number;
  return number - 1;
}

static Text keep(const Reader *reader, Text text) {
  return arena_copy(&reader->batch->kept, text);
}

static uint32_t site_of(Reader *reader, const ScriptLine *line) {
  SampledRun *run = &reader->run;
  SampledSymbol named = line->has_address ? line->symbol : (SampledSymbol){NO_TEXT, NO_TEXT};
  uint32_t symbol =
      place_of(reader, &reader->symbols, hash_mix(hash_mix(0, hash_text(named.name)), hash_text(named.binary)));
  if (symbol == run->symbols.count)
    reader->has_failed |=
        !vector_push(&run->symbols, (SampledSymbol){keep(reader, named.name), keep(reader, named.binary)});
  SampledSite new_site = {line->has_address ? line->address : 0, line->offset, symbol, line->has_address};
  uint32_t site = place_of(reader, &reader->sites, hash_mix(hash_mix(0, symbol), new_site.address));
  if (site == run->sites.count) reader->has_failed |= !vector_push(&run->sites, new_site);
  return site;
}

// Events go by their names as shown, so that the shares under one name add up to 100.
static uint32_t event_of(Reader *reader, Text name) {
  if (!utf8_is_valid(name)) {
    buffer_clear(&reader->repaired_event);
    utf8_repair(name, &reader->repaired_event);
    reader->has_failed |= reader->repaired_event.failed;
    name = buffer_text(&reader->repaired_event);
  }
  uint32_t event = place_of(reader, &reader->events, hash_text(name));
  if (event == reader->run.events.count) reader->has_failed |= !vector_push(&reader->run.events, keep(reader, name));
  return event;
}

static void add_sample(Reader *reader, const ScriptLine *line) {
  SampledRun *run = &reader->run;
  uint32_t event = event_of(reader, line->event);
  run->has_times &= !isnan(line->time);
  TimedSample sample = {line->time, isnan(line->period) ? 1 : line->period, site_of(reader, line), event};
  reader->has_failed |= !vector_push(&run->samples, sample);
}

// perf lists the functions that are inlined at an address before the one that holds them.
static void read_frame(Reader *reader, const ScriptLine *frame) {
  if (reader->chain == PAST_FIRST_FRAME || reader->has_failed) return;
  TimedSample *sample = vector_last(&reader->run.samples);
  bool is_caller =
      reader->chain == AWAITS_OUTER_FRAME && reader->run.sites.items[sample->site].address != frame->address;
  if (!is_caller) sample->site = site_of(reader, frame);
  reader->chain = frame->is_inlined && !is_caller ? AWAITS_OUTER_FRAME : PAST_FIRST_FRAME;
}

static void read_remark(Reader *reader, Text text) {
  Mapping mapping;
  if (!reader->lost_line && text_contains(text, LITERAL("PERF_RECORD_LOST"))) reader->lost_line = reader->line;
  if (!script_read_mapping(text, &mapping)) return;
  mapping.binary = keep(reader, mapping.binary);
  reader->has_failed |= !vector_push(&reader->run.mappings, mapping);
}

static bool starts_chain(Text rest) {
  return text_at(rest, 0) == '\t';
}

// `rest` follows the line, as far as it is at hand.
static void read_line(Reader *reader, Text text, Text rest) {
  if (reader->chain == PAST_FIRST_FRAME && text_at(text, 0) == '\t') return;
  if (!text_trim(text).length) {
    reader->chain = OUTSIDE_CHAIN;
    return;
  }
  if (script_is_remark(text)) {
    read_remark(reader, text);
    return;
  }
  ScriptLine line = {.time = NAN, .period = NAN, .offset = UNKNOWN};
  if (!starts_chain(text)) script_read_line(text, &line);
  bool is_frame = starts_chain(text) || (reader->chain && !script_has_header(&line));
  if (is_frame) script_read_frame(text, &line);
  if (is_frame && line.has_address) {
    if (!reader->chain) add_sample(reader, &line);
    read_frame(reader, &line);
  } else if (!is_frame && (line.has_address || !isnan(line.time) || !isnan(line.period) || starts_chain(rest))) {
    add_sample(reader, &line);
    reader->chain = line.has_address && !starts_chain(rest) ? OUTSIDE_CHAIN : AWAITS_FRAME;
  } else if (!text_starts(text, LITERAL("  ")) || is_blank(text_at(text, 2))) { // else the field `srcline`
    if (text_at(text, 0) != '|' && !reader->bad_lines++) reader->first_bad_line = reader->line;
  }
}

static void read_lines(Reader *reader, Text text) {
  for (; text.length && !reader->has_failed; reader->line++) {
    Text line = text_take_line(&text);
    read_line(reader, line, text);
  }
}

static void *keep_items(Arena *arena, void *items, size_t count, size_t item_size) {
  void *copy = arena_alloc(arena, count + 1, item_size);
  if (copy && count) memcpy(copy, items, count * item_size);
  free(items);
  return copy;
}

#define KEEP(arena, vector)                                                                                            \
  ((vector)->items = keep_items(arena, (vector)->items, (vector)->count, sizeof *(vector)->items))

static void report(const Reader *reader) {
  if (reader->bad_lines) {
    batch_add_problem(reader->batch, NULL, reader->first_bad_line, PROBLEM_BAD_LINE,
                      "this line is no sample of `perf script`, and was skipped (%lld in all)",
                      (long long)reader->bad_lines);
  }
  if (reader->lost_line) {
    batch_add_problem(reader->batch, NULL, reader->lost_line, PROBLEM_CUT_OFF,
                      "perf lost samples here, so the shares are of those that it kept");
  }
}

static void finish(Reader *reader) {
  SampledRun *run = &reader->run;
  Arena *kept = &reader->batch->kept;
  for (size_t i = 0; !run->has_times && i < run->samples.count; i++) run->samples.items[i].time = (double)i;
  KEEP(kept, &run->events);
  KEEP(kept, &run->symbols);
  KEEP(kept, &run->sites);
  KEEP(kept, &run->samples);
  KEEP(kept, &run->mappings);
  growing_map_free(&reader->events);
  growing_map_free(&reader->symbols);
  growing_map_free(&reader->sites);
  buffer_free(&reader->repaired_event);
  if (reader->has_failed) fail_memory(&reader->batch->error);
  SampledRun *record =
      batch_ok(reader->batch) ? batch_add_record(reader->batch, sampled_run_record, sizeof *run) : NULL;
  if (record) *record = *run;
  report(reader);
}

static void index_file(Batch *batch, Text text) {
  Reader reader = {batch, .line = 1, .run.has_times = true};
  read_lines(&reader, text);
  finish(&reader);
}

static void index_runs(Batch *batch, LineRuns *runs) {
  Reader reader = {batch, .line = 1, .run.has_times = true};
  for (Text run; !reader.has_failed && (run = runs->next(runs, UINT64_MAX)).length;) read_lines(&reader, run);
  finish(&reader);
}

const Format perf_script_format = {
    .name = "perf-script",
    .recognises = script_recognises,
    .index = index_file,
    .index_runs = index_runs,
};
