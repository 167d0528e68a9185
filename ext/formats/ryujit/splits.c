// A program's output may land at any byte of a listing, and a console may wrap any line. Output between two lines does
// no harm. These are the signs that it broke one in two.
#include "formats/ryujit/lines.h"

// Whether other output cut this instruction short, or joined it.
static bool looks_cut(Text instruction) {
  Text code = text_trim_end(text_take_until(&instruction, ';'));
  if (text_count_char(code, '[') != text_count_char(code, ']') || text_last(code) == ',') return true;
  if (text_find_char(code, '(')) return false;
  for (size_t i = 0; i + 2 < code.length; i++) {
    if (is_upper(code.data[i]) && is_lower(code.data[i + 1]) && is_lower(code.data[i + 2])) return true;
  }
  return false;
}

// Whether a line of other output ends in the rest of an instruction or label.
static bool looks_like_remainder(Text line) {
  return text_contains(line, LITERAL("G_M")) || text_contains(line, LITERAL("_IG")) ||
         text_contains(line, LITERAL(";; ")) || text_contains(line, LITERAL("ptr [")) ||
         text_contains(line, LITERAL(" ptr ")) || text_count_char(line, ']') > text_count_char(line, '[') ||
         (is_lower(text_at(text_trim_start(line), 0)) && text_contains(text_trim_start(line), LITERAL("    ")));
}

// Whether a line of other output starts as an instruction does, and is not plainly a sentence of its own.
static bool looks_like_beginning(Text line) {
  size_t indent = line.length - text_trim_start(line).length;
  if ((indent != X86_INDENT && indent != ARM_INDENT) || !is_lower(text_at(line, indent))) return false;
  size_t word_end = indent;
  while (is_mnemonic_char(text_at(line, word_end))) word_end++;
  return is_upper(text_at(line, word_end)) || may_be_code(line);
}

// Operands have blanks only after commas and before brackets, and neither start nor end as a sentence does.
static bool could_end_operands(Text line) {
  line = text_trim(line);
  if ((is_upper(text_at(line, 0)) && is_lower(text_at(line, 1))) || text_last(line) == '.' || text_last(line) == ':') {
    return false;
  }
  for (size_t i = 1; i < line.length; i++) {
    if (is_blank(line.data[i]) && line.data[i - 1] != ',' && text_at(line, i + 1) != '[') return false;
  }
  return !text_starts(line, LITERAL("--")) && !text_starts(line, LITERAL("==")) && !text_starts(line, LITERAL("```"));
}

bool ryujit_is_split(Text instruction, Text foreign, bool follows_instruction) {
  return looks_cut(instruction) || looks_like_beginning(foreign) || looks_like_remainder(foreign) ||
         (follows_instruction && could_end_operands(foreign));
}

// A tier shows that the name has come to its end. Without one, the next line must be the JIT's.
bool ryujit_is_header_split(Text text) {
  Text name = ryujit_header_name(text_take_line(&text));
  if (ryujit_split_tier(&name).length) return false;
  Text next = text_trim_end(text_take_line(&text));
  if (!next.length) return text_starts(text, LITERAL("; Emitting"));
  if (next.data[0] == ';' || ryujit_is_code_line(next) || text_starts(text, RYUJIT_FOOTER)) return false;
  return text_starts(text_trim_start(text), LITERAL(";")) || text_contains(text, LITERAL("\n; Emitting"));
}
