// Each symbol's share of the profile.
#include "base/hash.h"
#include "base/hash_map.h"
#include "formats/perf/perf.h"

static double weight_of(const Symbol *symbol, size_t column) {
  if (symbol->figures >= FIGURES_SAMPLES) return symbol->events[column].sum;
  return column == 0 && symbol->sample_count != UNKNOWN ? (double)symbol->sample_count : NAN;
}

typedef struct {
  double weight;
  size_t symbols;
  double global_pct; // printed as shares of the whole profile
} Total;

static Total *total_of(const HashMap *map, Total *totals, uint32_t *count, const Symbol *symbol, size_t column) {
  uint64_t key = hash_mix(hash_text(symbol->events[column].name), symbol->figures == FIGURES_PERIOD);
  uint32_t *slot = hash_map_slot(map, key);
  if (!*slot) *slot = ++*count;
  return &totals[*slot - 1];
}

// A file may hold several runs one after another, and each has a whole profile to share out.
static void check_totals(const Total *totals, uint32_t count, Batch *batch) {
  enum { MOST_WITH_ROUNDING = 105 };
  for (uint32_t i = 0; i < count; i++) {
    if (totals[i].symbols == 1 || totals[i].global_pct <= MOST_WITH_ROUNDING) continue;
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_MISMATCH,
                      "the symbols' shares of the profile add up to %d%%; save each run in a file of its own",
                      (int)fmin(totals[i].global_pct, INT32_MAX));
    return;
  }
}

// Percentages are local to a symbol. The whole profile is all the symbols that the file has for an event.
void perf_weigh_symbols(Symbol *const *symbols, size_t symbol_count, Batch *batch) {
  Arena *scratch = batch->scratch;
  size_t most = 0;
  for (size_t i = 0; i < symbol_count; i++) most += symbols[i]->event_count;
  HashMap map;
  Total *totals = arena_zeros(scratch, Total, most);
  if (!totals || !hash_map_init(&map, scratch, most)) return;
  uint32_t count = 0;
  for (int is_summed = 0; is_summed <= 1; is_summed++) {
    for (size_t i = 0; i < symbol_count; i++) {
      Symbol *symbol = symbols[i];
      for (size_t column = 0; column < symbol->event_count; column++) {
        Total *total = total_of(&map, totals, &count, symbol, column);
        if (!is_summed) {
          total->weight += weight_of(symbol, column);
          total->symbols++;
          if (symbol->figures == FIGURES_GLOBAL_PERCENT) total->global_pct += symbol->events[column].sum;
        } else if (total->symbols == 1 && symbol->sample_count != UNKNOWN) {
          symbol->events[column].share = 1;
        } else if (total->weight > 0) {
          symbol->events[column].share = weight_of(symbol, column) / total->weight;
        }
      }
    }
  }
  check_totals(totals, count, batch);
}
