// What stands between a report's words and their meaning: HTML, Markdown, and the locale of its numbers.
#include "formats/report/reader.h"
#include "formats/ryujit/scan.h"

// Only the tags that reports use, since a method's name may hold a bare `<T>`.
static size_t tag_length(Text text) {
  Text rest = text_from(text, 1);
  text_take(&rest, LITERAL("/"));
  size_t letters = 0;
  while (is_word(text_at(rest, letters))) letters++;
  if (!text_is_one_of(text_head(rest, letters), "details summary div span code pre b strong em br h1 h2 h3 h4"))
    return 0;
  const char *end = text_find_char(text_head(rest, 200), '>');
  char after = text_at(rest, letters);
  return end && (after == '>' || after == ' ' || after == '/') ? (size_t)(end + 1 - text.data) : 0;
}

// The character that an entity stands for, or 0.
static char take_entity(Text *text) {
  static const struct {
    Text entity;
    char meaning;
  } entities[] = {{TEXT_INIT("&lt;"), '<'},   {TEXT_INIT("&gt;"), '>'},   {TEXT_INIT("&amp;"), '&'},
                  {TEXT_INIT("&quot;"), '"'}, {TEXT_INIT("&nbsp;"), ' '}, {TEXT_INIT("\xC2\xA0"), ' '}};
  for (size_t i = 0; i < COUNT_OF(entities); i++) {
    if (text_take(text, entities[i].entity)) return entities[i].meaning;
  }
  Text rest = *text;
  if (!text_take(&rest, LITERAL("&#"))) return 0;
  int64_t code = text_take(&rest, LITERAL("x")) ? text_take_hex(&rest) : text_take_integer(&rest);
  if (code < ' ' || code > '~' || !text_take(&rest, LITERAL(";"))) return 0;
  *text = rest;
  return (char)code;
}

Text plain_text(Arena *arena, Text line) {
  line = text_trim_end(text_from(line, ryujit_margin(line)));
  while (text_take(&line, LITERAL("#"))) continue;
  char *plain = arena_array(arena, char, line.length + 1);
  size_t length = 0;
  while (plain && line.length) {
    size_t tag = line.data[0] == '<' ? tag_length(line) : 0;
    line = text_from(line, tag);
    if (tag || text_take(&line, LITERAL("**"))) continue;
    char entity = take_entity(&line);
    plain[length++] = (char)(entity ? entity : line.data[0]);
    if (!entity) line = text_from(line, 1);
  }
  return text_trim((Text){plain, length});
}

// A comma before exactly three digits groups thousands; any other is a decimal point.
static bool take_group_separator(Text *text) {
  Text rest = *text;
  if (!text_take(&rest, LITERAL(",")) && !text_take(&rest, LITERAL("\xC2\xA0")) &&
      !text_take(&rest, LITERAL("\xE2\x80\xAF")) && !(text_at(rest, 4) == ',' && text_take(&rest, LITERAL(".")))) {
    return false;
  }
  size_t digits = 0;
  while (is_digit(text_at(rest, digits))) digits++;
  if (digits == 3) *text = rest;
  return digits == 3;
}

double take_number(Text *text) {
  Text rest = text_trim_start(*text);
  bool is_negative = text_take(&rest, LITERAL("-")) || text_take(&rest, LITERAL("\xE2\x88\x92"));
  if (!is_negative) text_take(&rest, LITERAL("+"));
  enum { MOST_DIGITS = 40, LONGEST_EXPONENT = 8 };
  char digits[MOST_DIGITS + LONGEST_EXPONENT];
  size_t length = 0;
  bool has_point = false;
  for (; length < MOST_DIGITS; rest = text_from(rest, 1)) {
    if (length && !has_point) take_group_separator(&rest);
    char c = text_at(rest, 0);
    bool is_point = length && !has_point && (c == '.' || c == ',') && is_digit(text_at(rest, 1));
    if (!is_digit(c) && !is_point) break;
    has_point |= is_point;
    digits[length++] = (char)(is_point ? '.' : c);
  }
  if (!length || length == MOST_DIGITS) return NAN;
  size_t exponent = (text_at(rest, 0) | 0x20) == 'e' ? MIN_OF(rest.length, LONGEST_EXPONENT) : 0;
  memcpy(digits + length, rest.data, exponent);
  Text plain = {digits, length + exponent};
  double value = text_take_real(&plain);
  if (isnan(value)) return NAN;
  *text = text_from(rest, exponent - plain.length);
  return is_negative && value != 0 ? -value : value;
}

bool take_percentage(Text *text, double *pct) {
  enum { LONGEST = 48 };
  Text rest = text_trim_start(*text);
  if (!text_take(&rest, LITERAL("(")) || !text_find_char(text_head(rest, LONGEST), ')')) return false;
  Text inside = text_take_until(&rest, ')');
  if (text_last(inside) != '%' && !text_ends(inside, LITERAL("of base")) && !text_equal(inside, LITERAL("n/a")))
    return false;
  *pct = take_number(&inside);
  *text = rest;
  return true;
}
