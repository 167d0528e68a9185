#include "source/decode.h"

#include "base/simd.h"

typedef struct {
  Text mark;
  size_t unit;
  bool is_big_endian;
} Encoding;

static const Encoding wide_encodings[] = {
    {TEXT_INIT("\xFF\xFE\0\0"), 4, false},
    {TEXT_INIT("\0\0\xFE\xFF"), 4, true},
    {TEXT_INIT("\xFF\xFE"), 2, false},
    {TEXT_INIT("\xFE\xFF"), 2, true},
};

static const Encoding *declared_encoding(Text head) {
  for (size_t i = 0; i < COUNT_OF(wide_encodings); i++) {
    if (text_starts(head, wide_encodings[i].mark)) return &wide_encodings[i];
  }
  return NULL;
}

size_t utf8_mark_length(Text head) {
  return text_starts(head, LITERAL("\xEF\xBB\xBF")) ? 3 : 0;
}

bool declares_wide_encoding(Text head) {
  return declared_encoding(head) != NULL;
}

static bool starts_with_wide_letters(Text text, size_t unit) {
  enum { LETTERS = 12 };
  for (size_t at = 0; at < LETTERS * unit; at++) {
    char c = text_at(text, at);
    if (at % unit == unit - 1 ? c < ' ' : c != 0) return false;
  }
  return true;
}

const char *find_wide_text(Text text) {
  for (const char *at; (at = text_find_char(text, '\0')) != NULL; text = text_from(text, 1)) {
    text = text_between(at, text_end(text));
    if (starts_with_wide_letters(text, 2) || starts_with_wide_letters(text, 4)) return at;
  }
  return NULL;
}

// Each two blanks have become a dagger, U+2020.
const char *find_misread_text(Text text) {
  return text_find(text, LITERAL("\xE2\x80\xA0\xE2\x80\xA0"));
}

static uint32_t unit_at(const char *bytes, const Encoding *encoding) {
  uint32_t unit = 0;
  for (size_t i = 0; i < encoding->unit; i++) {
    unit = unit << 8 | (unsigned char)bytes[encoding->is_big_endian ? i : encoding->unit - 1 - i];
  }
  return unit;
}

static char *put_utf8(char *to, uint32_t point) {
  static const unsigned char first_bytes[] = {0, 0xC0, 0xE0, 0xF0};
  int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *to++ = (char)(first_bytes[following] | point >> 6 * following);
  while (following--) *to++ = (char)(0x80 | (point >> 6 * following & 0x3F));
  return to;
}

// Not by iconv, which Windows lacks. Half of a surrogate pair becomes `?`.
static bool convert(Buffer *text, const Encoding *encoding, Error *error) {
  enum { HIGH_HALF = 0xD800, LOW_HALF = 0xDC00, HALF_BITS = 0x3FF, LAST_POINT = 0x10FFFF };
  Buffer utf8 = {0};
  char *to = buffer_space(&utf8, text->length / 2 * 3);
  if (!to) return fail_memory(error);
  for (size_t at = encoding->mark.length; at + encoding->unit <= text->length; at += encoding->unit) {
    uint32_t point = unit_at(text->data + at, encoding);
    if (encoding->unit == 2 && point - HIGH_HALF <= HALF_BITS && at + 4 <= text->length) {
      uint32_t low = unit_at(text->data + at + 2, encoding) - LOW_HALF;
      if (low <= HALF_BITS) {
        point = 0x10000 + ((point - HIGH_HALF) << 10 | low);
        at += 2;
      }
    }
    to = put_utf8(to, point > LAST_POINT || (point >= HIGH_HALF && point <= LOW_HALF + HALF_BITS) ? '?' : point);
  }
  utf8.length = (size_t)(to - utf8.data);
  buffer_free(text);
  *text = utf8;
  return true;
}

