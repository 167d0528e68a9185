// A quick look at which instructions a listing has. It settles most questions of `change` without parsing.
#include "base/hash.h"
#include "formats/ryujit/ryujit.h"

#define BYTES(c) (0x0101010101010101U * (c))

// Little-endian, as all of our targets are.
static uint64_t word_at(const char *at) {
  uint64_t word;
  memcpy(&word, at, sizeof word);
  return word;
}

// Up to eight bytes, ending before a blank or a line end.
static uint64_t first_letters(const char *at) {
  uint64_t word = word_at(at);
  uint64_t ends = (word - BYTES(' ' + 1)) & ~word & BYTES(0x80);
  return word & (((ends & (0 - ends)) >> 7) - 1);
}

static size_t count_spaces(const char *at) {
  uint64_t others = word_at(at) ^ BYTES(' ');
  return others ? (size_t)__builtin_ctzll(others) / 8
                : 8 + (size_t)__builtin_ctzll((word_at(at + 8) ^ BYTES(' ')) | 1ULL << 63) / 8;
}

static bool count_line(const char *line, uint64_t *census) {
  size_t indent = count_spaces(line);
  char first = line[indent];
  if (!is_lower(first) || (indent != X86_INDENT && indent != ARM_INDENT)) {
    while (is_blank(line[indent])) indent++;
    return line[indent] == '\n' || line[indent] == ';' || memcmp(line, "G_M", 3) == 0;
  }
  uint64_t mnemonic = first_letters(line + indent);
  if (mnemonic != word_at("movk\0\0\0")) *census += hash_mix(0, mnemonic);
  return first != 'd' || mnemonic > UINT16_MAX; // not a line of data
}

bool ryujit_take_census(Text code, uint64_t *census) {
  *census = 0;
  if (!count_line(code.data, census)) return false;
  for (size_t at = 0; at < code.length; at += 64) {
    for (uint64_t feeds = line_feeds_in_64(code.data + at); feeds; feeds &= feeds - 1) {
      size_t line = at + (size_t)__builtin_ctzll(feeds) + 1;
      if (line >= code.length || memcmp(code.data + line, "RWD", 3) == 0) return true;
      if (!count_line(code.data + line, census)) return false;
    }
  }
  return true;
}
