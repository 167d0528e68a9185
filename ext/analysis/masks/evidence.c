#include "analysis/masks/evidence.h"

#include <assert.h>

#include "base/hash.h"
#include "formats/native_binary.h"
#include "isa/annotations.h"
#include "isa/class_base.h"
#include "isa/dotnet.h"

bool is_pattern(uint64_t value) {
  if (!value) return true;
  uint64_t run = value >> __builtin_ctzll(value);
  uint64_t repeated = (value & 0xFF) * 0x0101010101010101U >> (__builtin_clzll(value) & ~7);
  return !(run & (run + 1)) || value == repeated || !(value & 0xFFFFFF80FF80FF80U);
}

bool is_round(uint64_t value) {
  return value >> 32 ? value % 100000000 == 0 : value % 10000 == 0 || value % 0x10000 == 0;
}

void mask_number(Body *body, const Number *number) {
  Evidence *evidence = body->evidence;
  assert(number->first < number->end && number->end <= body->instructions.count);
  if (!evidence->masked) evidence->masked = arena_zeros(body->arena, const Number *, body->instructions.count);
  for (uint32_t i = number->first; evidence->masked && i < number->end; i++) evidence->masked[i] = number;
}

uint64_t hash_linked_place(const Body *body, size_t index) {
  if (body->runtime != RUNTIME_NATIVE) return 0;
  const Number *number = is_from_binary(body) ? masked_number(body, index) : NULL;
  return hash_printed_place(body, index) + (number ? hash_mix(1, number->value) : 0);
}

static bool is_hidden_part(const Body *body, size_t index) {
  return (body->meanings[index].numbers & HAS_PLACEHOLDER) || has_hidden_numbers(body, index);
}

// An address can have a part that is small enough to be shown, but seldom its highest, which starts at bit 32.
void mask_hidden_parts(Body *body, const Number *number) {
  if (!(body->meanings[number->first].traits & TRAIT_STARTS_CONSTANT)) return;
  uint32_t hidden = 0;
  for (uint32_t i = number->first; i < number->end; i++) hidden += is_hidden_part(body, i);
  const Decoded *last = body_decoded(body, number->end - 1);
  bool ends_like_address =
      last->operand_count && last->operands[1].shift == 32 && is_hidden_part(body, number->end - 1);
  if (hidden == number->end - number->first || (ends_like_address && number->use != USE_ARITHMETIC))
    mask_number(body, number);
}

// The bits that the instruction puts in its register, in their place. Half of a placeholder stands in for them.
static uint64_t part_of_constant(const Decoded *decoded) {
  uint64_t bits = (uint64_t)decoded->operands[1].value;
  return (bits == PLACEHOLDER ? bits & 0xFFFF : bits) << decoded->operands[1].shift;
}

static void read_built_number(const Body *body, Number *number) {
  const Decoded *first = body_decoded(body, number->first);
  if (!first->operand_count) return;
  number->value = part_of_constant(first);
  for (; number->end < body->instructions.count; number->end++) {
    if (!(body->meanings[number->end].traits & TRAIT_EXTENDS_CONSTANT)) break;
    const Decoded *next = body_decoded(body, number->end);
    if (!next->operand_count || next->operands[0].reg.family != first->operands[0].reg.family ||
        body->instructions.items[number->end].block != body->instructions.items[number->first].block)
      break;
    number->value |= part_of_constant(next);
  }
}

// Of an instruction that has both, the immediate counts and not the displacement.
static void read_printed_number(const Body *body, Number *number) {
  const Decoded *decoded = body_decoded(body, number->first);
  for (const Field *field = decoded->fields; field != decoded->fields + decoded->field_count; field++) {
    if (field->value < LOWEST_ADDRESS || field->value == PLACEHOLDER) continue;
    if (field->kind != FIELD_NUMBER && (field->kind != FIELD_DISPLACEMENT || number->value)) continue;
    number->value = field->value;
    number->is_displacement = field->kind == FIELD_DISPLACEMENT;
  }
}

