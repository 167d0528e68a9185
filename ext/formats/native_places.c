// Where the branches of disassembled code go, and the basic blocks that follow from it.
#include "formats/native_places.h"

#include "base/hash.h"
#include "base/hash_map.h"
#include "formats/native_code.h"
#include "isa/syntax/places.h"

typedef struct {
  int64_t position;
  uint32_t instruction;
} Position;

// Branches name addresses. Where none is printed, as in perf's --stdio2, they name offsets.
typedef struct {
  const Body *body;
  Position *places; // by position
  size_t count;
  bool by_offset;
  HashMap labels; // to a block, plus one
} Places;

typedef struct {
  Text spelling;       // unknown if the instruction names no place
  int64_t position;    // or UNKNOWN
  int64_t instruction; // or UNKNOWN
} Destination;

static int compare_positions(const void *a, const void *b) {
  int64_t left = ((const Position *)a)->position;
  int64_t right = ((const Position *)b)->position;
  return (left > right) - (left < right);
}

static bool places_init(Places *places, const Body *body) {
  *places = (Places){body, arena_array(body->arena, Position, body->instructions.count), .by_offset = true};
  if (!places->places || !hash_map_init(&places->labels, body->arena, body->blocks.count)) return false;
  const Instruction *all = body->instructions.items;
  for (size_t i = 0; places->by_offset && i < body->instructions.count; i++)
    places->by_offset = all[i].address == UNKNOWN;
  bool rises = true;
  int64_t previous = INT64_MIN;
  Position *next = places->places;
  const bool by_offset = places->by_offset;
  for (size_t i = 0, count = body->instructions.count; i < count; i++) {
    int64_t position = by_offset ? all[i].offset : all[i].address;
    if (position == UNKNOWN) continue;
    rises &= position >= previous;
    previous = position;
    *next++ = (Position){position, (uint32_t)i};
  }
  places->count = (size_t)(next - places->places);
  if (!rises) qsort(places->places, places->count, sizeof(Position), compare_positions);
  for (uint32_t i = 0; i < body->blocks.count; i++) {
    Text label = body->blocks.items[i].label;
    if (label.data) *hash_map_slot(&places->labels, hash_text(label)) = i + 1;
  }
  return true;
}

static int64_t instruction_at(const Places *places, int64_t position) {
  if (!places->count) return UNKNOWN;
  // Without the branches of bsearch, which could not be predicted.
  const Position *found = places->places;
  for (size_t left = places->count; left > 1; left -= left / 2)
    found += found[left / 2].position <= position ? left / 2 : 0;
  return found->position == position ? (int64_t)found->instruction : UNKNOWN;
}

static int64_t read_position(const Places *places, const Instruction *instruction, const Place *place) {
  Text comment = instruction->comment;
  if (place->number == UNKNOWN) return UNKNOWN;
  // LLVM prints a displacement, and the address as a comment.
  if (!place->has_radix && text_starts(comment, LITERAL("0x"))) return text_take_address(&comment);
  if (!place->is_immediate) return place->is_negative ? UNKNOWN : place->number;
  if (places->by_offset) return UNKNOWN;
  // Capstone's number is an address, or a displacement if it was not told where the code lies.
  enum { FARTHEST_BRANCH = 1 << 27 };
  uint64_t bytes = (uint64_t)place->number;
  bool is_displacement =
      place->is_negative || (bytes <= FARTHEST_BRANCH && instruction_at(places, place->number) == UNKNOWN);
  if (!is_displacement) return place->number;
  if (instruction->address == UNKNOWN) return UNKNOWN;
  return (int64_t)((uint64_t)instruction->address + (place->is_negative ? 0 - bytes : bytes));
}

// Where no addresses are shown, a branch still has objdump's `<name+0x10>`.
static int64_t offset_in_symbol(const Body *body, Text symbol) {
  if (text_last(symbol) != '>') return UNKNOWN;
  symbol = text_from(text_head(symbol, symbol.length - 1), 1);
  Text stem = symbol_without_offset(symbol);
  Text name = listing_name(body->listing);
  if (!name.length || !(text_equal(stem, name) || text_equal(symbol_without_default_version(stem), name)))
    return UNKNOWN;
  Text offset = text_from(symbol, stem.length);
  return !offset.length ? 0 : text_take(&offset, LITERAL("+")) ? text_take_address(&offset) : UNKNOWN;
}

// Most branches have the one operand `4011a0 <main+0x10>`, or in HotSpot's code `0x7f462cec81d2`.
static int64_t plain_position(const Places *places, const Instruction *instruction) {
  Text operands = instruction->operands;
  if (places->by_offset || !places->body->takes_shortcuts || text_at(instruction->comment, 0) == '0') return UNKNOWN;
  bool has_radix = text_starts(operands, LITERAL("0x"));
  int64_t position = text_take_address(&operands);
  bool is_plain = operands.length ? text_starts(operands, LITERAL(" <")) && text_last(operands) == '>' : has_radix;
  return is_plain ? position : UNKNOWN;
}

static Destination find_destination(const Places *places, const Instruction *instruction, const Mnemonic *mnemonic) {
  const Body *body = places->body;
  int64_t position = plain_position(places, instruction);
  if (position != UNKNOWN) return (Destination){instruction->operands, position, instruction_at(places, position)};
  Ending ending = find_ending(body, mnemonic->category, mnemonic->traits, instruction->operands);
  Destination destination = {ending.text, UNKNOWN, UNKNOWN};
  if (!ending.text.length) return destination;
  Place place = read_place(ending.text);
  Text label = place.word.data == place.symbol.data ? name_at_start(place.symbol) : place.word;
  uint32_t labelled = is_upper(text_at(label, 0)) ? *hash_map_slot(&places->labels, hash_text(label)) : 0;
  if (labelled) {
    uint32_t first = body->blocks.items[labelled - 1].first;
    if (first < body->instructions.count) destination.instruction = first;
  } else {
    destination.position = places->by_offset && place.symbol.data ? offset_in_symbol(body, place.symbol)
                                                                  : read_position(places, instruction, &place);
  }
  if (destination.position != UNKNOWN) destination.instruction = instruction_at(places, destination.position);
  return destination;
}

