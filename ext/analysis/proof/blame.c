// A wrong value shows where it is stored, passed or tested, which may be long after it was computed.
#include "analysis/proof/walk.h"
#include "base/hash_map.h"

static ValueName value_of(ValueName byte) {
  return byte & ~UINT64_C(0xFF);
}

static bool index_results(const Walk *walk, int side, HashMap *steps, Arena *arena) {
  uint32_t count = walk->programs[side].count;
  if (!hash_map_init(steps, arena, 2 * (size_t)count + 1)) return false;
  for (uint32_t i = count; i-- > 0;) {
    const Trace *trace = &walk->traces[side][i];
    if (trace->result >= FIRST_OWN_NAME) *hash_map_slot(steps, hash_mix(0, trace->result)) = i + 1;
    if (trace->zero_flag >= FIRST_OWN_NAME) *hash_map_slot(steps, hash_mix(0, trace->zero_flag)) = i + 1;
  }
  return true;
}

// The diff's step that made the value, if the base made none like it.
static uint32_t maker_of(const HashMap makers[SIDES], ValueName byte) {
  uint64_t key = hash_mix(0, value_of(byte));
  return *hash_map_slot(&makers[BASE], key) ? NO_STEP : *hash_map_slot(&makers[DIFF], key) - 1;
}

uint32_t find_first_wrong_step(const Walk *walk, Arena *arena) {
  HashMap makers[SIDES];
  uint32_t blamed = walk->blamed;
  if (!index_results(walk, BASE, &makers[BASE], arena) || !index_results(walk, DIFF, &makers[DIFF], arena))
    return blamed;
  if (walk->wrong_value) {
    uint32_t maker = maker_of(makers, walk->wrong_value);
    if (maker == NO_STEP) return blamed;
    blamed = maker;
  }
  for (uint32_t left = walk->programs[DIFF].count; left; left--) {
    const Trace *trace = &walk->traces[DIFF][blamed];
    uint32_t earliest = NO_STEP;
    for (size_t i = 0; i < trace->source_count; i++) {
      uint32_t maker = maker_of(makers, trace->sources[i]);
      if (maker != blamed) earliest = MIN_OF(earliest, maker);
    }
    if (earliest == NO_STEP) break;
    blamed = earliest;
  }
  return blamed;
}
