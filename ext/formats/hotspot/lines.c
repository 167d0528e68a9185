#include "formats/hotspot/lines.h"

// The arrows are not ASCII, and a console that lacks them prints question marks.
static bool is_gutter(char c) {
  return (unsigned char)c >= 0x80 || is_blank(c) || c == '>' || c == '?' || c == '|';
}

Text jvm_without_gutter(Text text) {
  static const char blanks[] = "        ";
  enum { RUN = sizeof blanks - 1 };
  for (size_t at = 0;; at++) {
    while (at + RUN <= text.length && memcmp(text.data + at, blanks, RUN) == 0) at += RUN;
    if (at == text.length || !is_gutter(text.data[at])) return text_from(text, at);
  }
}

static size_t count_hex_digits(Text text) {
  size_t count = 0;
  while (hex_digit(text_at(text, count)) != UNKNOWN) count++;
  return count;
}

static bool ends_word(Text text, size_t at) {
  return at == text.length || is_blank(text_at(text, at));
}

static size_t figure_length(Text text) {
  if (!is_digit(text_at(text, 0))) return 0;
  size_t length = 1;
  for (char c; is_digit(c = text_at(text, length)) || c == '.' || c == ',';) length++;
  if (text_at(text, length) == '%') return length + 1;
  return ends_word(text, length) ? length : 0;
}

static bool take_place(Text *text, JvmLine *line) {
  enum { WIDEST_ADDRESS = 16, NARROWEST_ADDRESS = 4, LABEL_DIGITS = 4 };
  Text rest = *text;
  size_t digits;
  if (text_take(&rest, LITERAL("0x"))) {
    digits = text_at(rest, WIDEST_ADDRESS) == ':' && text_starts(rest, LITERAL("0000")) ? WIDEST_ADDRESS
                                                                                        : count_hex_digits(rest);
    if (digits < NARROWEST_ADDRESS || digits > WIDEST_ADDRESS || text_at(rest, digits) != ':') return false;
    line->address = text_head(rest, digits);
  } else if (text_take(&rest, LITERAL("L")) && text_at(rest, LABEL_DIGITS) == ':' &&
             count_hex_digits(rest) == LABEL_DIGITS) {
    digits = LABEL_DIGITS;
    line->label = text_head(*text, digits + 1);
  } else {
    return false;
  }
  *text = text_trim_start(text_from(rest, digits + 1));
  return true;
}

static bool starts_with_hex_word(Text text, size_t digits) {
  return ends_word(text, digits) && count_hex_digits(text) == digits;
}

// `fadd` is the one mnemonic that is four hex digits.
static bool is_hex_dump(Text text) {
  if (!starts_with_hex_word(text, 4)) return false;
  Text rest = text_trim_start(text_from(text, 4));
  return !text_starts(text, LITERAL("fadd")) || starts_with_hex_word(rest, 4) || text_at(rest, 0) == '|';
}

// Zing prints code bytes before the mnemonic.
static Text take_encoding(Text *text) {
  Text start = *text;
  while (starts_with_hex_word(*text, 2)) *text = text_trim_start(text_from(*text, 2));
  return text->length == start.length ? NO_TEXT : text_trim_end(text_head(start, start.length - text->length));
}

static JvmLineKind kind_after_address(Text *text, JvmLine *line) {
  if (hex_digit(text_at(*text, 0)) != UNKNOWN && hex_digit(text_at(*text, 1)) != UNKNOWN) {
    line->encoding = take_encoding(text);
    if (line->encoding.data ? !text->length : is_hex_dump(*text)) return JVM_HEX;
  }
  if (!text->length) return JVM_BARE_ADDRESS;
  char first = text->data[0];
  if (first == ';') return JVM_HEX;
  return is_lower(first) || text_is_one_of(*text, "(bad)* {*vex}* .inst* .byte* .word*") ? JVM_INSTRUCTION : JVM_OTHER;
}

void jvm_read_line(Text text, JvmLine *line) {
  line->figure_count = 0;
  line->address = line->label = line->encoding = NO_TEXT;
  text = jvm_without_gutter(text);
  for (size_t length; line->figure_count < MOST_JVM_EVENTS && (length = figure_length(text));) {
    line->figures[line->figure_count++] = text_head(text, length);
    text = jvm_without_gutter(text_from(text, length));
  }
  if (text_at(text, 0) == ';') {
    line->kind = JVM_COMMENT;
  } else {
    line->kind = take_place(&text, line) ? kind_after_address(&text, line) : JVM_OTHER;
  }
  line->text = text;
}

double jvm_number(Text word) {
  bool is_negative = text_take(&word, LITERAL("-"));
  if (text_last(word) == '%') word.length--;
  char spelling[48];
  if (word.length > sizeof spelling) return NAN;
  for (size_t i = 0; i < word.length; i++) spelling[i] = (char)(word.data[i] == ',' ? '.' : word.data[i]);
  Text rest = {spelling, word.length};
  double value = text_take_real(&rest);
  return rest.length ? NAN : is_negative ? -value : value;
}

Text jvm_unescaped(Arena *arena, Text text) {
  static const struct {
    Text escape;
    char character;
  } escapes[] = {{TEXT_INIT("&apos;"), '\''},
                 {TEXT_INIT("&lt;"), '<'},
                 {TEXT_INIT("&gt;"), '>'},
                 {TEXT_INIT("&quot;"), '"'},
                 {TEXT_INIT("&amp;"), '&'}};
  char *copy = text_find_char(text, '&') ? arena_array(arena, char, text.length) : NULL;
  if (!copy) return text;
  size_t length = 0;
  while (text.length) {
    size_t known = text.data[0] == '&' ? 0 : COUNT_OF(escapes);
    while (known < COUNT_OF(escapes) && !text_take(&text, escapes[known].escape)) known++;
    if (known < COUNT_OF(escapes)) {
      copy[length++] = escapes[known].character;
    } else {
      copy[length++] = text.data[0];
      text = text_from(text, 1);
    }
  }
  return (Text){copy, length};
}

bool jvm_has_line(Text text, Text clue, bool (*is_wanted)(const JvmLine *line)) {
  for (const char *start; (start = text_find(text, clue)) != NULL;) {
    while (start != text.data && start[-1] != '\n') start--;
    text = text_between(start, text_end(text));
    JvmLine line;
    jvm_read_line(text_take_line(&text), &line);
    if (is_wanted(&line)) return true;
  }
  return false;
}
