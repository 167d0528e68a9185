// A natural loop is a header, and all that reaches an edge back to it without passing it, where the header dominates
// the edge. A cycle with two ways in has no such header, and so is no loop. Nothing here recurses.
#include "analysis/flow/flow.h"

#define NONE UINT32_MAX

typedef struct {
  uint32_t next_edge, end_edge; // its edges that the search has yet to follow
  uint32_t first_incoming;      // chained through Graph.next_incoming
  uint32_t root;
  uint32_t finished;       // its place in postorder
  uint32_t dominator;      // the immediate one
  uint32_t enter, subtree; // its interval in the tree of dominators
  uint32_t next_child;     // where the next child's interval starts
  uint32_t merged_into;    // the header of the outermost loop found so far that holds it
  uint32_t outer;          // the header of the innermost loop around it, not counting its own
  bool is_header;
} Node;

typedef struct {
  Body *body;
  Node *nodes;
  uint32_t *next_incoming, *postorder, *stack;
  uint32_t count;
} Graph;

static void link_edges(Graph *graph) {
  for (uint32_t i = 0; i < graph->count; i++) {
    graph->nodes[i] =
        (Node){.first_incoming = NONE, .root = NONE, .dominator = NONE, .subtree = 1, .merged_into = i, .outer = NONE};
  }
  for (uint32_t i = 0; i < graph->body->edges.count; i++) {
    const Edge *edge = &graph->body->edges.items[i];
    Node *from = &graph->nodes[edge->from];
    if (!from->end_edge) from->next_edge = i;
    from->end_edge = i + 1;
    graph->next_incoming[i] = graph->nodes[edge->to].first_incoming;
    graph->nodes[edge->to].first_incoming = i;
  }
}

static void search(Graph *graph, bool *is_root) {
  uint32_t finished = 0;
  for (uint32_t root = 0; root < graph->count; root++) {
    if (graph->nodes[root].root != NONE) continue;
    is_root[root] = true;
    graph->nodes[root].root = graph->nodes[root].dominator = graph->stack[0] = root;
    for (uint32_t depth = 1; depth;) {
      Node *node = &graph->nodes[graph->stack[depth - 1]];
      if (node->next_edge == node->end_edge) {
        node->finished = finished;
        graph->postorder[finished++] = graph->stack[--depth];
        continue;
      }
      uint32_t to = graph->body->edges.items[node->next_edge++].to;
      if (graph->nodes[to].root != NONE) continue;
      graph->nodes[to].root = root;
      graph->stack[depth++] = to;
    }
  }
}

// The source of an incoming edge, or NONE if it belongs to a later root: a handler that resumes in the middle of a
// loop does not undo the loop.
static uint32_t source_of(const Graph *graph, uint32_t edge) {
  const Edge *ends = &graph->body->edges.items[edge];
  return graph->nodes[ends->from].root == graph->nodes[ends->to].root ? ends->from : NONE;
}

static uint32_t common_dominator(const Node *nodes, uint32_t a, uint32_t b) {
  while (a != b) {
    while (nodes[a].finished < nodes[b].finished) a = nodes[a].dominator;
    while (nodes[b].finished < nodes[a].finished) b = nodes[b].dominator;
  }
  return a;
}

// The iterative method of Cooper, Harvey and Kennedy.
static void find_dominators(Graph *graph) {
  Node *nodes = graph->nodes;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = graph->count; i-- > 0;) {
      uint32_t block = graph->postorder[i];
      if (nodes[block].root == block) continue;
      uint32_t found = NONE;
      for (uint32_t edge = nodes[block].first_incoming; edge != NONE; edge = graph->next_incoming[edge]) {
        uint32_t from = source_of(graph, edge);
        if (from != NONE && nodes[from].dominator != NONE)
          found = found == NONE ? from : common_dominator(nodes, from, found);
      }
      changed |= nodes[block].dominator != found;
      nodes[block].dominator = found;
    }
  }
}

// A dominator finishes after all that it dominates, so postorder visits the tree from its leaves.
static void number_dominator_tree(Graph *graph) {
  Node *nodes = graph->nodes;
  for (uint32_t i = 0; i < graph->count; i++) {
    const Node *node = &nodes[graph->postorder[i]];
    if (node->root != graph->postorder[i]) nodes[node->dominator].subtree += node->subtree;
  }
  for (uint32_t i = graph->count; i-- > 0;) {
    Node *node = &nodes[graph->postorder[i]];
    if (node->root != graph->postorder[i]) {
      node->enter = nodes[node->dominator].next_child;
      nodes[node->dominator].next_child += node->subtree;
    }
    node->next_child = node->enter + 1;
  }
}

static uint32_t outermost(Node *nodes, uint32_t block) {
  while (nodes[block].merged_into != block)
    block = nodes[block].merged_into = nodes[nodes[block].merged_into].merged_into;
  return block;
}

static void claim(Graph *graph, uint32_t block, uint32_t header, uint32_t *depth) {
  block = block == NONE ? header : outermost(graph->nodes, block);
  if (block == header) return;
  graph->nodes[block].merged_into = graph->nodes[block].outer = header;
  graph->stack[(*depth)++] = block;
}

// Inner loops are collected first, and then stand for one block.
static void collect_loop(Graph *graph, uint32_t header) {
  Node *nodes = graph->nodes;
  uint32_t depth = 0;
  for (uint32_t edge = nodes[header].first_incoming; edge != NONE; edge = graph->next_incoming[edge]) {
    uint32_t from = source_of(graph, edge);
    if (from == NONE || nodes[from].enter - nodes[header].enter >= nodes[header].subtree) continue;
    graph->body->edges.items[edge].is_back = nodes[header].is_header = true;
    claim(graph, from, header, &depth);
  }
  while (depth) {
    uint32_t block = graph->stack[--depth];
    for (uint32_t edge = nodes[block].first_incoming; edge != NONE; edge = graph->next_incoming[edge]) {
      claim(graph, source_of(graph, edge), header, &depth);
    }
  }
}

static bool goes_backward(const Body *body) {
  for (size_t i = 0; i < body->edges.count; i++) {
    if (body->edges.items[i].to <= body->edges.items[i].from) return true;
  }
  return false;
}

void find_loops(Body *body, bool *is_root) {
  Graph graph = {.body = body, .count = (uint32_t)body->blocks.count};
  graph.nodes = arena_array(body->arena, Node, graph.count);
  graph.next_incoming = arena_array(body->arena, uint32_t, body->edges.count);
  graph.postorder = arena_zeros(body->arena, uint32_t, graph.count);
  graph.stack = arena_array(body->arena, uint32_t, graph.count);
  if (body->arena->failed) return;
  link_edges(&graph);
  search(&graph, is_root);
  if (!goes_backward(body)) return;
  find_dominators(&graph);
  number_dominator_tree(&graph);
  for (uint32_t i = 0; i < graph.count; i++) collect_loop(&graph, graph.postorder[i]);
  for (uint32_t i = graph.count; i-- > 0;) {
    uint32_t number = graph.postorder[i];
    const Node *node = &graph.nodes[number];
    Block *block = &body->blocks.items[number];
    block->loop_depth = (node->outer == NONE ? 0 : body->blocks.items[node->outer].loop_depth) + node->is_header;
    block->loop_header = node->is_header ? (int32_t)number : node->outer == NONE ? UNKNOWN : (int32_t)node->outer;
    block->outer_loop = node->is_header && node->outer != NONE ? (int32_t)node->outer : UNKNOWN;
  }
}
