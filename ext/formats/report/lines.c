// Tells the lines of a listing from all others, whether or not they have kept their indentation.
#include "formats/ryujit/lines.h"
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/report/superpmi_names.h"
#include "formats/ryujit/scan.h"

static bool is_register(Text word) {
  static const Isa *const isas[] = {&isa_x86, &isa_arm64, &isa_arm, &isa_loongarch64, &isa_riscv64};
  size_t length = 0;
  while (is_word(text_at(word, length))) length++;
  for (size_t i = 0; length && i < COUNT_OF(isas); i++) {
    if (is_register_of(isas[i], text_head(word, length))) return true;
  }
  return false;
}

bool is_mnemonic(Text word) {
  for (size_t i = 0; i < word.length; i++) {
    if (!is_lower(word.data[i]) && (!i || (!is_digit(word.data[i]) && word.data[i] != '.'))) return false;
  }
  return word.length && text_last(word) != '.' && !is_register(word) && !is_collection(word) &&
         !text_is_one_of(word, "ptr byte *word for at in of to is address handle") && !is_system(word);
}

bool is_bare_mnemonic(Text word) {
  return text_is_one_of(word, "ret nop int3 lock leave cdq cqo cwde cdqe vzeroupper pause mfence lfence sfence movsq "
                              "movsb stosq stosd stosb serialize align bkpt yield paciasp autiasp ebreak");
}

static bool starts_operand(Text mnemonic, Text text) {
  Text rest = text;
  Text word = text_take_word(&rest);
  if (is_register(word) || starts_like(word, "[|{|#$|#,|0x|SHORT$|L_M|G_M#_IG#$")) return true;
  if (text_at(word, 0) == '#' || starts_like(rest, " ptr")) return true;
  if (text_is_one_of(mnemonic, "rep dmb dsb")) return is_lower(text_at(word, 0));
  return text_is_one_of(mnemonic, "call *jmp b bl") &&
         (text_starts(word, LITERAL("CORINFO_")) || text_find_char(word, ':') || text_at(word, 0) == '<');
}

// Code bytes, an offset or an address.
static bool is_hex_column(Text word) {
  for (size_t i = 0; i < word.length; i++) {
    if (hex_digit(word.data[i]) == UNKNOWN || (is_lower(word.data[i]) && word.length < 8)) return false;
  }
  return word.length && word.length % 2 == 0;
}

bool starts_instruction(Text text) {
  Text word = text_take_word(&text);
  for (int column = 0; column < 3 && is_hex_column(word); column++) word = text_take_word(&text);
  return is_mnemonic(word) && (is_bare_mnemonic(word) || starts_operand(word, text));
}

// The same behind an address, an offset, or a prefix such as `{nf}`.
static bool is_decorated_instruction(Text content) {
  Columns columns = take_columns(&content, false);
  bool is_decorated = columns.address != UNKNOWN || columns.offset != UNKNOWN;
  while (take_braced_prefix(&content).length) is_decorated = true;
  if (!is_decorated) return false;
  return starts_instruction(content) || (is_mnemonic(text_take_word(&content)) && text_starts(content, LITERAL("  ")));
}

bool is_gc_note(Text text) {
  return starts_like(text, "; gcrRegs |; byrRegs |; gcr arg |; byr arg |; GC ptr vars |; ....");
}

static LineKind kind_of_comment(Text content) {
  if (text_at(content, 1) == ';' || is_gc_note(content)) return LINE_NOTE;
  if (text_starts(content, RYUJIT_FOOTER)) return LINE_FOOTER;
  if (ryujit_header_name(content).length) return LINE_HEADER;
  if (starts_like(content, "; ====|; Variable debug info")) return LINE_OTHER;
  return starts_like(content, ";* V# |; TEMP_|; Lcl frame size|; Final local|; Emitting ") ? LINE_LOCAL : LINE_COMMENT;
}

