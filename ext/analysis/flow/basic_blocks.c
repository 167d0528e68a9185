#include "analysis/flow/basic_blocks.h"

#include "analysis/flow/unseen_flow.h"
#include "isa/convention.h"

typedef struct {
  const Body *body;
  BasicBlocks *blocks;
  VECTOR(uint32_t) successors;
  size_t edge; // the first that is not from an earlier group
  bool has_unplaced_case;
} Builder;

// The first instruction at or after a group's label; the number of instructions if there is none.
static uint32_t start_of(const Body *body, int64_t group) {
  return body->blocks.items[group].first;
}

// The instruction that a fault in this one leads to, or 0.
static uint32_t fault_handler(const Body *body, size_t index) {
  int64_t address = fault_handler_address(body, index);
  if (address == UNKNOWN) return 0;
  size_t low = 0;
  for (size_t high = body->instructions.count; low + 1 < high;) {
    size_t middle = low + (high - low) / 2;
    if (body->instructions.items[middle].address <= address) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return body->instructions.items[low].address == address ? (uint32_t)low : 0;
}

static void link_handlers(const Body *body, BasicBlocks *blocks) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    uint32_t handler = shows_state(body, i) ? fault_handler(body, i) : 0;
    if (handler && !blocks->handler_of)
      blocks->handler_of = arena_zeros(body->arena, uint32_t, body->instructions.count);
    if (!handler || !blocks->handler_of) continue;
    blocks->handler_of[i] = blocks->block_of[handler];
    blocks->items[blocks->handler_of[i]].handles_fault = true;
  }
}

// Says whether any instruction may have a handler.
static bool mark_leaders(const Body *body, bool *leads) {
  leads[0] = true;
  for (size_t i = 0; i < body->blocks.count; i++) {
    const Block *group = &body->blocks.items[i];
    leads[group->first] |= group->after_gap || (i && group->kind == BLOCK_FUNCLET && group[-1].kind != BLOCK_FUNCLET);
  }
  for (size_t i = 0; i < body->data.count; i++) {
    if (body->data.items[i].target.block != UNKNOWN) leads[start_of(body, body->data.items[i].target.block)] = true;
  }
  bool has_state = false;
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Meaning *meaning = &body->meanings[i];
    if (meaning->target.block != UNKNOWN) leads[start_of(body, meaning->target.block)] = true;
    leads[i + 1] |= meaning->category == CATEGORY_BRANCH || ends_flow(meaning);
    if (!shows_state(body, i)) continue;
    has_state = leads[fault_handler(body, i)] = true;
  }
  return has_state;
}

static void add_successor(Builder *builder, BasicBlock *block, uint32_t instruction) {
  if (instruction == builder->body->instructions.count) {
    block->exit = EXIT_UNKNOWN;
    return;
  }
  arena_push(builder->body->arena, &builder->successors, builder->blocks->block_of[instruction]);
  block->successor_count++;
}

static void add_cases(Builder *builder, BasicBlock *block) {
  const Body *body = builder->body;
  uint32_t group = body->instructions.items[block->end - 1].block;
  while (builder->edge < body->edges.count && body->edges.items[builder->edge].from < group) builder->edge++;
  for (size_t i = builder->edge; i < body->edges.count && body->edges.items[i].from == group; i++) {
    if (body->edges.items[i].kind == EDGE_SWITCH)
      add_successor(builder, block, start_of(body, body->edges.items[i].to));
  }
}

static bool is_tail_call(const Body *body, uint32_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (meaning->target.spelling.data || jumps_to_cold_part(body, index)) return false;
  if (meaning->callee.data || is_marked_as_tail_call(body, index)) return true;
  return index && moves_stack_pointer(body, index - 1);
}

static void link_jump(Builder *builder, BasicBlock *block) {
  const Body *body = builder->body;
  const Meaning *meaning = &body->meanings[block->end - 1];
  if (meaning->target.block != UNKNOWN) {
    uint32_t target = start_of(body, meaning->target.block);
    // C1 jumps to a stub in place of an instruction that is yet to be patched. The stub puts that back and returns to
    // it, which is no loop; and the code goes on after it.
    bool crosses = meaning->category == CATEGORY_JUMP && target < body->instructions.count &&
                   is_in_stub(body, target) != is_in_stub(body, block->end - 1);
    if (crosses && is_in_stub(body, block->end - 1)) {
      block->exit = EXIT_UNKNOWN;
      return;
    }
    add_successor(builder, block, target);
    if (crosses) add_successor(builder, block, block->end);
    if (target == block->end - 1) block->exit = EXIT_UNKNOWN; // a stub that has yet to be patched
    return;
  }
  bool is_jump = meaning->category == CATEGORY_JUMP;
  if (is_jump) add_cases(builder, block);
  if (block->successor_count && !builder->has_unplaced_case) return;
  block->exit =
      is_jump && !block->successor_count && is_tail_call(body, block->end - 1) ? EXIT_TAIL_CALL : EXIT_UNKNOWN;
  block->has_unseen_cases =
      block->exit == EXIT_UNKNOWN && (meaning->traits & TRAIT_INDIRECT) && !is_in_stub(body, block->first);
  builder->blocks->has_unseen_entries |= block->has_unseen_cases || jumps_to_cold_part(body, block->end - 1);
}

