// Follows a number through registers and a frame slot, along branches, to the first use that tells what it is.
// Adding, comparing, storing and returning tell nothing: they are done to addresses and to other numbers alike.
#include "analysis/flow/unseen_flow.h"
#include "analysis/masks/evidence.h"
#include "isa/convention.h"
#include "isa/dotnet.h"

enum { MOST_STEPS = 200, MOST_PATHS = 16 };

#define LOWEST_WIDE (UINT64_C(1) << 32)
#define PAST_ANY_OFFSET (UINT64_C(1) << 40) // no object is as large
#define PAST_ADDRESSES (UINT64_C(1) << 48)

typedef struct {
  size_t next;
  Families holders;
  Families unread; // the holders that nothing has read, nor can have on another branch
  Families passed; // those of them that a call seemed to take, though they may only have outlived it
  Families sums;   // hold the number plus something else
  const Operand *slot;
} Path;

typedef struct {
  const Body *body;
  Number *number;
  Path *paths; // one for each label that was met, in that order
  size_t path_count;
  int steps;
  bool is_passed, is_read_after_call;
} Search;

static bool is_slot(const Body *body, const Operand *operand) {
  return operand->kind == OPERAND_MEMORY && is_frame_base(body, operand->reg) && !operand->scale && operand->has_value;
}

static bool holds_number(const Path *path, const Operand *operand) {
  if (operand->kind == OPERAND_REGISTER) return families_have(&path->holders, operand->reg.family);
  return path->slot && operand->kind == OPERAND_MEMORY && !operand->scale &&
         operand->reg.family == path->slot->reg.family && operand->value == path->slot->value;
}

static NumberUse use_in_memory_operand(const Search *search, const Path *path, const Operand *memory) {
  bool is_base = families_have(&path->holders, memory->reg.family);
  bool is_index = families_have(&path->holders, memory->index);
  if (is_index && memory->scale > 1) return USE_ARITHMETIC;
  if (memory->access == ACCESS_ADDRESS) return USE_UNKNOWN;
  if (is_base && memory->scale != 1) return USE_ADDRESS;
  // Either term of a sum may be the offset.
  bool is_term = is_base || is_index || families_have(&path->sums, memory->reg.family);
  return is_term && search->number->value >= PAST_ANY_OFFSET ? USE_ADDRESS : USE_UNKNOWN;
}

// As in `xor eax, eax` and `test rax, rax`, where the value is of no account.
static bool repeats_register(const Decoded *decoded) {
  return decoded->operand_count == 2 && decoded->operands[0].kind == OPERAND_REGISTER &&
         decoded->operands[1].kind == OPERAND_REGISTER &&
         decoded->operands[0].reg.family == decoded->operands[1].reg.family;
}

// A profile of a JIT's code names no helper, so there a handle must also look like one.
static bool is_handle_for(const Body *body, const Meaning *call, Families passed, Families hidden, uint64_t value) {
  Text callee = call->callee;
  if (call->traits & TRAIT_CALLS_JAVA) return families_meet(passed, hidden); // its inline cache
  if (!callee.data)
    return !body->has_groups && value >= PAST_ANY_OFFSET && value % 8 == 0 && !is_pattern(value) && !is_round(value);
  if (value >= LOWEST_WIDE && takes_no_wide_number(callee)) return true;
  return takes_handle_first(callee) && has_first_argument(body, passed);
}

// A number that waits in an argument's register, and has no other use, is there for the call.
static void follow_arguments(Search *search, Path *path, const Decoded *decoded) {
  const Body *body = search->body;
  search->is_read_after_call |= families_meet(path->passed, decoded->reads) && !repeats_register(decoded);
  Text callee = body->meanings[path->next].callee;
  if ((!callee.data && decoded->category != CATEGORY_CALL) || families_are_empty(path->unread)) return;
  Convention usual = convention_of(body);
  Families passed = families_common(path->unread, convention_of_call(body, &usual, path->next).arguments);
  if (families_are_empty(passed) ||
      !is_handle_for(body, &body->meanings[path->next], passed, usual.hidden, search->number->value))
    return;
  path->passed = families_union(path->passed, passed);
  search->is_passed = true;
}

static bool only_adds(const Decoded *decoded) {
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  return (decoded->traits & TRAIT_ADDS) || (memory && memory->access == ACCESS_ADDRESS);
}

// For an instruction that has the number itself as an operand.
static NumberUse use_as_operand(const Body *body, size_t index, const Decoded *decoded) {
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  switch (decoded->category) {
  case CATEGORY_CALL:
  case CATEGORY_JUMP: return USE_ADDRESS;
  case CATEGORY_ARITHMETIC: return only_adds(decoded) || repeats_register(decoded) ? USE_UNKNOWN : USE_ARITHMETIC;
  case CATEGORY_COMPARE:
    if (!repeats_register(decoded) && tests_bits(&body->instructions.items[index])) return USE_ARITHMETIC;
    break;
  default: break;
  }
  return memory && holds_reference(memory) ? USE_ADDRESS : USE_UNKNOWN;
}

