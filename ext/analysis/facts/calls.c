// The calls, and the checks that calls of the runtime's helpers stand for, where the sides differ in them.
#include "analysis/facts/finders.h"
#include "base/hash.h"
#include "isa/annotations.h"
#include "isa/dotnet.h"

static bool leaves_for_method(const Meaning *meaning) {
  return meaning->target.block == UNKNOWN &&
         (meaning->category == CATEGORY_CALL || (meaning->category == CATEGORY_JUMP && meaning->callee.data));
}

static int compare_tallied(const void *a, const void *b) {
  return compare_texts(((const Tallied *)a)->text, ((const Tallied *)b)->text);
}

static void tally_calls(Finder *finder, int side, Tally *tally) {
  const Body *body = &finder->bench->bodies[side];
  Spelling spelling = finder->bench->couple.spelling[side];
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (!leaves_for_method(&body->meanings[i])) continue;
    Text callee = body->meanings[i].callee;
    bool translates = callee.data && spelling != SPELLING_UNKNOWN;
    Text key = translates ? name_respelled(callee, spelling, &finder->scratch) : callee;
    Tallied *tallied = tally_add(tally, key.data ? hash_text(key) : 0, side);
    if (compare_texts(callee, tallied->text) <= 0) continue;
    tallied->text = callee;
    tallied->form = (uint64_t)side; // whose spelling the text has
  }
}

// Of the callees whose counts differ, those that were only renumbered or renamed become one. Returns how many still
// differ.
static size_t keep_differences(Finder *finder, Tally *tally) {
  Tally lasting;
  if (!tally_init(&lasting, &finder->bench->arena, tally->count)) return 0;
  for (const Tallied *item = tally->items; item != tally->items + tally->count; item++) {
    if (item->counts[BASE] == item->counts[DIFF]) continue;
    Spelling spelling = finder->bench->couple.spelling[item->form];
    Text name = item->text;
    if (name.data && spelling != SPELLING_UNKNOWN) name = name_respelled(name, spelling, &finder->scratch);
    Tallied *merged = tally_add(&lasting, name.data ? hash_lasting_name(name, &finder->scratch) : 0, BASE);
    merged->counts[BASE] += item->counts[BASE] - 1;
    merged->counts[DIFF] += item->counts[DIFF];
    if (compare_texts(item->text, merged->text) > 0) merged->text = item->text;
  }
  size_t count = 0;
  for (size_t i = 0; i < lasting.count; i++) {
    if (lasting.items[i].counts[BASE] != lasting.items[i].counts[DIFF]) tally->items[count++] = lasting.items[i];
  }
  return count;
}

void find_calls(Finder *finder) {
  Workbench *bench = finder->bench;
  size_t calls = 0;
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < bench->bodies[side].instructions.count; i++)
      calls += leaves_for_method(&bench->bodies[side].meanings[i]);
  }
  Tally tally;
  if (!calls || !tally_init(&tally, &bench->arena, calls)) return;
  for (int side = BASE; side < SIDES; side++) tally_calls(finder, side, &tally);
  size_t count = keep_differences(finder, &tally);
  qsort(tally.items, count, sizeof *tally.items, compare_tallied);
  NameCount *rows = arena_array(&bench->arena, NameCount, count);
  for (size_t i = 0; rows && i < count; i++) {
    const Tallied *tallied = &tally.items[i];
    rows[i] = (NameCount){make_name(finder, tallied->text), {tallied->counts[BASE], tallied->counts[DIFF]}};
  }
  if (rows) set_rows(finder, FACT_CALLS, rows, count);
}

static void add_check(CheckCount *check, int side, const Body *body, size_t index) {
  int32_t depth = body->blocks.items[body->instructions.items[index].block].loop_depth;
  check->counts[side]++;
  if (depth != UNKNOWN && check->in_loops[side] == UNKNOWN) check->in_loops[BASE] = check->in_loops[DIFF] = 0;
  check->in_loops[side] += depth > 0;
}

// A bounds check is a branch to the call, which several may share.
static void count_checks(Workbench *bench, int side, CheckCount checks[CHECK_KINDS]) {
  const Body *body = &bench->bodies[side];
  bool *fails_check = NULL; // for each block
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (body->meanings[i].category != CATEGORY_CALL) continue;
    HelperKind kind = helper_kind(body->meanings[i].callee);
    if (kind == HELPER_FAILS_BOUNDS_CHECK) {
      if (!fails_check) fails_check = arena_zeros(&bench->arena, bool, body->blocks.count);
      if (fails_check) fails_check[body->instructions.items[i].block] = true;
    } else if ((int)kind < CHECK_KINDS) {
      add_check(&checks[kind], side, body, i);
    }
  }
  for (size_t i = 0; fails_check && i < body->instructions.count; i++) {
    const Meaning *meaning = &body->meanings[i];
    if (meaning->category == CATEGORY_BRANCH && meaning->target.block != UNKNOWN && fails_check[meaning->target.block])
      add_check(&checks[HELPER_FAILS_BOUNDS_CHECK], side, body, i);
  }
}

void find_checks(Finder *finder) {
  CheckCount checks[CHECK_KINDS];
  for (int kind = 0; kind < CHECK_KINDS; kind++) checks[kind] = (CheckCount){kind, {0, 0}, {UNKNOWN, UNKNOWN}};
  for (int side = BASE; side < SIDES; side++) count_checks(finder->bench, side, checks);
  size_t count = 0;
  for (const CheckCount *check = checks; check != checks + CHECK_KINDS; check++) {
    if (check->counts[BASE] != check->counts[DIFF] || check->in_loops[BASE] != check->in_loops[DIFF])
      checks[count++] = *check;
  }
  set_rows(finder, FACT_CHECKS, checks, count);
}
