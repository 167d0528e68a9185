#include "formats/hotspot/lines.h"

#include "base/simd.h"
#include "isa/operands.h"

enum { WIDEST_ADDRESS = 16 };

// The arrows are not ASCII, and a console that lacks them prints question marks.
static bool is_gutter(char c) {
  return (signed char)c <= ' ' || c == '>' || c == '?' || c == '|';
}

static inline const char *skip_gutter(const char *at, const char *end) {
  for (;; at++) {
#ifdef __SSE2__
    // Compared with a sign, blanks and arrows are all below `!`.
    for (; end - at >= 16; at += 16) {
      int printable = _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(' ')));
      if (!printable) continue;
      at += __builtin_ctz((unsigned)printable);
      break;
    }
#endif
    if (at == end || !is_gutter(*at)) return at;
  }
}

Text jvm_without_gutter(Text text) {
  return text_between(skip_gutter(text.data, text_end(text)), text_end(text));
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
  enum { NARROWEST_ADDRESS = 4, LABEL_DIGITS = 4 };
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

static void read_any_line(const char *at, const char *end, JvmLine *line) {
  Text text = text_between(at, end);
  for (size_t length; line->figure_count < MOST_JVM_EVENTS && (length = figure_length(text));) {
    line->figures[line->figure_count++] = text_head(text, length);
    text = text_between(skip_gutter(text.data + length, end), end);
  }
  line->kind = text_at(text, 0) == ';'   ? JVM_COMMENT
               : take_place(&text, line) ? kind_after_address(&text, line)
                                         : JVM_OTHER;
  line->text = text;
}

// Nearly all lines are comments, or have a 64-bit address and a mnemonic that cannot be hex. Those take a short cut.
void jvm_read_line(Text text, JvmLine *line) {
  enum { COLON = 2 + WIDEST_ADDRESS };
  const char *end = text_end(text);
  const char *at = skip_gutter(text.data, end);
  line->figure_count = 0;
  line->address = NO_TEXT;
  line->label = NO_TEXT;
  line->encoding = NO_TEXT;
  if (at != end && *at == ';') {
    line->kind = JVM_COMMENT;
    line->text = text_between(at, end);
    return;
  }
  if (end - at > COLON && at[COLON] == ':' && memcmp(at, "0x00", 4) == 0) {
    const char *mnemonic = at + COLON + 1;
    while (mnemonic != end && *mnemonic == ' ') mnemonic++;
    if (end - mnemonic >= 2 && is_lower(mnemonic[0]) && MAX_OF(mnemonic[0], mnemonic[1]) > 'f') {
      line->kind = JVM_INSTRUCTION;
      line->address = (Text){at + 2, WIDEST_ADDRESS};
      line->text = text_between(mnemonic, end);
      return;
    }
  }
  read_any_line(at, end, line);
}

// Eight digits at once: a letter's value is its low four bits plus nine, and only letters have bit 6.
static uint64_t eight_hex_digits(const char *digits) {
  uint64_t bytes;
  memcpy(&bytes, digits, sizeof bytes);
  if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) bytes = __builtin_bswap64(bytes);
  bytes = (bytes & 0x0F0F0F0F0F0F0F0FU) + 9 * (bytes >> 6 & 0x0101010101010101U);
  bytes = (bytes | bytes >> 4) & 0x00FF00FF00FF00FFU;
  bytes = (bytes | bytes >> 8) & 0x0000FFFF0000FFFFU;
  return (bytes | bytes >> 16) & 0xFFFFFFFFU;
}

int64_t jvm_address(const JvmLine *line) {
  const char *start = line->address.data;
  if (line->address.length != WIDEST_ADDRESS) return take_address(&(Text){start, line->address.length});
  return (int64_t)(eight_hex_digits(start) << 32 | eight_hex_digits(start + 8));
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
