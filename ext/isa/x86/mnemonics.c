// Finds a mnemonic's row, however a disassembler spells it.
#include "isa/x86/rows.h"

// What is not in the table has no roles, but its name may suggest a category. These are patterns for text_is_one_of.
static const Row guesses[] = {
    ROW("iret* sysret*", RETURN, NULL, PRINTED),
    ROW("jirl jalr jal", OTHER, NULL, PRINTED),
    ROW("j*", BRANCH, NULL, PRINTED),
    ROW("mov* vmov* *broadcast* *insert* *extract*", MOVE, NULL, PRINTED),
    ROW("p* v* k* *ps *pd *ss *sd cvt* aes* sha*", ARITHMETIC, NULL, PRINTED),
    ROW("*", OTHER, NULL, PRINTED),
};

bool x86_is_prefix(Text word) {
  switch (text_at(word, 0)) {
  case 'r':
    return text_at(word, 1) == 'e' &&
           text_is_one_of(word, "rep repe repz repne repnz rex rex64 rex.W* rex.R* rex.X* rex.B");
  case '{': return text_last(word) == '}';
  case 'l': return text_equal(word, LITERAL("lock"));
  case 'd': return text_is_one_of(word, "data16 data32 ds");
  default:
    if (word.length == 2) return word.data[1] == 's' && text_is_one_of(word, "cs es fs gs ss");
    if (word.length < 6) return text_equal(word, LITERAL("bnd"));
    return (word.data[0] == 'n' || word.data[0] == 'a' || word.data[0] == 'x') &&
           text_is_one_of(word, "notrack addr16 addr32 xacquire xrelease");
  }
}

static bool row_names(const Row *row, Text name) {
  return names_include(row->common.names, name);
}

static const char *suffixes_of(const Row *row) {
  switch (row->width) {
  case SIZED:
  case SUFFIXED:
  case POINTER: return "bwlq";
  case X87_REAL: return "slt";
  case X87_INTEGER: return "slq";
  case HALVES:
  case SINGLES:
  case DOUBLES: return "xyz";
  default: return NULL;
  }
}

static bool row_names_with_suffix(const Row *row, Text name) {
  const char *suffixes = suffixes_of(row);
  return suffixes && text_find_char(text_of(suffixes), text_last(name)) &&
         row_names(row, text_head(name, name.length - 1));
}

char x86_size_suffix(const Row *row, Text bare) {
  return (char)(row_names(row, bare) ? 0 : text_last(bare));
}

static const Row *find_row(const Row *rows, Text name) {
  for (const Row *row = rows; row->common.names; row++) {
    if (row_names(row, name) || row_names_with_suffix(row, name)) return row;
  }
  return NULL;
}

static const Row *find_known_row(Text name) {
  char first = text_at(name, 0);
  if (first == 'k') return find_row(x86_mask_rows, name);
  if (first == 'f') return find_row(x86_x87_rows, name);
  const Row *row = first == 'v' ? find_row(x86_sse_rows, text_from(name, 1)) : find_row(x86_general_rows, name);
  if (!row) row = find_row(first == 'v' ? x86_avx_rows : x86_sse_rows, name);
  return row ? row : find_row(x86_legacy_rows, name);
}

Text x86_bare_mnemonic(Text printed) {
  size_t start = printed.length;
  while (start && !is_blank(printed.data[start - 1])) start--;
  Text word = text_from(printed, start);
  // objdump marks the other of two encodings, and a branch's hint.
  if (text_ends(word, LITERAL(".s"))) word.length -= 2;
  if (text_ends(word, LITERAL(",pt")) || text_ends(word, LITERAL(",pn"))) word.length -= 3;
  return word;
}

const Mnemonic *x86_find_mnemonic(Text printed) {
  Text name = x86_bare_mnemonic(printed);
  const Row *row = find_known_row(name);
  if (row) return &row->common;
  for (row = guesses; !text_is_one_of(name, row->common.names);) row++;
  return &row->common;
}
