// The layout of --stdio2 and the TUI, in which only its column tells what a word is:
//
//     figures   IPC Cycle  jumps or line number, place   arrow
//      30.00   1.25     3  1 1e:                         ↑ jne 11
//
// Source text starts in the arrow's column. The first line has the columns' headings wherever it has no figures.
#include "formats/native_code.h"
#include "formats/perf/perf.h"

enum { FIGURE_WIDTH = 8, PERIOD_WIDTH = 12, ARROW_WIDTH = 2, TAB_WIDTH = 8, DRAWING_BYTES = 3 };

#define NOT_FOUND SIZE_MAX

static size_t column_after(size_t column, char c) {
  return column + (c == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1);
}

static size_t margin_of(Text line) {
  size_t column = 0;
  for (const char *at = line.data, *end = perf_without_margin(line).data; at != end; at++)
    column = column_after(column, *at);
  return column;
}

// An arrow or a piece of a box, in UTF-8.
static bool starts_with_drawing(Text text) {
  uint8_t second = (uint8_t)text_at(text, 1);
  return (uint8_t)text_at(text, 0) == 0xE2 && (second == 0x86 || (second >= 0x94 && second <= 0x97));
}

static Arrow arrow_at(Text text) {
  if (text_starts(text, LITERAL("↓")) || text_starts(text, LITERAL("↑"))) return ARROW_LOCAL_JUMP;
  return text_starts(text, LITERAL("→")) || text_starts(text, LITERAL("←")) ? ARROW_OTHER : ARROW_NONE;
}

static bool take_heading(Text *text) {
  return text_take(text, LITERAL("Percent")) || text_take(text, LITERAL("Samples")) ||
         text_take(text, LITERAL("Period"));
}

// A line has a figure for every event, or none.
static bool take_next_figure(Text *text, const Layout *layout, size_t indent, PerfLine *line) {
  if (line->figure_count == layout->event_count || indent >= layout->figure_width * (line->figure_count + 1))
    return false;
  Text rest = *text;
  bool is_count = text_take_integer(&rest) != UNKNOWN && is_blank(text_at(rest, 0));
  return is_count == layout->has_counts && perf_take_figure(text, line);
}

// A count of jumps, a line number, or a column or heading of a profile with branch stacks.
static bool take_side_column(Text *text, const Layout *layout, const PerfLine *line) {
  if (text_starts(*text, LITERAL("(Average IPC:"))) {
    *text = text_from(*text, text->length);
    return true;
  }
  Text rest = *text;
  Text word = text_take_word(&rest);
  if (!is_digit(word.data[0]) && !text_is_one_of(word, "IPC Cycle Cycle(min/max) Branch Counter |* *=*")) return false;
  // While the columns are sought, the bytes of --asm-raw may be met here.
  Text next = rest;
  if (layout->source_column == NOT_FOUND && !line->side_end && native_code_bytes(word) &&
      text_last(text_take_word(&next)) != ':') {
    return false;
  }
  *text = rest;
  return true;
}

static bool take_gutter_word(Text *text, const Layout *layout, PerfLine *line) {
  size_t indent = line->column - MIN_OF(line->column, layout->margin);
  if (perf_symbol_name(*text).data) return false;
  if (take_next_figure(text, layout, indent, line) || perf_take_place(text, line)) return true;
  if (indent < FIGURE_WIDTH - 1) return take_heading(text);
  size_t length = text->length;
  if (!take_side_column(text, layout, line)) return false;
  line->side_end = line->column + length - text->length;
  return true;
}

