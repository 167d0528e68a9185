#include "formats/hotspot/lines.h"

#include "base/simd.h"
#include "formats/native_code.h"
#include "isa/tokens.h"

enum { NARROWEST_ADDRESS = 4, WIDEST_ADDRESS = 16 };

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

// show-offset prints `(+0x0010)`, and JDK 8 `(offset: 16)` for a constant.
static Text take_offset(Text *text) {
  Text rest = text_trim_start(*text);
  if (!text_take(&rest, LITERAL("(+0x")) && !text_take(&rest, LITERAL("(offset:"))) return NO_TEXT;
  rest = text_trim_start(rest);
  Text digits = text_head(rest, count_hex_digits(rest));
  if (!digits.length || digits.length >= WIDEST_ADDRESS || text_at(rest, digits.length) != ')') return NO_TEXT;
  *text = text_from(rest, digits.length + 1);
  return digits;
}

static bool take_place(Text *text, JvmLine *line) {
  enum { LABEL_DIGITS = 4 };
  Text rest = *text;
  Text address = NO_TEXT;
  Text label = NO_TEXT;
  if (text_take(&rest, LITERAL("0x"))) {
    size_t digits = text_at(rest, WIDEST_ADDRESS) == ':' && text_starts(rest, LITERAL("0000")) ? WIDEST_ADDRESS
                                                                                               : count_hex_digits(rest);
    if (digits < NARROWEST_ADDRESS || digits > WIDEST_ADDRESS) return false;
    address = text_head(rest, digits);
    rest = text_from(rest, digits);
    if (text_at(rest, 0) == ' ') take_offset(&rest);
  } else if (text_at(rest, 0) == 'L' && count_hex_digits(text_from(rest, 1)) == LABEL_DIGITS) {
    label = text_head(rest, LABEL_DIGITS + 1);
    rest = text_from(rest, label.length);
  } else if (text_at(rest, 0) != '(' || !(address = take_offset(&rest)).data) {
    return false;
  }
  if (!text_take(&rest, LITERAL(":"))) return false;
  line->address = address;
  line->label = label;
  line->is_offset = text->data[0] == '(';
  *text = rest;
  return true;
}

static bool starts_with_hex_word(Text text, size_t digits) {
  return ends_word(text, digits) && count_hex_digits(text_head(text, digits)) == digits;
}

// `addb`, `fadd` and others are hex digits too, but have operands, which are not.
static bool starts_with_mnemonic(Text text) {
  if (!native_is_instruction(text)) return false;
  size_t digits = count_hex_digits(text);
  if (!ends_word(text, digits)) return true;
  for (size_t i = 0; i < digits; i++) {
    if (is_digit(text.data[i])) return false;
  }
  Text operands = text_trim_start(text_from(text, digits));
  return text_at(operands, 0) != '|' && !ends_word(operands, count_hex_digits(operands));
}

// show-bytes puts words such as `48bf 780b  |` before the mnemonic. On x86 they are four bytes, however long it is.
static Text after_shown_bytes(Text text) {
  while (starts_with_hex_word(text, 4) || starts_with_hex_word(text, 2))
    text = text_from(text, count_hex_digits(text) + 1);
  text = text_trim_start(text);
  text_take(&text, LITERAL("|"));
  return text_trim_start(text);
}

// In hex; or with show-data-int and show-data-float as numbers, which are set farther apart than code bytes are.
static bool is_constant(Text text, size_t blanks_before) {
  if (text_starts(text, LITERAL("0x"))) return true;
  if (blanks_before < 2 || (!is_digit(text_at(text, 0)) && text_at(text, 0) != '-')) return false;
  text_take_word(&text);
  if (text_trim_end(text).length && !is_blank(text_at(text, 1))) return false;
  for (Text word; (word = text_take_word(&text)).length;) {
    if (!is_digit(word.data[0]) && !text_is_one_of(word, "-* nan inf")) return false;
  }
  return true;
}

// The kind of what follows an address, if a few characters tell it: hex is `8984 2400 | ...`. Else JVM_OTHER.
static inline JvmLineKind obvious_kind(const char *at, const char *end) {
  enum { BAR = 10 };
  if (end - at < 2) return JVM_OTHER;
  if (is_lower(at[0]) && (MAX_OF(at[0], at[1]) > 'f' || (end - at > 2 && at[2] > 'f' && at[2] <= 'z')))
    return JVM_INSTRUCTION;
  bool is_hex = end - at >= BAR && at[4] == ' ' && (end - at == BAR ? at[BAR - 1] == ' ' : at[BAR] == '|');
  return *at == ';' || is_hex ? JVM_HEX : JVM_OTHER;
}

