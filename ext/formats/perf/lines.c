// The columns of one line.
#include "formats/native_code.h"
#include "formats/perf/perf.h"
#include "isa/tokens.h"

Text perf_without_margin(Text line) {
  for (line = text_trim(line); text_take(&line, LITERAL(">"));) line = text_trim_start(line);
  return line;
}

// The figure must be a word of its own. Some locales print a comma.
bool perf_take_figure(Text *text, PerfLine *line) {
  if (!is_digit(text_at(*text, 0))) return false;
  Text rest = *text;
  // Nearly every figure of --stdio is this one.
  double figure = text_at(rest, 4) == ' ' && text_take(&rest, LITERAL("0.00")) ? 0 : text_take_real(&rest);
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

bool perf_take_place(Text *text, PerfLine *line) {
  Text rest = *text;
  int64_t place = text_take_address(&rest);
  if (place == UNKNOWN || !text_take(&rest, LITERAL(":"))) return false;
  line->place = place;
  *text = rest;
  return true;
}

static void read_stdio_line(Text text, PerfLine *line) {
  for (text = perf_without_margin(text); perf_take_figure(&text, line);) text = text_trim_start(text);
  if (!text_take(&text, LITERAL(":"))) return;
  text = text_trim_start(text);
  if (line->figure_count) {
    if (!perf_take_place(&text, line)) {
      // The line may stop within its address.
      text_take_address(&text);
      if (text.length) return;
    }
    text = text_trim_start(text);
    line->encoding = native_take_code_bytes(&text, &line->size);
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

void perf_read_line(Text text, const Layout *layout, PerfLine *line) {
  line->kind = LINE_OTHER;
  line->arrow = ARROW_NONE;
  line->figure_count = line->column = line->side_end = 0;
  line->place = UNKNOWN;
  line->size = 0;
  line->encoding = line->text = NO_TEXT;
  if (layout->is_stdio) {
    read_stdio_line(text, line);
  } else {
    perf_read_screen_line(text, layout, line);
  }
}

// objdump prints dots for a run of zero bytes, and perf passes them on as source text.
bool perf_is_skip_of_zeros(const PerfLine *line) {
  return line->kind == LINE_SOURCE && text_equal(line->text, LITERAL("..."));
}

Text perf_symbol_name(Text source) {
  if (!text_ends(source, LITERAL(">:")) || text_take_address(&source) == UNKNOWN) return NO_TEXT;
  return text_take(&source, LITERAL(" <")) && source.length > 2 ? text_head(source, source.length - 2) : NO_TEXT;
}
