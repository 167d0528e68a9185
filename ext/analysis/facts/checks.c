// The kinds of site in which the sides differ.
#include "analysis/facts/finders.h"

static void count_side(Finder *finder, int side, CheckCount checks[SITE_KINDS], Text helpers[SITE_KINDS]) {
  const Body *body = &finder->bench->bodies[side];
  for (size_t i = 0; i < body->sites->found.count; i++) {
    const Site *site = &body->sites->found.items[i];
    CheckCount *check = &checks[site->kind];
    int is_hot = is_in_hot_loop(body, site->instruction);
    check->counts[side]++;
    if (is_hot != UNKNOWN && check->in_loops[side] == UNKNOWN) check->in_loops[BASE] = check->in_loops[DIFF] = 0;
    check->in_loops[side] += is_hot == 1;
    check->in_slow_copies[side] += !is_hot && loop_of_instruction(body, site->instruction) != UNKNOWN;
    check->in_helpers[side] += site->is_inside_helper;
    if (site->is_inside_helper && check->in_helpers[side] > check->in_helpers[!side])
      helpers[site->kind] = site->detail;
  }
}

static bool differs(const CheckCount *check) {
  return check->counts[BASE] != check->counts[DIFF] || check->in_loops[BASE] != check->in_loops[DIFF] ||
         check->in_helpers[BASE] != check->in_helpers[DIFF];
}

// Outside loops, all that the inliner has more of is put down to its inlinees.
static void note_inlining(Finder *finder, CheckCount *check) {
  int inliner = find_inlining(finder)->inliner;
  if (!finder->inlining.calls.count) return;
  int32_t outside[SIDES];
  for (int side = BASE; side < SIDES; side++)
    outside[side] = check->counts[side] - MAX_OF(check->in_loops[side], 0) - check->in_slow_copies[side];
  if (outside[inliner] > outside[!inliner]) check->inlined_elsewhere = outside[DIFF] - outside[BASE];
  int32_t in_loops = finder->inlined_in_loops[check->kind];
  if ((in_loops > 0) == (inliner == DIFF)) check->inlined_in_loops = in_loops;
  if (check->inlined_elsewhere || check->inlined_in_loops)
    check->callee = make_name(finder, name_inlined(finder, ANY_LOOP, &check->callees));
}

void find_checks(Finder *finder) {
  CheckCount checks[SITE_KINDS];
  Text helpers[SITE_KINDS] = {{0}};
  for (int kind = 0; kind < SITE_KINDS; kind++)
    checks[kind] = (CheckCount){.kind = kind, .in_loops = {UNKNOWN, UNKNOWN}};
  for (int side = BASE; side < SIDES; side++) count_side(finder, side, checks, helpers);
  size_t count = 0;
  for (CheckCount *check = checks; check != checks + SITE_KINDS; check++) {
    if (!differs(check)) continue;
    if (check->in_helpers[BASE] != check->in_helpers[DIFF]) check->helper = make_name(finder, helpers[check->kind]);
    note_inlining(finder, check);
    checks[count++] = *check;
  }
  set_rows(finder, FACT_CHECKS, checks, count);
}
