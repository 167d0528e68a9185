#include "analysis/diff/couple.h"

#include "analysis/diff/addresses.h"
#include "analysis/flow/flow.h"

// Where a dump's names do not show their spelling, the style of its target line does.
static Spelling spelling_of(const Index *own, const Index *other) {
  bool follows_other = !own->spelling && own->recent_target_line == other->recent_target_line;
  return index_spelling(follows_other ? other : own);
}

void couple_find_spellings(const Index *base, const Index *diff, Spelling spelling[SIDES]) {
  spelling[BASE] = spelling_of(base, diff);
  spelling[DIFF] = spelling_of(diff, base);
  if (spelling[BASE] == spelling[DIFF]) spelling[BASE] = spelling[DIFF] = SPELLING_UNKNOWN;
}

void workbench_begin(Workbench *bench, const Couple *couple) {
  arena_reset(&bench->arena);
  bench->couple = *couple;
  bench->is_loaded = bench->has_settled_addresses = false;
  bench->alignment = NULL;
}

// Where types are spelt differently, one method has two names.
static bool has_two_names(const Couple *couple) {
  return couple->spelling[BASE] == SPELLING_UNKNOWN &&
         !text_equal(listing_name(couple->listing[BASE]), listing_name(couple->listing[DIFF]));
}

bool workbench_prepare(Workbench *bench, unsigned parts, Error *error) {
  for (int side = BASE; side < SIDES && !bench->is_loaded; side++) {
    if (!loader_read(&bench->loader, bench->couple.index[side], bench->couple.listing[side], &bench->arena,
                     &bench->bodies[side], error)) {
      return false;
    }
    bench->bodies[side].faces_other_name = has_two_names(&bench->couple);
  }
  bench->is_loaded = true;
  if (!format_reconcile(&bench->bodies[BASE], &bench->bodies[DIFF], parts, &bench->loader.memo))
    return fail_memory(error);
  for (int side = BASE; side < SIDES; side++) {
    if (!body_prepare(&bench->bodies[side], parts, &bench->loader.memo)) return fail_memory(error);
  }
  if (!(parts & PART_EVIDENCE) || bench->has_settled_addresses) return true;
  bench->has_settled_addresses = true;
  return settle_addresses(bench, error);
}

void workbench_free(Workbench *bench) {
  loader_close_files(&bench->loader);
  arena_free(&bench->arena);
}
