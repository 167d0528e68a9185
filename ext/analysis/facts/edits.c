// The hunks of a changed pair that are more than a renaming. Their text is not kept, only where it lies. Each line has
// three numbers of seven bits a byte: its length, its distance from the line before, and how many instructions on it
// is, or 0 if it is none. A length of 0 ends the list.
#include <assert.h>

#include "analysis/facts/finders.h"
#include "analysis/facts/signatures.h"

typedef struct {
  Finder *finder;
  Arena *work;
  Hunks hunks;
  VECTOR(Edit) edits;
  VECTOR(uint8_t) lines;
  Buffer signature;
  // For labels and data, whose text is not at hand: the rest of each side's text, from the line of that number on.
  Text rest[SIDES];
  uint32_t rest_line[SIDES];
} Builder;

typedef struct {
  size_t length, distance, instructions;
} KeptLine;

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

static bool take_kept_line(const uint8_t **at, KeptLine *line) {
  line->length = take_kept_number(at);
  if (!line->length) return false;
  line->distance = take_kept_number(at);
  line->instructions = take_kept_number(at);
  return true;
}

static const uint8_t *kept_lines(const Facts *facts, const Edit *edit, int side) {
  return (const uint8_t *)facts->rows[FACT_EDIT_LINES] + edit->lines[side];
}

void edit_write_lines(const Facts *facts, const Edit *edit, int side, Text listing, Buffer *into) {
  size_t start = into->length;
  KeptLine line;
  for (const uint8_t *at = kept_lines(facts, edit, side); take_kept_line(&at, &line);) {
    listing = text_from(listing, line.distance);
    if (into->length != start) buffer_append_char(into, '\n');
    buffer_append(into, text_head(listing, line.length));
  }
}

void edit_write_seqs(const Facts *facts, const Edit *edit, int side, Buffer *into) {
  size_t seq = 0;
  KeptLine line;
  buffer_append_char(into, '[');
  for (const uint8_t *at = kept_lines(facts, edit, side); take_kept_line(&at, &line); seq += line.instructions) {
    if (line.instructions) buffer_format(into, "%s%lu", seq ? "," : "", (unsigned long)(seq + line.instructions));
  }
  buffer_append_char(into, ']');
}

static Text text_of_line(Builder *builder, int side, uint32_t line) {
  if (!builder->rest[side].data || line < builder->rest_line[side]) {
    builder->rest[side] = builder->finder->bench->bodies[side].text;
    builder->rest_line[side] = 0;
  }
  for (; builder->rest_line[side] < line; builder->rest_line[side]++) text_take_line(&builder->rest[side]);
  Text rest = builder->rest[side];
  return text_trim(text_take_line(&rest));
}

// Of the runs from `run` to `end`, those of its hunk.
static void add_side(Builder *builder, Edit *edit, int side, const Run *run, const Run *end) {
  const Outline *outline = &builder->hunks.alignment.outlines[side];
  const char *previous = outline->body->text.data;
  edit->lines[side] = (uint32_t)builder->lines.count;
  for (; run != end; run++) {
    for (uint32_t i = run->from[side]; run->hunk == edit->hunk && i < run->to[side]; i++) {
      const ChangedLine *line = &builder->hunks.lines[side].items[i];
      int32_t instruction = line->item == UNKNOWN ? UNKNOWN : outline->items[line->item].instruction;
      Text text = instruction == UNKNOWN ? NO_TEXT : outline->body->instructions.items[instruction].text;
      // A reader may have put the text together.
      bool is_printed = (uintptr_t)text.data - (uintptr_t)outline->body->text.data < outline->body->text.length;
      if (!is_printed) text = text_of_line(builder, side, line->line);
      assert(text.length && text.data >= previous && text_end(text) <= text_end(outline->body->text));
      put_number(builder, text.length);
      put_number(builder, (size_t)(text.data - previous));
      put_number(builder, instruction == UNKNOWN ? 0 : (size_t)(instruction - edit->last[side]));
      previous = text.data;
      if (instruction == UNKNOWN) continue;
      if (!edit->instructions[side]++) edit->first[side] = instruction;
      edit->last[side] = instruction;
    }
  }
  put_number(builder, 0);
}

static void add_edit(Builder *builder, const Run *run, const Run *end) {
  Edit edit = {.hunk = run->hunk, .kind = run->kind, .first = {UNKNOWN, UNKNOWN}, .last = {UNKNOWN, UNKNOWN}};
  for (int side = BASE; side < SIDES; side++) add_side(builder, &edit, side, run, end);
  Finder *finder = builder->finder;
  edit.signature = make_name(finder, signature_of(&builder->hunks, run, &finder->scratch, &builder->signature));
  arena_push(builder->work, &builder->edits, edit);
}

bool find_edits(Finder *finder, Error *error) {
  Workbench *bench = finder->bench;
  Builder builder = {.finder = finder, .work = &bench->arena};
  if (!hunks_find(bench, RUNG_ADDRESSES, &builder.hunks, error)) return false;
  int32_t renamed = 0;
  int32_t last_hunk = 0;
  for (size_t i = 0; i < builder.hunks.runs.count; i++) {
    const Run *run = &builder.hunks.runs.items[i];
    if (run->kind == HUNK_RENAMING) {
      renamed += run->is_lined_up ? (int32_t)(run->to[BASE] - run->from[BASE]) : 0;
    } else if (run->hunk > last_hunk) {
      add_edit(&builder, run, run->kind == HUNK_FRAME ? builder.hunks.runs.items + builder.hunks.runs.count : run + 1);
      last_hunk = run->hunk;
    }
  }
  set_rows(finder, FACT_EDITS, builder.edits.items, builder.edits.count);
  set_rows(finder, FACT_EDIT_LINES, builder.lines.items, builder.lines.count);
  set_rows(finder, FACT_RENAMED, &renamed, renamed > 0);
  find_edited_names(finder, &builder.hunks);
  bench->arena.failed |= builder.signature.failed;
  buffer_free(&builder.signature);
  return true;
}
