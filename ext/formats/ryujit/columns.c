// The columns that may stand before an instruction:
//
//          4883EC10             sub      rsp, 16      code bytes, always in upper case
//   000008 sub      rsp, 16                           an offset
//    00007ff8`1000001a        sub      rsp, 16        an address, of 8 or 16 digits, with JitDisasmWithAddress
//   IN0053: 000008 sub      rsp, 16                   in a JitDump
#include "formats/ryujit/lines.h"

enum { OFFSET_DIGITS = 6, HALF_ADDRESS_DIGITS = 8, ADDRESS_DIGITS = 16 };

static inline bool is_upper_hex(char c) {
  return is_digit(c) || (c >= 'A' && c <= 'F');
}

static inline size_t code_bytes_length(Text text) {
  size_t length = 0;
  while (length < text.length && is_upper_hex(text.data[length])) length++;
  // Bytes that fill their column touch a prefix such as `{nf}`.
  bool ends_word = length == text.length || is_blank(text.data[length]) || text.data[length] == '{';
  return length % 2 == 0 && ends_word ? length : 0;
}

// Code bytes that have lost their indentation can be as long as an address or an offset.
static bool may_be_code_bytes(Text text, size_t digits) {
  if (code_bytes_length(text) != digits || text_starts(text, LITERAL("00"))) return false;
  Text rest = text_from(text, digits);
  return text_starts(rest, LITERAL("  ")) && !code_bytes_length(text_trim_start(rest));
}

static void take_address_column(Text *line, Columns *columns, bool expects_address) {
  Text start = *line;
  bool has_own_blank = text_take(&start, LITERAL(" "));
  Text rest = start;
  int64_t address = hex_digit(text_at(rest, 0)) == UNKNOWN ? UNKNOWN : text_take_hex(&rest);
  size_t digits = start.length - rest.length;
  if (digits == HALF_ADDRESS_DIGITS && address <= INT32_MAX && text_take(&rest, LITERAL("`"))) {
    int64_t low = text_take_hex(&rest);
    if (start.length - rest.length != ADDRESS_DIGITS + 1) return;
    address = address << 32 | low;
  } else if ((digits != HALF_ADDRESS_DIGITS && digits != ADDRESS_DIGITS) ||
             (!has_own_blank && !expects_address && may_be_code_bytes(start, digits))) {
    return;
  }
  if (!text_take(&rest, LITERAL(" "))) return;
  columns->address = address;
  *line = rest;
}

static void take_offset_column(Text *line, Columns *columns) {
  if (hex_digit(text_at(*line, 0)) == UNKNOWN) return;
  Text rest = *line;
  int64_t offset = text_take_hex(&rest);
  if (line->length - rest.length != OFFSET_DIGITS || text_at(rest, 0) != ' ') return;
  if (may_be_code_bytes(*line, OFFSET_DIGITS)) return;
  columns->offset = (int32_t)offset;
  *line = rest;
}

Columns take_columns(Text *line, bool expects_address) {
  Columns columns = {.address = UNKNOWN, .offset = UNKNOWN, .size = UNKNOWN};
  if (text_starts(*line, LITERAL("IN")) && text_at(*line, 6) == ':') *line = text_trim_start(text_from(*line, 7));
  if (!text_starts(*line, LITERAL("  "))) {
    take_address_column(line, &columns, expects_address);
    take_offset_column(line, &columns);
  }
  *line = text_trim_start(*line);
  const char *start = line->data;
  for (size_t length; (length = code_bytes_length(*line)) != 0; *line = text_trim_start(text_from(*line, length))) {
    columns.encoding = text_between(start, line->data + length);
    columns.size = MAX_OF(columns.size, 0) + (int32_t)(length / 2);
  }
  return columns;
}

Text take_braced_prefix(Text *text) {
  if (text_at(*text, 0) != '{') return NO_TEXT;
  size_t length = 1;
  while (is_mnemonic_char(text_at(*text, length))) length++;
  Text rest = text_trim_start(text_from(*text, length + 1));
  if (length == 1 || text_at(*text, length) != '}' || !(is_lower(text_at(rest, 0)) || text_at(rest, 0) == '{')) {
    return NO_TEXT;
  }
  Text prefix = text_head(*text, length + 1);
  *text = rest;
  return prefix;
}

bool ryujit_is_code_line(Text line) {
  if (ryujit_take_label(&line) != UNKNOWN) return text_at(line, 0) == ':';
  Text rest = line;
  Columns columns = take_columns(&rest, false);
  size_t indent = line.length - rest.length;
  bool is_placed = columns.address != UNKNOWN || columns.offset != UNKNOWN || (columns.size > 0 && indent > ARM_INDENT);
  while (take_braced_prefix(&rest).length) is_placed = true;
  if (!is_lower(text_at(rest, 0)) || (!is_placed && indent != X86_INDENT && indent != ARM_INDENT)) return false;
  size_t length = 0;
  while (is_mnemonic_char(text_at(rest, length))) length++;
  // Mnemonics are padded to a column, which prose is not.
  return text_starts(text_from(rest, length), LITERAL("  ")) || (length > 5 && text_find_char(rest, ','));
}
