// Where a check has often failed, C2 no longer traps, but throws an exception that the JVM made in advance. It clears
// the exception's message first, under the collector's write barrier, whose branches may lead to the same code.
#include "analysis/sites/fast_throws.h"

#include "isa/jvm.h"

enum { NO_PREDECESSOR = UINT32_MAX >> 1, SEVERAL = NO_PREDECESSOR - 1, MOST_STEPS = 4 };

static SiteKind exception_among(const Body *body, size_t first, size_t end, Text *name) {
  SiteKind kind = SITE_KINDS;
  for (size_t i = first; i < end && kind == SITE_KINDS; i++) kind = check_that_throws(body, i, name);
  return kind;
}

FastThrows find_fast_throws(const Body *body) {
  FastThrows throws = {body, NULL};
  Text name;
  if (!body->relocations || exception_among(body, 0, body->instructions.count, &name) == SITE_KINDS) return throws;
  const BasicBlocks *blocks = body->basic_blocks;
  uint32_t *only = throws.only_predecessor = arena_array(body->arena, uint32_t, blocks->count);
  for (uint32_t i = 0; only && i < blocks->count; i++) only[i] = NO_PREDECESSOR;
  for (uint32_t from = 0; only && from < blocks->count; from++) {
    for (uint32_t i = 0; i < blocks->items[from].successor_count; i++) {
      uint32_t to = successor_of(blocks, from, i);
      only[to] = only[to] == NO_PREDECESSOR ? from : SEVERAL;
    }
  }
  return throws;
}

// A barrier starts by testing a byte of the thread, which says whether the collector is marking.
static bool starts_barrier(const Body *body, const BasicBlock *block) {
  for (uint32_t i = block->first; block->successor_count == 2 && i < block->end; i++) {
    const Operand *memory =
        body->meanings[i].reads_memory == 1 ? find_operand(body_decoded(body, i), OPERAND_MEMORY) : NULL;
    if (memory && memory->bits == 8 && memory->reg.family == jvm_thread_register(body)) return true;
  }
  return false;
}

SiteKind fast_throw_at(const FastThrows *throws, uint32_t block, Text *exception) {
  const Body *body = throws->body;
  const BasicBlocks *blocks = body->basic_blocks;
  for (int steps = 0; throws->only_predecessor && steps < MOST_STEPS; steps++) {
    const BasicBlock *at = &blocks->items[block];
    SiteKind kind = exception_among(body, at->first, at->end, exception);
    if (kind != SITE_KINDS) return kind;
    if (at->successor_count != 1 && !starts_barrier(body, at)) break;
    block = successor_of(blocks, block, at->successor_count - 1);
  }
  return SITE_KINDS;
}

bool prepares_fast_throw(const FastThrows *throws, uint32_t block) {
  const Body *body = throws->body;
  Text name;
  for (int steps = 0; steps < MOST_STEPS && block < body->basic_blocks->count; steps++) {
    const BasicBlock *at = &body->basic_blocks->items[block];
    if (starts_barrier(body, at) || exception_among(body, at->first, at->end, &name) != SITE_KINDS) return true;
    block = throws->only_predecessor[block];
  }
  return false;
}
