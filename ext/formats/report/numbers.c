#include "formats/report/numbers.h"

static size_t count_digits(Text text) {
  size_t count = 0;
  while (is_digit(text_at(text, count))) count++;
  return count;
}

static bool take_group_mark(Text *text, char decimal_mark) {
  static const Text marks[] = {TEXT_INIT(" "), TEXT_INIT("'"), TEXT_INIT("\xC2\xA0"), TEXT_INIT("\xE2\x80\xAF"),
                               TEXT_INIT("\xE2\x80\x99")};
  for (size_t i = 0; i < COUNT_OF(marks); i++) {
    if (text_take(text, marks[i])) return true;
  }
  return text_take(text, decimal_mark == '.' ? LITERAL(",") : LITERAL("."));
}

static Text rewrite(Text cell, char decimal_mark, PlainNumber *plain) {
  if (cell.length > sizeof plain->digits) return NO_TEXT;
  size_t length = text_take(&cell, LITERAL("-"));
  plain->digits[0] = '-';
  size_t digits = count_digits(cell);
  bool may_group = digits <= 3 && text_at(cell, 0) != '0';
  for (; digits; digits = 3) {
    memcpy(plain->digits + length, cell.data, digits);
    length += digits;
    cell = text_from(cell, digits);
    if (!may_group || !take_group_mark(&cell, decimal_mark)) break;
    if (count_digits(cell) != 3) return NO_TEXT;
  }
  if (!digits) return NO_TEXT;
  if (text_at(cell, 0) == decimal_mark && is_digit(text_at(cell, 1))) {
    plain->digits[length++] = '.';
    cell = text_from(cell, 1);
  }
  for (size_t i = 0; i < cell.length; i++) {
    if (!is_digit(cell.data[i]) && !text_find_char(LITERAL("eE+-"), cell.data[i])) return NO_TEXT;
    plain->digits[length++] = cell.data[i];
  }
  return (Text){plain->digits, length};
}

char decimal_mark_in(Text cell, bool is_whole) {
  PlainNumber with_point;
  PlainNumber with_comma;
  Text point = rewrite(cell, '.', &with_point);
  Text comma = rewrite(cell, ',', &with_comma);
  if (!point.data || !comma.data) return (char)(point.data ? '.' : comma.data ? ',' : 0);
  // `1,400` is a whole number only if its comma marks thousands. `1,000` is one either way.
  if (!is_whole || text_equal(point, comma) || text_ends(cell, LITERAL("000"))) return 0;
  return text_find_char(point, '.') ? ',' : '.';
}

Text plain_number(Text cell, char decimal_mark, PlainNumber *plain) {
  if (decimal_mark) return rewrite(cell, decimal_mark, plain);
  PlainNumber other;
  Text number = rewrite(cell, '.', plain);
  return text_equal(number, rewrite(cell, ',', &other)) ? number : NO_TEXT;
}