static LineKind kind_of(Text text, const Layout *layout, const PerfLine *line) {
  bool is_past_figures = line->column >= layout->margin + FIGURE_WIDTH + ARROW_WIDTH;
  if (!text.length && line->place == UNKNOWN && !line->arrow) return line->figure_count ? LINE_OTHER : LINE_SOURCE;
  if (!text.length) return line->figure_count || is_past_figures ? LINE_INSTRUCTION : LINE_OTHER;
  if (line->figure_count || (is_past_figures && (line->place != UNKNOWN || line->arrow))) return LINE_INSTRUCTION;
  // A long line number pushes its text to the right.
  if (line->column == layout->source_column || line->side_end >= layout->source_column) return LINE_SOURCE;
  if (line->column < layout->source_column) return LINE_OTHER;
  bool is_code =
      line->column == layout->source_column + ARROW_WIDTH || native_is_instruction(text) || native_code_bytes(text);
  return is_code ? LINE_INSTRUCTION : LINE_OTHER;
}

void perf_read_screen_line(Text text, const Layout *layout, PerfLine *line) {
  for (text = text_trim_end(text); text.length;) {
    // The text ends in no blank.
    size_t spaces = 0;
    while (text.data[spaces] == ' ') spaces++;
    line->column += spaces;
    text = text_from(text, spaces);
    size_t length = text.length;
    bool in_gutter = line->column < layout->source_column && line->place == UNKNOWN && !line->arrow;
    if (is_blank(text.data[0]) || (in_gutter && text.data[0] == '>')) {
      line->column = column_after(line->column, text.data[0]);
      text = text_from(text, 1);
    } else if (starts_with_drawing(text)) {
      if (arrow_at(text)) line->arrow = arrow_at(text);
      line->column++;
      text = text_from(text, DRAWING_BYTES);
    } else if (in_gutter && take_gutter_word(&text, layout, line)) {
      line->column += length - text.length;
    } else {
      break;
    }
  }
  line->kind = kind_of(text, layout, line);
  if (line->kind == LINE_INSTRUCTION) line->encoding = native_take_code_bytes(&text, &line->size);
  line->text = text;
}

// Takes the symbol's next line. False after its last.
static bool take_own_line(Text *text, Text *line) {
  if (!text->length) return false;
  *line = text_take_line(text);
  Text content = perf_without_margin(*line);
  return !perf_is_screen_header(content) && !perf_is_event_line(content);
}

// The heading tells what the figures are. Where the first line has figures in its place, their form does.
static void find_figures(Draft *draft, Text text) {
  for (Text line; take_own_line(&text, &line);) {
    Text content = perf_without_margin(line);
    Text rest = content;
    if (take_heading(&rest)) {
      perf_read_column_heading(draft, text_between(content.data, rest.data));
      return;
    }
    if (text_take_integer(&rest) == UNKNOWN || perf_symbol_name(content).data) continue;
    size_t end = margin_of(line) + content.length - rest.length;
    if (is_blank(text_at(rest, 0)))
      draft->figures = end > draft->layout.margin + FIGURE_WIDTH ? FIGURES_PERIOD : FIGURES_SAMPLES;
    return;
  }
}

// The symbol's line shows it; without that, the first line that can only be an instruction.
static size_t find_source_column(const Layout *layout, Text text) {
  for (Text next; take_own_line(&text, &next);) {
    PerfLine line;
    perf_read_line(next, layout, &line);
    if (perf_symbol_name(line.text).data) return line.column;
    if (line.kind == LINE_INSTRUCTION && (line.figure_count || line.arrow)) return line.column - ARROW_WIDTH;
  }
  return NOT_FOUND;
}

void perf_find_screen_layout(Draft *draft, Text last_header_line, Text text) {
  Layout *layout = &draft->layout;
  *layout = (Layout){.margin = margin_of(last_header_line), .source_column = NOT_FOUND, .event_count = 1};
  for (Text names = draft->events; (names = text_after(names, LITERAL(", "))).data;)
    layout->event_count += layout->event_count < MOST_EVENTS;
  find_figures(draft, text);
  layout->has_counts = draft->figures >= FIGURES_SAMPLES;
  layout->figure_width = draft->figures == FIGURES_PERIOD ? PERIOD_WIDTH : FIGURE_WIDTH;
  // Text that lost its blanks has none of perf's columns. Its lines then count as strays.
  layout->source_column = MAX_OF(find_source_column(layout, text), layout->margin + FIGURE_WIDTH);
}
