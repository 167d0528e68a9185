// A prolog is the JIT's own group, or else the straight run of code around the first step of the stack pointer. An
// epilog is what leads up to a return or a tail call. Compilers put other work in both, such as moving the arguments
// to their homes, so each instruction is judged by the values that it handles.
#include "analysis/flow/frame_code.h"

#include "analysis/flow/unseen_flow.h"
#include "base/hash.h"
#include "isa/convention.h"

typedef struct {
  const Body *body;
  FrameCode *frame;
  Families passed; // the registers of arguments and results, which nobody saves
  Families saved, written;
  // What the prolog made from nothing but constants and the frame's address, and which of it is a zero or an address.
  Families made, zeros, addresses;
} Scan;

static bool is_empty(Families set) {
  return !(set.bits[0] | set.bits[1]);
}

static bool overlap(Families a, Families b) {
  return (a.bits[0] & b.bits[0]) | (a.bits[1] & b.bits[1]);
}

static Families assign(Families set, Families members, bool belong) {
  return belong ? families_union(set, members) : families_without(set, members);
}

static Families frame_bases_in(const Body *body, const Decoded *decoded) {
  Families bases = {{0}};
  for (size_t i = 0; i < decoded->operand_count; i++) {
    if (is_frame_base(body, decoded->operands[i].reg)) families_add(&bases, decoded->operands[i].reg.family);
  }
  return bases;
}

// Only a JIT says whether it keeps one.
static bool sets_frame_pointer(const Body *body, const Decoded *decoded) {
  const Operand *operands = decoded->operands;
  return (body->has_frame_pointer || !body->has_groups) && decoded->operand_count >= 2 &&
         operands[0].kind == OPERAND_REGISTER && operands[0].access == ACCESS_WRITE &&
         has_role(operands[0].reg, ROLE_FRAME_POINTER) && has_role(operands[1].reg, ROLE_STACK_POINTER);
}

// A store far below the stack pointer only makes sure that the page is there.
static bool probes_stack(const Decoded *decoded) {
  enum { PAGE = 4096 };
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  return memory && has_role(memory->reg, ROLE_STACK_POINTER) && memory->has_value && memory->value <= -PAGE;
}

// Stores registers that still hold the caller's values.
static bool note_saves(Scan *scan, const Decoded *decoded) {
  Families stored = {{0}};
  int32_t count = 0;
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->kind == OPERAND_MEMORY) continue;
    if (operand->kind != OPERAND_REGISTER || operand->reg.family == NO_FAMILY ||
        has_role(operand->reg, ROLE_STACK_POINTER))
      return false;
    families_add(&stored, operand->reg.family);
    count++;
  }
  if (!count || overlap(stored, families_union(scan->written, scan->passed))) return false;
  scan->saved = families_union(scan->saved, stored);
  scan->frame->saved_registers += count;
  return true;
}

static bool has_zero_operand(const Decoded *decoded) {
  for (const Operand *operand = decoded->operands; operand != decoded->operands + decoded->operand_count; operand++) {
    if (operand->kind == OPERAND_IMMEDIATE && operand->has_value && !operand->value) return true;
    if (operand->kind == OPERAND_REGISTER && operand->reg.of && operand->reg.family == NO_FAMILY) return true;
  }
  return false;
}

// As `xor eax, eax` does.
static bool cancels_itself(const Decoded *decoded) {
  if (decoded->operand_count < 2 || decoded->category != CATEGORY_ARITHMETIC || (decoded->traits & TRAIT_ADDS))
    return false;
  for (size_t i = 0; i < decoded->operand_count; i++) {
    const Operand *operand = &decoded->operands[i];
    if (operand->kind != OPERAND_REGISTER || operand->reg.family != decoded->operands[0].reg.family) return false;
  }
  return true;
}

