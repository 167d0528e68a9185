#include "analysis/diff/verdict.h"

#include "analysis/diff/align.h"
#include "base/hash.h"

const char *const status_names[] = {NULL, "same", "changed", "added", "removed", "unknown"};

static bool same_real(double a, double b) {
  return a == b || (isnan(a) && isnan(b));
}

static bool same_figures(const Listing *base, const Listing *diff) {
  return base->size == diff->size && base->prolog_size == diff->prolog_size &&
         same_real(base->perf_score, diff->perf_score);
}

Status status_from_index(const Listing *base, const Listing *diff) {
  if (!same_figures(base, diff)) return may_hide_damage(base, diff) ? STATUS_PENDING : STATUS_CHANGED;
  return base->code_hash == diff->code_hash ? STATUS_SAME : STATUS_PENDING;
}

// The index hashes bytes as they are. These comparisons disregard line ends and trailing blanks.
static bool same_lines(Text a, Text b) {
  while (a.length && b.length) {
    if (!text_equal(text_trim_end(text_take_line(&a)), text_trim_end(text_take_line(&b)))) return false;
  }
  return a.length == b.length;
}

// A footer is compared by its figures, however it spells them.
static Text code_without_footer(const Body *body) {
  Text code = body_code(body);
  Text before = code;
  while (before.length && text_last(before) != '\n') before.length--;
  return text_at(code, before.length) == ';' ? before : code;
}

static bool same_details(const Details *a, const Details *b) {
  return a->alloc_size == b->alloc_size && a->spill_count == b->spill_count &&
         a->resolution_count == b->resolution_count && same_real(a->spill_weight, b->spill_weight) &&
         same_real(a->resolution_weight, b->resolution_weight);
}

static bool load_one(const Index *index, const Listing *listing, Workbench *bench, Error *error) {
  arena_reset(&bench->arena);
  return loader_read(&bench->loader, index, listing, &bench->arena, bench->bodies, error);
}

bool hash_code_as_compared(const Index *index, const Listing *listing, Workbench *bench, uint64_t *hash, Error *error) {
  if (!load_one(index, listing, bench, error)) return false;
  *hash = 0;
  for (Text rest = body_code(bench->bodies); rest.length;)
    *hash = hash_mix(*hash, hash_text(text_trim_end(text_take_line(&rest))));
  return true;
}

bool hash_code_without_addresses(const Index *index, const Listing *listing, Workbench *bench, uint64_t *hash,
                                 Error *error) {
  if (!load_one(index, listing, bench, error)) return false;
  Outline outline;
  if (!body_prepare(bench->bodies, rung_parts(RUNG_ADDRESSES), &bench->loader.memo) ||
      !outline_build(&outline, bench, BASE, RUNG_ADDRESSES))
    return fail_memory(error);
  *hash = 0;
  for (size_t i = 0; i < outline.count; i++) {
    const Item *item = &outline.items[i];
    if (!is_unread(item)) *hash = hash_mix(*hash, outline.keys[i] + item->annotation);
  }
  return true;
}

int32_t known_instruction_count(const Listing *listing) {
  return atomic_load_explicit(&listing->instruction_count, memory_order_relaxed);
}

void remember_instruction_count(const Body *body) {
  if (known_instruction_count(body->listing) != NOT_COUNTED) return;
  // A listing that is only a header and a footer has instructions all the same.
  int32_t count = body->instructions.count || body->listing->size == 0 ? (int32_t)body->instructions.count : UNKNOWN;
  atomic_store_explicit(&((Listing *)body->listing)->instruction_count, count, memory_order_relaxed);
}

bool count_instructions(const Index *index, const Listing *listing, Workbench *bench, Error *error) {
  if (known_instruction_count(listing) != NOT_COUNTED) return true;
  if (!load_one(index, listing, bench, error)) return false;
  if (!body_prepare(bench->bodies, PART_CODE, &bench->loader.memo)) return fail_memory(error);
  remember_instruction_count(bench->bodies);
  return true;
}

typedef struct {
  const Couple *couple;
  Workbench *bench;
  Error *error;
} Judge;

static bool prepare(Judge *judge, unsigned parts) {
  return workbench_prepare(judge->bench, parts, judge->error);
}