static bool starts_number(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (meaning->numbers & HAS_LARGE_NUMBER) return meaning->category != CATEGORY_PADDING;
  return (meaning->traits & TRAIT_STARTS_CONSTANT) &&
         (meaning->numbers || (index + 1 < body->instructions.count && (meaning[1].traits & TRAIT_EXTENDS_CONSTANT)));
}

static bool is_named(const Body *body, const Number *number) {
  if (number->is_displacement || !is_annotated(body, number->first)) return false;
  bool has_parts = number->end > number->first + 1;
  return (has_parts || (number->value >= LOWEST_ADDRESS && !is_pattern(number->value))) &&
         names_handle(body, number->first);
}

static bool is_wholly_placeholders(const Body *body, const Number *number) {
  for (uint32_t i = number->first; i < number->end; i++) {
    if (!(body->meanings[i].numbers & HAS_PLACEHOLDER)) return false;
  }
  return body->meanings[number->first].traits & TRAIT_STARTS_CONSTANT;
}

// HotSpot's code is full of masks and of small negative numbers, such as the reason for a trap.
static bool is_no_unnamed_address(uint64_t value) {
  return value >> 16 == 0xFFFF || value >> 48 || (!(value >> 32) && is_pattern(value));
}

static Number read_number(const Body *body, uint32_t index) {
  Number number = {.first = index, .end = index + 1};
  (body->meanings[index].traits & TRAIT_STARTS_CONSTANT ? read_built_number : read_printed_number)(body, &number);
  if (is_wholly_placeholders(body, &number)) {
    number.value = PLACEHOLDER;
  } else if (is_named(body, &number)) {
    number.use = USE_ADDRESS;
  } else if (body->runtime == RUNTIME_JVM ? is_no_unnamed_address(number.value)
                                          : is_beyond_layout(body, number.value)) {
    number.use = USE_ARITHMETIC;
  } else if (number.value >= LOWEST_ADDRESS && !number.is_displacement) {
    find_number_use(body, &number);
  }
  return number;
}

// A compressed class or object may be any number at all. Where it is null, it is yet to be patched in.
static Number read_named_constant(const Body *body, uint32_t index) {
  Number number = {.first = index, .end = index + 1, .use = USE_ADDRESS};
  const Field *field = find_field(body_decoded(body, index), FIELD_NUMBER);
  if (body->meanings[index].traits & TRAIT_STARTS_CONSTANT) {
    read_built_number(body, &number);
  } else if (field && field->value) {
    number.value = field->value;
  } else {
    number.end = index;
  }
  return number;
}

static bool repeats_base(const Body *body, const Number *known, uint32_t index) {
  if (!known->value || known->end != known->first + 1 || !(body->meanings[index].numbers & HAS_ALIGNED_NUMBER))
    return false;
  const Instruction *first = &body->instructions.items[known->first];
  const Instruction *again = &body->instructions.items[index];
  return text_equal(first->operands, again->operands) && text_equal(first->mnemonic, again->mnemonic);
}

// Empty if the instruction starts none. `known` is the last that surely held the base of classes, if any did.
static Number find_number(const Body *body, uint32_t index, const Number *known) {
  const Field *stub = body->runtime == RUNTIME_NATIVE ? find_stub_number(body, index) : NULL;
  if (stub) return (Number){stub->value, index, index + 1, .use = USE_ADDRESS};
  if (body->runtime != RUNTIME_JVM) return starts_number(body, index) ? read_number(body, index) : (Number){0};
  if (names_constant(body, index)) return read_named_constant(body, index);
  if (follows_from_layout(body, index)) return (Number){0};
  uint32_t end = (uint32_t)end_of_page_address(body, index);
  if (end != index) return (Number){.first = index, .end = end, .use = USE_ADDRESS};
  if (repeats_base(body, known, index))
    return (Number){known->value, index, index + 1, USE_CLASS_BASE, .may_be_class_base = true};
  ClassBase found = may_hold_class_base(body, index) ? find_class_base(body, index) : (ClassBase){0};
  Number base = {found.base, found.first, found.end, found.is_sure ? USE_CLASS_BASE : USE_UNKNOWN,
                 .may_be_class_base = true};
  if (found.is_sure || !starts_number(body, index)) return base;
  Number number = read_number(body, index);
  return number.use == USE_ADDRESS || found.first == found.end ? number : base;
}