// For a store of made values to the frame. A JIT's prolog holds none of the program's own, and a compiler's may.
static bool note_initialisation(Scan *scan, size_t index) {
  const Decoded *decoded = body_decoded(scan->body, index);
  bool stores_constant =
      has_zero_operand(decoded) && (scan->body->has_groups || !find_operand(decoded, OPERAND_IMMEDIATE));
  bool zeroes = stores_constant || overlap(decoded->reads, scan->zeros);
  scan->frame->zeroing_instructions += zeroes;
  if (zeroes) scan->frame->zeroing_mnemonics += hash_text(scan->body->instructions.items[index].mnemonic);
  return zeroes || (scan->body->has_groups && !find_operand(decoded, OPERAND_IMMEDIATE));
}

// Says whether the instruction only makes a value, which may yet turn out to be for the frame.
static bool scan_prolog_instruction(Scan *scan, size_t index) {
  const Body *body = scan->body;
  const Meaning *meaning = &body->meanings[index];
  const Decoded *decoded = body_decoded(body, index);
  bool *is_frame_code = &scan->frame->is_frame_code[index];
  Families bases = frame_bases_in(body, decoded);
  bool cancels = cancels_itself(decoded);
  bool reads_only_made = decoded->has_effects && !meaning->reads_memory && meaning->category != CATEGORY_CALL &&
                         (cancels || is_empty(families_without(decoded->reads, families_union(scan->made, bases))));
  bool reads_address = !is_empty(bases) || overlap(decoded->reads, scan->addresses);
  bool stores_to_stack = meaning->writes_memory == 1 && meaning->uses_stack == 1 && !meaning->reads_memory;
  if (stores_to_stack && (probes_stack(decoded) || note_saves(scan, decoded))) {
    *is_frame_code = true;
  } else if (moves_stack_pointer(body, index)) {
    bool pushes_value = meaning->writes_memory == 1 && !body->has_groups &&
                        (!find_operand(decoded, OPERAND_REGISTER) ||
                         families_have(&scan->written, find_operand(decoded, OPERAND_REGISTER)->reg.family));
    *is_frame_code = !pushes_value && meaning->reads_memory != 1;
    scan->frame->stack_steps += *is_frame_code;
  } else if (sets_frame_pointer(body, decoded)) {
    *is_frame_code = scan->frame->sets_frame_pointer = true;
  } else if (meaning->writes_memory == 1 && reads_only_made && reads_address) {
    *is_frame_code = note_initialisation(scan, index);
  }
  bool makes = reads_only_made && !meaning->writes_memory && !*is_frame_code;
  scan->written = families_union(scan->written, decoded->writes);
  if (*is_frame_code) return false;
  scan->made = assign(scan->made, decoded->writes, makes);
  scan->zeros = assign(scan->zeros, decoded->writes, makes && (cancels || has_zero_operand(decoded)));
  scan->addresses = assign(scan->addresses, decoded->writes, makes && reads_address);
  return makes;
}

// The values that the frame's code reads are part of it, and so is a loop around its stores.
static void scan_prolog(Scan *scan, size_t first, size_t end, bool *makes_value) {
  const Body *body = scan->body;
  bool *is_frame_code = scan->frame->is_frame_code;
  for (size_t i = first; i < end; i++) makes_value[i] = scan_prolog_instruction(scan, i);
  Families needed = {{0}};
  for (size_t i = end; i-- > first;) {
    const Decoded *decoded = body_decoded(body, i);
    bool loops = decoded->category == CATEGORY_BRANCH && scan->frame->zeroing_instructions;
    is_frame_code[i] |= makes_value[i] && (loops || overlap(decoded->writes, needed));
    needed = families_without(needed, decoded->writes);
    if (is_frame_code[i] && !moves_stack_pointer(body, i)) needed = families_union(needed, decoded->reads);
  }
}

static bool ends_straight_run(const Meaning *meaning) {
  return is_transfer(meaning->category) || ends_flow(meaning);
}

