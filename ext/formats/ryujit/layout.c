// Offsets and sizes: fills in those that follow from the printed ones, and checks them against the footer.
#include "formats/ryujit/ryujit.h"

enum { ARM64_INSTRUCTION_SIZE = 4 };

static int32_t narrow(int64_t value) {
  return value >= 0 && value <= INT32_MAX ? (int32_t)value : UNKNOWN;
}

static int32_t distance(int64_t from, int64_t to) {
  return from == UNKNOWN || to == UNKNOWN ? UNKNOWN : narrow(to - from);
}

static int32_t advance(int32_t offset, int32_t size) {
  return offset == UNKNOWN || size == UNKNOWN ? UNKNOWN : narrow((int64_t)offset + size);
}

static bool is_padding(const Instruction *instruction) {
  return text_equal(instruction->mnemonic, LITERAL("align"));
}

// `align [6 bytes for IG04]`
static int32_t padding_size(const Instruction *instruction) {
  Text operands = instruction->operands;
  return is_padding(instruction) && text_take(&operands, LITERAL("[")) ? text_take_int32(&operands) : UNKNOWN;
}

// A line of arm64 is four bytes, unless it stands for two instructions. The total tells whether any does.
static bool has_fixed_width(const Body *body) {
  if (body->arch != ARCH_ARM64 || body->listing->extent != EXTENT_WHOLE) return false;
  int64_t total = 0;
  for (size_t i = 0; i < body->instructions.count; i++) {
    int32_t padding = padding_size(&body->instructions.items[i]);
    total += padding == UNKNOWN ? ARM64_INSTRUCTION_SIZE : padding;
  }
  return total == body->listing->size;
}

static void size_instructions(Body *body, int32_t end, bool fixed_width) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    Instruction *instruction = &body->instructions.items[i];
    const Instruction past_end = {.block = instruction->block, .offset = end, .address = UNKNOWN};
    const Instruction *next = i + 1 < body->instructions.count ? instruction + 1 : &past_end;
    if (next->block != instruction->block && body->blocks.items[next->block].after_gap) continue;
    int32_t size = distance(instruction->offset, next->offset);
    if (size == UNKNOWN) size = distance(instruction->address, next->address);
    if (size == UNKNOWN) size = padding_size(instruction);
    if (size == UNKNOWN) size = instruction->size;
    instruction->size = size == UNKNOWN && fixed_width ? ARM64_INSTRUCTION_SIZE : size;
  }
}

static int32_t sum_of_instructions(const Body *body, const Block *block) {
  int32_t sum = 0;
  for (size_t i = 0; i < block->count; i++) sum = advance(sum, body->instructions.items[block->first + i].size);
  return sum;
}

static void size_block(Body *body, Block *block, int32_t next_offset) {
  int32_t spanned = distance(block->offset, next_offset);
  if (block->offset != UNKNOWN && next_offset != UNKNOWN && spanned == UNKNOWN) {
    body_add_problem(body, (size_t)MAX_OF(block->line, 0), PROBLEM_MISMATCH,
                     "%.*s starts at %d, but what follows it at %d", TEXT_ARGS(block->label), block->offset,
                     next_offset);
  }
  if (block->size == UNKNOWN) block->size = spanned;
}

static void place_instructions(Body *body, const Block *block) {
  int32_t offset = block->offset;
  for (size_t i = 0; i < block->count; i++) {
    Instruction *instruction = &body->instructions.items[block->first + i];
    if (instruction->offset == UNKNOWN) instruction->offset = offset;
    offset = advance(instruction->offset, instruction->size);
  }
}

bool ryujit_size_suits(const Listing *listing, Arch arch) {
  return arch != ARCH_ARM64 || listing->size <= 0 || listing->size % ARM64_INSTRUCTION_SIZE == 0;
}

static int32_t stated_count(const Listing *listing) {
  return listing->states_count ? atomic_load_explicit(&listing->instruction_count, memory_order_relaxed) : UNKNOWN;
}

bool ryujit_count_agrees(const Listing *listing, Arch arch, size_t instructions, size_t padding) {
  int32_t stated = stated_count(listing);
  // Versions of the JIT differ in whether they count padding. For two targets it counts as one what takes several
  // lines, such as loading a constant.
  size_t least = arch == ARCH_RISCV64 || arch == ARCH_LOONGARCH64 ? 0 : instructions - padding;
  return stated < 0 || ((size_t)stated >= least && (size_t)stated <= instructions);
}

static void check_totals(Body *body) {
  const Listing *listing = body->listing;
  size_t footer = text_count_char(text_head(body->text, listing->code_end), '\n');
  int32_t total = 0;
  for (size_t i = 0; i < body->blocks.count; i++) total = advance(total, body->blocks.items[i].size);
  if (body->blocks.count && total != UNKNOWN && total != listing->size) {
    body_add_problem(body, footer, PROBLEM_MISMATCH, "the groups add up to %d bytes, but the footer says %d", total,
                     listing->size);
  }
  if (!ryujit_size_suits(listing, body->arch)) {
    body_add_problem(body, footer, PROBLEM_MISMATCH, "the footer says %d bytes, which no arm64 code has",
                     listing->size);
  }
  size_t rows = body->instructions.count;
  size_t padding_rows = 0;
  for (size_t i = 0; i < rows; i++) padding_rows += is_padding(&body->instructions.items[i]);
  if (!ryujit_count_agrees(listing, body->arch, rows, padding_rows)) {
    body_add_problem(body, footer, PROBLEM_MISMATCH, "there are %d instructions, but the footer says %d", (int)rows,
                     stated_count(listing));
  }
}

static bool prints_layout(const Body *body) {
  for (size_t i = 0; i < body->blocks.count; i++) {
    const Block *block = &body->blocks.items[i];
    if (block->offset != UNKNOWN || block->size != UNKNOWN) return true;
    const Instruction *first = block->count ? &body->instructions.items[block->first] : NULL;
    if (first && (first->offset != UNKNOWN || first->address != UNKNOWN || first->size != UNKNOWN)) return true;
  }
  return false;
}

static void place_blocks(Body *body, bool fixed_width) {
  bool is_whole = body->listing->extent == EXTENT_WHOLE;
  int32_t end = is_whole ? body->listing->size : UNKNOWN;
  size_instructions(body, end, fixed_width);
  int32_t offset = is_whole ? 0 : UNKNOWN;
  for (size_t i = 0; i < body->blocks.count; i++) {
    Block *block = &body->blocks.items[i];
    const Block *next = i + 1 < body->blocks.count ? block + 1 : NULL;
    bool may_be_partial = !is_whole && (!next || next->after_gap || !block->label.data);
    if (block->offset == UNKNOWN && block->count) block->offset = body->instructions.items[block->first].offset;
    if (!may_be_partial) size_block(body, block, next ? next->offset : end);
    if (block->size == UNKNOWN && !may_be_partial) block->size = sum_of_instructions(body, block);
    if (block->offset == UNKNOWN && !block->after_gap) block->offset = offset;
    offset = advance(block->offset, block->size);
    if (block->label.data || is_whole) place_instructions(body, block);
  }
}

void ryujit_work_out_layout(Body *body) {
  // Diffable output has no figures. The few that would still follow, such as an empty group's size, mislead a sum.
  bool fixed_width = has_fixed_width(body);
  if (fixed_width || prints_layout(body)) place_blocks(body, fixed_width);
  if (body->listing->extent == EXTENT_WHOLE) check_totals(body);
}
