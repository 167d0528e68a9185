// The grammar by which a report gets back the line breaks that it lost in copying.
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/report/superpmi_names.h"

enum { LONGEST_LINE = 4096 };

static size_t count_of(Text text, Text needle) {
  size_t count = 0;
  while ((text = text_after(text, needle)).data) count++;
  return count;
}

static size_t count_labels(Text text) {
  size_t count = 0;
  while ((text = text_after(text, LITERAL("_IG"))).data) count += starts_like(text, "#:");
  return count;
}

// No line of a report holds two of these.
bool has_lost_line_breaks(Text line) {
  static const Text landmarks[] = {TEXT_INIT("Assembly listing for"),
                                   TEXT_INIT("Total bytes of"),
                                   TEXT_INIT("Lower is better"),
                                   TEXT_INIT("Diffs are based on"),
                                   TEXT_INIT("of base)"),
                                   TEXT_INIT("total methods with"),
                                   TEXT_INIT("```diff"),
                                   TEXT_INIT(";; size=")};
  enum { SHORTEST = 90 };
  if (line.length < SHORTEST) return false;
  size_t count = count_labels(line) + count_of(line, LITERAL(".mch ")) / 2;
  for (size_t i = 0; i < COUNT_OF(landmarks); i++) count += count_of(line, landmarks[i]);
  return count > 1;
}

static bool is_mark(Text word) {
  return word.length == 1 && (word.data[0] == '-' || word.data[0] == '+');
}

static bool starts_title(Text text) {
  Title title;
  return read_title(text, &title);
}

bool starts_any_line(Text rest) {
  return starts_like(rest, "```|@@ -#|<details>|</details>|<summary>|Top method |Top file |Summary of |Summary:|"
                           "Diffs are based on |diff --git |Note: some changes|Larger list of diffs|Unwind Info:") ||
         starts_title(rest);
}

// What the JIT prints at the left edge, and after a blank line.
static bool starts_section(Text text) {
  return starts_like(text, "G_M#_IG#:|RWD# |; Total bytes of code|; Assembly listing for|; ====");
}

static bool starts_data(Text text) {
  return starts_like(text, "dd |dq |dw |db ");
}

// A mark stands alone before an indented line, as does the minus of `dd G_M1_IG09 - G_M1_IG02`.
static bool starts_marked_line(Text rest) {
  if (text_at(rest, 0) != '-' && text_at(rest, 0) != '+') return false;
  Text after = text_from(rest, 1);
  if (!is_blank(text_at(after, 0))) return !after.length || text_at(after, 0) == ';' || starts_section(after);
  after = text_trim_start(after);
  Text next = after;
  Text word = text_take_word(&next);
  return starts_like(after, ";|-;|+;|-G_M|+G_M|-RWD|+RWD|```|@@") || is_mark(word) || starts_section(after) ||
         starts_data(after) || starts_instruction(after);
}

static bool is_inside_brackets(Text line) {
  int64_t depth = 0;
  for (size_t i = 0; i < line.length && line.length < LONGEST_LINE; i++) {
    char c = line.data[i];
    depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
  }
  return depth > 0;
}

static bool ends_comment(Text comment, Text rest) {
  if (!starts_instruction(rest) || text_ends(comment, LITERAL("r arg"))) return false;
  // A string literal may hold any words.
  return !starts_like(comment, " '") || (text_last(comment) == '\'' && comment.length > 2);
}

static bool ends_instruction(Text line, Text rest) {
  const char *comment = text_find_char(text_head(line, LONGEST_LINE), ';');
  if (!comment) comment = text_find(text_head(line, LONGEST_LINE), LITERAL("//"));
  if (comment) return ends_comment(text_between(comment + 1, text_end(line)), rest);
  Text operands = line;
  Text mnemonic = text_take_word(&operands);
  while (!is_lower(text_at(mnemonic, 0)) && operands.length) mnemonic = text_take_word(&operands);
  if (!is_lower(text_at(mnemonic, 0)) || text_last(line) == ',') return false;
  if (!operands.length && !is_bare_mnemonic(mnemonic)) {
    return !text_is_one_of(mnemonic, "rep* dmb dsb") && is_lower(rest.data[0]) && starts_instruction(rest);
  }
  Text next = rest;
  return (is_mnemonic(text_take_word(&next)) || starts_instruction(rest)) && !is_inside_brackets(line);
}

