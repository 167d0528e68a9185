#include "analysis/diff/couple.h"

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
  bench->is_loaded = false;
  bench->alignment = NULL;
}

bool workbench_prepare(Workbench *bench, unsigned parts, Error *error) {
  for (int side = BASE; side < SIDES && !bench->is_loaded; side++) {
    if (!loader_read(&bench->loader, bench->couple.index[side], bench->couple.listing[side], &bench->arena,
                     &bench->bodies[side], error)) {
      return false;
    }
  }
  bench->is_loaded = true;
  return (body_prepare(&bench->bodies[BASE], parts, &bench->loader.memo) &&
          body_prepare(&bench->bodies[DIFF], parts, &bench->loader.memo)) ||
         fail_memory(error);
}

void workbench_free(Workbench *bench) {
  loader_close_files(&bench->loader);
  arena_free(&bench->arena);
}
