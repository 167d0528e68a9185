#include "analysis/sites/sites.h"
#include "catalog/callee_class.h"
#include "tables/driver/listing_walk.h"

static const Meaning *meaning_of(const Cursor *cursor) {
  return &cursor->body->meanings[cursor->index];
}

static Value get_address(Cursor *cursor, const Column *column) {
  int64_t address = ((const Instruction *)cursor->item)->address;
  return address == UNKNOWN ? NULL_VALUE : signed_value(address);
}

static Value get_line(Cursor *cursor, const Column *column) {
  return count_value(body_file_line(cursor->body, ((const Instruction *)cursor->item)->line));
}

static Value get_encoding(Cursor *cursor, const Column *column) {
  Text encoding = ((const Instruction *)cursor->item)->encoding;
  for (size_t i = 0; i < encoding.length; i++) {
    if (!is_blank(encoding.data[i])) buffer_append_char(&cursor->text, encoding.data[i]);
  }
  return encoding.data ? text_value(buffer_text(&cursor->text)) : NULL_VALUE;
}

static Value get_category(Cursor *cursor, const Column *column) {
  return string_value(category_names[meaning_of(cursor)->category]);
}

static Value get_printed_callee(Cursor *cursor, const Column *column) {
  return text_value(meaning_of(cursor)->callee);
}

static Text callee_of(Cursor *cursor) {
  Text callee = meaning_of(cursor)->callee;
  if (!callee.length || !(meaning_of(cursor)->traits & TRAIT_CALLS_JAVA)) return callee;
  const Body *body = cursor_body(cursor, PART_SOURCE);
  if (body && !add_callee_class(cursor->dump->index, body, cursor->index, &callee)) fail_memory(&cursor->error);
  return callee;
}

static Value get_callee(Cursor *cursor, const Column *column) {
  return text_value(callee_of(cursor));
}

static Value get_callee_key(Cursor *cursor, const Column *column) {
  Spelling spelling = index_spelling(cursor->dump->index);
  return text_value(name_respelled(callee_of(cursor), spelling, &cursor->text));
}

static Value get_target_block(Cursor *cursor, const Column *column) {
  return is_transfer(meaning_of(cursor)->category) ? ordinal_value(meaning_of(cursor)->target.block) : NULL_VALUE;
}

static Value get_vector_bits(Cursor *cursor, const Column *column) {
  return count_value(meaning_of(cursor)->vector_bits);
}

