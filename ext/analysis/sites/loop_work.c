// Counts what each loop does.
#include "analysis/sites/sites.h"

static void count_instruction(const Body *body, uint32_t index, LoopCounts *counts) {
  const Meaning *meaning = &body->meanings[index];
  if (meaning->category == CATEGORY_PADDING) return;
  counts->instructions++;
  counts->calls += leaves_for_method(meaning) && !is_slow_path(body, meaning->callee);
  int32_t simd_bits = simd_bits_of(body, index);
  counts->simd_instructions += simd_bits > 0;
  counts->simd_bits = MAX_OF(counts->simd_bits, simd_bits);
  if (may_use_slot(meaning)) {
    counts->stack_loads = add_known(counts->stack_loads, meaning->reads_memory);
    counts->stack_stores = add_known(counts->stack_stores, meaning->writes_memory);
  } else {
    int accesses = meaning->uses_stack == 1 ? 0 : (meaning->reads_memory == 1) + (meaning->writes_memory == 1);
    counts->stores += meaning->writes_memory == 1 && meaning->uses_stack != 1;
    counts->accesses += accesses;
    counts->indexed_accesses += meaning->shapes & SHAPE_INDEXED ? accesses : 0;
  }
}

static bool decides(const Body *body, uint32_t block) {
  uint32_t ways = 0;
  for (uint32_t i = 0; i < body->basic_blocks->items[block].successor_count; i++)
    ways += !body->loops->is_throwing[successor_of(body->basic_blocks, block, i)];
  return ways > 1;
}

void add_loop_counts(LoopCounts *sum, const LoopCounts *more) {
  sum->instructions += more->instructions;
  for (SiteKind kind = 0; kind < SITE_KINDS; kind++) sum->sites[kind] += more->sites[kind];
  sum->calls += more->calls;
  sum->stack_loads = add_known(sum->stack_loads, more->stack_loads);
  sum->stack_stores = add_known(sum->stack_stores, more->stack_stores);
  sum->simd_instructions += more->simd_instructions;
  sum->simd_bits = MAX_OF(sum->simd_bits, more->simd_bits);
  sum->stores += more->stores;
  sum->accesses += more->accesses;
  sum->indexed_accesses += more->indexed_accesses;
  sum->branches += more->branches;
}

void count_loop_work(const Body *body, Sites *sites) {
  const Loops *loops = body->loops;
  for (uint32_t number = 0; number < body->basic_blocks->count; number++) {
    if (loops->loop_of[number] == UNKNOWN) continue;
    const BasicBlock *block = &body->basic_blocks->items[number];
    LoopCounts *counts = &sites->loops[loops->loop_of[number]].own;
    for (uint32_t i = block->first; i < block->end; i++) count_instruction(body, i, counts);
    counts->branches += decides(body, number);
  }
  for (size_t i = 0; i < sites->found.count; i++) {
    const Site *site = &sites->found.items[i];
    int32_t loop = loop_of_instruction(body, site->instruction);
    if (loop != UNKNOWN) sites->loops[loop].own.sites[site->kind]++;
  }
  for (uint32_t i = loops->count; i-- > 0;) {
    LoopWork *work = &sites->loops[loops->parents_first[i]];
    int32_t parent = loops->items[loops->parents_first[i]].parent;
    add_loop_counts(&work->all, &work->own);
    if (parent != UNKNOWN) add_loop_counts(&sites->loops[parent].all, &work->all);
  }
}

static void add_extent(LoopExtent *sum, LoopExtent more) {
  *sum = (LoopExtent){add_known(sum->size, more.size), sum->perf_score + more.perf_score};
}

static void measure_group(const Body *body, const Block *group, LoopExtent *extents) {
  const Instruction *instructions = body->instructions.items;
  int32_t loop = group->count ? loop_of_instruction(body, group->first) : UNKNOWN;
  if (loop == UNKNOWN) return;
  bool has_sizes = true;
  for (uint32_t i = group->first; i < group->first + group->count; i++) has_sizes &= instructions[i].size != UNKNOWN;
  add_extent(&extents[loop], (LoopExtent){has_sizes ? 0 : group->size, group->perf_score});
  for (uint32_t i = group->first; has_sizes && i < group->first + group->count; i++) {
    loop = body->meanings[i].category == CATEGORY_PADDING ? UNKNOWN : loop_of_instruction(body, i);
    if (loop != UNKNOWN) add_extent(&extents[loop], (LoopExtent){instructions[i].size, 0});
  }
}

const LoopExtent *loop_extents(const Body *body) {
  Loops *loops = body->loops;
  if (loops->extents) return loops->extents;
  LoopExtent *extents = loops->extents = arena_zeros(body->arena, LoopExtent, loops->count);
  for (size_t i = 0; extents && i < body->blocks.count; i++) measure_group(body, &body->blocks.items[i], extents);
  for (uint32_t i = loops->count; extents && i-- > 0;) {
    int32_t parent = loops->items[loops->parents_first[i]].parent;
    if (parent != UNKNOWN) add_extent(&extents[parent], extents[loops->parents_first[i]]);
  }
  return extents;
}
