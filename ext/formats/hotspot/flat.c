// Where the lines of a JMH log started, in a copy that has a blank in place of each break.
#include "formats/hotspot/log.h"
#include "formats/line_breaks.h"

enum { LONGEST_LINE = 1000 };

bool flat_is_log(Text line) {
  enum { SHORTEST_FLAT_LOG = 200 };
  if (line.length <= SHORTEST_FLAT_LOG) return false;
  line = jvm_without_gutter(line);
  return line.length > SHORTEST_FLAT_LOG && line.data[0] != ';' &&
         (text_contains(line, LITERAL("[Hottest Region ")) || text_contains(line, LITERAL("Error Units ")));
}

static bool starts_code(Text rest) {
  if ((unsigned char)rest.data[0] >= 0x80) return text_is_one_of(rest, "│* ╭* ╰* ↗* ↘*");
  if (!is_digit(rest.data[0])) return false;
  JvmLine next;
  jvm_read_line(text_head(rest, LONGEST_LINE), &next);
  // An operand is a number too, but has no percent sign after it.
  return next.figure_count ? text_last(next.figures[0]) == '%' : next.address.data != NULL;
}

static bool is_complete(Text line) {
  return text_is_one_of(line, "```* ....*.") || text_matches(line, LITERAL("*<total*>")) ||
         text_matches(line, LITERAL("Column *events)")) || text_matches(line, LITERAL("# Benchmark: *")) ||
         jmh_is_score_header(line);
}

static bool starts_line(void *grammar, Text line, Text rest) {
  JvmLine so_far = {.kind = JVM_OTHER, .text = line};
  if (line.length <= LONGEST_LINE) {
    jvm_read_line(line, &so_far);
    if (!so_far.text.length) return false;
    if (is_complete(line) ||
        (is_word(rest.data[0]) && (is_lower(text_last(line)) || is_upper(text_last(line))) && jmh_is_score(line)))
      return true;
    if (text_ends(line, LITERAL(" ---"))) return true;
  }
  if (rest.data[0] == ';') return so_far.kind != JVM_INSTRUCTION || text_find_char(so_far.text, ';');
  if (rest.data[0] == '#')
    return is_upper(text_at(rest, 2)) || starts_like(text_from(rest, 1), " {method}| this:| parm| [sp");
  return starts_code(rest) ||
         starts_like(rest, "```|...|Column #:|Benchmark (|Benchmark Mode |WARNING:|<region is|<no assembly|[Entry |"
                           "[Verified |[Constants]|[Stub |[Exception |[Deopt ");
}

Text flat_restore(Arena *arena, Text line) {
  Buffer lines = {0};
  line_breaks_restore(line, starts_line, NULL, &lines);
  arena->failed |= lines.failed;
  Text restored = arena_copy(arena, buffer_text(&lines));
  buffer_free(&lines);
  return restored;
}