static bool ends_listing_line(Text line, Text rest) {
  if (starts_section(rest) || starts_marked_line(rest) || is_gc_note(rest) || starts_like(rest, "...$")) return true;
  bool is_label = starts_like(line, "G_M");
  bool is_data = starts_like(line, "RWD") || starts_data(line);
  if (text_starts(rest, LITERAL(";;"))) return !is_label || starts_like(rest, ";; size=");
  if (rest.data[0] == ';') return line.data[0] == ';';
  if (is_data) return starts_data(rest) && text_find_char(line, ' ');
  if (starts_like(line, ";* V#$|; TEMP_|; Total bytes|; Assembly listing|; Emitting")) return false;
  if (is_label || line.data[0] == ';') return ends_comment(line, rest) || starts_like(line, "; ====");
  return ends_instruction(line, rest);
}

// `@@ -1,7 +1,8 @@`, and then perhaps the start of the last line above that begins with a letter.
static bool ends_hunk_line(Text line, Text rest) {
  Text heading = text_after(text_from(text_head(line, LONGEST_LINE), 2), LITERAL("@@"));
  if (!heading.data) return false;
  if (!heading.length) return !starts_like(rest, "G_M|RWD|Unwind");
  if (rest.data[0] == ';')
    return text_last(heading) != ':' || !starts_like(rest, "; bbWeight|; gc*Regs=|;; offset|; func");
  return starts_section(rest) || starts_marked_line(rest) || starts_instruction(rest);
}

static bool starts_superpmi_line(Text line, Text rest) {
  Text words = rest;
  Text first = text_take_word(&words);
  text_take_word(&words);
  if (is_collection(first) || is_target(text_between(rest.data, words.data))) return true;
  return is_target(line) || is_collection(line) ||
         starts_like(rest, "Collection |MISSED contexts|Overall (#|MinOpts (#|FullOpts (#|Example diffs|Details$|"
                           "Context information|Improvements/regressions|jit-analyze output|No diffs found");
}

static bool ends_prose_line(Text line, Text rest) {
  return starts_like(rest, "Total * of base:|Total * of diff:|Total * of delta:|Total relative delta:|Total byte diff |"
                           "(Lower is better)|# total files with |# total methods with |--------|--- |+++ ") ||
         starts_entry(rest) || starts_superpmi_line(line, rest) || starts_section(rest) ||
         starts_like(rest, "-; Assembly listing|+; Assembly listing");
}

static bool starts_line(void *grammar, Text line, Text rest) {
  rest = text_head(rest, LONGEST_LINE);
  if (starts_like(line, "```")) return true;
  if (starts_like(line, "@@")) return starts_like(rest, "```|@@ -#") || ends_hunk_line(line, rest);
  // The figures of `Total bytes of delta: 8 (0.1 % of base)` look like those of a title.
  if (starts_like(line, "Total ") && text_last(line) == ':') return false;
  if (starts_any_line(rest)) return true;
  if (is_mark(line)) return starts_section(rest) || starts_marked_line(rest);
  Text content = text_trim_start(text_from(line, line.data[0] == '-' || line.data[0] == '+'));
  bool *is_listing = grammar;
  // A line's first words settle what it is.
  if (!*is_listing && content.length < LONGEST_LINE / 64) {
    *is_listing = starts_like(content, ";|G_M#_IG#:|RWD#$") ||
                  starts_data(text_between(content.data, text_end(rest))) ||
                  starts_instruction(text_between(content.data, text_end(rest)));
  }
  return *is_listing ? ends_listing_line(content, rest) : ends_prose_line(line, rest);
}

Text take_restored_line(Text *flat) {
  bool is_listing = false;
  return line_breaks_take(flat, starts_line, &is_listing);
}
