#include "analysis/diff/edits.h"

#include "analysis/diff/lcs.h"
#include "analysis/diff/line_diff.h"

// The instructions and data of a hunk on one side, at the last rung.
typedef struct {
  Buffer text, shown;
  VECTOR(uint64_t) keys;
  VECTOR(size_t) ends; // of each one's line in `shown`
  bool has_branch, has_unread;
} HunkSide;

typedef struct {
  const LineDiff *diff;
  Arena *work;
  HunkSide sides[SIDES];
  Buffer scratch, signature;
} Builder;

static Normal normalise_item(const Outline *outline, const Item *item, Rung rung, Buffer *scratch, Buffer *shown) {
  Normaliser normaliser = {outline->body, rung, outline->spelling, scratch, shown, 0};
  Normal normal = {0};
  if (item->data != UNKNOWN) return normalise_data(&normaliser, (size_t)item->data);
  normalise_instruction(&normaliser, (size_t)item->instruction, &normal);
  return normal;
}

static void add_line(Builder *builder, Edit *edit, int side, const Line *line) {
  HunkSide *own = &builder->sides[side];
  const Outline *outline = &builder->diff->alignment.outlines[side];
  if (own->text.length) buffer_append_char(&own->text, '\n');
  bool is_instruction = line->instruction != UNKNOWN;
  buffer_append(&own->text,
                is_instruction ? outline->body->instructions.items[line->instruction].text : text_trim(line->text));
  if (is_instruction) {
    if (!edit->instructions[side]++) edit->first[side] = line->instruction;
    edit->last[side] = line->instruction;
  }
  if (line->item == UNKNOWN) return;
  const Item *item = &outline->items[line->item];
  own->has_unread |= is_unread(item);
  if (is_unread(item)) return;
  buffer_append_char(&own->shown, side == BASE ? '-' : '+');
  uint64_t key = normalise_item(outline, item, RUNG_REGISTERS, &builder->scratch, &own->shown).key;
  buffer_append_char(&own->shown, '\n');
  own->has_branch |= item->target_block != UNKNOWN;
  arena_push(builder->work, &own->keys, key + item->annotation);
  arena_push(builder->work, &own->ends, own->shown.length);
}

// The signature is the lines that still differ at the last rung: choices of register, slot and label come and go
// with any edit.
static Text write_signature(Builder *builder) {
  if (builder->sides[BASE].has_unread || builder->sides[DIFF].has_unread) return LITERAL("(unread lines)");
  Sequence sequences[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    size_t count = builder->sides[side].keys.count;
    sequences[side] = (Sequence){builder->sides[side].keys.items, arena_zeros(builder->work, bool, count), count};
  }
  if (builder->work->failed) return NO_TEXT;
  lcs_mark(sequences[BASE], sequences[DIFF], builder->work);
  buffer_clear(&builder->signature);
  for (int side = BASE; side < SIDES; side++) {
    const HunkSide *own = &builder->sides[side];
    for (size_t i = 0; i < own->keys.count; i++) {
      Text line = text_from(text_head(buffer_text(&own->shown), own->ends.items[i]), i ? own->ends.items[i - 1] : 0);
      if (sequences[side].unmatched[i]) buffer_append(&builder->signature, line);
    }
  }
  if (builder->signature.length) return text_head(buffer_text(&builder->signature), builder->signature.length - 1);
  if (builder->sides[BASE].has_branch) return LITERAL("(branch targets)");
  return sequences[BASE].count ? LITERAL("(registers or stack slots)") : LITERAL("(labels)");
}

// Returns the row after the hunk that starts at `row`.
static size_t add_edit(Builder *builder, size_t row, Arena *arena, Edits *edits) {
  const LineDiff *diff = builder->diff;
  Edit edit = {.hunk = diff->rows.items[row].hunk, .first = {UNKNOWN, UNKNOWN}, .last = {UNKNOWN, UNKNOWN}};
  for (int side = BASE; side < SIDES; side++) {
    HunkSide *own = &builder->sides[side];
    own->text.length = own->shown.length = own->keys.count = own->ends.count = 0;
    own->has_branch = own->has_unread = false;
  }
  for (; row < diff->rows.count && diff->rows.items[row].hunk <= edit.hunk; row++) {
    const LinePair *pair = &diff->rows.items[row];
    int side = pair->op == '+' ? DIFF : BASE;
    if (pair->hunk != UNKNOWN) add_line(builder, &edit, side, &diff->lines[side].items[pair->lines[side]]);
  }
  for (int side = BASE; side < SIDES; side++) {
    if (builder->sides[side].text.length) edit.text[side] = arena_copy(arena, buffer_text(&builder->sides[side].text));
  }
  edit.signature = arena_copy(arena, write_signature(builder));
  arena_push(arena, edits, edit);
  return row;
}

bool edits_find(Workbench *bench, const Couple *couple, Arena *arena, Edits *edits, Error *error) {
  LineDiff diff;
  *edits = (Edits){0};
  if (!workbench_prepare(bench, rung_parts(RUNG_REGISTERS), error)) return false;
  if (!line_diff_build(bench, couple, RUNG_ADDRESSES, false, &diff, error)) return false;
  Builder builder = {.diff = &diff, .work = &bench->arena};
  for (size_t row = 0; row < diff.rows.count;) {
    row = diff.rows.items[row].hunk == UNKNOWN ? row + 1 : add_edit(&builder, row, arena, edits);
  }
  bool failed = arena->failed || bench->arena.failed;
  Buffer *buffers[] = {&builder.sides[BASE].text,  &builder.sides[BASE].shown, &builder.sides[DIFF].text,
                       &builder.sides[DIFF].shown, &builder.scratch,           &builder.signature};
  for (size_t i = 0; i < COUNT_OF(buffers); i++) {
    failed |= buffers[i]->failed;
    buffer_free(buffers[i]);
  }
  return !failed || fail_memory(error);
}