// For two listings with the same lines, whose counts can therefore differ only if a footer states one.
static bool compare_footers(Judge *judge, bool *is_same) {
  const Body *base = &judge->bench->bodies[BASE];
  const Body *diff = &judge->bench->bodies[DIFF];
  bool counts_differ = known_instruction_count(base->listing) != known_instruction_count(diff->listing);
  if (!prepare(judge, counts_differ ? PART_DETAILS | PART_CODE : PART_DETAILS)) return false;
  if (counts_differ) {
    remember_instruction_count(base);
    remember_instruction_count(diff);
    counts_differ = known_instruction_count(base->listing) != known_instruction_count(diff->listing);
  }
  *is_same = !counts_differ && same_details(&base->details, &diff->details);
  return true;
}

static bool compare_code_texts(Judge *judge, bool *is_same) {
  const Body *bodies = judge->bench->bodies;
  if (!prepare(judge, PART_TEXT)) return false;
  return !same_lines(code_without_footer(&bodies[BASE]), code_without_footer(&bodies[DIFF])) ||
         compare_footers(judge, is_same);
}

// What looks like a change may be lines that were lost.
static bool find_damage(Judge *judge, Verdict *verdict) {
  if (!may_hide_damage(judge->couple->listing[BASE], judge->couple->listing[DIFF])) return true;
  if (!prepare(judge, PART_LAYOUT)) return false;
  const Body *bodies = judge->bench->bodies;
  unsigned damaged = 0;
  for (int side = BASE; side < SIDES; side++) damaged |= body_shows_damage(&bodies[side]) ? 1U << side : 0;
  verdict->damaged_sides = damaged & 3U;
  return true;
}

static bool find_status(Judge *judge, Verdict *verdict) {
  const Listing *const *listings = judge->couple->listing;
  Status status = status_from_index(listings[BASE], listings[DIFF]);
  if (status == STATUS_PENDING) {
    bool is_same = false;
    if (same_figures(listings[BASE], listings[DIFF]) && !compare_code_texts(judge, &is_same)) return false;
    if (!is_same && !find_damage(judge, verdict)) return false;
    status = is_same ? STATUS_SAME : verdict->damaged_sides ? STATUS_UNKNOWN : STATUS_CHANGED;
  }
  verdict->status = status & 7U;
  return true;
}

static bool find_same_text(Judge *judge, Verdict *verdict) {
  bool same = verdict->status == STATUS_SAME;
  if (same && judge->couple->listing[BASE]->head_hash != judge->couple->listing[DIFF]->head_hash) {
    if (!prepare(judge, PART_TEXT)) return false;
    same = same_lines(body_head(&judge->bench->bodies[BASE]), body_head(&judge->bench->bodies[DIFF]));
  }
  verdict->same_text = same;
  verdict->has_same_text = true;
  return true;
}

static bool compare_at(Judge *judge, Rung rung, Outline outlines[SIDES], bool *is_equal) {
  if (!prepare(judge, rung_parts(rung))) return false;
  for (int side = BASE; side < SIDES; side++) {
    if (!outline_build(&outlines[side], judge->bench, side, rung)) return fail_memory(judge->error);
  }
  *is_equal = outlines_equal(&outlines[BASE], &outlines[DIFF], rung);
  return true;
}

// One instruction that differs in more than its comment spares the whole comparison at that rung.
static bool shows_more_than_comments(const Body bodies[SIDES]) {
  for (size_t i = 0; i < MIN_OF(bodies[BASE].instructions.count, bodies[DIFF].instructions.count); i++) {
    Text base = bodies[BASE].instructions.items[i].operands;
    Text diff = bodies[DIFF].instructions.items[i].operands;
    if (!text_equal(base, diff)) return hash_without_blanks(base) != hash_without_blanks(diff);
  }
  return false;
}

// Each rung includes those before it. Most pairs end at `addresses`, which needs no control flow, so that comes first.
static bool climb_ladder(Judge *judge, bool is_in_order, Rung *change) {
  const Body *bodies = judge->bench->bodies;
  bool takes_shortcuts = bodies[BASE].takes_shortcuts;
  Outline outlines[SIDES];
  bool is_equal = false;
  if ((is_in_order || !takes_shortcuts) && !compare_at(judge, RUNG_ADDRESSES, outlines, &is_equal)) return false;
  *change = is_equal ? RUNG_ADDRESSES : RUNG_REGISTERS;
  if (is_equal && takes_shortcuts && shows_more_than_comments(bodies)) return true;
  if (!is_equal && !compare_at(judge, RUNG_REGISTERS, outlines, &is_equal)) return false;
  if (!is_equal) {
    *change = outlines_are_reordered(&outlines[BASE], &outlines[DIFF]) ? CHANGE_ORDER : CHANGE_CODE;
    return true;
  }
  if (!compare_at(judge, *change - 1, outlines, &is_equal)) return false;
  if (is_equal) --*change;
  return true;
}

