// The hunks of a changed pair. Their text is not kept, only where it lies: for each line its length, and its distance
// from the line before, as numbers of seven bits a byte; a length of 0 ends the list.
#include <assert.h>

#include "analysis/diff/lcs.h"
#include "analysis/diff/line_diff.h"
#include "analysis/facts/finders.h"

typedef VECTOR(uint8_t) Bytes;

typedef struct {
  Finder *finder;
  Arena *work;
  LineDiff diff;
  VECTOR(Edit) edits;
  Bytes lines;
  Buffer signature;
  // The items of the hunk at hand, and their keys at the last rung.
  VECTOR(const Item *) items[SIDES];
  VECTOR(uint64_t) keys[SIDES];
} Builder;

static void put_number(Builder *builder, size_t number) {
  for (; number >= 0x80; number >>= 7) arena_push(builder->work, &builder->lines, (uint8_t)(number | 0x80));
  arena_push(builder->work, &builder->lines, (uint8_t)number);
}

static size_t take_kept_number(const uint8_t **at) {
  size_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint8_t byte = *(*at)++;
    number |= (size_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return number;
  }
}

void edit_write_lines(const Facts *facts, const Edit *edit, int side, Text listing, Buffer *into) {
  const uint8_t *at = (const uint8_t *)facts->rows[FACT_EDIT_LINES] + edit->lines[side];
  for (size_t length, start = into->length; (length = take_kept_number(&at)) != 0;) {
    listing = text_from(listing, take_kept_number(&at));
    if (into->length != start) buffer_append_char(into, '\n');
    buffer_append(into, text_head(listing, length));
  }
}

static uint64_t normalise_item(Builder *builder, int side, const Item *item, Buffer *shown) {
  const Outline *outline = &builder->diff.alignment.outlines[side];
  Normaliser normaliser = {outline->body, RUNG_REGISTERS, outline->spelling, &builder->finder->scratch, shown, 0};
  if (item->data != UNKNOWN) return normalise_data(&normaliser, (size_t)item->data).key;
  Normal normal = {0};
  if (shown) normalise_instruction(&normaliser, (size_t)item->instruction, &normal);
  if (!shown) normalise_remembering(&normaliser, &builder->finder->bench->normals, (size_t)item->instruction, &normal);
  return normal.key;
}

static void add_side(Builder *builder, Edit *edit, int side, const LinePair *row, const LinePair *end) {
  const Outline *outline = &builder->diff.alignment.outlines[side];
  const char *previous = outline->body->text.data;
  builder->items[side].count = 0;
  edit->lines[side] = (uint32_t)builder->lines.count;
  for (; row != end; row++) {
    if (row->op != (side == BASE ? '-' : '+')) continue;
    const Line *line = &builder->diff.lines[side].items[row->lines[side]];
    bool is_instruction = line->instruction != UNKNOWN;
    Text text = is_instruction ? outline->body->instructions.items[line->instruction].text : text_trim(line->text);
    assert(text.length && text.data >= previous && text_end(text) <= text_end(outline->body->text));
    put_number(builder, text.length);
    put_number(builder, (size_t)(text.data - previous));
    previous = text.data;
    if (is_instruction && !edit->instructions[side]++) edit->first[side] = line->instruction;
    if (is_instruction) edit->last[side] = line->instruction;
    if (line->item != UNKNOWN) arena_push(builder->work, &builder->items[side], &outline->items[line->item]);
  }
  put_number(builder, 0);
}

static bool has_unread_line(const Builder *builder) {
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < builder->items[side].count; i++) {
      if (is_unread(builder->items[side].items[i])) return true;
    }
  }
  return false;
}

static Text describe_unseen_edit(const Builder *builder) {
  for (size_t i = 0; i < builder->items[BASE].count; i++) {
    if (builder->items[BASE].items[i]->target_block != UNKNOWN) return LITERAL("(branch targets)");
  }
  return builder->items[BASE].count ? LITERAL("(registers or stack slots)") : LITERAL("(labels)");
}

// The signature is the lines that still differ at the last rung: choices of register, slot and label come and go
// with any edit.
static Text write_signature(Builder *builder) {
  if (has_unread_line(builder)) return LITERAL("(unread lines)");
  Sequence sequences[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    size_t count = builder->items[side].count;
    builder->keys[side].count = 0;
    for (size_t i = 0; i < count; i++) {
      const Item *item = builder->items[side].items[i];
      arena_push(builder->work, &builder->keys[side], normalise_item(builder, side, item, NULL) + item->annotation);
    }
    sequences[side] = (Sequence){builder->keys[side].items, arena_zeros(builder->work, bool, count), count};
  }
  if (builder->work->failed) return NO_TEXT;
  lcs_mark(sequences[BASE], sequences[DIFF], builder->work);
  buffer_clear(&builder->signature);
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < sequences[side].count; i++) {
      if (!sequences[side].unmatched[i]) continue;
      if (builder->signature.length) buffer_append_char(&builder->signature, '\n');
      buffer_append_char(&builder->signature, side == BASE ? '-' : '+');
      normalise_item(builder, side, builder->items[side].items[i], &builder->signature);
    }
  }
  return builder->signature.length ? buffer_text(&builder->signature) : describe_unseen_edit(builder);
}

// Returns the row after the hunk that starts at `row`.
static const LinePair *add_edit(Builder *builder, const LinePair *row, const LinePair *last) {
  Edit edit = {.hunk = row->hunk, .first = {UNKNOWN, UNKNOWN}, .last = {UNKNOWN, UNKNOWN}};
  assert(builder->work->failed || edit.hunk == (int32_t)builder->edits.count + 1);
  const LinePair *end = row;
  while (end != last && end->hunk <= edit.hunk) end++;
  for (int side = BASE; side < SIDES; side++) add_side(builder, &edit, side, row, end);
  edit.signature = make_name(builder->finder, write_signature(builder));
  arena_push(builder->work, &builder->edits, edit);
  return end;
}

bool find_edits(Finder *finder, Error *error) {
  Workbench *bench = finder->bench;
  Builder builder = {.finder = finder, .work = &bench->arena};
  if (!workbench_prepare(bench, rung_parts(RUNG_REGISTERS), error) ||
      !line_diff_build(bench, RUNG_ADDRESSES, false, &builder.diff, error))
    return false;
  const LinePair *last = builder.diff.rows.items + builder.diff.rows.count;
  for (const LinePair *row = builder.diff.rows.items; row != last;)
    row = row->hunk == UNKNOWN ? row + 1 : add_edit(&builder, row, last);
  set_rows(finder, FACT_EDITS, builder.edits.items, builder.edits.count);
  set_rows(finder, FACT_EDIT_LINES, builder.lines.items, builder.lines.count);
  bench->arena.failed |= builder.signature.failed;
  buffer_free(&builder.signature);
  return true;
}
