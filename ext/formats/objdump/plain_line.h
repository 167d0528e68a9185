// A shortcut for the lines that nearly all of objdump's output is: an address, perhaps bytes, and an instruction.
// It finds their parts from bit masks, where objdump_read_line takes a branch for each byte.
#pragma once

#include "formats/objdump/objdump.h"

typedef struct {
  ObjdumpLine line;
  Text mnemonic, operands; // as if the first word were no prefix; unknown if more than these may be on the line
  const char *end;         // the line feed
} PlainLine;

#ifdef __SSE2__

typedef struct {
  uint64_t hex, blanks;
} HeadMasks;

enum { HEAD_BYTES = 48 };

static inline __m128i load_16(const char *at) {
  return _mm_loadu_si128((const void *)at);
}

static inline __m128i bytes_equal(__m128i bytes, char c) {
  return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

static inline __m128i bytes_among(__m128i bytes, char first, int count) {
  return _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8((char)(128 - first))), _mm_set1_epi8((char)(count - 128)));
}

static inline uint64_t bits_of(__m128i found) {
  return (uint64_t)(unsigned)_mm_movemask_epi8(found);
}

static inline unsigned count_ones(uint64_t bits) {
  return (unsigned)__builtin_ctzll(~bits);
}

static inline HeadMasks head_masks(const char *at) {
  HeadMasks masks = {0, 0};
#pragma GCC unroll 3
  for (unsigned i = 0; i < HEAD_BYTES; i += 16) {
    __m128i bytes = load_16(at + i);
    masks.hex |= bits_of(_mm_or_si128(bytes_among(bytes, '0', 10), bytes_among(bytes, 'a', 6))) << i;
    masks.blanks |= bits_of(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t'))) << i;
  }
  return masks;
}

// From 1 to 16 lower-case digits.
static inline uint64_t hex_value(const char *at, unsigned digits) {
  if (digits > 8) return (uint64_t)text_take_address(&(Text){at, digits});
  uint64_t word;
  memcpy(&word, at, sizeof word);
  word = __builtin_bswap64(word) >> (64 - 8 * digits);
  word = (word & 0x0F0F0F0F0F0F0F0FU) + 9 * (word >> 6 & 0x0101010101010101U);
  word = (word | word >> 4) & 0x00FF00FF00FF00FFU;
  word = (word | word >> 8) & 0x0000FFFF0000FFFFU;
  return (word | word >> 16) & 0xFFFFFFFFU;
}

// The end of the line; NULL if a comment, a relocation or a file offset may come first.
static inline const char *find_plain_end(const char *at) {
  for (;; at += 32) {
    uint64_t feeds = 0;
    uint64_t marks = 0;
#pragma GCC unroll 2
    for (unsigned i = 0; i < 32; i += 16) {
      __m128i bytes = load_16(at + i);
      __m128i ends_word = _mm_cmplt_epi8(load_16(at + i + 1), _mm_set1_epi8(' ' + 1));
      __m128i at_word_end = _mm_and_si128(_mm_or_si128(bytes_equal(bytes, '#'), bytes_equal(bytes, ':')), ends_word);
      marks |= bits_of(_mm_or_si128(_mm_or_si128(bytes_equal(bytes, ';'), bytes_equal(bytes, '/')), at_word_end)) << i;
      feeds |= bits_of(bytes_equal(bytes, '\n')) << i;
    }
    if (marks & (feeds ^ (feeds - 1))) return NULL;
    if (feeds) return at + __builtin_ctzll(feeds);
  }
}

static inline void read_plain_instruction(const char *at, PlainLine *plain) {
  const char *plain_end = find_plain_end(at);
  plain->end = plain_end ? plain_end : find_any_of(at, '\n', '\n');
  Text text = plain->line.text = text_trim_end(text_between(at, plain->end));
  plain->line.kind = OBJDUMP_INSTRUCTION;
  __m128i bytes = load_16(at);
  unsigned length = count_ones(bits_of(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(' '))));
  uint64_t blanks = bits_of(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t')));
  unsigned operands = length + count_ones(blanks >> length);
  bool is_split = plain_end && operands < 16 && (operands >= text.length || (operands > length && at[operands] > ' '));
  plain->mnemonic = is_split ? (Text){at, length} : NO_TEXT;
  plain->operands = text_from(text, operands);
}

// For x86 or arm64, in text that is followed by TEXT_PADDING line feeds. False if the line is not plain.
static inline bool read_plain_line(const char *at, bool is_arm64, PlainLine *plain) {
  const uint64_t byte_digits = 0x36DB6DB6DB6DB6DBU; // two of each three
  HeadMasks masks = head_masks(at);
  unsigned start = count_ones(masks.blanks);
  unsigned digits = count_ones(masks.hex >> start);
  unsigned gap = count_ones(masks.blanks >> (start + digits + 1));
  if (digits - 1 >= 16 || at[start + digits] != ':' || !gap) return false;
  unsigned place = start + digits + 1 + gap;
  uint64_t hex = masks.hex >> place;
  uint64_t blanks = masks.blanks >> place;
  unsigned size = count_ones((hex & byte_digits) | (blanks & ~byte_digits)) / 3;
  unsigned length = 3 * size;
  if (is_arm64) {
    size = (hex & 0xFF) == 0xFF && (blanks & 0x100) ? 4 : 0;
    length = size ? 9 : 0;
  }
  plain->line.address = (int64_t)hex_value(at + start, digits);
  plain->line.encoding = size ? (Text){at + place, length - 1} : NO_TEXT;
  plain->line.size = (int32_t)size;
  place += length + count_ones(blanks >> length);
  if (at[place] == '\n' && size) {
    plain->line.kind = OBJDUMP_MORE_BYTES;
    plain->end = at + place;
    return true;
  }
  unsigned more_digits = count_ones(masks.hex >> place);
  bool may_be_bytes = more_digits >= 8 || (more_digits == 2 && at[place + 2] <= ' ') || place + more_digits >= HEAD_BYTES;
  if (!is_lower(at[place]) || may_be_bytes) return false;
  read_plain_instruction(at + place, plain);
  return true;
}

#else

static inline bool read_plain_line(const char *at, bool is_arm64, PlainLine *plain) {
  return false;
}

#endif
