#include "formats/line_breaks.h"

Text line_breaks_take(Text *flat, StartsLine starts_line, void *grammar) {
  const char *first_word = text_trim_start(*flat).data;
  Text rest = *flat;
  for (text_take_word(&rest); text_trim_start(rest).length; text_take_word(&rest)) {
    if (!starts_line(grammar, text_between(first_word, rest.data), text_trim_start(rest))) continue;
    Text line = text_between(flat->data, rest.data);
    *flat = text_from(rest, 1);
    return line;
  }
  Text line = *flat;
  *flat = text_from(line, line.length);
  return line;
}

void line_breaks_restore(Text flat, StartsLine starts_line, void *grammar, Buffer *lines) {
  do {
    buffer_append(lines, line_breaks_take(&flat, starts_line, grammar));
    buffer_append_char(lines, '\n');
  } while (flat.length);
}

static bool skip_number(Text *text) {
  size_t end = text_at(*text, 0) == '-' || text_at(*text, 0) == '+';
  if (!is_digit(text_at(*text, end))) return false;
  for (char c; (c = text_at(*text, end)); end++) {
    if (!is_digit(c) && !((c == '.' || c == ',') && is_digit(text_at(*text, end + 1)))) break;
  }
  *text = text_from(*text, end);
  return true;
}

static bool at_end_of_word(Text text) {
  return !text.length || is_blank(text.data[0]) || text.data[0] == '\n';
}

static bool starts_like_one(Text text, Text shape) {
  for (size_t i = 0; i < shape.length; i++) {
    char wanted = shape.data[i];
    if (wanted == ' ') {
      if (!is_blank(text_at(text, 0))) return false;
      text = text_trim_start(text);
    } else if (wanted == '#') {
      if (!skip_number(&text)) return false;
    } else if (wanted == '*') {
      while (!at_end_of_word(text) && text.data[0] != text_at(shape, i + 1)) text = text_from(text, 1);
    } else if (wanted == '$') {
      if (!at_end_of_word(text)) return false;
    } else if (!text_take(&text, (Text){&wanted, 1})) {
      return false;
    }
  }
  return true;
}

bool starts_like(Text text, const char *shapes) {
  for (Text rest = text_of(shapes); rest.length;) {
    if (starts_like_one(text, text_take_until(&rest, '|'))) return true;
  }
  return false;
}