static bool sizes_differ(const Body bodies[SIDES]) {
  int32_t base = bodies[BASE].listing->size;
  int32_t diff = bodies[DIFF].listing->size;
  return base != UNKNOWN && diff != UNKNOWN && base != diff;
}

// For two listings with the same mnemonics. No rung is claimed for code that was not read.
static bool classify_alike(Judge *judge, bool is_in_order, Rung *change) {
  const Body *bodies = judge->bench->bodies;
  if (!prepare(judge, PART_UNREAD)) return false;
  if (!bodies[BASE].instructions.count && sizes_differ(bodies)) {
    *change = CHANGE_CODE;
    return true;
  }
  bool shows_no_code = !bodies[BASE].instructions.count && !bodies[BASE].unread.count && bodies[BASE].listing->size;
  if (shows_no_code || !same_unread_lines(&bodies[BASE], &bodies[DIFF])) {
    *change = CHANGE_UNKNOWN;
    return true;
  }
  if (!climb_ladder(judge, is_in_order, change)) return false;
  // Comments take no bytes, so the change is in a part that is left out.
  bool is_partial = bodies[BASE].listing->extent == EXTENT_EXCERPT || bodies[DIFF].listing->extent == EXTENT_EXCERPT;
  if (*change == RUNG_COMMENTS && is_partial && sizes_differ(bodies)) *change = CHANGE_UNKNOWN;
  return true;
}

// In HotSpot's code even the mnemonics depend on the addresses, so they decide only where the rest cannot be read.
static bool find_change(Judge *judge, Verdict *verdict) {
  if (!prepare(judge, PART_CODE)) return false;
  const Body *bodies = judge->bench->bodies;
  bool is_jvm = bodies[BASE].runtime == RUNTIME_JVM && bodies[DIFF].runtime == RUNTIME_JVM;
  Rung change = CHANGE_UNKNOWN;
  if (is_jvm && !classify_alike(judge, true, &change)) return false;
  if (change == CHANGE_UNKNOWN) {
    MnemonicHashes base = hash_mnemonics(&bodies[BASE]);
    MnemonicHashes diff = hash_mnemonics(&bodies[DIFF]);
    if (base.in_any_order != diff.in_any_order) {
      change = CHANGE_CODE;
    } else if (!is_jvm && !classify_alike(judge, base.in_order == diff.in_order, &change)) {
      return false;
    }
  }
  verdict->change = change & 7U;
  return true;
}

static bool count_lines(Judge *judge, Verdict *verdict) {
  enum { MOST = (1 << 26) - 1 };
  Alignment alignment;
  if (!align(judge->bench, RUNG_ADDRESSES, &alignment, judge->error)) return false;
  verdict->lines_removed = alignment_count_edits(&alignment, BASE) & MOST;
  verdict->lines_added = alignment_count_edits(&alignment, DIFF) & MOST;
  verdict->has_lines = true;
  return true;
}

bool verdict_complete(Verdict *verdict, unsigned needs, Workbench *bench, Error *error) {
  const Couple *couple = &bench->couple;
  Judge judge = {couple, bench, error};
  if (!verdict->status && !find_status(&judge, verdict)) return false;
  if ((needs & NEED_SAME_TEXT) && !verdict->has_same_text && !find_same_text(&judge, verdict)) return false;
  if (verdict->status != STATUS_CHANGED) return true;
  // Hex that was decoded for its status would else be decoded again for its class.
  if (bench->is_loaded && bench->bodies[BASE].origins) needs |= NEED_CHANGE;
  if (have_other_mnemonics(couple->listing[BASE], couple->listing[DIFF])) verdict->change = CHANGE_CODE;
  if ((needs & NEED_CHANGE) && !verdict->change && !find_change(&judge, verdict)) return false;
  return !(needs & NEED_LINES) || verdict->has_lines || count_lines(&judge, verdict);
}
