#include "analysis/diff/tagged_lines.h"

#include "analysis/flow/basic_blocks.h"
#include "analysis/sites/sites.h"
#include "base/hash.h"
#include "formats/bare_instruction.h"

enum { SHORTEST_GAP = 4 };

typedef struct {
  const Body *bodies;
  TaggedForm form;
  LineDiff diff;
  LineDiff edits; // at `addresses`, where hunks have the numbers that `edits` gives them
  const Run *run; // of the last `-` or `+` line
  int32_t hunk;   // the last that was named
  GrowingMap *texts;
  Buffer bare[SIDES];
  Buffer *into;
} Writer;

static const Line *line_of(const Writer *writer, const LinePair *row, int side) {
  return row->lines[side] == UNKNOWN ? NULL : &writer->diff.lines[side].items[row->lines[side]];
}

static bool is_edit(const LinePair *row) {
  return row->op == '-' || row->op == '+';
}

static Text text_of_line(Writer *writer, const LinePair *row, int side) {
  const Line *line = line_of(writer, row, side);
  if (!writer->form.is_bare || line->instruction == UNKNOWN) return text_trim_end(line->text);
  bare_instruction_write(&writer->bodies[side], (size_t)line->instruction, is_edit(row), &writer->bare[side]);
  return buffer_text(&writer->bare[side]);
}

// There is one on most lines, and printf would take longer than all else here.
static void append_number(Buffer *into, uint32_t number) {
  char digits[10];
  size_t start = sizeof digits;
  do digits[--start] = (char)('0' + number % 10);
  while (number /= 10);
  buffer_append(into, (Text){digits + start, sizeof digits - start});
}

static void write_text(const Writer *writer, char tag, char kind, Text text) {
  uint32_t known = writer->texts->count;
  uint32_t number = growing_map_add(writer->texts, hash_mix(hash_text(text), (uint64_t)kind));
  writer->into->failed |= !number;
  buffer_append_char(writer->into, tag);
  if (number <= known) {
    append_number(writer->into, number);
  } else {
    buffer_append_char(writer->into, kind);
    buffer_append(writer->into, text);
  }
  buffer_append_char(writer->into, '\n');
}

static void write_line(const Writer *writer, char tag, const Line *line, Text text) {
  write_text(writer, tag, (char)(line->instruction != UNKNOWN ? 'i' : line->block != UNKNOWN ? 'l' : ' '), text);
}

static void write_callee(const Writer *writer, const Body *body, const Line *line) {
  if (line->instruction == UNKNOWN) return;
  const Meaning *meaning = &body->meanings[line->instruction];
  if (leaves_for_method(meaning) && !is_in_stub(body, (size_t)line->instruction))
    write_text(writer, '!', ' ', meaning->callee);
}

static void write_hunk(Writer *writer, const LinePair *row, int side) {
  int32_t at = writer->edits.lines[side].items[row->lines[side]].run;
  const Run *run = at == UNKNOWN ? NULL : &writer->edits.hunks.runs.items[at];
  if (run == writer->run) return;
  writer->run = run;
  buffer_append_char(writer->into, '#');
  if (run) buffer_format(writer->into, "%d %s", run->hunk - writer->hunk, hunk_kind_names[run->kind]);
  if (run) writer->hunk = run->hunk;
  buffer_append_char(writer->into, '\n');
}

static void write_row(Writer *writer, const LinePair *row) {
  const Line *base = line_of(writer, row, BASE);
  const Line *diff = line_of(writer, row, DIFF);
  if (base && diff) {
    Text before = text_of_line(writer, row, BASE);
    Text after = text_of_line(writer, row, DIFF);
    bool is_same = text_equal(before, after) && (base->instruction == UNKNOWN) == (diff->instruction == UNKNOWN);
    write_line(writer, is_same ? '=' : '~', base, before);
    if (!is_same) write_line(writer, '>', diff, after);
    return;
  }
  int side = base ? BASE : DIFF;
  if (is_edit(row) && writer->form.lone_side == UNKNOWN) {
    write_hunk(writer, row, side);
    if (writer->run) write_callee(writer, &writer->bodies[side], line_of(writer, row, side));
  }
  write_line(writer, (char)(is_edit(row) ? row->op : "<>"[side]), base ? base : diff, text_of_line(writer, row, side));
}

