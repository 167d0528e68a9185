#include "tables/driver/listing_walk.h"

// Rows are numbered as if each instruction had the most operands that any can.
static size_t instruction_of(size_t row) {
  return row / MOST_OPERANDS;
}

static const Operand *operand_of(const Cursor *cursor) {
  return cursor->item;
}

static Value get_seq(Cursor *cursor, const Column *column) {
  return ordinal_value((int64_t)instruction_of(cursor->index));
}

static Value get_operand(Cursor *cursor, const Column *column) {
  return ordinal_value((int64_t)(cursor->index % MOST_OPERANDS));
}

// A name turns out to be a label only once the format has found its place.
static Value get_kind(Cursor *cursor, const Column *column) {
  const Operand *operand = operand_of(cursor);
  const Target *target = &cursor->body->meanings[instruction_of(cursor->index)].target;
  bool is_label = operand->kind == OPERAND_SYMBOL && target->spelling.data == operand->text.data;
  return string_value(operand_kind_names[is_label ? OPERAND_LABEL : operand->kind]);
}

static Value get_access(Cursor *cursor, const Column *column) {
  return string_value(access_names[operand_of(cursor)->access]);
}

static Value family_value(const Cursor *cursor, unsigned family) {
  const char *const *names = isa_of(cursor->body)->family_names;
  return names && family != NO_FAMILY ? string_value(names[family]) : NULL_VALUE;
}

static Value get_family(Cursor *cursor, const Column *column) {
  return operand_of(cursor)->kind == column->field ? family_value(cursor, operand_of(cursor)->reg.family) : NULL_VALUE;
}

static Value get_index_family(Cursor *cursor, const Column *column) {
  return family_value(cursor, operand_of(cursor)->index);
}

static Value get_mask(Cursor *cursor, const Column *column) {
  return family_value(cursor, operand_of(cursor)->mask);
}

static Value get_scale(Cursor *cursor, const Column *column) {
  return operand_of(cursor)->scale ? signed_value(operand_of(cursor)->scale) : NULL_VALUE;
}

static Value get_value(Cursor *cursor, const Column *column) {
  return operand_of(cursor)->has_value ? signed_value(operand_of(cursor)->value) : NULL_VALUE;
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", TYPE_INTEGER, get_seq, .key = KEY_SEQ, .doc = "Its instruction's place in the listing."},
  {"operand", TYPE_INTEGER, get_operand, .doc = "Its place in the instruction. 1 is the destination, in every syntax."},
  {"kind", TYPE_TEXT, get_kind, .doc = "`register`, `memory`, `immediate`, `label`, or `symbol` for the name of a method or a condition."},
  {"access", TYPE_TEXT, get_access, .doc = "`read`, `write`, `modify`, or `address` for memory that is only named."},
  {"text", FIELD(Operand, text), .doc = "As printed."},
  {"bits", FIELD(Operand, bits), .doc = "The width of the register, or of what is loaded or stored; NULL for memory that is only named."},
  {"register", FIELD(Operand, register_name), .doc = "The register as printed, without `%` or an arrangement."},
  {"family", TYPE_TEXT, get_family, OPERAND_REGISTER, .doc = "Its one name at all widths: `rax` for `al`, `zmm0` for `xmm0`, `x0` for `w0`, `v0` for `d0`."},
  {"base", TYPE_TEXT, get_family, OPERAND_MEMORY, .doc = "The family of an address's base."},
  {"index_family", TYPE_TEXT, get_index_family, .doc = "That of its index."},
  {"scale", TYPE_INTEGER, get_scale, .doc = "What the index is multiplied by."},
  {"value", TYPE_INTEGER, get_value, .doc = "The immediate as printed, before any shift, or the displacement; NULL where a name stands for it."},
  {"mask", TYPE_TEXT, get_mask, .doc = "The AVX-512 mask register that chooses its elements."},
};
// clang-format on

static RowRange range(const Cursor *cursor, const Body *body) {
  const Value *keys = cursor->keys;
  RowRange rows = narrow_range((RowRange){0, body->instructions.count}, keys[KEY_SEQ], keys[KEY_SEQ]);
  rows = narrow_range(rows, keys[KEY_SEQ_FROM], keys[KEY_SEQ_TO]);
  return (RowRange){rows.first * MOST_OPERANDS, rows.end * MOST_OPERANDS};
}

static const void *row(const Cursor *cursor, size_t index) {
  const Decoded *decoded = body_decoded(cursor->body, instruction_of(index));
  return index % MOST_OPERANDS < decoded->operand_count ? &decoded->operands[index % MOST_OPERANDS] : NULL;
}

const Table operands_table = {"operands", "A row for each operand that an instruction names.", COLUMNS(columns),
                              .rows_per_listing = 90, BODY_ROWS((&(const BodyRows){PART_OPERANDS, range, row}))};
