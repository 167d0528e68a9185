// A console or `fold` breaks each line at a fixed width. The parts are joined again where a line fills that width, and
// the next one cannot start a line of a report.
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/ryujit/scan.h"

enum { NARROWEST = 60, WIDEST = 400 };

static size_t width_of(Text line) {
  enum { TAB = 8 };
  size_t width = 0;
  for (size_t i = 0; i < line.length; i++)
    width += line.data[i] == '\t' ? TAB - width % TAB : (line.data[i] & 0xC0) != 0x80;
  return width;
}

// A console counts columns, and some programs bytes.
static bool is_full(Text line, size_t width) {
  return line.length == width || ((line.length > width || text_find_char(line, '\t')) && width_of(line) == width);
}

static bool is_table_row(Text line) {
  if (!text_take(&line, LITERAL("|"))) return is_collection(text_take_word(&line));
  return text_at(line, 0) == '|' || is_collection(text_take_until(&line, '|'));
}

static bool starts_no_line(Text line) {
  Text content = text_from(line, ryujit_margin(line));
  if (!line.length || starts_entry(content) || starts_any_line(content) || is_table_row(content)) return false;
  if (starts_like(content, "Total * of |# total |; ====|-; ====|+; ====|--- |+++ |diff -") ||
      text_is_one_of(content, "|---* |:--* |Collection|*")) {
    return false;
  }
  return classify_line(line, 0, false).kind == LINE_OTHER;
}

// Once a text is known to be wrapped, words that look like code but lack its indentation go on with the line above.
static bool is_continuation(Text line) {
  Line read = classify_line(line, 0, false);
  Text indentation = text_between(line.data, read.content.data);
  bool lacks_indentation = indentation.length < X86_INDENT && !text_find_char(indentation, '\t');
  return starts_no_line(line) || (read.kind == LINE_INSTRUCTION && lacks_indentation) ||
         (read.kind == LINE_NOTE && !indentation.length);
}

size_t find_wrap_width(Text text) {
  size_t width = 0;
  for (Text rest = text; rest.length && width <= WIDEST;) {
    Text line = text_take_line(&rest);
    if (line.length > width && !text_find_char(line, '\t') && width_of(line) > width) width = width_of(line);
  }
  if (width < NARROWEST || width > WIDEST) return 0;
  // Any text has a longest line. One break is evidence only where it falls inside a name.
  size_t breaks = 0;
  for (Text previous = NO_TEXT, line; text.length; previous = line) {
    line = text_take_line(&text);
    if (!is_full(previous, width) || !starts_no_line(line)) continue;
    bool is_in_name = text_count_char(previous, '(') > text_count_char(previous, ')') ||
                      (starts_entry(previous) && !text_find_char(line, ' '));
    if (++breaks > 1 || is_in_name) return width;
  }
  return 0;
}

Text take_unwrapped_line(Text *text, size_t width, Arena *arena, int64_t *lines) {
  Text start = *text;
  Text part = text_take_line(text);
  for (*lines = 1; width && is_full(part, width); ++*lines) {
    Text rest = *text;
    Text next = text_take_line(&rest);
    if (!is_continuation(next)) break;
    part = next;
    *text = rest;
  }
  if (*lines == 1) return part;
  Text parts = text_between(start.data, text_end(part));
  char *joined = arena_array(arena, char, parts.length);
  size_t length = 0;
  for (; joined && parts.length; length += part.length) {
    part = text_take_line(&parts);
    memcpy(joined + length, part.data, part.length);
  }
  return joined ? (Text){joined, length} : part;
}