static Value get_flag(Cursor *cursor, const Column *column) {
  return count_value(((const int8_t *)meaning_of(cursor))[column->field]);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Value families_value(Cursor *cursor, const Families *set) {
  const char *names[FAMILY_COUNT];
  size_t count = 0;
  for (size_t word = 0; word < COUNT_OF(set->bits); word++) {
    for (uint64_t bits = set->bits[word]; bits; bits &= bits - 1)
      names[count++] = isa_of(cursor->body)->family_names[word * 64 + (size_t)__builtin_ctzll(bits)];
  }
  qsort((void *)names, count, sizeof *names, compare_names);
  buffer_append_char(&cursor->text, '[');
  for (size_t i = 0; i < count; i++) {
    buffer_append(&cursor->text, i ? LITERAL(",\"") : LITERAL("\""));
    buffer_append(&cursor->text, text_of(names[i]));
    buffer_append_char(&cursor->text, '"');
  }
  buffer_append_char(&cursor->text, ']');
  return text_value(buffer_text(&cursor->text));
}

static Value get_families(Cursor *cursor, const Column *column) {
  const Decoded *decoded = body_decoded(cursor->body, cursor->index);
  if (!decoded->has_effects) return NULL_VALUE;
  return families_value(cursor, column->field == ACCESS_READ ? &decoded->reads : &decoded->writes);
}

static Value get_live_after(Cursor *cursor, const Column *column) {
  return cursor->body->live_after ? families_value(cursor, &cursor->body->live_after[cursor->index]) : NULL_VALUE;
}

static Value get_loop_depth(Cursor *cursor, const Column *column) {
  return count_value(loop_depth_of(cursor->body, cursor->index));
}

static Value get_loop(Cursor *cursor, const Column *column) {
  return ordinal_value(loop_label(cursor->body, loop_of_instruction(cursor->body, cursor->index)));
}

static Value get_is_hot(Cursor *cursor, const Column *column) {
  const Meaning *meaning = meaning_of(cursor);
  if (meaning->category == CATEGORY_CALL && is_slow_path(cursor->body, meaning->callee)) return signed_value(0);
  return count_value(is_in_hot_loop(cursor->body, cursor->index));
}

static Value get_is_throwing(Cursor *cursor, const Column *column) {
  return signed_value(is_throwing(cursor->body, cursor->index));
}

static Value get_simd_bits(Cursor *cursor, const Column *column) {
  return meaning_of(cursor)->reads_memory == UNKNOWN ? NULL_VALUE
                                                     : signed_value(simd_bits_of(cursor->body, cursor->index));
}

#define FLAG(member) #member, TYPE_INTEGER, get_flag, offsetof(Meaning, member), .needs = PART_MEANING

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", TYPE_INTEGER, get_index, .key = KEY_SEQ, .doc = "The instruction's place in its listing, from 1."},
  {"block", ORDINAL(Instruction, block), .needs = PART_CODE, .key = KEY_BLOCK, .doc = "The block that holds it."},
  {"line", TYPE_INTEGER, get_line, .needs = PART_CODE, .doc = "Its line in the file."},
  {"offset", FIELD(Instruction, offset), .needs = PART_LAYOUT, .doc = "Bytes from the start of the listing."},
  {"address", TYPE_INTEGER, get_address, .needs = PART_CODE, .doc = "Its address, where one is printed. A kernel's is negative; printf('%x') shows it."},
  {"size", FIELD(Instruction, size), .needs = PART_LAYOUT, .doc = "Its length in bytes."},
  {"encoding", TYPE_TEXT, get_encoding, .needs = PART_CODE, .doc = "Its code bytes, in hex."},
  {"mnemonic", FIELD(Instruction, mnemonic), .needs = PART_CODE, .key = KEY_MNEMONIC, .doc = "As printed. `rep stosd` is one mnemonic; RyuJIT's `lock` has a row of its own."},
  {"operands", FIELD(Instruction, operands), .needs = PART_CODE, .doc = "As printed; empty if there are none."},
  {"comment", FIELD(Instruction, comment), .needs = PART_CODE, .doc = "The comment after it, without its marker."},
  {"text", FIELD(Instruction, text), .needs = PART_CODE, .doc = "The line from the mnemonic on."},
  {"category", TYPE_TEXT, get_category, .needs = PART_MEANING, .key = KEY_CATEGORY, .doc = "`call`, `return`, `branch`, `jump`, `move`, `arithmetic`, `compare`, `stack`, `atomic`, `trap`, `padding` or `other`."},
  {"callee", TYPE_TEXT, get_callee, .needs = PART_MEANING, .doc = "The method that a call or tail jump goes to, however it gets there. A Java method has its class only where the log gives evidence of it."},
  {"callee_key", TYPE_TEXT, get_callee_key, .needs = PART_MEANING, .doc = "The callee with types spelt as by .NET 9, to compare runtime versions."},
  {"target_block", TYPE_INTEGER, get_target_block, .needs = PART_MEANING, .doc = "The block that a branch, jump or call goes to."},
  {"vector_bits", TYPE_INTEGER, get_vector_bits, .needs = PART_MEANING, .doc = "The width of its widest vector; NULL for a scalar instruction."},
  {FLAG(reads_memory), .doc = "Whether it loads. The return address of a call or return does not count."},
  {FLAG(writes_memory), .doc = "Whether it stores."},
  {FLAG(uses_stack), .doc = "Whether it pushes, pops, or names the stack pointer or a frame slot."},
  {"reads", TYPE_TEXT, get_families, ACCESS_READ, .needs = PART_OPERANDS, .doc = "The families of registers that it reads, implicit ones and `flags` too, as a sorted JSON array; NULL if it is not understood."},
  {"writes", TYPE_TEXT, get_families, ACCESS_WRITE, .needs = PART_OPERANDS, .doc = "Those that it writes. A call's arguments and result are in neither."},
  {"loop_depth", TYPE_INTEGER, get_loop_depth, .needs = PART_LOOPS, .doc = "The number of loops around it; NULL if it may be in one that the text does not show."},
  {"live_after", TYPE_TEXT, get_live_after, .needs = PART_LIVENESS, .doc = "The families whose values may still be read after it, as a sorted JSON array; NULL in a damaged listing, and on other targets than x64 and arm64."},
  {"loop", TYPE_INTEGER, get_loop, .needs = PART_LOOPS, .doc = "The innermost loop around it, as in `loops`; NULL outside loops."},
  {"is_hot", TYPE_INTEGER, get_is_hot, .needs = PART_SITES, .doc = "As in `sites`; but a call of one of the runtime's slow paths never is."},
  {"is_throwing", TYPE_INTEGER, get_is_throwing, .needs = PART_LOOPS, .doc = "As in `sites`."},
  {"simd_bits", TYPE_INTEGER, get_simd_bits, .needs = PART_SITES, .doc = "The width of its vector arithmetic, 128 for SVE's; 0 for a move, zeroing or scalar work; NULL if it is not understood."},
  {"printed_callee", TYPE_TEXT, get_printed_callee, .needs = PART_MEANING, .doc = "The callee without a class that was inferred. This is what a diff compares."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  const Value *keys = cursor->keys;
  RowRange rows = {0, body->instructions.count};
  if (keys[KEY_BLOCK].type) {
    RowRange blocks = narrow_range((RowRange){0, body->blocks.count}, keys[KEY_BLOCK], keys[KEY_BLOCK]);
    if (blocks.first >= blocks.end) return blocks;
    const Block *block = &body->blocks.items[blocks.first];
    rows = (RowRange){block->first, block->first + block->count};
  }
  return narrow_range(narrow_range(rows, keys[KEY_SEQ], keys[KEY_SEQ]), keys[KEY_SEQ_FROM], keys[KEY_SEQ_TO]);
}

static const void *row(const Cursor *cursor, size_t index) {
  const Instruction *instruction = &cursor->body->instructions.items[index];
  if (!key_allows(cursor, KEY_MNEMONIC, instruction->mnemonic)) return NULL;
  bool is_other_category =
      cursor->keys[KEY_CATEGORY].type &&
      strcmp(cursor->keys[KEY_CATEGORY].text.data, category_names[cursor->body->meanings[index].category]) != 0;
  return is_other_category ? NULL : instruction;
}

static const void *count_rows(const void *context, void *scratch, Loader *loader, const Index *index,
                              const Listing *listing, Arena *arena, Error *error) {
  const Format *format = listing->traits->format;
  Body body;
  int64_t *count = arena_array(arena, int64_t, 1);
  if (!count || !loader_read(loader, index, listing, arena, &body, error)) return NULL;
  *count = format->count_instructions ? format->count_instructions(&body) : UNKNOWN;
  if (*count != UNKNOWN) return count;
  if (!format_read(&body, PART_CODE, &loader->memo)) return NULL;
  *count = (int64_t)body.instructions.count;
  return count;
}

// A scan that asks nothing of the instructions, as count(*) does, needs only their number.
static bool start(Cursor *cursor) {
  static const ListingJob counting = {0, count_rows};
  BodyRowWalk *walk = cursor->state;
  const Value *keys = cursor->keys;
  bool only_counts = !(cursor->needs & ALL_PARTS) && cursor->connection->catalog.engine.takes_shortcuts;
  for (Key key = KEY_ID; key < KEY_COUNT; key++) only_counts &= !keys[key].type || key == KEY_DUMP;
  walk->listings.job = only_counts ? &counting : NULL;
  return only_counts ? listing_walk_start(&walk->listings, cursor, 0) : body_rows_start(cursor);
}

static bool next(Cursor *cursor) {
  BodyRowWalk *walk = cursor->state;
  if (!walk->listings.job) return body_rows_next(cursor);
  while (walk->left.first == walk->left.end) {
    if (!listing_walk_next(&walk->listings, cursor)) return false;
    const int64_t *count = walk->listings.job_result;
    if (!count && !cursor_body(cursor, PART_CODE)) return false;
    walk->left = (RowRange){0, count ? (size_t)*count : cursor->body->instructions.count};
  }
  cursor->index = walk->left.first++;
  cursor->rowid = body_rowid(cursor);
  return true;
}

const Table instructions_table = {
    "instructions",
    "A row for each machine instruction, padding included; not for labels, comments or data.",
    COLUMNS(columns),
    .rows_per_listing = 50,
    .arguments = {DUMP_ARGUMENT},
    .state_size = sizeof(BodyRowWalk),
    .start = start,
    .next = next,
    .stop = body_rows_stop,
    .kind = &(const BodyRows){PART_CODE, range, row}};
