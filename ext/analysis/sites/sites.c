// A check is a branch to a block that fails it, which many may share. Any other site is a call of a helper, or an
// instruction that its form or its comment gives away.
#include "analysis/sites/sites.h"

#include "analysis/sites/fast_throws.h"
#include "isa/jvm.h"

typedef struct {
  const Body *body;
  HelperMemo *memo;
  Sites *sites;
  FastThrows fast_throws;
} Scan;

static void add_sites(const Scan *scan, uint32_t index, unsigned kinds, Text detail, bool is_inside_helper) {
  for (; kinds; kinds &= kinds - 1) {
    SiteKind kind = (SiteKind)__builtin_ctz(kinds);
    arena_push(scan->body->arena, &scan->sites->found, (Site){detail, index, kind, is_inside_helper, false});
  }
}

// The call with which a block throws, or UNKNOWN.
static int64_t throwing_call(const Body *body, const BasicBlock *block) {
  if (block->exit != EXIT_THROW) return UNKNOWN;
  for (uint32_t i = block->end; i-- > block->first;) {
    Category category = body->meanings[i].category;
    if (category != CATEGORY_TRAP && category != CATEGORY_PADDING)
      return category == CATEGORY_CALL ? (int64_t)i : UNKNOWN;
  }
  return UNKNOWN;
}

// The way to the throw may set its arguments and jump, but not branch.
static int64_t failure_at(const Body *body, uint32_t block) {
  enum { MOST_JUMPS = 4 };
  const BasicBlocks *blocks = body->basic_blocks;
  if (!body->loops->is_throwing[block]) return UNKNOWN;
  for (int jumps = 0; jumps < MOST_JUMPS && blocks->items[block].successor_count == 1; jumps++)
    block = successor_of(blocks, block, 0);
  return throwing_call(body, &blocks->items[block]);
}

static void scan_branch(const Scan *scan, uint32_t number) {
  const BasicBlock *block = &scan->body->basic_blocks->items[number];
  unsigned seen = 0;
  for (uint32_t i = 0; i < block->successor_count; i++) {
    uint32_t successor = successor_of(scan->body->basic_blocks, number, i);
    Text detail = NO_TEXT;
    unsigned kinds = 0;
    SiteKind thrown = fast_throw_at(&scan->fast_throws, successor, &detail);
    int64_t call = failure_at(scan->body, successor);
    if (thrown != SITE_KINDS) {
      kinds = prepares_fast_throw(&scan->fast_throws, number) ? 0 : 1U << thrown;
    } else if (call != UNKNOWN) {
      kinds = helper_kinds(scan->memo, scan->body, (size_t)call) & KINDS_THAT_FAIL;
      if (kinds) detail = helper_name(scan->body, (size_t)call);
    }
    add_sites(scan, block->end - 1, kinds & ~seen, detail, false);
    seen |= kinds;
  }
}

// In x86 hex, three in four implicit null checks have no comment. Their handlers are there, though nothing leads to
// them.
static bool scan_unnamed_handler(const Scan *scan, uint32_t number) {
  const BasicBlock *block = &scan->body->basic_blocks->items[number];
  if (!number || !block->is_root || block->is_filler || block->handles_fault) return false;
  if (is_in_stub(scan->body, block->first)) return false;
  Text exception;
  int64_t call = failure_at(scan->body, number);
  if ((call == UNKNOWN || !jvm_handles_null(scan->body, (size_t)call)) &&
      fast_throw_at(&scan->fast_throws, number, &exception) != SITE_NULL_CHECK)
    return false;
  Site site = {LITERAL("implicit; this is its handler"), block->first, SITE_NULL_CHECK, .is_at_handler = true};
  arena_push(scan->body->arena, &scan->sites->found, site);
  return true;
}

static void scan_call(const Scan *scan, const BasicBlock *block, uint32_t index) {
  unsigned kinds = helper_kinds(scan->memo, scan->body, index);
  if (kinds && throwing_call(scan->body, block) == index) kinds &= ~(unsigned)KINDS_THAT_FAIL;
  if (!kinds) return;
  bool is_inside = (kinds & (kinds - 1)) || kinds < 1U << SITE_CAST;
  add_sites(scan, index, kinds, helper_name(scan->body, index), is_inside);
}

static void note_vectors(const Scan *scan, uint32_t number, unsigned shapes, unsigned traits) {
  bool loads_vectors = (shapes & SHAPE_VECTOR_DATA) && !(traits & TRAIT_SCALAR);
  if (!(shapes & SHAPE_SIMD) && !((shapes & SHAPE_MAYBE_SIMD) && loads_vectors)) return;
  Sites *sites = scan->sites;
  if (!sites->works_on_vectors)
    sites->works_on_vectors = arena_zeros(scan->body->arena, bool, scan->body->basic_blocks->count);
  if (sites->works_on_vectors) sites->works_on_vectors[number] = true;
}

static void scan_block(const Scan *scan, uint32_t number) {
  const Body *body = scan->body;
  const BasicBlock *block = &body->basic_blocks->items[number];
  if (is_in_stub(body, block->first)) return;
  unsigned shapes = 0;
  unsigned traits = 0;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Meaning *meaning = &body->meanings[i];
    shapes |= meaning->shapes;
    traits |= meaning->category == CATEGORY_ARITHMETIC ? meaning->traits : 0;
    Text detail = NO_TEXT;
    SiteKind marked = may_mark_site(body, i) ? find_commented_site(body, i, &detail) : SITE_KINDS;
    if (marked != SITE_KINDS) {
      add_sites(scan, i, 1U << marked, detail, false);
    } else if ((meaning->shapes & SHAPE_NULL_PROBE) && body->runtime == RUNTIME_DOTNET) {
      add_sites(scan, i, 1U << SITE_NULL_CHECK, LITERAL("explicit"), false);
    } else if (meaning->callee.data && leaves_for_method(meaning)) {
      scan_call(scan, block, i);
    }
  }
  if (body->meanings[block->end - 1].category == CATEGORY_BRANCH) scan_branch(scan, number);
  note_vectors(scan, number, shapes, traits);
}

void find_sites(Body *body, HelperMemo *memo) {
  Sites *sites = arena_zeros(body->arena, Sites, 1);
  if (!sites) return;
  sites->rules_hash = memo->rules->hash;
  body->sites = sites;
  Scan scan = {body, memo, sites, find_fast_throws(body)};
  for (uint32_t i = 0, unnamed = body->unnamed_faults; i < body->basic_blocks->count; i++) {
    if (unnamed && scan_unnamed_handler(&scan, i)) unnamed--;
    scan_block(&scan, i);
  }
  if (!body->loops->count) return;
  sites->loops = arena_zeros(body->arena, LoopWork, body->loops->count);
  if (!sites->loops) return;
  count_loop_work(body, sites);
  find_clones(body, sites);
}

int is_in_hot_loop(const Body *body, size_t index) {
  if (loop_depth_of(body, index) == UNKNOWN) return UNKNOWN;
  return is_hot_loop(body, loop_of_instruction(body, index));
}

int32_t simd_bits_of(const Body *body, size_t index) {
  enum { SHORTEST_SCALABLE = 128 };
  const Meaning *meaning = &body->meanings[index];
  const bool *works_on_vectors = body->sites->works_on_vectors;
  if (!(meaning->shapes & (SHAPE_SIMD | SHAPE_MAYBE_SIMD))) return 0;
  if (!works_on_vectors || !works_on_vectors[body->basic_blocks->block_of[index]]) return 0;
  return meaning->vector_bits > 0 ? meaning->vector_bits : SHORTEST_SCALABLE;
}