static void link_block(Builder *builder, BasicBlock *block) {
  const Body *body = builder->body;
  const Meaning *meaning = &body->meanings[block->end - 1];
  block->first_successor = (uint32_t)builder->successors.count;
  bool stops = ends_flow(meaning);
  if (meaning->category == CATEGORY_JUMP || meaning->category == CATEGORY_BRANCH) {
    link_jump(builder, block);
  } else if (stops) {
    block->exit = meaning->category == CATEGORY_RETURN ? EXIT_RETURN : EXIT_THROW;
  }
  if (stops) return;
  bool is_last = block->end == body->instructions.count;
  if (is_last && meaning->category == CATEGORY_CALL && body->listing->extent == EXTENT_WHOLE) {
    block->exit = EXIT_THROW;
  } else if (is_last || block[1].follows_gap) {
    block->exit = EXIT_UNKNOWN;
  } else {
    add_successor(builder, block, block->end);
  }
}

static bool is_only_filling(const Body *body, const BasicBlock *block) {
  for (uint32_t i = block->first; i < block->end; i++) {
    if (body->meanings[i].category != CATEGORY_PADDING && body->meanings[i].category != CATEGORY_TRAP) return false;
  }
  return true;
}

// Padding is left to the last, lest it seem to lead into the handler that follows it.
static void mark_roots(const Body *body, const BasicBlocks *blocks) {
  bool *is_reached = arena_zeros(body->arena, bool, blocks->count);
  uint32_t *stack = arena_array(body->arena, uint32_t, blocks->count);
  if (!is_reached || !stack) return;
  for (uint32_t root = 0; root < blocks->count; root++) {
    if (is_reached[root] || (root && is_only_filling(body, &blocks->items[root]))) continue;
    blocks->items[root].is_root = is_reached[root] = true;
    stack[0] = root;
    for (uint32_t depth = 1; depth;) {
      const BasicBlock *block = &blocks->items[stack[--depth]];
      for (uint32_t i = 0; i < block->successor_count; i++) {
        uint32_t next = blocks->successors[block->first_successor + i];
        if (!is_reached[next]) stack[depth++] = next;
        is_reached[next] = true;
      }
    }
  }
  for (uint32_t i = 0; i < blocks->count; i++) {
    if (!is_reached[i]) blocks->items[i].is_root = blocks->items[i].is_filler = true;
  }
}

static void mark_gaps(const Body *body, BasicBlocks *blocks) {
  blocks->has_unseen_entries = body->listing->extent != EXTENT_WHOLE;
  for (size_t i = 0; i < body->blocks.count; i++) {
    const Block *group = &body->blocks.items[i];
    if (group->after_gap && group->first < body->instructions.count)
      blocks->items[blocks->block_of[group->first]].follows_gap = true;
  }
}

static bool has_unplaced_case(const Body *body) {
  for (size_t i = 0; i < body->data.count; i++) {
    if (body->data.items[i].target.spelling.data && body->data.items[i].target.block == UNKNOWN) return true;
  }
  return false;
}

// Without a branch on `leads`, which a processor cannot foresee.
static void cut_blocks(BasicBlocks *blocks, const bool *leads, uint32_t instructions) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < instructions; i++) {
    count += leads[i];
    blocks->items[count - 1].end = i + 1;
    blocks->block_of[i] = count - 1;
  }
  for (uint32_t i = 1; i < count; i++) blocks->items[i].first = blocks->items[i - 1].end;
  blocks->count = count;
}

void find_basic_blocks(Body *body) {
  uint32_t instructions = (uint32_t)body->instructions.count;
  bool *leads = arena_zeros(body->arena, bool, instructions + 1);
  BasicBlocks *blocks = arena_zeros(body->arena, BasicBlocks, 1);
  if (!leads || !blocks) return;
  bool has_state = mark_leaders(body, leads);
  size_t count = 0;
  for (uint32_t i = 0; i < instructions; i++) count += leads[i];
  blocks->items = arena_zeros(body->arena, BasicBlock, count);
  blocks->block_of = arena_array(body->arena, uint32_t, instructions);
  if (body->arena->failed) return;
  cut_blocks(blocks, leads, instructions);
  mark_gaps(body, blocks);
  if (has_state) link_handlers(body, blocks);
  Builder builder = {body, blocks, {0}, 0, has_unplaced_case(body)};
  if (!arena_reserve(body->arena, &builder.successors, 2 * count + 1)) return;
  for (uint32_t i = 0; i < blocks->count; i++) link_block(&builder, &blocks->items[i]);
  blocks->successors = builder.successors.items;
  if (!body->arena->failed) mark_roots(body, blocks);
  body->basic_blocks = blocks;
}
