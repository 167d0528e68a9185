#include "analysis/flow/flow.h"

#include "analysis/flow/unseen_flow.h"

typedef struct {
  Body *body;
  uint32_t *last_source; // for each block and kind of edge, the latest block with such an edge to it, plus one
} Builder;

enum { EDGE_KINDS = EDGE_SWITCH + 1 };

static void add_edge(Builder *builder, uint32_t from, int32_t to, EdgeKind kind) {
  if (to == UNKNOWN) return;
  uint32_t *last = &builder->last_source[(size_t)to * EDGE_KINDS + kind];
  if (*last != from + 1)
    arena_push(builder->body->arena, &builder->body->edges, (Edge){from, (uint32_t)to, kind, false});
  *last = from + 1;
}

// An indirect jump goes through the table whose address was taken shortly before.
static void add_switch_edges(Builder *builder, uint32_t jump) {
  enum { FARTHEST = 12 };
  const Body *body = builder->body;
  for (uint32_t back = 0; back <= MIN_OF(jump, FARTHEST); back++) {
    const Meaning *meaning = &body->meanings[jump - back];
    if (back && (meaning->category == CATEGORY_JUMP || meaning->category == CATEGORY_RETURN)) return;
    const Data *entry = meaning->target.data == UNKNOWN ? NULL : &body->data.items[meaning->target.data];
    if (!entry || !entry->target.spelling.data) continue;
    do {
      add_edge(builder, body->instructions.items[jump].block, entry->target.block, EDGE_SWITCH);
    } while (++entry < body->data.items + body->data.count && !entry->label.data);
    return;
  }
}

int64_t last_instruction(const Body *body, const Block *block) {
  for (uint32_t i = block->first + block->count; i-- > block->first;) {
    if (body->meanings[i].category != CATEGORY_PADDING) return i;
  }
  return UNKNOWN;
}

bool falls_through(const Body *body, const Block *block) {
  int64_t last = last_instruction(body, block);
  return last == UNKNOWN || !ends_flow(&body->meanings[last]);
}

static void find_edges(Builder *builder) {
  const Body *body = builder->body;
  for (uint32_t from = 0; from < body->blocks.count; from++) {
    const Block *block = &body->blocks.items[from];
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
      const Meaning *meaning = &body->meanings[i];
      if (meaning->category == CATEGORY_BRANCH) add_edge(builder, from, meaning->target.block, EDGE_BRANCH);
      if (meaning->category != CATEGORY_JUMP) continue;
      add_edge(builder, from, meaning->target.block, EDGE_JUMP);
      if (meaning->target.block == UNKNOWN && !body_decoded(body, i)->symbol.data) add_switch_edges(builder, i);
    }
    if (from + 1 < body->blocks.count && !block[1].after_gap && falls_through(body, block))
      add_edge(builder, from, (int32_t)from + 1, EDGE_FALL);
  }
}

static bool is_epilog(const Body *body, const Block *block) {
  int64_t last = last_instruction(body, block);
  if (last == UNKNOWN) return false;
  const Meaning *exit = &body->meanings[last];
  bool leaves =
      exit->category == CATEGORY_JUMP && !exit->target.spelling.data && (exit->callee.data || last > block->first);
  if (exit->category != CATEGORY_RETURN && !leaves) return false;
  for (size_t i = block->first; i < (size_t)last; i++) {
    const Meaning *meaning = &body->meanings[i];
    bool restores = meaning->category == CATEGORY_MOVE && meaning->uses_stack == 1 && meaning->reads_memory == 1;
    if (!restores && !(meaning->traits & (TRAIT_MOVES_STACK_POINTER | TRAIT_ENDS_FRAME))) return false;
  }
  return true;
}

// The first block, and each that no earlier root reaches.
static void find_roots(const Body *body, bool *is_root) {
  bool *is_reached = arena_zeros(body->arena, bool, body->blocks.count);
  uint32_t *first_edge = arena_zeros(body->arena, uint32_t, body->blocks.count);
  uint32_t *stack = arena_array(body->arena, uint32_t, body->blocks.count);
  if (!is_reached || !first_edge || !stack) return;
  const Edge *edges = body->edges.items;
  for (uint32_t i = (uint32_t)body->edges.count; i-- > 0;) first_edge[edges[i].from] = i;
  for (uint32_t root = 0; root < body->blocks.count; root++) {
    if (is_reached[root]) continue;
    is_root[root] = is_reached[root] = true;
    stack[0] = root;
    for (uint32_t depth = 1; depth;) {
      uint32_t from = stack[--depth];
      for (uint32_t i = first_edge[from]; i < body->edges.count && edges[i].from == from; i++) {
        if (!is_reached[edges[i].to]) stack[depth++] = edges[i].to;
        is_reached[edges[i].to] = true;
      }
    }
  }
}

// Funclets come after the main body. Nothing jumps to one, and it starts by making its own frame.
static void find_kinds(Body *body, const bool *is_root) {
  bool in_funclet = false;
  for (size_t i = 0; i < body->blocks.count; i++) {
    Block *block = &body->blocks.items[i];
    if (block->kind == BLOCK_STUB) continue;
    bool is_entered_by_runtime = i && is_root[i] && !block->after_gap;
    in_funclet |= block->kind == BLOCK_FUNCLET || (is_entered_by_runtime && block->count &&
                                                   moves_stack_pointer(body, block->first) && !is_epilog(body, block));
    if (in_funclet) {
      block->kind = BLOCK_FUNCLET;
    } else if (i == 0 && body->has_prolog_group) {
      block->kind = BLOCK_PROLOG;
    } else if (is_epilog(body, block)) {
      block->kind = BLOCK_EPILOG;
    }
  }
}

void find_flow(Body *body) {
  Builder builder = {body, arena_zeros(body->arena, uint32_t, body->blocks.count * EDGE_KINDS)};
  bool *is_root = arena_zeros(body->arena, bool, body->blocks.count);
  if (!builder.last_source || !is_root) return;
  find_edges(&builder);
  if (body->has_prolog_group) find_roots(body, is_root);
  find_kinds(body, is_root);
}