static bool reads_number(const Path *path, const Decoded *decoded) {
  Families implied = decoded->reads;
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->access != ACCESS_WRITE && operand->access != ACCESS_ADDRESS && holds_number(path, operand))
      return true;
    Families named = {{0}};
    families_add(&named, operand->reg.family);
    families_add(&named, operand->index);
    implied = families_without(implied, named);
  }
  return decoded->category == CATEGORY_ARITHMETIC && families_meet(implied, path->holders);
}

static NumberUse find_use(const Search *search, const Path *path, const Decoded *decoded, bool is_read) {
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  NumberUse use = memory ? use_in_memory_operand(search, path, memory) : USE_UNKNOWN;
  if (use == USE_UNKNOWN && is_read) use = use_as_operand(search->body, path->next, decoded);
  return use;
}

static void copy_number(const Search *search, Path *path, const Operand *destination) {
  if (destination->kind == OPERAND_REGISTER) {
    families_add(&path->holders, destination->reg.family);
    families_add(&path->unread, destination->reg.family);
  } else if (is_slot(search->body, destination)) {
    path->slot = destination;
    search->number->is_stored_on_entry |= search->body->instructions.items[path->next].block == 0;
  }
}

static void follow_effects(const Search *search, Path *path, const Decoded *decoded, bool is_read) {
  bool makes_sum = only_adds(decoded) && families_meet(decoded->reads, families_union(path->holders, path->sums));
  Families lost = decoded->writes;
  if (decoded->category == CATEGORY_CALL) {
    Convention usual = convention_of(search->body);
    lost = families_union(lost, convention_of_call(search->body, &usual, path->next).clobbered);
  }
  path->holders = families_without(path->holders, lost);
  path->sums = families_without(path->sums, lost);
  path->passed = families_without(path->passed, lost);
  path->unread = families_common(families_without(path->unread, decoded->reads), path->holders);
  if (decoded->category == CATEGORY_BRANCH) path->unread = (Families){{0}};
  if (!decoded->operand_count) return;
  const Operand *destination = decoded->operands;
  if (destination->access != ACCESS_WRITE && destination->access != ACCESS_MODIFY) return;
  if (destination->kind == OPERAND_MEMORY && holds_number(path, destination)) path->slot = NULL;
  if (makes_sum && destination->kind == OPERAND_REGISTER) families_add(&path->sums, destination->reg.family);
  if (is_read && decoded->category == CATEGORY_MOVE && !(decoded->traits & TRAIT_EXTENDS_CONSTANT))
    copy_number(search, path, destination);
}

static void add_path(Search *search, Path path, size_t start) {
  for (size_t i = 0; i < search->path_count; i++) {
    if (search->paths[i].next == start) return;
  }
  path.next = start;
  if (search->path_count < MOST_PATHS) search->paths[search->path_count++] = path;
}

static NumberUse follow_path(Search *search, Path path) {
  const Body *body = search->body;
  for (; path.next < body->instructions.count && search->steps++ < MOST_STEPS; path.next++) {
    const Meaning *meaning = &body->meanings[path.next];
    if (meaning->category == CATEGORY_PADDING) continue;
    const Block *block = &body->blocks.items[body->instructions.items[path.next].block];
    const Decoded *decoded = body_decoded(body, path.next);
    if (!decoded->has_effects || (block->after_gap && block->first == path.next)) break;
    bool is_read = reads_number(&path, decoded);
    NumberUse use = find_use(search, &path, decoded, is_read);
    if (use != USE_UNKNOWN) return use;
    follow_arguments(search, &path, decoded);
    follow_effects(search, &path, decoded, is_read);
    if (families_are_empty(families_union(path.holders, path.sums)) && !path.slot) break;
    if (is_transfer(meaning->category) && meaning->target.block != UNKNOWN)
      add_path(search, path, body->blocks.items[meaning->target.block].first);
    if (ends_flow(meaning)) break;
  }
  return USE_UNKNOWN;
}

void find_number_use(const Body *body, Number *number) {
  const Decoded *decoded = body_decoded(body, number->end - 1);
  if (!decoded->has_effects || !decoded->operand_count) return;
  Path paths[MOST_PATHS];
  Search search = {.body = body, .number = number, .paths = paths};
  NumberUse use = use_as_operand(body, number->end - 1, decoded);
  if (decoded->category == CATEGORY_MOVE) {
    Path path = {.next = number->end - 1};
    copy_number(&search, &path, decoded->operands);
    if (path.slot || !families_are_empty(path.holders)) add_path(&search, path, number->end);
  }
  for (size_t i = 0; use == USE_UNKNOWN && i < search.path_count; i++) use = follow_path(&search, search.paths[i]);
  if (use == USE_UNKNOWN && search.is_passed && !search.is_read_after_call) use = USE_ADDRESS;
  if (use != USE_ADDRESS || number->value < PAST_ADDRESSES) number->use = use;
}