static void find_prolog(const Body *body, size_t *first, size_t *end) {
  *first = 0;
  if (body->has_groups) {
    *end = body->has_prolog_group ? body->blocks.items[0].count : 0;
    return;
  }
  size_t count = body->instructions.count;
  for (*end = 0; *end < count && !moves_stack_pointer(body, *end); ++*end) {
    if (ends_straight_run(&body->meanings[*end])) *first = *end + 1;
  }
  if (*end == count) *first = count;
  while (*end < count && !ends_straight_run(&body->meanings[*end])) ++*end;
}

// Nothing falls into a funclet's prolog, which is a group of its own, and which starts by making a frame.
static void mark_funclet_prologs(const Body *body, FrameCode *frame) {
  for (size_t i = 1; i < body->blocks.count; i++) {
    const Block *block = &body->blocks.items[i];
    if (block->kind != BLOCK_FUNCLET || !block->count || !moves_stack_pointer(body, block->first)) continue;
    uint32_t length = 0;
    while (length < block->count && !ends_straight_run(&body->meanings[block->first + length])) length++;
    if (length < block->count) continue;
    memset(frame->is_frame_code + block->first, true, length);
    frame->funclets++;
    frame->funclet_instructions += (int32_t)length;
  }
}

// A load is a restore if nothing touches the register from there to the exit. A poll may stand before the return.
static bool scan_epilog(const Scan *scan, size_t exit) {
  const Body *body = scan->body;
  size_t first = body->has_groups ? body->blocks.items[body->instructions.items[exit].block].first : 0;
  Families unrestored = scan->saved;
  bool has_code = false;
  for (size_t i = exit; i-- > first && !scan->frame->is_frame_code[i];) {
    const Meaning *meaning = &body->meanings[i];
    bool is_poll = meaning->category == CATEGORY_BRANCH && i + 1 == exit;
    if (ends_straight_run(meaning) && !is_poll) break;
    if (is_poll) unrestored = (Families){{0}};
    const Decoded *decoded = body_decoded(body, i);
    bool restores = meaning->category == CATEGORY_MOVE && meaning->uses_stack == 1 && meaning->reads_memory == 1 &&
                    overlap(decoded->writes, unrestored);
    scan->frame->is_frame_code[i] = restores || (moves_stack_pointer(body, i) && meaning->writes_memory != 1);
    has_code |= scan->frame->is_frame_code[i];
    Families reads = families_without(decoded->reads, frame_bases_in(body, decoded));
    unrestored = families_without(unrestored, families_union(reads, decoded->writes));
  }
  return has_code;
}

static bool is_exit(const Meaning *meaning) {
  return meaning->category == CATEGORY_RETURN ||
         (meaning->category == CATEGORY_JUMP && meaning->target.block == UNKNOWN);
}

static bool start_scan(const Body *body, FrameCode *frame, Scan *scan) {
  *frame = (FrameCode){.is_frame_code = arena_zeros(body->arena, bool, body->instructions.count)};
  size_t first = 0;
  size_t end = 0;
  find_prolog(body, &first, &end);
  bool *makes_value = arena_array(body->arena, bool, end);
  if (body->arena->failed) return false;
  Convention convention = convention_of(body);
  Families passed = families_union(convention.arguments, convention.results);
  *scan = (Scan){body, frame, .passed = families_without(passed, convention.preserved)};
  scan_prolog(scan, first, end, makes_value);
  return true;
}

int32_t count_saved_registers(const Body *body) {
  FrameCode frame;
  Scan scan;
  return start_scan(body, &frame, &scan) && has_convention(body) ? frame.saved_registers : UNKNOWN;
}

bool find_frame_code(const Body *body, FrameCode *frame) {
  Scan scan;
  if (!start_scan(body, frame, &scan)) return false;
  mark_funclet_prologs(body, frame);
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (is_exit(&body->meanings[i])) frame->epilogs += scan_epilog(&scan, i);
  }
  return !body->arena->failed;
}
