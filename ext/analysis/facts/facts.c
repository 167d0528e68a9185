#include "analysis/facts/finders.h"
#include "base/hash.h"

const FactLayout fact_layouts[FACT_KINDS] = {
    [FACT_COUNTS] = {sizeof(PairCounts), 0, NEED_TALLIES}, [FACT_CALLS] = {sizeof(NameCount), 1, NEED_TALLIES},
    [FACT_CHECKS] = {sizeof(CheckCount), 2, NEED_TALLIES}, [FACT_EFFECTS] = {sizeof(EffectCount), 0, NEED_TALLIES},
    [FACT_LOOPS] = {sizeof(LoopChange), 1, NEED_TALLIES},  [FACT_LOCALS] = {sizeof(LocalMove), 3, NEED_TALLIES},
    [FACT_EDITS] = {sizeof(Edit), 1, NEED_EDITS},          [FACT_EDIT_LINES] = {1, 0, NEED_EDITS},
    [FACT_EDIT_CALLS] = {sizeof(EditCall), 1, NEED_EDITS}, [FACT_MNEMONICS] = {sizeof(NameCount), 1, NEED_EDITS},
    [FACT_RENAMED] = {sizeof(int32_t), 0, NEED_EDITS},
};

const Name *make_name(Finder *finder, Text text) {
  Name *name = text.data ? arena_alloc(finder->arena, 1, sizeof(Name) + text.length) : NULL;
  if (!name) return NULL;
  name->hash = hash_text(text);
  name->length = (uint32_t)text.length;
  memcpy(name->text, text.data, text.length);
  return name;
}

void set_rows(Finder *finder, FactKind kind, const void *rows, size_t count) {
  void *copy = count ? arena_alloc(finder->arena, count, fact_layouts[kind].row_size) : NULL;
  finder->facts->rows[kind] = copy ? memcpy(copy, rows, count * fact_layouts[kind].row_size) : NULL;
  finder->facts->counts[kind] = copy ? (uint32_t)count : 0;
}

bool tally_init(Tally *tally, Arena *arena, size_t most_keys) {
  *tally = (Tally){.items = arena_array(arena, Tallied, most_keys)};
  return tally->items && hash_map_init(&tally->places, arena, most_keys);
}

Tallied *tally_add(Tally *tally, uint64_t key, int side) {
  uint32_t *place = hash_map_slot(&tally->places, key);
  if (!*place) {
    tally->items[tally->count++] = (Tallied){0};
    *place = (uint32_t)tally->count;
  }
  Tallied *tallied = &tally->items[*place - 1];
  tallied->counts[side]++;
  return tallied;
}

int compare_texts(Text a, Text b) {
  int order = a.length && b.length ? memcmp(a.data, b.data, MIN_OF(a.length, b.length)) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool facts_find(Workbench *bench, unsigned needs, Arena *arena, Facts *facts, Error *error) {
  Finder finder = {.bench = bench, .arena = arena, .facts = facts, .error = error};
  *facts = (Facts){0};
  if (needs & NEED_TALLIES) {
    if (!workbench_prepare(bench, PARTS_OF_EFFECTS | PART_LOCALS | PART_LAYOUT, error)) return false;
    find_counts(&finder);
    find_calls(&finder);
    find_loop_changes(&finder);
    find_checks(&finder);
    find_local_moves(&finder);
  }
  bool ok = !error->kind && (!(needs & NEED_EDITS) || find_edits(&finder, error));
  bool lacks_memory = arena->failed || bench->arena.failed || finder.scratch.failed;
  buffer_free(&finder.scratch);
  return ok && (!lacks_memory || fail_memory(error));
}
