// C2 of JDK 17 calls the slow paths of G1's barriers through a register, without a comment. No other routine that it
// calls so has the thread for its second argument. The barrier after a store has just marked a card, which is a byte.
#include "formats/hotspot/barriers.h"

#include "isa/jvm.h"
#include "isa/x86/x86.h"

static bool passes_thread(const Body *body, size_t index) {
  if (body->meanings[index].category != CATEGORY_MOVE) return false;
  const Decoded *decoded = body_decoded(body, index);
  if (decoded->operand_count != 2 || find_operand(decoded, OPERAND_MEMORY)) return false;
  return families_have(&decoded->reads, jvm_thread_register(body)) &&
         families_have(&decoded->writes, body->arch == ARCH_ARM64 ? 1 : RSI);
}

static bool marks_card(const Body *body, size_t index) {
  if (body->meanings[index].writes_memory != 1) return false;
  const Operand *memory = find_operand(body_decoded(body, index), OPERAND_MEMORY);
  return memory && memory->bits == 8;
}

static bool ends_straight_code(Category category) {
  return is_transfer(category) || category == CATEGORY_RETURN || category == CATEGORY_TRAP;
}

// Among the instructions that run straight on into `end`. Sets the first of those.
static bool comes_before(const Body *body, size_t end, bool (*is_wanted)(const Body *, size_t), size_t *start) {
  bool is_found = false;
  for (*start = end; *start && !ends_straight_code(body->meanings[*start - 1].category);)
    is_found |= is_wanted(body, --*start);
  return is_found;
}

// For each block, a branch to it, counted from 1.
static const uint32_t *find_entries(const Body *body) {
  uint32_t *entries = arena_zeros(body->arena, uint32_t, body->blocks.count);
  for (uint32_t i = 0; entries && i < body->instructions.count; i++) {
    const Meaning *meaning = &body->meanings[i];
    if (meaning->category == CATEGORY_BRANCH && meaning->target.block != UNKNOWN)
      entries[meaning->target.block] = i + 1;
  }
  return entries;
}

void jvm_name_barriers(Body *body) {
  if (body->listing->traits->optimized != 1 || (body->arch != ARCH_X64 && body->arch != ARCH_ARM64)) return;
  const uint32_t *entries = NULL;
  for (size_t i = 0; i < body->instructions.count; i++) {
    Meaning *call = &body->meanings[i];
    if (call->category != CATEGORY_CALL || call->callee.data || (call->traits & TRAIT_CALLS_JAVA)) continue;
    size_t start;
    if (!(call->traits & TRAIT_INDIRECT) || !comes_before(body, i, passes_thread, &start) || !start) continue;
    if (!entries) entries = find_entries(body);
    if (!entries) return;
    // The branch that found the thread's queue full.
    size_t guard =
        body->meanings[start - 1].category == CATEGORY_BRANCH ? start : entries[body->instructions.items[i].block];
    if (!guard) continue;
    call->callee = comes_before(body, guard - 1, marks_card, &start)
                       ? LITERAL("G1BarrierSetRuntime::write_ref_field_post_entry")
                       : LITERAL(JVM_PRE_BARRIER);
  }
}
