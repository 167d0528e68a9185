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

// Which null checks a log places depends on where their bytes fall, so a count of the hot ones would vary by chance.
static bool has_unplaced_site(const Body *body, SiteKind kind) {
  for (size_t i = 0; body->unnamed_faults && body->loops->count && i < body->sites->found.count; i++) {
    if (body->sites->found.items[i].kind == kind && body->sites->found.items[i].is_at_handler) return true;
  }
  return false;
}

static bool differs(const CheckCount *check) {
  return check->counts[BASE] != check->counts[DIFF] || check->in_loops[BASE] != check->in_loops[DIFF] ||
         check->in_helpers[BASE] != check->in_helpers[DIFF];
}

// No more of a difference can be put down to inlining than there is.
static int32_t part_of(int32_t difference, int32_t part) {
  return difference > 0 ? MAX_OF(MIN_OF(part, difference), 0) : MIN_OF(MAX_OF(part, difference), 0);
}

// Outside loops, all that the inliner has more of is put down to its inlinees.
static void note_inlining(Finder *finder, CheckCount *check) {
  const Body *bodies = finder->bench->bodies;
  int larger = bodies[BASE].instructions.count > bodies[DIFF].instructions.count ? BASE : DIFF;
  int32_t outside[SIDES];
  for (int side = BASE; side < SIDES; side++)
    outside[side] = check->counts[side] - MAX_OF(check->in_loops[side], 0) - check->in_slow_copies[side];
  bool has_more = outside[larger] > outside[!larger] && may_inline_more(finder, larger);
  const LostCalls *lost = has_more ? find_lost_calls(finder, !larger, false) : NULL;
  if (lost && (lost->kinds >> check->kind & 1)) check->inlined_elsewhere = outside[DIFF] - outside[BASE];
  check->inlined_in_loops =
      part_of(check->in_loops[DIFF] - check->in_loops[BASE], finder->inlined_in_loops[check->kind].delta);
  if (!check->inlined_elsewhere) lost = check->inlined_in_loops ? &finder->inlined_in_loops[check->kind].callees : NULL;
  if (!lost) return;
  check->callee = make_name(finder, lost->name);
  check->has_other_callees = lost->are_several;
}

void find_checks(Finder *finder) {
  const Body *bodies = finder->bench->bodies;
  CheckCount checks[SITE_KINDS];
  Text helpers[SITE_KINDS] = {{0}};
  for (int kind = 0; kind < SITE_KINDS; kind++)
    checks[kind] = (CheckCount){.kind = kind, .in_loops = {UNKNOWN, UNKNOWN}};
  for (int side = BASE; side < SIDES; side++) count_side(finder, side, checks, helpers);
  size_t count = 0;
  for (CheckCount *check = checks; check != checks + SITE_KINDS; check++) {
    if (has_unplaced_site(&bodies[BASE], (SiteKind)check->kind) ||
        has_unplaced_site(&bodies[DIFF], (SiteKind)check->kind))
      check->in_loops[BASE] = check->in_loops[DIFF] = UNKNOWN;
    if (!differs(check)) continue;
    if (check->in_helpers[BASE] != check->in_helpers[DIFF]) check->helper = make_name(finder, helpers[check->kind]);
    note_inlining(finder, check);
    checks[count++] = *check;
  }
  set_rows(finder, FACT_CHECKS, checks, count);
}
