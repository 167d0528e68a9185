// Slices of text that someone else owns. A slice with no data is unknown, and reaches SQL as NULL.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

// Sizes, counts and offsets are never negative. An unknown real is NAN.
enum { UNKNOWN = -1 };

typedef struct {
  const char *data;
  size_t length;
} Text;

#define TEXT_INIT(literal)                                                                                             \
  { "" literal, sizeof(literal) - 1 }
#define LITERAL(literal) ((Text)TEXT_INIT(literal))
#define NO_TEXT ((Text){NULL, 0})
// For "%.*s". Messages quote no more than a line's worth of the user's text.
#define TEXT_ARGS(text) (int)MIN_OF((text).length, 200), ((text).data ? (text).data : "")

static inline bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}
static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
static inline bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
static inline bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
static inline bool is_word(char c) {
  return is_lower(c) || is_digit(c) || is_upper(c) || c == '_';
}
static inline int hex_digit(char c) {
  // Digits and letters come in no order that a branch could predict.
  bool is_hex = ((unsigned)(c - '0') < 10) + ((unsigned)((c | 0x20) - 'a') < 6);
  return is_hex ? (c & 15) + 9 * (c >> 6) : UNKNOWN;
}

static inline Text text_of(const char *string) {
  return (Text){string, string ? strlen(string) : 0};
}
static inline Text text_between(const char *start, const char *end) {
  return (Text){start, (size_t)(end - start)};
}
static inline const char *text_end(Text text) {
  return text.length ? text.data + text.length : text.data;
}
static inline Text text_from(Text text, size_t start) {
  return start < text.length ? (Text){text.data + start, text.length - start} : (Text){text_end(text), 0};
}
static inline Text text_head(Text text, size_t length) {
  return (Text){text.data, MIN_OF(length, text.length)};
}
static inline char text_at(Text text, size_t index) {
  return (char)(index < text.length ? text.data[index] : 0);
}
static inline char text_last(Text text) {
  return text_at(text, text.length - 1);
}
static inline bool text_starts(Text text, Text prefix) {
  return text.length >= prefix.length &&
         (!prefix.length || (text.data[0] == prefix.data[0] && memcmp(text.data, prefix.data, prefix.length) == 0));
}
static inline bool text_equal(Text a, Text b) {
  return a.length == b.length && text_starts(a, b);
}
static inline bool text_ends(Text text, Text suffix) {
  return text.length >= suffix.length && text_starts(text_from(text, text.length - suffix.length), suffix);
}
static inline Text text_trim_start(Text text) {
  size_t blanks = 0;
  while (blanks < text.length && is_blank(text.data[blanks])) blanks++;
  return text_from(text, blanks);
}
static inline Text text_trim_end(Text text) {
  while (text.length && is_blank(text.data[text.length - 1])) text.length--;
  return text;
}
static inline Text text_trim(Text text) {
  return text_trim_end(text_trim_start(text));
}
static inline const char *text_find_char(Text text, char c) {
  return text.length ? memchr(text.data, c, text.length) : NULL;
}

// The text_take functions consume from the front, and leave the text alone when they fail.
static inline bool text_take(Text *text, Text prefix) {
  if (!text_starts(*text, prefix)) return false;
  *text = text_from(*text, prefix.length);
  return true;
}
// Everything up to the separator, which is consumed too; all of the text if there is none.
static inline Text text_take_until(Text *text, char separator) {
  const char *found = text_find_char(*text, separator);
  Text taken = found ? text_between(text->data, found) : *text;
  *text = text_from(*text, found ? taken.length + 1 : taken.length);
  return taken;
}
// A line without its LF or CRLF.
static inline Text text_take_line(Text *text) {
  Text line = text_take_until(text, '\n');
  if (text_last(line) == '\r') line.length--;
  return line;
}
// UNKNOWN without digits or past 18 of them.
static inline int64_t text_take_integer(Text *text) {
  int64_t value = 0;
  size_t digits = 0;
  for (; is_digit(text_at(*text, digits)); digits++) {
    if (digits == 18) return UNKNOWN;
    value = value * 10 + (text->data[digits] - '0');
  }
  *text = text_from(*text, digits);
  return digits ? value : UNKNOWN;
}
// UNKNOWN also past INT32_MAX.
static inline int32_t text_take_int32(Text *text) {
  Text rest = *text;
  int64_t value = text_take_integer(&rest);
  if (value > INT32_MAX) return UNKNOWN;
  *text = rest;
  return (int32_t)value;
}
Text text_take_word(Text *text);   // skips blanks, then takes up to the next blank
int64_t text_take_hex(Text *text); // an optional 0x, then digits; UNKNOWN past INT64_MAX
// Hex digits, after an optional 0x. A kernel's addresses come out negative; UNKNOWN without digits.
int64_t text_take_address(Text *text);
double text_take_real(Text *text); // in any locale; NAN without digits

const char *text_find(Text text, Text needle);
static inline bool text_contains(Text text, Text needle) {
  return text_find(text, needle) != NULL;
}
Text text_after(Text text, Text needle); // what follows the first needle; NO_TEXT if there is none
size_t text_count_char(Text text, char c);
bool text_matches(Text text, Text pattern);           // `*` stands for any run of characters
bool text_is_one_of(Text text, const char *patterns); // patterns separated by spaces
