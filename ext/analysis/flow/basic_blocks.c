#include "analysis/flow/basic_blocks.h"

#include "analysis/flow/unseen_flow.h"

typedef struct {
  const Body *body;
  BasicBlocks *blocks;
  VECTOR(uint32_t) successors;
  size_t edge; // the first that is not from an earlier group
} Builder;

// The first instruction at or after a group's label; the number of instructions if there is none.
static uint32_t start_of(const Body *body, int64_t group) {
  return body->blocks.items[group].first;
}

static void mark_leaders(const Body *body, bool *leads) {
  leads[0] = true;
  for (size_t i = 0; i < body->blocks.count; i++) {
    const Block *group = &body->blocks.items[i];
    leads[group->first] |= group->after_gap || (i && group->kind == BLOCK_FUNCLET && group[-1].kind != BLOCK_FUNCLET);
  }
  for (size_t i = 0; i < body->data.count; i++) {
    if (body->data.items[i].target.block != UNKNOWN) leads[start_of(body, body->data.items[i].target.block)] = true;
  }
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Meaning *meaning = &body->meanings[i];
    if (meaning->target.block != UNKNOWN) leads[start_of(body, meaning->target.block)] = true;
    leads[i + 1] |= meaning->category == CATEGORY_BRANCH || ends_flow(meaning);
  }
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

static void link_block(Builder *builder, BasicBlock *block) {
  const Body *body = builder->body;
  uint32_t last = block->end - 1;
  const Meaning *meaning = &body->meanings[last];
  block->first_successor = (uint32_t)builder->successors.count;
  if (meaning->category == CATEGORY_JUMP || meaning->category == CATEGORY_BRANCH) {
    if (meaning->target.block != UNKNOWN) add_successor(builder, block, start_of(body, meaning->target.block));
    if (meaning->target.block == UNKNOWN && meaning->category == CATEGORY_JUMP) add_cases(builder, block);
    bool is_tail_call = meaning->category == CATEGORY_JUMP && !meaning->target.spelling.data &&
                        (meaning->callee.data || (last && moves_stack_pointer(body, last - 1)));
    if (!block->successor_count) block->exit = is_tail_call ? EXIT_TAIL_CALL : EXIT_UNKNOWN;
  } else if (ends_flow(meaning)) {
    block->exit = meaning->category == CATEGORY_RETURN ? EXIT_RETURN : EXIT_THROW;
  }
  if (ends_flow(meaning)) return;
  const Block *next =
      block->end < body->instructions.count ? &body->blocks.items[body->instructions.items[block->end].block] : NULL;
  bool meets_gap = next && next->after_gap && next->first == block->end;
  add_successor(builder, block, meets_gap ? (uint32_t)body->instructions.count : block->end);
}

static void mark_roots(const BasicBlocks *blocks, Arena *arena) {
  bool *is_reached = arena_zeros(arena, bool, blocks->count);
  uint32_t *stack = arena_array(arena, uint32_t, blocks->count);
  for (uint32_t root = 0; !arena->failed && root < blocks->count; root++) {
    if (is_reached[root]) continue;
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
}

void find_basic_blocks(Body *body) {
  uint32_t instructions = (uint32_t)body->instructions.count;
  bool *leads = arena_zeros(body->arena, bool, instructions + 1);
  BasicBlocks *blocks = arena_zeros(body->arena, BasicBlocks, 1);
  if (!leads || !blocks) return;
  mark_leaders(body, leads);
  size_t count = 0;
  for (uint32_t i = 0; i < instructions; i++) count += leads[i];
  blocks->items = arena_array(body->arena, BasicBlock, count);
  blocks->block_of = arena_array(body->arena, uint32_t, instructions);
  if (body->arena->failed) return;
  for (uint32_t i = 0; i < instructions; i++) {
    if (leads[i]) blocks->items[blocks->count++] = (BasicBlock){.first = i};
    blocks->items[blocks->count - 1].end = i + 1;
    blocks->block_of[i] = blocks->count - 1;
  }
  Builder builder = {body, blocks, {0}, 0};
  for (uint32_t i = 0; i < blocks->count; i++) link_block(&builder, &blocks->items[i]);
  blocks->successors = builder.successors.items;
  if (!body->arena->failed) mark_roots(blocks, body->arena);
  body->basic_blocks = blocks;
}
