// Which calls of one side the other may have inlined. No listing says so. But the inliner has more inlinees, where
// listings count them, and it has more instructions where it calls those methods less often.
#include "analysis/facts/finders.h"
#include "analysis/flow/flow.h"

bool may_inline_more(const Finder *finder, int side) {
  int32_t own = finder->effects[side][EFFECT_INLINEE];
  int32_t other = finder->effects[!side][EFFECT_INLINEE];
  return own == UNKNOWN || other == UNKNOWN || own > other;
}

static bool may_be_inlined(const Body *body, size_t index, bool is_for_loops) {
  return leaves_for_method(&body->meanings[index]) && !is_throwing(body, index) && !is_in_stub(body, index) &&
         !is_runtime_helper(body, index) && (!is_for_loops || is_hot_loop(body, loop_of_instruction(body, index)));
}

// A short callee that is in the dump, and calls nothing, has just the sites that it shows. Any other may have any.
static unsigned kinds_within(Finder *finder, int side, Text callee) {
  enum { LARGEST_SHORT = 128, ANY = (1 << SITE_KINDS) - 1 };
  Workbench *bench = finder->bench;
  const Index *index = bench->couple.index[side];
  uint32_t at = callee.data ? index_next_named(index, callee, NO_LISTING) : NO_LISTING;
  if (at == NO_LISTING || index_next_named(index, callee, at) != NO_LISTING) return ANY;
  const Listing *listing = &index->listings.items[at];
  if (listing->extent != EXTENT_WHOLE || listing->size == UNKNOWN || listing->size > LARGEST_SHORT) return ANY;
  Body body;
  if (!loader_read(&bench->loader, index, listing, &bench->arena, &body, finder->error)) return ANY;
  if (!body_prepare(&body, PART_SITES, &bench->loader.memo) || !body.instructions.count) return ANY;
  for (size_t i = 0; i < body.instructions.count; i++) {
    if (may_be_inlined(&body, i, false)) return ANY;
  }
  // A call through a null `this` faults, so its inlined code may need a check.
  unsigned kinds = 1U << SITE_NULL_CHECK;
  for (size_t i = 0; i < body.sites->found.count; i++) kinds |= 1U << body.sites->found.items[i].kind;
  return kinds;
}

static void note_callee(LostCalls *lost, const Tallied *callee, Text name) {
  lost->kinds |= callee->kinds;
  lost->are_several |= lost->first && lost->first != callee;
  lost->has_own |= !callee->counts[BASE] || !callee->counts[DIFF];
  if (!lost->first) lost->first = callee;
  if (!lost->name.data) lost->name = name;
}

const LostCalls *find_lost_calls(Finder *finder, int caller, bool is_for_loops) {
  if (finder->lost_calls[caller][is_for_loops]) return finder->lost_calls[caller][is_for_loops];
  Arena *arena = &finder->bench->arena;
  const Body *bodies = finder->bench->bodies;
  LostCalls *lost = arena_zeros(arena, LostCalls, 1 + bodies[caller].loops->count);
  Tallied **tallied = arena_zeros(arena, Tallied *, bodies[caller].instructions.count);
  Tally tally;
  if (!lost || !tallied || !tally_init(&tally, arena, count_calls(finder))) return NULL;
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < bodies[side].instructions.count; i++) {
      if (!may_be_inlined(&bodies[side], i, is_for_loops)) continue;
      Tallied *callee = tally_add(&tally, callee_key(finder, side, bodies[side].meanings[i].callee), side);
      if (side == caller) tallied[i] = callee;
    }
  }
  for (size_t i = 0; i < bodies[caller].instructions.count; i++) {
    if (!tallied[i] || tallied[i]->counts[caller] <= tallied[i]->counts[!caller]) continue;
    if (!tallied[i]->has_kinds) tallied[i]->kinds = kinds_within(finder, caller, bodies[caller].meanings[i].callee);
    tallied[i]->has_kinds = true;
    note_callee(lost, tallied[i], bodies[caller].meanings[i].callee);
    if (is_for_loops)
      note_callee(&lost[1 + loop_of_instruction(&bodies[caller], i)], tallied[i], bodies[caller].meanings[i].callee);
  }
  return finder->lost_calls[caller][is_for_loops] = lost;
}
