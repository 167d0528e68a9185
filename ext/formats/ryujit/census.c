// A quick look at which instructions a listing has. It settles most questions of `change` without parsing.
#include "base/hash.h"
#include "formats/ryujit/lines.h"

#define BYTES(c) (0x0101010101010101U * (c))

// Up to eight bytes, ending before a blank or a line end.
static uint64_t first_letters(const char *at) {
  uint64_t word = word_at(at);
  uint64_t ends = (word - BYTES(' ' + 1)) & ~word & BYTES(0x80);
  return word & (((ends & (0 - ends)) >> 7) - 1);
}

static bool is_blank_or_comment(const char *line) {
  while (is_blank(*line)) line++;
  return *line == '\n' || *line == ';';
}

// Instructions, labels and blank lines come in no order that could be predicted, so they take no branch.
static inline bool count_line(const char *line, uint64_t *census) {
  uint64_t start = word_at(line);
  bool is_arm = start == BYTES(' ') && word_at(line + ARM_INDENT - 8) == BYTES(' ');
  const char *word = line + (is_arm ? ARM_INDENT : X86_INDENT);
  uint64_t mnemonic = first_letters(word);
  unsigned is_data = (unsigned)((char)mnemonic == 'd') & (mnemonic <= UINT16_MAX);
  unsigned is_instruction = (unsigned)(start << 8 == BYTES(' ') << 8) & is_lower((char)mnemonic) & !is_data;
  unsigned is_padded = (unsigned)(word[7] == ' ') & ((unsigned)(word[6] == ' ') | (unsigned)(word[8] == ' '));
  if ((is_instruction & !is_padded) && !ryujit_is_instruction(text_between(word, find_any_of(word, '\n', '\n'))))
    return false;
  *census += hash_mix(0, mnemonic) * (is_instruction & (mnemonic != word_at("movk\0\0\0")));
  unsigned is_usual = is_instruction | (*line == '\n') | (start << 40 == word_at("\0\0\0\0\0G_M"));
  return is_usual || is_blank_or_comment(line);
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
