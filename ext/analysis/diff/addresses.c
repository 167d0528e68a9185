// Evidence is sought ever further afield: in the other listing, in the regions of a number's own listing, and in those
// of its dump. The search stops as soon as the numbers in doubt are the same on both sides, for then they hide nothing.
#include "analysis/diff/addresses.h"

#include "analysis/masks/regions.h"
#include "formats/native_binary.h"

static const Evidence no_evidence;

static const Evidence *evidence_of(const Body *body) {
  return body->evidence ? body->evidence : &no_evidence;
}

static bool has_value(const SortedNumbers *values, uint64_t value) {
  return has_between(values, value, value);
}

// The large numbers that a listing prints in spite of being diffable.
static SortedNumbers find_shown_numbers(const Body *diffable) {
  SortedNumbers shown = {0};
  for (size_t i = 0; i < diffable->instructions.count; i++) {
    if (!(diffable->meanings[i].numbers & HAS_HIDEABLE_NUMBER)) continue;
    const Decoded *decoded = body_decoded(diffable, i);
    for (size_t j = 0; j < decoded->field_count; j++) {
      if (is_hideable(diffable, &decoded->fields[j])) arena_push(diffable->arena, &shown, decoded->fields[j].value);
    }
  }
  sort_vector(&shown);
  return shown;
}

// A placeholder may stand for any large number, so the other side's are hidden likewise.
static void hide_numbers(Body *body, const Body *diffable) {
  Evidence *evidence = body->evidence;
  if (!(evidence_of(body)->kinds & HAS_HIDEABLE_NUMBER)) return;
  SortedNumbers shown = find_shown_numbers(diffable);
  evidence->is_hidden = arena_zeros(body->arena, bool, body->instructions.count);
  for (size_t i = 0; evidence->is_hidden && i < body->instructions.count; i++) {
    if (!(body->meanings[i].numbers & HAS_HIDEABLE_NUMBER)) continue;
    const Decoded *decoded = body_decoded(body, i);
    for (const Field *field = decoded->fields; field != decoded->fields + decoded->field_count; field++)
      evidence->is_hidden[i] |= is_hideable(body, field) && !has_value(&shown, field->value);
  }
  for (size_t i = 0; i < evidence->numbers.count; i++) mask_hidden_parts(body, &evidence->numbers.items[i]);
}

static bool is_in_doubt(const Body *body, const Number *number) {
  return number->use == USE_UNKNOWN && !masked_number(body, number->first);
}

// One value is one thing wherever it stands, or equal lines would differ where only one side has the evidence.
static void spread_evidence(Workbench *bench) {
  SortedNumbers masked = {0};
  SortedNumbers computed = {0};
  for (const Body *body = bench->bodies; body != bench->bodies + SIDES; body++) {
    for (size_t i = 0; i < evidence_of(body)->numbers.count; i++) {
      const Number *number = &body->evidence->numbers.items[i];
      if (masked_number(body, number->first)) arena_push(&bench->arena, &masked, number->value);
      if (number->use == USE_ARITHMETIC) arena_push(&bench->arena, &computed, number->value);
    }
  }
  sort_vector(&masked);
  sort_vector(&computed);
  for (Body *body = bench->bodies; body != bench->bodies + SIDES; body++) {
    for (size_t i = 0; i < evidence_of(body)->numbers.count; i++) {
      Number *number = &body->evidence->numbers.items[i];
      if (!is_in_doubt(body, number)) continue;
      if (has_value(&masked, number->value)) {
        mask_number(body, number);
      } else if (has_value(&computed, number->value)) {
        number->use = USE_ARITHMETIC;
      }
    }
  }
}

// The next number at or after `*at` that a region may show to be an address, or NULL.
static const Number *next_candidate(const Body *body, size_t *at) {
  while (*at < evidence_of(body)->numbers.count) {
    const Number *number = &body->evidence->numbers.items[(*at)++];
    if (is_in_doubt(body, number) && may_lie_in_region(body, number)) return number;
  }
  return NULL;
}

static bool candidates_differ(const Body bodies[SIDES]) {
  for (size_t at[SIDES] = {0, 0};;) {
    const Number *base = next_candidate(&bodies[BASE], &at[BASE]);
    const Number *diff = next_candidate(&bodies[DIFF], &at[DIFF]);
    if (!base || !diff) return base != diff;
    if (base->value != diff->value) return true;
  }
}

static void mask_in_regions(Body *body, const Regions *regions) {
  size_t at = 0;
  for (const Number *number; (number = next_candidate(body, &at)) != NULL;) {
    if (lies_in_region(regions, body, number)) mask_number(body, number);
  }
}

static Text function_in(const Workbench *bench, int side, const Number *number) {
  const Body *body = &bench->bodies[side];
  const Index *index = bench->couple.index[side];
  if (!is_in_doubt(body, number)) return NO_TEXT;
  return function_at(body, index->listings.items, index->listings.count, number->value);
}

// A program at a fixed address passes a function as a plain number, which is where that starts on each side.
static void mask_moved_functions(Workbench *bench) {
  Body *bodies = bench->bodies;
  size_t count = MIN_OF(evidence_of(&bodies[BASE])->numbers.count, evidence_of(&bodies[DIFF])->numbers.count);
  for (size_t i = 0; i < count; i++) {
    const Number *base = &bodies[BASE].evidence->numbers.items[i];
    const Number *diff = &bodies[DIFF].evidence->numbers.items[i];
    Text name = base->value == diff->value ? NO_TEXT : function_in(bench, BASE, base);
    if (!name.length || !text_equal(name, function_in(bench, DIFF, diff))) continue;
    mask_number(&bodies[BASE], base);
    mask_number(&bodies[DIFF], diff);
  }
}

static bool mask_by_evidence(Workbench *bench, Error *error) {
  Body *bodies = bench->bodies;
  if (is_from_binary(&bodies[BASE]) && is_from_binary(&bodies[DIFF])) mask_moved_functions(bench);
  spread_evidence(bench);
  if (!candidates_differ(bodies)) return true;
  for (int side = BASE; side < SIDES; side++) {
    Regions own = listing_regions(&bodies[side]);
    mask_in_regions(&bodies[side], &own);
  }
  spread_evidence(bench);
  if (!candidates_differ(bodies)) return true;
  for (int side = BASE; side < SIDES; side++) {
    if (!next_candidate(&bodies[side], &(size_t){0})) continue;
    const Regions *regions = dump_regions(bench->couple.index[side], &bench->loader, error);
    if (!regions) return false;
    mask_in_regions(&bodies[side], regions);
  }
  spread_evidence(bench);
  return true;
}

bool settle_addresses(Workbench *bench, Error *error) {
  Body *bodies = bench->bodies;
  bool is_diffable[SIDES];
  for (int side = BASE; side < SIDES; side++) is_diffable[side] = evidence_of(&bodies[side])->kinds & HAS_PLACEHOLDER;
  if (is_diffable[BASE] != is_diffable[DIFF]) {
    int plain = is_diffable[BASE] ? DIFF : BASE;
    hide_numbers(&bodies[plain], &bodies[!plain]);
  } else if (!is_diffable[BASE] && !mask_by_evidence(bench, error)) {
    return false;
  }
  return !bench->arena.failed || fail_memory(error);
}
