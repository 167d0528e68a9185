// How many instructions objdump_read_code would find, without taking them apart.
#include "formats/objdump/plain_line.h"

static bool read_first_word(const Body *body, Text text, Text *word) {
  ObjdumpLine line;
  objdump_read_line(text, body->listing->traits, &line);
  *word = text_take_word(&line.text);
  return line.kind == OBJDUMP_INSTRUCTION;
}

// For a line with an address and a text. False if it may not be one row: a relocation may hide it, or a prefix join it.
static inline bool is_one_row(const Body *body, Text first_word) {
  return text_last(first_word) != ':' && !((body->listing->traits->dialect & OBJDUMP_BY_LLVM) &&
                                           (x86_is_prefix(first_word) || text_equal(first_word, LITERAL("wait"))));
}

// The line feeds are found apart from the lines' parts, so that the processor need not finish one line to start the
// next.
int64_t objdump_count_instructions(const Body *body) {
  if (!may_have_plain_lines(body) || objdump_has_source(body)) return UNKNOWN;
  Text code = body_code(body);
  const char *start = code.data;
  if (!start) return 0;
  int64_t count = 0;
  for (const char *chunk = start; start < text_end(code); chunk += 64) {
    for (uint64_t feeds = line_feeds_in_64(chunk); feeds && start < text_end(code); feeds &= feeds - 1) {
      Text text = text_between(start, chunk + __builtin_ctzll(feeds));
      start = text_end(text) + 1;
      ObjdumpLine line;
      const char *at = read_plain_head(text.data, body->arch == ARCH_ARM64, &line);
      if (at && line.kind == OBJDUMP_MORE_BYTES) continue;
      Text word = at ? plain_first_word(at) : NO_TEXT;
      if (!word.data && !read_first_word(body, text, &word)) continue;
      if (!is_one_row(body, word)) return UNKNOWN;
      count++;
    }
  }
  return count;
}
