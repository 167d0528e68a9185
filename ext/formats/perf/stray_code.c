// Code behind a column that perf does not print. At either end of a symbol it must be told from a program's output and
// from prose, so that it stays in the listing, where a diff sees it.
#include "formats/native_code.h"
#include "formats/perf/perf.h"
#include "isa/tokens.h"

static bool is_known_mnemonic(const Isa *isa, Text word) {
  return isa->find_mnemonic(word)->category != CATEGORY_OTHER;
}

static bool is_surely_instruction(Text text, Arch arch) {
  if (!native_is_instruction(text)) return false;
  const Isa *isa = arch == ARCH_ARM64 ? &isa_arm64 : &isa_x86;
  if (!is_lower(text.data[0]) || is_known_mnemonic(isa, text_take_word(&text))) return true;
  for (Text token; (token = take_token(&text)).length;) {
    if (is_register_of(isa, token)) return true;
  }
  return false;
}

static bool starts_with_next_place(const Draft *draft, Text text) {
  enum { FARTHEST_NEXT = 64 };
  PerfLine line = {0};
  if (!draft->instructions || !draft->layout.is_stdio || !perf_take_place(&text, &line)) return false;
  return (uint64_t)line.place - (uint64_t)draft->last.place - 1 < FARTHEST_NEXT && is_blank(text_at(text, 0));
}

// perf sets an instruction off by several blanks, or by an arrow, a place or code bytes.
static bool ends_column(Text word, Text rest) {
  return is_blank(text_at(rest, 1)) || text_at(rest, 0) == '\t' || (unsigned char)text_last(word) >= 0x80 ||
         native_code_bytes(word) || perf_take_place(&word, &(PerfLine){0});
}

bool perf_source_hides_code(Text source, Arch arch) {
  text_take_word(&source);
  if ((unsigned char)text_at(text_trim_start(source), 0) < 0x80) return false;
  return text_is_one_of(text_take_word(&source), "← → ↑ ↓") && is_surely_instruction(text_trim_start(source), arch);
}

bool perf_is_stray_code(const Draft *draft, const PerfLine *line, Text content) {
  enum { WIDEST_LINE = 256 };
  if (line->kind == LINE_SOURCE)
    return draft->start && !draft->layout.is_stdio && perf_source_hides_code(line->text, draft->arch);
  bool is_amid_code = draft->start && !draft->layout.is_stdio && line->column > draft->layout.source_column;
  for (Text rest = text_head(content, WIDEST_LINE), word; (word = text_take_word(&rest)).length;) {
    Text next = text_trim_start(rest);
    if (starts_with_next_place(draft, next)) return true;
    // Prose may quote an instruction.
    bool may_be_code = draft->start ? !draft->follows_prose && (is_amid_code || ends_column(word, rest))
                                    : perf_take_place(&word, &(PerfLine){0});
    if (may_be_code && is_surely_instruction(next, draft->arch)) return true;
  }
  return false;
}