static bool has_instruction(const Writer *writer, const LinePair *row, int side) {
  return row->lines[side] != UNKNOWN && line_of(writer, row, side)->instruction != UNKNOWN;
}

static void write_gap(const Writer *writer, size_t from, size_t to) {
  unsigned lines[SIDES] = {0, 0};
  unsigned instructions[SIDES] = {0, 0};
  for (const LinePair *row = writer->diff.rows.items + from; row < writer->diff.rows.items + to; row++) {
    for (int side = BASE; side < SIDES; side++) {
      lines[side] += row->lines[side] != UNKNOWN;
      instructions[side] += has_instruction(writer, row, side);
    }
  }
  buffer_format(writer->into, "@%u %u %u %u %u\n", (unsigned)(to - from), lines[BASE], lines[DIFF], instructions[BASE],
                instructions[DIFF]);
}

// Keeps the rows that the form has, and tells whether any is an edit.
static bool choose_rows(Writer *writer) {
  int lone = writer->form.lone_side;
  size_t kept = 0;
  bool has_edit = false;
  for (size_t i = 0; i < writer->diff.rows.count; i++) {
    LinePair row = writer->diff.rows.items[i];
    bool is_code = has_instruction(writer, &row, BASE) || has_instruction(writer, &row, DIFF);
    if (writer->form.is_bare && !is_code && !is_edit(&row)) continue;
    if (lone != UNKNOWN) {
      row.op = "-+"[lone];
      row.lines[!lone] = UNKNOWN;
    }
    has_edit |= is_edit(&row);
    writer->diff.rows.items[kept++] = row;
  }
  writer->diff.rows.count = kept;
  return has_edit;
}

static void write_rows(Writer *writer) {
  bool has_edit = choose_rows(writer);
  const LinePair *rows = writer->diff.rows.items;
  size_t count = writer->diff.rows.count;
  size_t context = writer->form.context == UNKNOWN ? count : (size_t)writer->form.context;
  for (size_t row = 0; row < count; row++) {
    size_t from = row;
    while (row < count && (has_edit ? !is_edit(&rows[row]) : rows[row].op == '=')) row++;
    size_t head = from ? context : 0;
    size_t tail = row < count ? context : 0;
    if (context < count && row - from >= head + tail + SHORTEST_GAP) {
      for (; head; head--) write_row(writer, &rows[from++]);
      write_gap(writer, from, row - tail);
      from = row - tail;
    }
    for (; from <= row && from < count; from++) write_row(writer, &rows[from]);
  }
}

bool tagged_lines_write(Workbench *bench, Rung rung, TaggedForm form, GrowingMap *texts, Buffer *into, Error *error) {
  Writer writer = {.bodies = bench->bodies, .form = form, .texts = texts, .into = into};
  bool is_lone = form.lone_side != UNKNOWN;
  if (!line_diff_build(bench, is_lone ? RUNG_NOTHING : RUNG_ADDRESSES, &writer.edits, error)) return false;
  writer.diff = writer.edits;
  if (!is_lone && rung != RUNG_ADDRESSES && !line_diff_build(bench, rung, &writer.diff, error)) return false;
  if (form.is_bare && !workbench_prepare(bench, PART_MEANING, error)) return false;
  write_rows(&writer);
  bool lacks_memory = into->failed || writer.bare[BASE].failed || writer.bare[DIFF].failed;
  for (int side = BASE; side < SIDES; side++) buffer_free(&writer.bare[side]);
  return !lacks_memory || fail_memory(error);
}
