#include "base/text.h"

Text text_take_word(Text *text) {
  Text rest = text_trim_start(*text);
  size_t length = 0;
  while (length < rest.length && !is_blank(rest.data[length])) length++;
  *text = text_from(rest, length);
  return text_head(rest, length);
}

int64_t text_take_address(Text *text) {
  Text rest = *text;
  text_take(&rest, LITERAL("0x"));
  uint64_t value = 0;
  size_t digits = 0;
  // clang-format off
  static const uint8_t values_plus_one[256] = {
    ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['A'] = 11, 12, 13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
  // clang-format on
  for (unsigned digit; digits < rest.length && (digit = values_plus_one[(uint8_t)rest.data[digits]]) != 0; digits++) {
    if (value >> 60) return UNKNOWN;
    value = value << 4 | (digit - 1);
  }
  if (!digits) return UNKNOWN;
  *text = text_from(rest, digits);
  return (int64_t)value;
}

int64_t text_take_hex(Text *text) {
  Text rest = *text;
  int64_t value = text_take_address(&rest);
  if (value < 0) return UNKNOWN;
  *text = rest;
  return value;
}

// strtod would follow the host's locale, and needs a terminator.
double text_take_real(Text *text) {
  double digits = 0;
  double scale = 1;
  size_t at = 0;
  for (; is_digit(text_at(*text, at)); at++) digits = digits * 10 + (text->data[at] - '0');
  if (!at) return NAN;
  if (text_at(*text, at) == '.') {
    for (at++; is_digit(text_at(*text, at)); at++) {
      digits = digits * 10 + (text->data[at] - '0');
      scale *= 10;
    }
  }
  Text rest = text_from(*text, at);
  double value = digits / scale;
  char sign = text_at(rest, 1);
  if ((text_at(rest, 0) | 0x20) == 'e' && (sign == '-' || sign == '+') && is_digit(text_at(rest, 2))) {
    rest = text_from(rest, 2);
    double power = pow(10, (double)text_take_integer(&rest));
    value = sign == '-' ? digits / (scale * power) : digits * power / scale;
  }
  if (!isfinite(value)) return NAN;
  *text = rest;
  return value;
}

const char *text_find(Text text, Text needle) {
  if (!needle.length) return text.data;
  for (const char *at; (at = text_find_char(text, needle.data[0])) != NULL; text = text_from(text, 1)) {
    text = text_between(at, text_end(text));
    if (text_starts(text, needle)) return at;
  }
  return NULL;
}

Text text_after(Text text, Text needle) {
  const char *found = text_find(text, needle);
  return found ? text_between(found + needle.length, text_end(text)) : NO_TEXT;
}

size_t text_count_char(Text text, char c) {
  size_t count = 0;
  size_t at = 0;
  // Lanes of a fixed number, each counted in a byte, are what compilers turn into vector code.
  enum { LANES = 16 };
  while (at + LANES <= text.length) {
    uint8_t lanes[LANES] = {0};
    for (size_t end = MIN_OF(text.length, at + (size_t)UINT8_MAX * LANES); at + LANES <= end; at += LANES) {
      for (size_t i = 0; i < LANES; i++) lanes[i] = (uint8_t)(lanes[i] + (text.data[at + i] == c));
    }
    unsigned sum = 0;
    for (size_t i = 0; i < LANES; i++) sum += lanes[i];
    count += sum;
  }
  for (; at < text.length; at++) count += text.data[at] == c;
  return count;
}

bool text_matches(Text text, Text pattern) {
  if (!text_find_char(pattern, '*')) return text_equal(text, pattern);
  if (!text_take(&text, text_take_until(&pattern, '*'))) return false;
  while (text_find_char(pattern, '*')) {
    text = text_after(text, text_take_until(&pattern, '*'));
    if (!text.data) return false;
  }
  return text_ends(text, pattern);
}

bool text_is_one_of(Text text, const char *patterns) {
  for (Text rest = text_of(patterns); rest.length;) {
    Text pattern = text_take_until(&rest, ' ');
    if ((pattern.data[0] == text_at(text, 0) || pattern.data[0] == '*') && text_matches(text, pattern)) return true;
  }
  return false;
}
