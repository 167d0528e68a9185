#include "formats/native_binary.h"

#include "base/hash.h"
#include "formats/objdump/objdump.h"
#include "isa/action.h"
#include "isa/numbers.h"
#include "isa/syntax/places.h"

bool is_from_binary(const Body *body) {
  return body->listing->traits->format == &objdump_format;
}

// By the program counter, by a relocation, or in a program at a fixed address by any number.
bool may_hide_data(const Listing *listing, Text code) {
  const Traits *traits = listing->traits;
  if (traits->format != &objdump_format) return false;
  if (!code.data || (traits->dialect & (OBJDUMP_AT_FIXED_ADDRESS | OBJDUMP_NO_ADDRESSES))) return true;
  if (traits->arch != ARCH_X64 && traits->arch != ARCH_ARM64) return true;
  while (code.length) {
    Text line = text_take_line(&code);
    if (text_is_one_of(line, "*rip* *adr* *ldr*<* *R_*_* *_REL*") && !text_contains(line, LITERAL("_PLT32")))
      return true;
  }
  return false;
}

bool is_beyond_layout(const Body *body, uint64_t value) {
  enum { FARTHEST_DATA = 64 << 20 };
  if (!is_from_binary(body)) return false;
  if (!(body->listing->traits->dialect & OBJDUMP_AT_FIXED_ADDRESS) || value < LOWEST_FIXED_ADDRESS) return true;
  uint64_t code = (uint64_t)body->instructions.items[0].address;
  return MAX_OF(value, code) - MIN_OF(value, code) > FARTHEST_DATA;
}

const Field *find_absolute_address(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  if (!(meaning->numbers & HAS_PLAIN_ADDRESS) || meaning->target.spelling.data || !is_from_binary(body) ||
      isa_of(body) != &isa_x86)
    return NULL;
  const Decoded *decoded = body_decoded(body, index);
  const Operand *memory = find_operand(decoded, OPERAND_MEMORY);
  return memory && !memory->reg.of ? find_field(decoded, FIELD_ADDRESS) : NULL;
}

static const Placement *placement_of(const Listing *listing) {
  return listing->extras->context;
}

static bool share_binary(const Listing *a, const Listing *b) {
  return a->file == b->file && a->traits->format == b->traits->format &&
         text_equal(placement_of(a)->binary, placement_of(b)->binary);
}

// A binary's listings follow each other, in the order of their addresses.
Text function_at(const Body *body, const Listing *listings, size_t count, uint64_t address) {
  while (count) {
    const Listing *middle = listings + count / 2;
    bool is_ours = share_binary(middle, body->listing);
    if (is_ours && (uint64_t)placement_of(middle)->start == address) return listing_name(middle);
    bool is_before = is_ours ? (uint64_t)placement_of(middle)->start < address : middle < body->listing;
    if (is_before) listings = middle + 1;
    count = is_before ? (count - 1) / 2 : count / 2;
  }
  return NO_TEXT;
}

static bool is_plt_stub(const Body *body) {
  return is_from_binary(body) && text_ends(listing_name(body->listing), LITERAL("@plt"));
}

const Field *find_stub_number(const Body *body, size_t index) {
  if (index != 1 || body->meanings[index].category != CATEGORY_STACK || !is_plt_stub(body)) return NULL;
  return find_field(body_decoded(body, index), FIELD_NUMBER);
}

static bool names_cold_part(Text name) {
  return text_contains(name, LITERAL(".cold"));
}

bool is_cold_part(const Body *body) {
  return names_cold_part(listing_name(body->listing));
}

// A tail call goes to a function's start. Where symbols are stripped, any other place may be a part of this function.
bool may_leave_for_own_part(const Body *body, size_t index) {
  if (body->runtime != RUNTIME_NATIVE) return false;
  Text place = bracketed_symbol(body->instructions.items[index].operands);
  if (names_cold_part(place)) return true;
  bool follows_epilog = body->meanings[index].category == CATEGORY_JUMP && index &&
                        (body->meanings[index - 1].traits & TRAIT_MOVES_STACK_POINTER);
  return place.length && !name_at_start(place).data && !follows_epilog && is_from_binary(body) && !is_plt_stub(body);
}

uint64_t hash_printed_place(const Body *body, size_t index) {
  uint64_t hash = hash_linked_symbol(body, index);
  const Meaning *meaning = &body->meanings[index];
  if (!is_from_binary(body) || meaning->target.spelling.data) return hash;
  const Field *address = find_absolute_address(body, index);
  Text unnamed = meaning->callee.data ? NO_TEXT : bracketed_symbol(body->instructions.items[index].operands);
  if (address) hash = hash_mix(hash, address->value);
  return unnamed.length ? hash_mix(hash, hash_text(unnamed)) : hash;
}