// Whether the number is compared, and a branch then skips the call that ends the process. A profile or a disassembler
// may not know the name of that, and then the number must be one that the frame was given on entry.
static bool is_checked_cookie(const Body *body, const Number *number, bool is_in_frame) {
  enum { FARTHEST = 2 }; // arm64 loads the frame's copy in between
  size_t at = number->end - 1;
  size_t end = MIN_OF(at + FARTHEST + 1, body->instructions.count);
  while (at < end && body->meanings[at].category == CATEGORY_MOVE) at++;
  if (at == end || at + 2 >= body->instructions.count) return false;
  const Meaning *check = &body->meanings[at];
  if (check->category != CATEGORY_COMPARE || check[1].category != CATEGORY_BRANCH) return false;
  const Decoded *holder = body_decoded(body, number->end - 1);
  if (at >= number->end && !(holder->operand_count && holder->operands[0].kind == OPERAND_REGISTER &&
                             families_have(&body_decoded(body, at)->reads, holder->operands[0].reg.family)))
    return false;
  // The helper's address may have to be loaded first.
  enum { LONGEST_SET_UP = 4 };
  size_t call = at + 2;
  end = MIN_OF(call + LONGEST_SET_UP, body->instructions.count - 1);
  while (call < end && body->meanings[call].category == CATEGORY_MOVE) call++;
  const Meaning *failure = &body->meanings[call];
  if (failure->category != CATEGORY_CALL) return false;
  if (failure->callee.data) return is_cookie_failure(failure->callee);
  return is_in_frame && call == at + 2 && !(failure->traits & TRAIT_INDIRECT) && check[1].target.block != UNKNOWN &&
         body->blocks.items[check[1].target.block].first == call + 1;
}

static void find_cookie(const Body *body, Number *numbers, size_t count) {
  const Number *stored = numbers;
  while (stored != numbers + count && !stored->is_stored_on_entry) stored++;
  const Number *cookie = numbers;
  for (; cookie != numbers + count; cookie++) {
    bool is_in_frame = stored != numbers + count && stored->value == cookie->value;
    bool may_be_cookie = cookie->use == USE_UNKNOWN && cookie->value != PLACEHOLDER && !cookie->is_displacement;
    if (may_be_cookie && is_checked_cookie(body, cookie, is_in_frame)) break;
  }
  for (size_t i = 0; cookie != numbers + count && i < count; i++) {
    if (numbers[i].value == cookie->value && numbers[i].use == USE_UNKNOWN) numbers[i].use = USE_COOKIE;
  }
}

void find_evidence(Body *body) {
  Evidence found = {0};
  Number class_base = {0};
  for (uint32_t i = 0; i < body->instructions.count; i++) {
    found.kinds |= body->meanings[i].numbers;
    if (found.numbers.count && i < vector_last(&found.numbers)->end) continue;
    Number number = find_number(body, i, &class_base);
    if (number.use == USE_CLASS_BASE) class_base = number;
    if (number.first < number.end) arena_push(body->arena, &found.numbers, number);
  }
  if (!found.kinds && !found.numbers.count) return;
  body->evidence = arena_array(body->arena, Evidence, 1);
  if (!body->evidence) return;
  *body->evidence = found;
  if (!found.numbers.count) return;
  if (body->runtime != RUNTIME_JVM) find_cookie(body, found.numbers.items, found.numbers.count);
  for (size_t i = 0; i < found.numbers.count; i++) {
    const Number *number = &found.numbers.items[i];
    if (number->use >= USE_ADDRESS) {
      mask_number(body, number);
    } else {
      mask_hidden_parts(body, number);
    }
  }
}
