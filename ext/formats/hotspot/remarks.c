// The lines of a JVM's log that are known to be no code.
#include "formats/hotspot/code.h"

// perfasm's excuses look like tags, but stand for code.
static bool is_tag(Text text) {
  return text_last(text) == '>' && !text_starts(text, LITERAL("<region is")) &&
         !text_starts(text, LITERAL("<no assembly"));
}

// A section, or a line of -Xlog.
static bool is_bracketed_remark(Text text) {
  if (is_digit(text_at(text, 1))) return text_contains(text, LITERAL("]["));
  return text_last(text) == ']' && (is_upper(text_at(text, 1)) || text_at(text, 1) == '/');
}

// What HotSpot prints around a method, of which perfasm's margins take in a few lines.
static bool describes_method(Text text) {
  if (is_digit(text_last(text)) && text_contains(text, LITERAL("] = "))) return true;
  return text_starts(text, LITERAL("ImmutableOopMap")) || text_starts(text, LITERAL("OopMap")) ||
         text_equal(text, LITERAL("Code:")) || text_ends(text, LITERAL(" bytes)")) ||
         text_ends(text, LITERAL(" bytes")) || text_ends(text, LITERAL("made not entrant")) ||
         text_starts(text, LITERAL("Address  ")) || text_starts(text, LITERAL("Compiled method (")) ||
         text_starts(text, LITERAL("Decoding "));
}

bool jvm_line_is_remark(const JvmLine *line) {
  Text text = text_trim_end(line->text);
  if (line->kind == JVM_INSTRUCTION) return false;
  if (line->kind == JVM_HEX) return text_at(text, 0) == ';';
  if (line->kind != JVM_OTHER) return true;
  if (line->address.data || line->label.data || jvm_find_stray_code(line, &(JvmLine){0})) return false;
  switch (text_at(text, 0)) {
  case '\0': return !line->figure_count;
  case '#': return true;
  case '<': return is_tag(text);
  case '[': return is_bracketed_remark(text);
  case '-': return text_starts(text, LITERAL("----")) || text_starts(text, LITERAL("- - - ["));
  case '=': return text_is_one_of(text, "====* =*'*' =*&apos;"); // on arm64 a parameter's type has a line of its own
  default: return describes_method(text);
  }
}

bool jvm_is_remark(const Body *body, Text text) {
  JvmLine line;
  jvm_read_line(text, &line);
  return jvm_line_is_remark(&line);
}