static JvmLineKind kind_after_address(Text *text, JvmLine *line) {
  size_t length = text->length;
  *text = text_trim_start(*text);
  if (!text->length) return JVM_BARE_ADDRESS;
  JvmLineKind kind = text->data[0] == ';' ? JVM_HEX : obvious_kind(text->data, text_end(*text));
  if (kind != JVM_OTHER) return kind;
  if (is_constant(*text, length - text->length)) return JVM_CONSTANT;
  if (starts_with_hex_word(*text, 4) && !starts_with_mnemonic(*text)) {
    Text instruction = after_shown_bytes(*text);
    if (!starts_with_mnemonic(instruction)) return JVM_HEX;
    *text = instruction;
    return JVM_INSTRUCTION;
  }
  // Zing prints code bytes before the mnemonic.
  int32_t size;
  line->encoding = native_take_code_bytes(text, &size);
  if (!text->length) return JVM_HEX;
  return native_is_instruction(*text) ? JVM_INSTRUCTION : JVM_OTHER;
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

// Nearly all lines are comments, or have a 64-bit address and an obvious kind. Those take a short cut.
void jvm_read_line(Text text, JvmLine *line) {
  enum { COLON = 2 + WIDEST_ADDRESS };
  const char *end = text_end(text);
  const char *at = skip_gutter(text.data, end);
  line->figure_count = 0;
  line->address = NO_TEXT;
  line->is_offset = false;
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
    line->kind = obvious_kind(mnemonic, end);
    if (line->kind != JVM_OTHER) {
      line->address = (Text){at + 2, WIDEST_ADDRESS};
      line->text = text_between(mnemonic, end);
      return;
    }
  }
  read_any_line(at, end, line);
}

bool jvm_find_stray_code(const JvmLine *line, JvmLine *code) {
  bool is_tag = text_at(line->text, 0) == '<' && text_ends(line->text, LITERAL("/>"));
  if (is_tag || !text_find_char(line->text, ':')) return false;
  for (Text rest = line->text; (rest = text_after(rest, LITERAL("0x"))).data;) {
    Text digits = text_head(rest, count_hex_digits(rest));
    Text after = text_from(rest, digits.length);
    bool is_offset = text_ends(text_between(line->text.data, rest.data), LITERAL("(+0x"));
    // An offset may stand before the colon: `(+0x0010)`, or gdb's `<+16>`.
    if (is_offset || text_starts(after, LITERAL(" (")) || text_starts(after, LITERAL(" <"))) {
      Text word = text_take_word(&after);
      if (text_last(word) != ':') continue;
    } else if (!text_take(&after, LITERAL(":"))) {
      continue;
    }
    if (digits.length < NARROWEST_ADDRESS || digits.length > WIDEST_ADDRESS || !text_trim(after).length) continue;
    *code = (JvmLine){.kind = JVM_OTHER, .address = digits, .is_offset = is_offset, .text = text_trim_start(after)};
    return true;
  }
  return false;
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

int64_t jvm_address(const JvmLine *line, int64_t code_start) {
  const char *start = line->address.data;
  if (line->address.length == WIDEST_ADDRESS)
    return (int64_t)(eight_hex_digits(start) << 32 | eight_hex_digits(start + 8));
  int64_t place = text_take_address(&(Text){start, line->address.length});
  return line->is_offset && code_start != UNKNOWN ? (int64_t)((uint64_t)code_start + (uint64_t)place) : place;
}

int64_t jvm_range_start(Text row) {
  row = text_trim_start(row);
  return text_take(&row, LITERAL("[")) ? text_take_address(&row) : UNKNOWN;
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

Text jvm_relocation_in(Text comment) {
  if (text_last(comment) != '}') return NO_TEXT;
  for (const char *at; (at = text_find_char(comment, ';')) != NULL;) {
    comment = text_trim_start(text_between(at + 1, text_end(comment)));
    if (text_at(comment, 0) == '{') return comment;
  }
  return NO_TEXT;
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
