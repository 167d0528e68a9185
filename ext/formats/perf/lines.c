// The columns of one line.
#include "formats/perf/perf.h"
#include "isa/operands.h"

Text perf_without_margin(Text line) {
  for (line = text_trim(line); text_take(&line, LITERAL(">"));) line = text_trim_start(line);
  return line;
}

// The figure must be a word of its own. Some locales print a comma.
static bool take_figure(Text *text, PerfLine *line) {
  Text rest = *text;
  double figure = text_take_real(&rest);
  if (isnan(figure)) return false;
  if (text_at(rest, 0) == ',' && is_digit(text_at(rest, 1)) && is_digit(text_at(rest, 2))) {
    figure = (figure * 100 + (rest.data[1] - '0') * 10 + (rest.data[2] - '0')) / 100;
    rest = text_from(rest, 3);
  }
  if (!is_blank(text_at(rest, 0))) return false;
  if (line->figure_count < MOST_EVENTS) line->figures[line->figure_count++] = figure;
  *text = rest;
  return true;
}

static bool take_place(Text *text, PerfLine *line) {
  Text rest = *text;
  int64_t place = take_address(&rest);
  if (place == UNKNOWN || !text_take(&rest, LITERAL(":"))) return false;
  line->place = place;
  *text = rest;
  return true;
}

// The bytes in the text's first word, if it is `8b` or an arm64 word; else 0.
static int32_t code_bytes(Text text) {
  size_t digits = 0;
  while (hex_digit(text_at(text, digits)) != UNKNOWN) digits++;
  bool is_whole_word = digits == text.length || is_blank(text.data[digits]);
  return is_whole_word && (digits == 2 || digits == 8) ? (int32_t)digits / 2 : 0;
}

static void take_encoding(Text *text, PerfLine *line) {
  enum { MOST_BYTES = 64 };
  const char *start = text->data;
  for (int32_t bytes; line->size < MOST_BYTES && (bytes = code_bytes(*text)) != 0;) {
    Text rest = text_trim_start(text_from(*text, (size_t)bytes * 2));
    bool is_cache_instruction =
        text_starts(*text, LITERAL("dc")) && bytes == 1 && text_is_one_of(rest, "*va,* *vac,* *vau,*");
    if (is_cache_instruction) break;
    line->encoding = text_between(start, text->data + (size_t)bytes * 2);
    line->size += bytes;
    *text = rest;
  }
}

static void read_stdio_line(Text text, PerfLine *line) {
  for (text = perf_without_margin(text); take_figure(&text, line);) text = text_trim_start(text);
  if (!text_take(&text, LITERAL(":"))) return;
  text = text_trim_start(text);
  if (line->figure_count) {
    if (!take_place(&text, line)) return;
    text = text_trim_start(text);
    take_encoding(&text, line);
    line->kind = LINE_INSTRUCTION;
  } else {
    // The number before source text is not reliably its line.
    Text rest = text;
    bool is_numbered = !perf_symbol_name(text).data && text_take_integer(&rest) != UNKNOWN;
    if (is_numbered && (!rest.length || is_blank(rest.data[0]))) text = text_trim_start(rest);
    line->kind = LINE_SOURCE;
  }
  line->text = text;
}

// An arrow or a piece of a box, in UTF-8.
static bool starts_with_drawing(Text text) {
  uint8_t second = (uint8_t)text_at(text, 1);
  return (uint8_t)text_at(text, 0) == 0xE2 && (second == 0x86 || (second >= 0x94 && second <= 0x97));
}

static void read_screen_line(Text text, size_t source_column, PerfLine *line) {
  enum { TAB_WIDTH = 8, DRAWING_BYTES = 3 };
  for (text = text_trim_end(text); text.length;) {
    size_t length = text.length;
    bool in_gutter = line->column < source_column;
    if (is_blank(text.data[0]) || (in_gutter && text.data[0] == '>')) {
      line->column += text.data[0] == '\t' ? TAB_WIDTH - line->column % TAB_WIDTH : 1;
      text = text_from(text, 1);
    } else if (starts_with_drawing(text)) {
      line->column++;
      text = text_from(text, DRAWING_BYTES);
    } else if (in_gutter && line->place == UNKNOWN && (take_figure(&text, line) || take_place(&text, line))) {
      line->column += length - text.length;
    } else {
      break;
    }
  }
  if (line->figure_count || line->column > source_column) {
    take_encoding(&text, line);
    if (is_lower(text_at(text, 0)) || text_is_one_of(text, "(bad)* {*vex}* .inst*") || line->size)
      line->kind = LINE_INSTRUCTION;
  } else if (line->column == source_column) {
    line->kind = LINE_SOURCE;
  }
  line->text = text;
}

void perf_read_line(Text text, Layout layout, PerfLine *line) {
  line->kind = LINE_OTHER;
  line->figure_count = line->column = 0;
  line->place = UNKNOWN;
  line->size = 0;
  line->encoding = line->text = NO_TEXT;
  if (layout.is_stdio) {
    read_stdio_line(text, line);
  } else {
    read_screen_line(text, layout.source_column, line);
  }
}

Text perf_symbol_name(Text source) {
  if (!text_ends(source, LITERAL(">:")) || take_address(&source) == UNKNOWN) return NO_TEXT;
  return text_take(&source, LITERAL(" <")) && source.length > 2 ? text_head(source, source.length - 2) : NO_TEXT;
}
