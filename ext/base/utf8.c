#include "base/utf8.h"

// The length of the first character, or 0 if it is malformed, overlong, a surrogate or out of range.
static size_t character_length(Text text) {
  uint8_t first = (uint8_t)text.data[0];
  if (first < 0x80) return first ? 1 : 0;
  if (first < 0xC2 || first > 0xF4) return 0;
  size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  uint8_t second = (uint8_t)text_at(text, 1);
  if ((first == 0xE0 && second < 0xA0) || (first == 0xED && second > 0x9F)) return 0;
  if ((first == 0xF0 && second < 0x90) || (first == 0xF4 && second > 0x8F)) return 0;
  for (size_t i = 1; i < length; i++) {
    if (((uint8_t)text_at(text, i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

static size_t valid_length(Text text) {
  size_t at = 0;
  for (uint64_t word; at + sizeof word <= text.length; at += sizeof word) {
    memcpy(&word, text.data + at, sizeof word);
    if ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) break;
  }
  for (size_t length; at < text.length && (length = character_length(text_from(text, at))) != 0;) at += length;
  return at;
}

bool utf8_is_valid(Text text) {
  return valid_length(text) == text.length;
}

void utf8_repair(Text text, Buffer *into) {
  while (text.length) {
    size_t valid = valid_length(text);
    buffer_append(into, text_head(text, valid));
    if (valid < text.length) buffer_append(into, LITERAL("\xEF\xBF\xBD"));
    text = text_from(text, valid + 1);
  }
}
