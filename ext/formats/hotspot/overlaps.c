// perfasm prints a margin of lines on either side of a region, with their figures. Where two regions lie close, both
// print the same lines. Each such line counts for the region in which it lies deeper, since the other has it as margin.
#include "base/hash.h"
#include "base/hash_map.h"
#include "formats/hotspot/log.h"

typedef struct {
  const PrintedRegion *region;
  Text rest;
  size_t line_count, taken;
} SampledLines;

static SampledLines sampled_lines_of(const Log *log, const PrintedRegion *region) {
  Text text = log_text(log, region->restored, region->start, region->end);
  return (SampledLines){region, text, text_count_char(text, '\n') + 1, 0};
}

// The key of the next line that has figures, which is line `taken - 1`. False at the end.
static bool next_sampled_line(SampledLines *lines, uint64_t *key) {
  while (lines->rest.length) {
    JvmLine line;
    jvm_read_line(text_take_line(&lines->rest), &line);
    lines->taken++;
    if (line.kind != JVM_INSTRUCTION || !line.figure_count || !line.address.data) continue;
    *key = hash_mix(hash_text(line.address), hash_text(line.figures[0]));
    return true;
  }
  return false;
}

static size_t depth_of(const SampledLines *lines, size_t line) {
  return MIN_OF(line, lines->line_count - line);
}

static void mark_repeated(Log *log, const SampledLines *lines, size_t line) {
  JvmFigures *figures = lines->region->figures;
  if (!figures->is_repeated) figures->is_repeated = arena_zeros(&log->batch->kept, bool, lines->line_count);
  if (figures->is_repeated) figures->is_repeated[line] = true;
}

static void share_out(Log *log, const PrintedRegion *first, const PrintedRegion *second) {
  SampledLines earlier = sampled_lines_of(log, first);
  SampledLines later = sampled_lines_of(log, second);
  Arena arena = {0};
  HashMap line_of; // plus one
  bool has_map = hash_map_init(&line_of, &arena, earlier.line_count);
  if (!has_map) fail_memory(&log->batch->error);
  uint64_t key;
  while (has_map && next_sampled_line(&earlier, &key)) *hash_map_slot(&line_of, key) = (uint32_t)earlier.taken;
  while (has_map && next_sampled_line(&later, &key)) {
    size_t twin = *hash_map_slot(&line_of, key);
    if (!twin) continue;
    if (depth_of(&later, later.taken - 1) > depth_of(&earlier, twin - 1)) {
      mark_repeated(log, &earlier, twin - 1);
    } else {
      mark_repeated(log, &later, later.taken - 1);
    }
  }
  arena_free(&arena);
}

void overlaps_add(Log *log, const PrintedRegion *region) {
  enum { MOST_REGIONS = 256 }; // bounds the work for each
  bool is_same_profile = log->printed.count && region->rank > vector_last(&log->printed)->rank;
  if (!is_same_profile || log->printed.count == MOST_REGIONS) log->printed.count = 0;
  for (size_t i = 0; i < log->printed.count; i++) {
    const PrintedRegion *earlier = &log->printed.items[i];
    if (earlier->lowest <= region->highest && region->lowest <= earlier->highest) share_out(log, earlier, region);
  }
  arena_push(log->batch->scratch, &log->printed, *region);
}

uint64_t overlaps_first_offset(const Log *log) {
  for (size_t i = 0; i < log->printed.count; i++) {
    if (!log->printed.items[i].restored) return log->printed.items[i].start;
  }
  return UINT64_MAX;
}
