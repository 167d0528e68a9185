// The locals that moved between a register and the stack. A local is the same if its name, type and note are, and no
// other has them.
#include "analysis/facts/finders.h"
#include "base/hash.h"

typedef struct {
  const Local *locals[SIDES];
  size_t count;
} Namesakes;

static bool has_home(const Local *local) {
  return local->home_kind.data && !text_equal(local->home_kind, LITERAL("none"));
}

static int compare_moves(const void *a, const void *b) {
  const Local *left = ((const Namesakes *)a)->locals[BASE];
  const Local *right = ((const Namesakes *)b)->locals[BASE];
  int order = compare_texts(left->name, right->name);
  if (!order) order = compare_texts(left->type, right->type);
  return order ? order : compare_texts(left->note, right->note);
}

static size_t find_namesakes(Workbench *bench, Namesakes *found, const HashMap *places) {
  size_t count = 0;
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < bench->bodies[side].locals.count; i++) {
      const Local *local = &bench->bodies[side].locals.items[i];
      if (!has_home(local)) continue;
      uint64_t key = hash_mix(hash_mix(hash_text(local->name), hash_text(local->type)), hash_text(local->note));
      uint32_t *place = hash_map_slot(places, key);
      if (!*place) *place = (uint32_t)++count;
      found[*place - 1].locals[side] = local;
      found[*place - 1].count++;
    }
  }
  return count;
}

static bool has_moved(const Namesakes *namesakes) {
  const Local *const *locals = namesakes->locals;
  return namesakes->count == SIDES && locals[BASE] && locals[DIFF] &&
         !text_equal(locals[BASE]->home_kind, locals[DIFF]->home_kind);
}

void find_local_moves(Finder *finder) {
  Workbench *bench = finder->bench;
  size_t most = bench->bodies[BASE].locals.count + bench->bodies[DIFF].locals.count;
  Namesakes *found = most ? arena_zeros(&bench->arena, Namesakes, most) : NULL;
  HashMap places;
  if (!found || !hash_map_init(&places, &bench->arena, most)) return;
  size_t count = 0;
  for (size_t i = 0, all = find_namesakes(bench, found, &places); i < all; i++) {
    if (has_moved(&found[i])) found[count++] = found[i];
  }
  qsort(found, count, sizeof *found, compare_moves);
  LocalMove *rows = arena_array(&bench->arena, LocalMove, count);
  for (size_t i = 0; rows && i < count; i++) {
    const Local *before = found[i].locals[BASE];
    const Local *after = found[i].locals[DIFF];
    rows[i] = (LocalMove){make_name(finder, after->name),
                          {make_name(finder, before->home), make_name(finder, after->home)},
                          after->weight,
                          text_equal(after->home_kind, LITERAL("stack"))};
  }
  if (rows) set_rows(finder, FACT_LOCALS, rows, count);
}
