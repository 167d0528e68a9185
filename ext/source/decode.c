#include "source/decode.h"

#include <errno.h>
#include <iconv.h>

#include "base/simd.h"

typedef struct {
  Text mark;
  const char *name;
  size_t unit;
} Encoding;

static const Encoding wide_encodings[] = {
    {TEXT_INIT("\xFF\xFE\0\0"), "UTF-32LE", 4},
    {TEXT_INIT("\0\0\xFE\xFF"), "UTF-32BE", 4},
    {TEXT_INIT("\xFF\xFE"), "UTF-16LE", 2},
    {TEXT_INIT("\xFE\xFF"), "UTF-16BE", 2},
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

static bool convert(Buffer *text, const Encoding *encoding, Error *error) {
  iconv_t converter = iconv_open("UTF-8", encoding->name);
  if ((intptr_t)converter == -1) {
    return errno == ENOMEM ? fail_memory(error) : fail(error, "this system cannot convert %s", encoding->name);
  }
  Buffer utf8 = {0};
  char *from = text->data + encoding->mark.length;
  size_t left = text->length - encoding->mark.length;
  size_t room = left / 2 * 3;
  for (char *to = buffer_space(&utf8, room); to && left >= encoding->unit;) {
    if (iconv(converter, &from, &left, &to, &room) == (size_t)-1 && left >= encoding->unit) {
      *to++ = '?'; // for half of a surrogate pair
      room--;
      from += encoding->unit;
      left -= encoding->unit;
    }
    utf8.length = (size_t)(to - utf8.data);
  }
  iconv_close(converter);
  buffer_free(text);
  *text = utf8;
  return !text->failed || fail_memory(error);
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

bool decode_in_place(Buffer *text, Error *error) {
  const Encoding *encoding = declared_encoding(buffer_text(text));
  if (encoding && !convert(text, encoding, error)) return false;
  size_t length = text->length;
  remove_colours(text);
  remove_time_stamps(text);
  return encoding || text->length != length;
}
