// The callees that one side calls more often.
#include "analysis/facts/finders.h"
#include "base/hash.h"
#include "isa/annotations.h"

uint64_t callee_key(Finder *finder, int side, Text callee) {
  Spelling spelling = finder->bench->couple.spelling[side];
  if (callee.data && spelling != SPELLING_UNKNOWN) callee = name_respelled(callee, spelling, &finder->scratch);
  return callee.data ? hash_lasting_name(callee, &finder->scratch) : 0;
}

static int compare_tallied(const void *a, const void *b) {
  return compare_texts(((const Tallied *)a)->text, ((const Tallied *)b)->text);
}

static void tally_calls(Finder *finder, int side, Tally *tally) {
  const Body *body = &finder->bench->bodies[side];
  Spelling spelling = finder->bench->couple.spelling[side];
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (!leaves_for_method(&body->meanings[i]) || is_in_stub(body, i)) continue;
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
    Tallied *merged = tally_add(&lasting, callee_key(finder, (int)item->form, item->text), BASE);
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
  size_t calls = count_calls(finder);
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
