// Two places in memory are known to be apart only if their addresses differ in nothing but their displacements. So the
// first store that may reach a place is the first with another form of address, or the first to an overlapping range.
#include "analysis/search/changes.h"

enum { WIDEST_STORE = 64, SIZES = WIDEST_STORE + 1 };

Families changed_registers(const Changes *changes, size_t index) {
  const Families all = {{UINT64_MAX, UINT64_MAX >> 1}}; // the program counter is in no set
  const Decoded *decoded = body_decoded(changes->body, index);
  if (decoded->category != CATEGORY_CALL) return decoded->has_effects ? decoded->writes : all;
  if (!has_convention(changes->body)) return all;
  Convention call = convention_of_call(changes->body, &changes->convention, index);
  return families_without(all, families_without(call.preserved, call.half_preserved));
}

// 0 unless its range is known too.
static uint64_t form_of_range(const Operand *memory) {
  bool is_measured = memory->bits >= 8 && memory->bits <= WIDEST_STORE * 8;
  return is_measured && memory->value == (int32_t)memory->value && !memory->writes_back ? address_form(memory) : 0;
}

static uint64_t range_key(int64_t displacement, int bytes) {
  return (uint64_t)(displacement - INT32_MIN + WIDEST_STORE) * SIZES + (uint64_t)bytes;
}

static void file_store(Changes *changes, uint32_t index) {
  const Meaning *meaning = &changes->body->meanings[index];
  if (meaning->traits & TRAIT_PREFIX) return;
  bool reaches_all = meaning->category == CATEGORY_CALL || meaning->category == CATEGORY_ATOMIC;
  if (!reaches_all && !meaning->writes_memory) return;
  const Operand *memory = find_operand(body_decoded(changes->body, index), OPERAND_MEMORY);
  reaches_all |= !memory || meaning->writes_memory == UNKNOWN || (meaning->traits & TRAIT_STORES);
  uint64_t form = reaches_all ? 0 : form_of_range(memory);
  Arena *arena = changes->body->arena;
  arena_push(arena, &changes->stores, (Filed){form, index, index});
  if (form)
    arena_push(arena, &changes->stored_ranges, (Filed){range_key(memory->value, memory->bits / 8), index, index});
}

void changes_index(Changes *changes) {
  const Body *body = changes->body;
  changes->writes = arena_array(body->arena, Families, body->instructions.count);
  changes->next_store = arena_array(body->arena, uint32_t, body->instructions.count);
  for (uint32_t i = 0; i < body->instructions.count && !body->arena->failed; i++) {
    changes->writes[i] = changed_registers(changes, i);
    changes->next_store[i] = (uint32_t)changes->stores.count;
    file_store(changes, i);
  }
  Filed *stores = changes->stores.items;
  for (size_t i = changes->stores.count; i-- > 0;) {
    bool goes_on = i + 1 < changes->stores.count && stores[i + 1].key == stores[i].key;
    stores[i].last = goes_on ? stores[i + 1].last : (uint32_t)i;
  }
  filed_sort(&changes->stored_ranges);
}

static uint32_t first_write(Changes *changes, unsigned family, uint32_t from) {
  if (family >= FAMILY_PROGRAM_COUNTER) return UINT32_MAX;
  uint32_t count = (uint32_t)changes->body->instructions.count;
  uint32_t *next = changes->next_write[family];
  if (next) return next[from];
  next = changes->next_write[family] = arena_array(changes->body->arena, uint32_t, count);
  for (uint32_t i = count, nearest = UINT32_MAX; next && i-- > 0;)
    nearest = next[i] = families_have(&changes->writes[i], family) ? i : nearest;
  return next ? next[from] : from;
}

static uint32_t first_overlap(const FiledList *ranges, const Operand *memory, uint32_t from) {
  uint32_t first = UINT32_MAX;
  uint64_t start = range_key(memory->value, 0) / SIZES;
  uint64_t end = range_key(memory->value + memory->bits / 8, 0);
  for (size_t i = filed_from(ranges, range_key(memory->value - WIDEST_STORE, 0), 0);
       i < ranges->count && ranges->items[i].key < end; i = filed_from(ranges, ranges->items[i].key + 1, 0)) {
    uint64_t key = ranges->items[i].key;
    uint32_t next = key / SIZES + key % SIZES > start ? filed_next(ranges, key, from) : UINT32_MAX;
    first = MIN_OF(first, next);
  }
  return first;
}

static uint32_t first_store(const Changes *changes, const Operand *memory, uint32_t from) {
  const FiledList *stores = &changes->stores;
  if (changes->next_store[from] == stores->count) return UINT32_MAX;
  const Filed *next = &stores->items[changes->next_store[from]];
  if (!next->key || next->key != form_of_range(memory)) return next->at;
  uint32_t other = next->last + 1 < stores->count ? stores->items[next->last + 1].at : UINT32_MAX;
  uint32_t overlap = first_overlap(&changes->stored_ranges, memory, from);
  return MIN_OF(other, overlap);
}

static uint32_t earlier(uint32_t a, uint32_t b) {
  return MIN_OF(a, b);
}

static uint32_t first_change_of(Changes *changes, const Binding *binding, uint32_t from) {
  if (binding->kind == OPERAND_REGISTER) {
    bool is_constant = binding->family == NO_FAMILY && has_role(binding->operand->reg, ROLE_SPECIAL);
    // On a target without a table, nothing is known to leave a register alone.
    return binding->family != NO_FAMILY || is_constant ? first_write(changes, binding->family, from) : from;
  }
  if (binding->kind != OPERAND_MEMORY) return binding->kind == OPERAND_UNKNOWN ? from : UINT32_MAX;
  const Operand *memory = binding->operand;
  uint32_t moved = earlier(first_write(changes, memory->reg.family, from), first_write(changes, memory->index, from));
  return memory->access == ACCESS_ADDRESS ? moved : earlier(moved, first_store(changes, memory, from));
}

uint32_t first_change(Changes *changes, const Bindings *bindings, uint32_t from) {
  uint32_t first = UINT32_MAX;
  for (uint32_t rest = bindings->bound; rest; rest &= rest - 1)
    first = earlier(first, first_change_of(changes, &bindings->values[__builtin_ctz(rest)], from));
  return first;
}
