// A line diff in the form that `patch` reads.
#include "analysis/diff/line_diff.h"

static bool is_edit(const LinePair *row) {
  return row->hunk != UNKNOWN;
}

static bool is_context(const LinePair *row) {
  return !is_edit(row) && row->lines[BASE] != UNKNOWN;
}

static size_t start_of_context(const LineDiff *diff, size_t row, size_t context) {
  for (; row && context; context -= is_context(&diff->rows.items[row])) row--;
  return row;
}

// Edits whose contexts would touch go into one section.
static size_t end_of_section(const LineDiff *diff, size_t row, size_t context) {
  size_t end = row;
  for (size_t since_edit = 0; row < diff->rows.count && since_edit <= 2 * context; row++) {
    since_edit = is_edit(&diff->rows.items[row]) ? 0 : since_edit + is_context(&diff->rows.items[row]);
    if (since_edit <= context) end = row + 1;
  }
  return end;
}

static void write_section(const LineDiff *diff, size_t from, size_t to, const size_t lines_before[SIDES],
                          Buffer *into) {
  size_t counts[SIDES] = {0, 0};
  for (const LinePair *row = diff->rows.items + from; row < diff->rows.items + to; row++) {
    counts[BASE] += row->lines[BASE] != UNKNOWN;
    counts[DIFF] += is_context(row) || row->op == '+';
  }
  buffer_format(into, "@@ -%lu,%lu +%lu,%lu @@\n", (unsigned long)(lines_before[BASE] + (counts[BASE] > 0)),
                (unsigned long)counts[BASE], (unsigned long)(lines_before[DIFF] + (counts[DIFF] > 0)),
                (unsigned long)counts[DIFF]);
  for (const LinePair *row = diff->rows.items + from; row < diff->rows.items + to; row++) {
    if (!is_edit(row) && !is_context(row)) continue;
    int side = row->op == '+' ? DIFF : BASE;
    buffer_append(into, is_edit(row) ? (Text){&row->op, 1} : LITERAL(" "));
    buffer_append(into, diff->lines[side].items[row->lines[side]].text);
    buffer_append_char(into, '\n');
  }
}

void line_diff_write_unified(const LineDiff *diff, size_t context, Buffer *into) {
  size_t lines_before[SIDES] = {0, 0};
  for (size_t row = 0, counted = 0, sections = 0; row < diff->rows.count; row++) {
    if (!is_edit(&diff->rows.items[row])) continue;
    if (!sections++) buffer_append(into, LITERAL("--- base\n+++ diff\n"));
    size_t from = start_of_context(diff, row, context);
    size_t to = end_of_section(diff, row, context);
    for (; counted < from; counted++) {
      for (int side = BASE; side < SIDES; side++)
        lines_before[side] += diff->rows.items[counted].lines[side] != UNKNOWN;
    }
    write_section(diff, from, to, lines_before, into);
    row = to - 1;
  }
}