static bool ends_block(Category category) {
  return category == CATEGORY_BRANCH || category == CATEGORY_JUMP || category == CATEGORY_RETURN;
}

// Over half of all instructions, for which that spares a look into the table.
static bool surely_goes_on(const Body *body, Text mnemonic) {
  char first = text_at(mnemonic, 0);
  return (first == 'm' || first == 'p' || first == 't') && body->arch == ARCH_X64 && body->takes_shortcuts;
}

static bool *find_leaders(Body *body, MeaningMemo *memo) {
  Places places;
  bool *leads = arena_zeros(body->arena, bool, body->instructions.count + 1);
  if (!leads || !places_init(&places, body)) return NULL;
  bool after_trap = false;
  for (size_t i = 0; i < body->instructions.count; i++) {
    const Instruction *instruction = &body->instructions.items[i];
    if (!after_trap && surely_goes_on(body, instruction->mnemonic)) continue;
    const Mnemonic *mnemonic = isa_mnemonic(memo, body, instruction->mnemonic);
    Category category = mnemonic->category;
    // A run of traps, with which HotSpot pads, stays one block.
    leads[i] |= after_trap && category != CATEGORY_TRAP;
    after_trap = category == CATEGORY_TRAP;
    if (!ends_block(category)) continue;
    leads[i + 1] = true;
    int64_t target =
        category == CATEGORY_RETURN ? UNKNOWN : find_destination(&places, instruction, mnemonic).instruction;
    if (target != UNKNOWN) leads[target] = true;
  }
  return leads;
}

void split_into_basic_blocks(Body *body, MeaningMemo *memo) {
  const bool *leads = body->instructions.count ? find_leaders(body, memo) : NULL;
  if (!leads) return;
  const Block *printed = body->blocks.items;
  size_t printed_count = body->blocks.count;
  size_t most = printed_count;
  for (size_t i = 0; i < body->instructions.count; i++) most += leads[i];
  Block *blocks = arena_array(body->arena, Block, most);
  if (!blocks) return;
  body->blocks.items = blocks;
  body->blocks.capacity = most;
  body->blocks.count = 0;
  for (const Block *whole = printed; whole != printed + printed_count; whole++) {
    Block *block = &blocks[body->blocks.count++];
    *block = *whole;
    block->count = 0;
    for (uint32_t i = whole->first; i < whole->first + whole->count; i++) {
      if (leads[i] && block->count) {
        block = body_add_block(body, NO_TEXT, UNKNOWN);
        block->first = i;
      }
      block->count++;
      body->instructions.items[i].block = (uint32_t)body->blocks.count - 1;
    }
  }
}

// A place in the rest of the method keeps its distance from run to run. One in the runtime does not.
static int64_t distance_in_method(const Places *places, const Instruction *instruction, int64_t position) {
  enum { LARGEST_METHOD = 1 << 18 };
  if (position == UNKNOWN || text_contains(instruction->comment, LITERAL("_call"))) return 0;
  if (places->by_offset)
    return places->body->syntax == SYNTAX_INTEL_BARE_HEX || (uint64_t)position > LARGEST_METHOD ? 0 : position;
  int64_t distance = (int64_t)((uint64_t)position - (uint64_t)places->places[0].position);
  bool is_inside = distance > 0 && position < places->places[places->count - 1].position;
  bool may_be_left_out =
      places->body->listing->extent != EXTENT_WHOLE && distance > -LARGEST_METHOD && distance < LARGEST_METHOD;
  return is_inside || may_be_left_out ? distance : 0;
}

// UNKNOWN for an instruction inside a block: its place was learnt only after the blocks were made.
static int32_t block_led_by(const Body *body, int64_t instruction) {
  if (instruction == UNKNOWN) return UNKNOWN;
  uint32_t block = body->instructions.items[instruction].block;
  return body->blocks.items[block].first == instruction ? (int32_t)block : UNKNOWN;
}

static void link_data(const Places *places, Target *target) {
  Text spelling = target->spelling;
  int64_t position = text_take_address(&spelling);
  if (position == UNKNOWN || places->by_offset) return;
  int64_t instruction = instruction_at(places, position);
  target->block = block_led_by(places->body, instruction);
  if (target->block == UNKNOWN && instruction != UNKNOWN) target->distance = position - places->places[0].position;
}

void native_link(Body *body) {
  Places places;
  if (!body->instructions.count || !places_init(&places, body)) return;
  for (size_t i = 0; i < body->data.count; i++) link_data(&places, &body->data.items[i].target);
  for (size_t i = 0; i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    if (meaning->category != CATEGORY_BRANCH && meaning->category != CATEGORY_JUMP) continue;
    const Instruction *instruction = &body->instructions.items[i];
    Destination destination = find_destination(&places, instruction, meaning->mnemonic);
    meaning->target.block = block_led_by(body, destination.instruction);
    if (meaning->target.block == UNKNOWN) {
      meaning->target.distance =
          meaning->callee.data ? 0 : distance_in_method(&places, instruction, destination.position);
      if (!meaning->target.distance) continue;
    }
    meaning->target.spelling = destination.spelling;
    meaning->callee = NO_TEXT;
  }
}
