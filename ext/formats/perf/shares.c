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
} Total;

static Total *total_of(const HashMap *map, Total *totals, uint32_t *count, const Symbol *symbol, size_t column) {
  uint64_t key = hash_mix(hash_text(symbol->events[column].name), symbol->figures == FIGURES_PERIOD);
  uint32_t *slot = hash_map_slot(map, key);
  if (!*slot) *slot = ++*count;
  return &totals[*slot - 1];
}

// Percentages are local to a symbol. The whole profile is all the symbols that the file has for an event.
void perf_weigh_symbols(Symbol *const *symbols, size_t symbol_count, Arena *scratch) {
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
        } else if (total->symbols == 1 && symbol->sample_count != UNKNOWN) {
          symbol->events[column].share = 1;
        } else if (total->weight > 0) {
          symbol->events[column].share = weight_of(symbol, column) / total->weight;
        }
      }
    }
  }
}
