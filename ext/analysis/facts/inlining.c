// Which calls of one side the other may have inlined. No listing says so. But the inliner has more inlinees, where
// listings count them, and it has more instructions where it calls those methods less often.
#include "analysis/facts/finders.h"

bool may_inline_more(const Finder *finder, int side) {
  int32_t own = finder->effects[side][EFFECT_INLINEE];
  int32_t other = finder->effects[!side][EFFECT_INLINEE];
  return own == UNKNOWN || other == UNKNOWN || own > other;
}

static bool may_be_inlined(const Body *body, size_t index, bool is_for_loops) {
  return leaves_for_method(&body->meanings[index]) && !is_throwing(body, index) && !is_in_stub(body, index) &&
         !is_runtime_helper(body, index) && (!is_for_loops || is_hot_loop(body, loop_of_instruction(body, index)));
}

static void note_callee(LostCalls *lost, const Tallied *callee, Text name) {
  lost->are_several |= lost->first && lost->first != callee;
  lost->has_own |= !callee->counts[BASE] || !callee->counts[DIFF];
  if (!lost->first) lost->first = callee;
  if (!lost->name.data) lost->name = name;
}

const LostCalls *find_lost_calls(Finder *finder, int caller, bool is_for_loops) {
  const LostCalls **known = &finder->lost_calls[caller][is_for_loops];
  if (*known) return *known;
  Arena *arena = &finder->bench->arena;
  const Body *bodies = finder->bench->bodies;
  LostCalls *lost = arena_zeros(arena, LostCalls, 1 + bodies[caller].loops->count);
  const Tallied **tallied = arena_zeros(arena, const Tallied *, bodies[caller].instructions.count);
  Tally tally;
  if (!lost || !tallied || !tally_init(&tally, arena, count_calls(finder))) return NULL;
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < bodies[side].instructions.count; i++) {
      if (!may_be_inlined(&bodies[side], i, is_for_loops)) continue;
      const Tallied *callee = tally_add(&tally, callee_key(finder, side, bodies[side].meanings[i].callee), side);
      if (side == caller) tallied[i] = callee;
    }
  }
  for (size_t i = 0; i < bodies[caller].instructions.count; i++) {
    if (!tallied[i] || tallied[i]->counts[caller] <= tallied[i]->counts[!caller]) continue;
    note_callee(lost, tallied[i], bodies[caller].meanings[i].callee);
    if (is_for_loops)
      note_callee(&lost[1 + loop_of_instruction(&bodies[caller], i)], tallied[i], bodies[caller].meanings[i].callee);
  }
  return *known = lost;
}
