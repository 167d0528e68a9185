// A shortcut for the lines that nearly all of objdump's output is: an address, perhaps bytes, and an instruction.
// It finds their parts from bit masks, where objdump_read_line takes a branch for each byte.
#pragma once

#include "formats/objdump/objdump.h"

typedef struct {
  ObjdumpLine line;
  Text mnemonic; // as if the first word were no prefix; unknown if the text must be split with more care
  Text operands, comment;
  const char *end; // the line feed
} PlainLine;

static inline bool may_have_plain_lines(const Body *body) {
  bool is_known_arch = body->arch == ARCH_X64 || body->arch == ARCH_X86 || body->arch == ARCH_ARM64;
  return body->takes_shortcuts && is_known_arch && !(body->listing->traits->dialect & OBJDUMP_NO_ADDRESSES);
}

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

// The line's end, or the first character that may start a comment, or be part of a relocation or a file offset.
static inline const char *find_mark(const char *at) {
  for (;; at += 32) {
    uint64_t marks = 0;
#pragma GCC unroll 2
    for (unsigned i = 0; i < 32; i += 16) {
      __m128i bytes = load_16(at + i);
      __m128i ends_word = _mm_cmplt_epi8(load_16(at + i + 1), _mm_set1_epi8(' ' + 1));
      __m128i at_word_end = _mm_and_si128(_mm_or_si128(bytes_equal(bytes, '#'), bytes_equal(bytes, ':')), ends_word);
      __m128i anywhere =
          _mm_or_si128(_mm_or_si128(bytes_equal(bytes, ';'), bytes_equal(bytes, '/')), bytes_equal(bytes, '\n'));
      marks |= bits_of(_mm_or_si128(anywhere, at_word_end)) << i;
    }
    if (marks) return at + __builtin_ctzll(marks);
  }
}

// Sets the comment and the line's end. False if the mark is not simply the start of a comment.
static inline bool read_plain_comment(const char *code, const char *mark, PlainLine *plain) {
  bool starts_comment = mark[-1] == ' ' && (mark[0] == '#' ? mark[1] == ' ' : mark[0] == '/' && mark[1] == '/');
  plain->end = find_any_of(mark, '\n', '\n');
  bool is_plain = starts_comment && find_mark(mark + 2) == plain->end && !text_find_char(text_between(code, mark), '<');
  if (is_plain) plain->comment = text_trim(text_between(mark + 2, plain->end));
  return is_plain && plain->comment.length;
}

static inline void read_plain_instruction(const char *at, PlainLine *plain) {
  const char *mark = plain->end = find_mark(at);
  plain->comment = NO_TEXT;
  bool is_plain = *mark == '\n' || read_plain_comment(at, mark, plain);
  Text code = text_trim_end(text_between(at, mark));
  plain->line.text = *mark == '\n' ? code : text_trim_end(text_between(at, plain->end));
  __m128i bytes = load_16(at);
  unsigned length = count_ones(bits_of(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(' '))));
  uint64_t blanks = bits_of(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t')));
  unsigned operands = length + count_ones(blanks >> length);
  is_plain &= operands < 16 && (operands >= code.length || (operands > length && at[operands] > ' '));
  plain->mnemonic = is_plain ? (Text){at, length} : NO_TEXT;
  plain->operands = text_from(code, operands);
}

// For x86 or arm64, in text that is followed by TEXT_PADDING line feeds. Sets all but the text, and returns where that
// starts; NULL if the line is not plain.
static inline __attribute__((always_inline)) const char *read_plain_head(const char *at, bool is_arm64,
                                                                         ObjdumpLine *line) {
  const uint64_t byte_digits = 0x36DB6DB6DB6DB6DBU; // two of each three
  HeadMasks masks = head_masks(at);
  unsigned start = count_ones(masks.blanks);
  unsigned digits = count_ones(masks.hex >> start);
  unsigned gap = count_ones(masks.blanks >> (start + digits + 1));
  if (digits - 1 >= 16 || at[start + digits] != ':' || !gap) return NULL;
  unsigned place = start + digits + 1 + gap;
  uint64_t hex = masks.hex >> place;
  uint64_t blanks = masks.blanks >> place;
  unsigned size = count_ones((hex & byte_digits) | (blanks & ~byte_digits)) / 3;
  unsigned length = 3 * size;
  if (is_arm64) {
    size = (hex & 0xFF) == 0xFF && (blanks & 0x100) ? 4 : 0;
    length = size ? 9 : 0;
  }
  line->address = (int64_t)hex_value(at + start, digits);
  line->encoding = size ? (Text){at + place, length - 1} : NO_TEXT;
  line->size = (int32_t)size;
  place += length + count_ones(blanks >> length);
  if (at[place] == '\n' && size) {
    line->kind = OBJDUMP_MORE_BYTES;
    return at + place;
  }
  unsigned more_digits = count_ones(masks.hex >> place);
  bool may_be_bytes =
      more_digits >= 8 || (more_digits == 2 && at[place + 2] <= ' ') || place + more_digits >= HEAD_BYTES;
  if (!is_lower(at[place]) || may_be_bytes) return NULL;
  line->kind = OBJDUMP_INSTRUCTION;
  return at + place;
}

// Unknown if it is long, or is not followed by a blank or the line's end.
static inline Text plain_first_word(const char *at) {
  unsigned length = count_ones(bits_of(_mm_cmpgt_epi8(load_16(at), _mm_set1_epi8(' '))));
  return is_blank(at[length]) || at[length] == '\n' ? (Text){at, length} : NO_TEXT;
}

static inline bool read_plain_line(const char *at, bool is_arm64, PlainLine *plain) {
  plain->end = read_plain_head(at, is_arm64, &plain->line);
  if (plain->end && plain->line.kind == OBJDUMP_INSTRUCTION) read_plain_instruction(plain->end, plain);
  return plain->end != NULL;
}

#else

static inline const char *read_plain_head(const char *at, bool is_arm64, ObjdumpLine *line) {
  return NULL;
}

static inline Text plain_first_word(const char *at) {
  return NO_TEXT;
}

static inline bool read_plain_line(const char *at, bool is_arm64, PlainLine *plain) {
  return false;
}

#endif
