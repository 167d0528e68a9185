// Which calls of one side the other has inlined. No listing says so, but the side that has more inlinees calls them
// less often. Where neither counts its inlinees, the side with more instructions stands in for it.
#include "analysis/facts/finders.h"

static int find_inliner(const Finder *finder) {
  const Body *bodies = finder->bench->bodies;
  int64_t base = finder->effects[BASE][EFFECT_INLINEE];
  int64_t diff = finder->effects[DIFF][EFFECT_INLINEE];
  if (base == UNKNOWN || diff == UNKNOWN) {
    base = (int64_t)bodies[BASE].instructions.count;
    diff = (int64_t)bodies[DIFF].instructions.count;
  }
  return base == diff ? UNKNOWN : base > diff ? BASE : DIFF;
}

static bool may_be_inlined(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  return leaves_for_method(meaning) && !is_throwing(body, index) && !is_runtime_helper(body, index) &&
         !is_in_stub(body, index);
}

// `tallied` gets the caller's rows, by instruction.
static void tally_side(Finder *finder, int side, Tally *tally, const Tallied **tallied) {
  const Body *body = &finder->bench->bodies[side];
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (!may_be_inlined(body, i)) continue;
    const Tallied *row = tally_add(tally, callee_key(finder, side, body->meanings[i].callee), side);
    if (tallied) tallied[i] = row;
  }
}

const Inlining *find_inlining(Finder *finder) {
  Inlining *inlining = &finder->inlining;
  if (inlining->is_found) return inlining;
  *inlining = (Inlining){.is_found = true, .inliner = find_inliner(finder)};
  if (inlining->inliner == UNKNOWN) return inlining;
  Arena *arena = &finder->bench->arena;
  int caller = !inlining->inliner;
  const Body *body = &finder->bench->bodies[caller];
  const Tallied **tallied = arena_zeros(arena, const Tallied *, body->instructions.count);
  Tally tally;
  if (!tallied || !tally_init(&tally, arena, count_calls(finder))) return inlining;
  tally_side(finder, caller, &tally, tallied);
  tally_side(finder, inlining->inliner, &tally, NULL);
  for (uint32_t i = 0; i < body->instructions.count; i++) {
    if (tallied[i] && tallied[i]->counts[caller] > tallied[i]->counts[inlining->inliner])
      arena_push(arena, &inlining->calls, (InlinedCall){i, tallied[i] - tally.items});
  }
  return inlining;
}

Text name_inlined(Finder *finder, int32_t loop, int32_t *callees) {
  const Inlining *inlining = find_inlining(finder);
  const InlinedCall *first = NULL;
  *callees = 0;
  for (const InlinedCall *call = inlining->calls.items; call != inlining->calls.items + inlining->calls.count; call++) {
    const Body *body = &finder->bench->bodies[!inlining->inliner];
    if (loop != ANY_LOOP && loop_of_instruction(body, call->instruction) != loop) continue;
    if (first && first->callee != call->callee) *callees = 2;
    if (!first || !body->meanings[first->instruction].callee.data) first = call;
  }
  if (!first) return NO_TEXT;
  *callees = MAX_OF(*callees, 1);
  return finder->bench->bodies[!inlining->inliner].meanings[first->instruction].callee;
}
