// What is known of each loop once their nesting is, and the same in terms of the listing's own blocks and edges.
#include "analysis/flow/loops.h"

#include "analysis/flow/unseen_flow.h"
#include "isa/shapes.h"

static bool only_throws(const Body *body, const bool *is_throwing, uint32_t number) {
  const BasicBlock *block = &body->basic_blocks->items[number];
  if (block->exit == EXIT_TAIL_CALL) return never_returns(body->meanings[block->end - 1].callee);
  if (block->exit != EXIT_NONE) return block->exit == EXIT_THROW;
  for (uint32_t i = 0; i < block->successor_count; i++) {
    if (!is_throwing[successor_of(body->basic_blocks, number, i)]) return false;
  }
  return true;
}

// A pass settles all ways that lead forward. A throw is seldom more than one backward jump away.
static void find_throwing(const Body *body, bool *is_throwing) {
  enum { MOST_PASSES = 4 };
  bool has_changed = true;
  for (int pass = 0; has_changed && pass < MOST_PASSES; pass++) {
    has_changed = false;
    for (uint32_t i = body->basic_blocks->count; i-- > 0;) {
      if (!is_throwing[i] && only_throws(body, is_throwing, i)) is_throwing[i] = has_changed = true;
    }
  }
}

// A block is an entry of each loop around it that one of its predecessors is outside of.
static void count_entries(const Body *body, const Loops *loops) {
  for (uint32_t i = 0; i < loops->count; i++) loops->items[i].entries = 1;
  for (uint32_t block = 0; block < body->basic_blocks->count; block++) {
    int32_t next = loops->loop_of[block];
    for (uint32_t i = loops->first_predecessor[block]; i < loops->first_predecessor[block + 1]; i++) {
      while (next != UNKNOWN && !loop_holds(loops, &loops->items[next], loops->predecessors[i])) {
        loops->items[next].entries += loops->items[next].header != block;
        next = loops->items[next].parent;
      }
    }
  }
}

// Failing a check is no way to leave.
static bool can_leave(const Body *body, const Loops *loops, const Loop *loop, uint32_t block) {
  for (uint32_t i = 0; i < body->basic_blocks->items[block].successor_count; i++) {
    uint32_t next = successor_of(body->basic_blocks, block, i);
    if (!loop_holds(loops, loop, next) && !loops->is_throwing[next]) return true;
  }
  return false;
}

// Between the test and the jump back, an allocator may have put copies.
static bool is_bare_way_back(const Body *body, const Loops *loops, uint32_t number) {
  const BasicBlock *block = &body->basic_blocks->items[number];
  for (uint32_t i = block->first; i < block->end; i++) {
    const Meaning *meaning = &body->meanings[i];
    bool is_copy = meaning->category == CATEGORY_MOVE && (meaning->uses_stack == 1 || (meaning->shapes & SHAPE_COPY));
    if (!is_copy && meaning->category != CATEGORY_JUMP && meaning->category != CATEGORY_PADDING) return false;
  }
  return loops->first_predecessor[number + 1] == loops->first_predecessor[number] + 1;
}

// The test is at the bottom if a block that goes back to the header can leave instead.
static bool is_tested_at_top(const Body *body, const Loops *loops, const Loop *loop) {
  for (uint32_t i = loops->first_predecessor[loop->header]; i < loops->first_predecessor[loop->header + 1]; i++) {
    uint32_t latch = loops->predecessors[i];
    if (!loop_holds(loops, loop, latch)) continue;
    if (is_bare_way_back(body, loops, latch)) latch = loops->predecessors[loops->first_predecessor[latch]];
    if (can_leave(body, loops, loop, latch)) return false;
  }
  return true;
}

// A group may end outside the loop that it starts in. An empty one goes with what follows, unless that starts a loop.
static int32_t loop_of_group(const Body *body, const Block *group) {
  if (group->first == body->instructions.count) return UNKNOWN;
  int32_t loop = loop_of_instruction(body, group->first);
  if (loop == UNKNOWN || group->count) return loop;
  bool starts_loop = body->basic_blocks->items[body->loops->items[loop].header].first == group->first;
  return starts_loop ? body->loops->items[loop].parent : loop;
}

static void mark_groups(const Body *body) {
  for (size_t i = 0; i < body->blocks.count; i++) {
    Block *group = &body->blocks.items[i];
    int32_t loop = loop_of_group(body, group);
    if (loop == UNKNOWN) continue;
    group->loop_depth = body->loops->items[loop].depth;
    group->loop_header = loop_label(body, loop);
    if (group->loop_header == (int32_t)i) group->outer_loop = loop_label(body, body->loops->items[loop].parent);
  }
}

static void mark_back_edges(const Body *body) {
  const BasicBlocks *blocks = body->basic_blocks;
  for (Edge *edge = body->edges.items; edge != body->edges.items + body->edges.count; edge++) {
    const Block *from = &body->blocks.items[edge->from];
    uint32_t target = body->blocks.items[edge->to].first;
    int32_t loop = from->count && target < body->instructions.count ? loop_of_instruction(body, target) : UNKNOWN;
    if (loop == UNKNOWN || blocks->items[body->loops->items[loop].header].first != target) continue;
    edge->is_back = loop_holds(body->loops, &body->loops->items[loop], blocks->block_of[from->first]);
  }
}

static bool may_leak(const Body *body) {
  for (uint32_t i = 0; i < body->basic_blocks->count; i++) {
    if (body->basic_blocks->items[i].exit == EXIT_UNKNOWN) return true;
  }
  return body->listing->extent != EXTENT_WHOLE;
}

void find_loops(Body *body) {
  Loops *loops = arena_zeros(body->arena, Loops, 1);
  bool *is_throwing = arena_zeros(body->arena, bool, body->basic_blocks->count);
  if (!loops || !is_throwing) return;
  body->loops = loops;
  find_throwing(body, loops->is_throwing = is_throwing);
  find_nesting(body, loops);
  if (loops->count) {
    count_entries(body, loops);
    for (Loop *loop = loops->items; loop != loops->items + loops->count; loop++)
      loop->is_tested_at_top = is_tested_at_top(body, loops, loop);
    mark_groups(body);
    mark_back_edges(body);
  }
  if (may_leak(body)) doubt_loop_depths(body);
}

int32_t loop_depth_of(const Body *body, size_t index) {
  int32_t loop = loop_of_instruction(body, index);
  if (loop != UNKNOWN) return body->loops->items[loop].depth;
  return body->blocks.items[body->instructions.items[index].block].loop_depth == UNKNOWN ? UNKNOWN : 0;
}