static LineKind kind_of(Text content, size_t indent) {
  enum { CODE_INDENT = 6 };
  if (!content.length) return LINE_BLANK;
  if (content.data[0] == ';') return kind_of_comment(content);
  if (starts_like(content, "G_M#_IG#:")) return LINE_LABEL;
  if (starts_like(content, "RWD#$|dd G_M|dq G_M|dd #|dq #")) return LINE_NOTE;
  if (starts_instruction(content) || is_decorated_instruction(content)) return LINE_INSTRUCTION;
  // The JIT pads a mnemonic to a column, which prose is not.
  bool is_padded = is_mnemonic(text_take_word(&content)) && (!content.length || text_starts(content, LITERAL("  ")));
  return is_padded && indent >= CODE_INDENT ? LINE_INSTRUCTION : LINE_OTHER;
}

Line classify_line(Text text, int64_t number, bool is_restored) {
  Line line = {.text = text, .number = (uint32_t)number, .is_restored = is_restored};
  Text rest = text_from(text, ryujit_margin(text));
  if (text_at(rest, 0) == '-' || text_at(rest, 0) == '+') line.mark = rest.data[0];
  line.content = text_trim(text_from(rest, line.mark != 0));
  bool is_gap = !line.mark && (starts_like(rest, "@@$") || text_is_one_of(line.content, "... [...] \xE2\x80\xA6"));
  line.kind = is_gap ? LINE_GAP : kind_of(line.content, (size_t)(line.content.data - text.data));
  return line;
}

bool is_surely_listing(const Line *line) {
  if (line->kind != LINE_INSTRUCTION) return line->kind >= LINE_HEADER;
  return starts_instruction(line->content) || is_decorated_instruction(line->content);
}

// The tables of unwind codes, handlers and variables that follow a footer name registers too.
static bool is_table_after_footer(Text content) {
  return text_contains(content, LITERAL("Unwind")) || text_contains(content, LITERAL(" : ")) ||
         text_contains(content, LITERAL(" save_")) || text_contains(content, LITERAL(" alloc_")) ||
         text_contains(content, LITERAL("_fp")) || starts_like(content, "EH#|---- ");
}

bool may_be_unknown_code(const Line *line) {
  if (line->kind != LINE_OTHER || line->content.data[0] == ';' || is_table_after_footer(line->content)) return false;
  return may_be_code(line->mark ? text_from(line->text, ryujit_margin(line->text) + 1) : line->text);
}

bool read_label(Text text, int64_t *hash, int32_t *group) {
  Text digits = text_from(text, 3);
  int32_t number = ryujit_take_label(&text);
  if (number == UNKNOWN) return false;
  *hash = text_take_integer(&digits);
  *group = number;
  return true;
}

Text name_in_comment(const Line *line) {
  if (line->kind != LINE_COMMENT) return NO_TEXT;
  Text name = text_trim_start(text_from(line->content, 1));
  Text rest = name;
  Text first = text_take_word(&rest);
  bool is_signature = text_matches(first, LITERAL("*:*(*")) && text_find_char(name, ')');
  // The JIT's own comments among the code are indented.
  bool is_flush_left = line->content.data - line->text.data < X86_INDENT;
  return is_signature && is_flush_left ? name : NO_TEXT;
}

bool read_title(Text line, Title *title) {
  double pct;
  Title read = {.delta = take_number(&line)};
  if (isnan(read.delta) || !take_percentage(&line, &pct)) return false;
  // A line of a top list differs from the first form only in ending its percentage with `of base`.
  bool is_of_base = line.data[-2] == 'e';
  line = text_trim_start(line);
  if (!is_of_base && text_take(&line, LITERAL(": "))) {
    const char *dash = text_find(text_head(line, 300), LITERAL(" - "));
    read.entry_file = dash ? text_between(line.data, dash) : line;
    read.name = dash ? text_between(dash + 3, text_end(line)) : LITERAL("");
  } else if (text_take(&line, LITERAL("- "))) {
    read.name = line;
  } else {
    return false;
  }
  *title = read;
  return true;
}
