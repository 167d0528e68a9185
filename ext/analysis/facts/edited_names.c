// The mnemonics and the callees among the instructions that a pair's edits remove and add.
#include "analysis/facts/finders.h"
#include "base/hash.h"

static void tally_run(const Hunks *hunks, const Run *run, int side, Tally *mnemonics, Tally *callees) {
  const Outline *outline = &hunks->alignment.outlines[side];
  const Body *body = outline->body;
  for (uint32_t line = run->from[side]; line < run->to[side]; line++) {
    int32_t item = hunks->lines[side].items[line].item;
    int32_t i = item == UNKNOWN ? UNKNOWN : outline->items[item].instruction;
    if (i == UNKNOWN) continue;
    const Instruction *instruction = &body->instructions.items[i];
    tally_add(mnemonics, hash_text(instruction->mnemonic), side)->text = instruction->mnemonic;
    Text callee = body->meanings[i].callee;
    if (!callee.data) continue;
    Tallied *call = tally_add(callees, hash_mix(hash_text(callee), (uint64_t)run->hunk), side);
    uint64_t form = hash_text(instruction->operands);
    call->has_several_forms |= call->text.data && call->form != form;
    call->form = form;
    if (body->meanings[i].traits & TRAIT_INDIRECT) call->indirect_delta += side == DIFF ? 1 : -1;
    call->text = callee;
    call->hunk = run->hunk;
  }
}

static void set_mnemonics(Finder *finder, const Tally *tally) {
  NameCount *rows = arena_array(&finder->bench->arena, NameCount, tally->count);
  size_t count = 0;
  for (const Tallied *item = tally->items; rows && item != tally->items + tally->count; item++) {
    if (item->counts[BASE] != item->counts[DIFF])
      rows[count++] = (NameCount){make_name(finder, item->text), {item->counts[BASE], item->counts[DIFF]}};
  }
  set_rows(finder, FACT_MNEMONICS, rows, count);
}

static void set_callees(Finder *finder, const Tally *tally) {
  EditCall *rows = arena_array(&finder->bench->arena, EditCall, tally->count);
  if (!rows) return;
  for (size_t i = 0; i < tally->count; i++) {
    const Tallied *item = &tally->items[i];
    rows[i] = (EditCall){make_name(finder, item->text),
                         item->hunk,
                         {item->counts[BASE], item->counts[DIFF]},
                         item->indirect_delta,
                         item->has_several_forms};
  }
  set_rows(finder, FACT_EDIT_CALLS, rows, tally->count);
}

void find_edited_names(Finder *finder, const Hunks *hunks) {
  Workbench *bench = finder->bench;
  size_t most = hunks->lines[BASE].count + hunks->lines[DIFF].count;
  Tally mnemonics;
  Tally callees;
  if (!tally_init(&mnemonics, &bench->arena, most) || !tally_init(&callees, &bench->arena, most)) return;
  for (size_t i = 0; i < hunks->runs.count; i++) {
    const Run *run = &hunks->runs.items[i];
    for (int side = BASE; side < SIDES && run->kind != HUNK_RENAMING; side++)
      tally_run(hunks, run, side, &mnemonics, &callees);
  }
  set_mnemonics(finder, &mnemonics);
  set_callees(finder, &callees);
}
