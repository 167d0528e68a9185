// Havlak's loop nesting forest. An edge to an ancestor in the depth-first search makes that ancestor a header, and the
// loop is all below the header that reaches the edge. With one entry that is the natural loop. Any other edge into it
// is another entry, as where an async method resumes. Nothing here recurses.
#include "analysis/flow/loops.h"

#define NONE UINT32_MAX

typedef struct {
  uint32_t root;
  uint32_t enter, subtree; // its interval in the search's tree
  uint32_t followed;       // how many of its successors the search has taken
  uint32_t merged_into;    // the header of the outermost loop found so far that holds it
  uint32_t outer;          // the header of the innermost loop around it, not counting its own
  uint32_t first_side_entry;
  bool is_header;
} Node;

// The source of an edge into the middle of a loop. For the loops around that one, it leads to the header.
typedef struct {
  uint32_t from, next;
} SideEntry;

typedef struct {
  Arena *arena;
  const BasicBlocks *blocks;
  Loops *loops;
  Node *nodes;
  uint32_t *preorder, *stack;
  uint32_t depth; // of the stack
  VECTOR(SideEntry) side_entries;
} Graph;

static bool goes_backward(const BasicBlocks *blocks) {
  for (uint32_t i = 0; i < blocks->count; i++) {
    for (uint32_t next = 0; next < blocks->items[i].successor_count; next++) {
      if (successor_of(blocks, i, next) <= i) return true;
    }
  }
  return false;
}

static void visit(Graph *graph, uint32_t block, uint32_t root, uint32_t *visited) {
  graph->nodes[block] = (Node){root, *visited, .merged_into = block, .outer = NONE, .first_side_entry = NONE};
  graph->preorder[(*visited)++] = graph->stack[graph->depth++] = block;
}

// Falling through comes first, so that a loop is entered by its ordinary way and has that for its header.
static void search_from(Graph *graph, uint32_t root, uint32_t *visited) {
  visit(graph, root, root, visited);
  while (graph->depth) {
    uint32_t block = graph->stack[graph->depth - 1];
    Node *node = &graph->nodes[block];
    uint32_t left = graph->blocks->items[block].successor_count - node->followed++;
    if (!left) {
      node->subtree = *visited - node->enter;
      graph->depth--;
    } else if (graph->nodes[successor_of(graph->blocks, block, left - 1)].root == NONE) {
      visit(graph, successor_of(graph->blocks, block, left - 1), root, visited);
    }
  }
}

static void search(Graph *graph) {
  uint32_t visited = 0;
  for (uint32_t i = 0; i < graph->blocks->count; i++) graph->nodes[i].root = NONE;
  for (uint32_t i = 0; i < graph->blocks->count; i++) {
    if (graph->nodes[i].root == NONE && !graph->blocks->items[i].is_filler) search_from(graph, i, &visited);
  }
  for (uint32_t i = 0; i < graph->blocks->count; i++) {
    if (graph->nodes[i].root == NONE) search_from(graph, i, &visited);
  }
}

// A handler that resumes in the middle of a loop is under another root, and neither joins nor enters the loop.
static bool share_root(const Graph *graph, uint32_t from, uint32_t to) {
  return graph->nodes[from].root == graph->nodes[to].root;
}

static void list_predecessors(const Graph *graph) {
  const BasicBlocks *blocks = graph->blocks;
  uint32_t *ends = graph->loops->first_predecessor;
  for (uint32_t from = 0; from < blocks->count; from++) {
    for (uint32_t i = 0; i < blocks->items[from].successor_count; i++)
      ends[successor_of(blocks, from, i)] += share_root(graph, from, successor_of(blocks, from, i));
  }
  for (uint32_t i = 1; i <= blocks->count; i++) ends[i] += ends[i - 1];
  uint32_t *sources = graph->loops->predecessors = arena_array(graph->arena, uint32_t, ends[blocks->count]);
  for (uint32_t from = blocks->count; sources && from-- > 0;) {
    for (uint32_t i = 0; i < blocks->items[from].successor_count; i++) {
      uint32_t to = successor_of(blocks, from, i);
      if (share_root(graph, from, to)) sources[--ends[to]] = from;
    }
  }
}

static bool is_below(const Graph *graph, uint32_t block, uint32_t ancestor) {
  return graph->nodes[block].enter - graph->nodes[ancestor].enter < graph->nodes[ancestor].subtree;
}

static uint32_t outermost(Node *nodes, uint32_t block) {
  while (nodes[block].merged_into != block)
    block = nodes[block].merged_into = nodes[nodes[block].merged_into].merged_into;
  return block;
}

