// The lines that give `perf annotate` away.
#include "formats/native_code.h"
#include "formats/perf/perf.h"

bool perf_is_stdio_header(Text line) {
  return text_is_one_of(line, "Percent*|* Samples*|* Period*|*") && text_contains(line, STDIO_TITLE);
}

bool perf_is_screen_header(Text line) {
  return text_starts(line, LITERAL("Samples: ")) && text_contains(line, LITERAL(" of event"));
}

// `NAME() PATH`
bool perf_is_title(Text line) {
  return text_contains(line, LITERAL("() "));
}

// The TUI's dump starts with the title, and then this.
bool perf_is_event_line(Text line) {
  return text_starts(line, LITERAL("Event: "));
}

// What perf or objdump prints in the place of a symbol that it cannot disassemble.
bool perf_is_failure(Text line) {
  if (is_digit(text_at(line, 0)) || !text_contains(line, LITERAL("objdump")))
    return text_starts(line, LITERAL("Couldn't annotate "));
  Text rest = line;
  Text program = text_take_word(&rest);
  return text_starts(line, LITERAL("Couldn't annotate ")) || text_starts(line, LITERAL("Failed to run objdump")) ||
         text_ends(program, LITERAL("objdump:")) || text_matches(line, LITERAL("No output from *objdump*")) ||
         text_matches(line, LITERAL("Failure while executing *objdump*"));
}

static bool holds_only_failures(Text text) {
  enum { LONGEST_COMPLAINT = 4096 };
  if (text.length > LONGEST_COMPLAINT) return false;
  for (int i = 0; i < 3 && text.length; i++) {
    if (perf_is_failure(perf_without_margin(text_take_line(&text)))) return true;
  }
  return false;
}

static Text line_around(Text text, const char *at) {
  enum { FARTHEST = 256 };
  const char *start = at;
  while (start != text.data && start[-1] != '\n' && at - start < FARTHEST) start--;
  Text rest = text_head(text_between(start, text_end(text)), (size_t)2 * FARTHEST);
  return perf_without_margin(text_take_line(&rest));
}

// Looks only at the lines that hold `clue`, whose first character should be rare.
static bool has_line(Text text, Text clue, bool (*is_wanted)(Text line)) {
  for (Text rest = text; (rest = text_after(rest, clue)).data;) {
    if (is_wanted(line_around(text, rest.data - clue.length))) return true;
  }
  return false;
}

static bool starts_without_header(Text text) {
  enum { MOST_LINES = 12 };
  for (int i = 0; i < MOST_LINES && text.length; i++) {
    PerfLine line;
    perf_read_line(text_take_line(&text), &(Layout){.is_stdio = true}, &line);
    if (line.kind == LINE_INSTRUCTION && native_is_instruction(line.text)) return true;
  }
  return false;
}

// After the title, the event and a blank line comes the heading of the figures, or a figure in its place.
static bool starts_like_dump(Text text) {
  enum { FARTHEST = 4096 };
  const char *event = text_find(text_head(text, FARTHEST), LITERAL("Event: "));
  if (!event || !perf_is_event_line(line_around(text, event))) return false;
  if (text_contains(text, LITERAL("Disassembly of section"))) return true;
  Text rest = text_between(event, text_end(text));
  text_take_line(&rest);
  if (!perf_is_title(text_between(text.data, event)) || perf_without_margin(text_take_line(&rest)).length) return false;
  Text first = perf_without_margin(text_take_line(&rest));
  return text_is_one_of(first, "Percent* Samples* Period*") || perf_take_figure(&first, &(PerfLine){0});
}

bool perf_recognises(Text text) {
  bool is_perf = has_line(text, LITERAL("& Disassembly of "), perf_is_stdio_header) ||
                 has_line(text, LITERAL("', "), perf_is_screen_header) || starts_without_header(text) ||
                 holds_only_failures(text) || starts_like_dump(text);
  return is_perf && !text_contains(text, LISTING_HEADER);
}
