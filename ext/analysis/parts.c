// The parts of a body that its format does not read, in the order in which they rest on each other.
#include "analysis/flow/basic_blocks.h"
#include "analysis/flow/flow.h"
#include "analysis/flow/loops.h"
#include "analysis/masks/evidence.h"
#include "analysis/sites/sites.h"
#include "analysis/values/liveness.h"
#include "analysis/values/uses.h"

static const struct {
  Part part;
  unsigned rests_on;
  void (*find)(Body *body);
  void (*find_with_memo)(Body *body, MeaningMemo *memo); // in its place
} steps[] = {
    {PART_EVIDENCE, PART_MEANING, .find = find_evidence},
    {PART_FLOW, PART_MEANING, .find = find_flow},
    {PART_BASIC_BLOCKS, PART_FLOW, .find = find_basic_blocks},
    {PART_LIVENESS, PART_BASIC_BLOCKS | PART_UNREAD, .find_with_memo = find_liveness},
    {PART_USES, PART_LIVENESS, .find = find_uses},
    {PART_LOOPS, PART_BASIC_BLOCKS, .find = find_loops},
};

// The sites alone depend on more than the text: on the rules of the statement that asks.
static bool prepare_sites(Body *body, HelperMemo *memo) {
  if (!(body->parts & PART_SITES) || body->sites->rules_hash != memo->rules->hash) find_sites(body, memo);
  if (!body->arena->failed) body->parts |= PART_SITES;
  return !body->arena->failed;
}

static bool prepare_steps(Body *body, unsigned parts, MeaningMemo *memo) {
  if (!(parts & ~body->parts)) return !body->arena->failed;
  unsigned ours = 0;
  for (size_t i = COUNT_OF(steps); i-- > 0;) {
    if (parts & steps[i].part) parts |= steps[i].rests_on;
    ours |= steps[i].part;
  }
  if (!format_read(body, parts & ~ours, memo)) return false;
  for (size_t i = 0; i < COUNT_OF(steps) && !body->arena->failed; i++) {
    if (!(parts & ~body->parts & steps[i].part)) continue;
    if (steps[i].find) steps[i].find(body);
    if (steps[i].find_with_memo) steps[i].find_with_memo(body, memo);
    body->parts |= steps[i].part;
  }
  return !body->arena->failed;
}

bool body_prepare(Body *body, unsigned parts, MeaningMemo *memo) {
  if (!(parts & PART_SITES)) return prepare_steps(body, parts, memo);
  return prepare_steps(body, (parts & ~(unsigned)PART_SITES) | PART_LOOPS, memo) && prepare_sites(body, &memo->helpers);
}