static void claim(Graph *graph, uint32_t block, uint32_t header) {
  Node *nodes = graph->nodes;
  block = outermost(nodes, block);
  if (block == header) return;
  if (is_below(graph, block, header)) {
    nodes[block].merged_into = nodes[block].outer = header;
    graph->stack[graph->depth++] = block;
    return;
  }
  arena_push(graph->arena, &graph->side_entries, (SideEntry){block, nodes[header].first_side_entry});
  if (!graph->arena->failed) nodes[header].first_side_entry = (uint32_t)graph->side_entries.count - 1;
}

// A jump to itself is a stub that has yet to be patched.
static bool can_repeat(const Body *body, const BasicBlock *block) {
  bool is_lone_jump = block->end == block->first + 1 && block->exit == EXIT_UNKNOWN && block->successor_count == 1;
  return !is_lone_jump && !is_in_stub(body, block->first);
}

// Inner loops are collected first, and then stand for one block.
static void collect_loop(Graph *graph, uint32_t header) {
  const Loops *loops = graph->loops;
  for (uint32_t i = loops->first_predecessor[header]; i < loops->first_predecessor[header + 1]; i++) {
    if (!is_below(graph, loops->predecessors[i], header)) continue;
    graph->nodes[header].is_header = true;
    claim(graph, loops->predecessors[i], header);
  }
  while (graph->depth) {
    uint32_t block = graph->stack[--graph->depth];
    for (uint32_t i = loops->first_predecessor[block]; i < loops->first_predecessor[block + 1]; i++)
      claim(graph, loops->predecessors[i], header);
    for (uint32_t i = graph->nodes[block].first_side_entry; i < graph->side_entries.count;
         i = graph->side_entries.items[i].next)
      claim(graph, graph->side_entries.items[i].from, header);
  }
}

static void number_loops(const Graph *graph) {
  Loops *loops = graph->loops;
  uint32_t count = 0;
  for (uint32_t i = 0; i < graph->blocks->count; i++) {
    loops->loop_of[i] = graph->nodes[i].is_header ? (int32_t)count++ : UNKNOWN;
    if (graph->nodes[i].is_header) loops->items[loops->loop_of[i]] = (Loop){.header = i, .count = 1};
  }
  count = 0;
  for (uint32_t i = 0; i < graph->blocks->count; i++) {
    uint32_t block = graph->preorder[i];
    const Node *node = &graph->nodes[block];
    int32_t outer = node->outer == NONE ? UNKNOWN : loops->loop_of[node->outer];
    if (!node->is_header) {
      loops->loop_of[block] = outer;
      continue;
    }
    loops->parents_first[count++] = (uint32_t)loops->loop_of[block];
    Loop *loop = &loops->items[loops->loop_of[block]];
    loop->parent = outer;
    loop->depth = outer == UNKNOWN ? 1 : loops->items[outer].depth + 1;
  }
}

// `next_child` has room for each loop.
static void number_tree(const Loops *loops, uint32_t *next_child) {
  for (uint32_t i = loops->count; i-- > 0;) {
    const Loop *loop = &loops->items[loops->parents_first[i]];
    if (loop->parent != UNKNOWN) loops->items[loop->parent].count += loop->count;
  }
  uint32_t next_outermost = 0;
  for (uint32_t i = 0; i < loops->count; i++) {
    Loop *loop = &loops->items[loops->parents_first[i]];
    uint32_t *next = loop->parent == UNKNOWN ? &next_outermost : &next_child[loop->parent];
    loop->enter = *next;
    *next += loop->count;
    next_child[loops->parents_first[i]] = loop->enter + 1;
  }
}

void find_nesting(const Body *body, Loops *loops) {
  Graph graph = {body->arena, body->basic_blocks, .loops = loops};
  uint32_t blocks = graph.blocks->count;
  if (!goes_backward(graph.blocks)) return;
  graph.nodes = arena_array(body->arena, Node, blocks);
  graph.preorder = arena_zeros(body->arena, uint32_t, blocks);
  graph.stack = arena_array(body->arena, uint32_t, blocks);
  loops->first_predecessor = arena_zeros(body->arena, uint32_t, blocks + 1);
  if (body->arena->failed) return;
  search(&graph);
  list_predecessors(&graph);
  if (body->arena->failed) return;
  uint32_t count = 0;
  for (uint32_t i = blocks; i-- > 0;) {
    uint32_t block = graph.preorder[i];
    if (can_repeat(body, &graph.blocks->items[block])) collect_loop(&graph, block);
    count += graph.nodes[block].is_header;
  }
  if (!count) return;
  loops->items = arena_array(body->arena, Loop, count);
  loops->parents_first = arena_zeros(body->arena, uint32_t, count);
  loops->loop_of = arena_array(body->arena, int32_t, blocks);
  if (body->arena->failed) return;
  loops->count = count;
  number_loops(&graph);
  number_tree(loops, graph.stack);
}