// In a shape, 9 stands for any digit.
static bool take_shape(Text *text, Text shape) {
  for (size_t i = 0; i < shape.length; i++) {
    if (shape.data[i] == '9' ? !is_digit(text_at(*text, i)) : shape.data[i] != text_at(*text, i)) return false;
  }
  *text = text_from(*text, shape.length);
  return true;
}

size_t time_stamp_length(Text line) {
  Text rest = line;
  bool bracketed = text_take(&rest, LITERAL("["));
  if (!is_digit(text_at(rest, 0))) return 0;
  if (!take_shape(&rest, LITERAL("9999-99-99T"))) take_shape(&rest, LITERAL("9999-99-99 "));
  if (!take_shape(&rest, LITERAL("99:99:99"))) return 0;
  if (text_take(&rest, LITERAL(".")) || text_take(&rest, LITERAL(","))) text_take_integer(&rest);
  if (!text_take(&rest, LITERAL("Z")) && !take_shape(&rest, LITERAL("+99:99"))) take_shape(&rest, LITERAL("-99:99"));
  if (bracketed && !text_take(&rest, LITERAL("]"))) return 0;
  if (!text_take(&rest, LITERAL(" ")) && rest.length && !is_blank(rest.data[0]) && rest.data[0] != '\n') return 0;
  return line.length - rest.length;
}

// The length of the escape sequence that starts the text. One that is not a control sequence loses only its escape.
static size_t escape_length(Text text) {
  if (text_at(text, 1) != '[') return 1;
  size_t length = 2;
  while (text_at(text, length) >= ' ' && text_at(text, length) < '@') length++;
  return length + (text_at(text, length) >= '@');
}

static void keep(Buffer *text, Text part) {
  if (part.data != text->data + text->length) memmove(text->data + text->length, part.data, part.length);
  text->length += part.length;
}

static void remove_colours(Buffer *text) {
  Text rest = buffer_text(text);
  rest = text_from(rest, utf8_mark_length(rest));
  buffer_clear(text);
  while (rest.length) {
    const char *escape = text_find_char(rest, ESCAPE);
    Text plain = escape ? text_between(rest.data, escape) : rest;
    rest = text_from(rest, plain.length);
    if (escape) rest = text_from(rest, escape_length(rest));
    keep(text, plain);
  }
}

static void remove_time_stamps(Buffer *text) {
  Text rest = buffer_text(text);
  buffer_clear(text);
  while (rest.length) {
    rest = text_from(rest, time_stamp_length(rest));
    const char *start = rest.data;
    text_take_until(&rest, '\n');
    keep(text, text_between(start, rest.data));
  }
}

#define NO_BREAK_SPACE LITERAL("\xC2\xA0")

static bool ends_lines_in_cr(Text text) {
  return !text_find_char(text, '\n') && text_find_char(text, '\r');
}

bool has_odd_spacing(Text text) {
  return ends_lines_in_cr(text) || text_contains(text, NO_BREAK_SPACE);
}

static void mend_spacing(Buffer *text) {
  Text rest = buffer_text(text);
  bool cr_ends_line = ends_lines_in_cr(rest);
  for (buffer_clear(text); rest.length; rest = text_from(rest, 1)) {
    char c = rest.data[0];
    if (text_starts(rest, NO_BREAK_SPACE)) {
      rest = text_from(rest, 1);
      c = ' ';
    }
    text->data[text->length++] = (char)(c == '\r' && cr_ends_line ? '\n' : c);
  }
}

bool decode_in_place(Buffer *text, Error *error) {
  const Encoding *encoding = declared_encoding(buffer_text(text));
  if (encoding && !convert(text, encoding, error)) return false;
  size_t length = text->length;
  bool is_oddly_spaced = has_odd_spacing(buffer_text(text));
  if (is_oddly_spaced) mend_spacing(text);
  remove_colours(text);
  remove_time_stamps(text);
  return encoding || is_oddly_spaced || text->length != length;
}
