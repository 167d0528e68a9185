// What a single line is, and the labels in it.
#include "formats/benchmarkdotnet/benchmarkdotnet.h"
#include "formats/line_breaks.h"

Text bdn_content(Text line) {
  while (text_at(line = text_trim_start(line), 0) == '>') line = text_from(line, 1);
  return text_trim_end(line);
}

// Lines of source are comments too, but keep their own indentation.
static bool is_name_line(Text content) {
  if (!text_take(&content, LITERAL("; ")) || is_blank(text_at(content, 0)) || text_last(content) != ')') return false;
  Text word = text_take_word(&content);
  return word.data[0] != '(' && text_is_one_of(word, "*.*(* *.*[[*");
}

static bool is_heading(Text content) {
  return text_contains(content, LITERAL("JIT")) || text_contains(content, LITERAL("(Job: ")) ||
         text_is_one_of(content, "#*.NET* #*Mono* #*NativeAOT*");
}

static bool read_label(Text word, Label *label) {
  if (!text_take(&word, LITERAL("M"))) return false;
  label->method = text_take_int32(&word);
  if (label->method == UNKNOWN || !text_take(&word, LITERAL("_L"))) return false;
  label->number = text_take_int32(&word);
  return label->number != UNKNOWN && !word.length;
}

// They are printed on request, in upper case.
Text bdn_take_hex_column(Text *content) {
  if (is_lower(text_at(*content, 0))) return NO_TEXT;
  Text rest = *content;
  Text word = text_take_word(&rest);
  for (size_t i = 0; i < word.length; i++) {
    if (hex_digit(word.data[i]) == UNKNOWN || is_lower(word.data[i])) return NO_TEXT;
  }
  *content = text_trim_start(rest);
  return word.length ? word : NO_TEXT;
}

BdnLine bdn_classify(Text content) {
  Label label;
  if (!content.length) return BDN_BLANK;
  if (text_starts(content, FOOTER)) return BDN_FOOTER;
  if (content.data[0] == ';') return is_name_line(content) ? BDN_NAME : BDN_COMMENT;
  if (is_lower(content.data[0])) return BDN_INSTRUCTION;
  if (text_last(content) == ':' && read_label(text_head(content, content.length - 1), &label)) return BDN_LABEL;
  if (starts_like(content, "```|~~~")) return BDN_FENCE;
  if (content.data[0] == '#' && is_heading(content)) return BDN_HEADING;
  if (text_starts(content, LITERAL("**"))) return BDN_EXCUSE;
  if (starts_like(content, "@@$") || text_is_one_of(content, "... [...] \xE2\x80\xA6")) return BDN_GAP;
  bool has_address = bdn_take_hex_column(&content).length > 3;
  bdn_take_hex_column(&content);
  return has_address && is_lower(text_at(content, 0)) ? BDN_INSTRUCTION : BDN_OTHER;
}

Text bdn_find_label(Text content, Label *label) {
  if (!text_find_char(content, '_')) return NO_TEXT;
  Text code = text_trim_end(text_take_until(&content, ';'));
  code.length -= text_last(code) == ':';
  size_t start = code.length;
  while (start && is_word(code.data[start - 1])) start--;
  return read_label(text_from(code, start), label) ? text_from(code, start) : NO_TEXT;
}

void labels_note(Labels *labels, Text content) {
  Label label;
  Text spelling = bdn_find_label(content, &label);
  if (!spelling.data || label.number >= MOST_LABELS_TRACKED) return;
  uint64_t bit = (uint64_t)1 << label.number % 64;
  if (spelling.data != content.data) {
    labels->named[label.number / 64] |= bit;
    return;
  }
  labels->is_mixed |= (labels->defined[label.number / 64] & bit) || (labels->count && label.method != labels->method);
  labels->defined[label.number / 64] |= bit;
  labels->method = label.method;
  labels->highest = MAX_OF(labels->highest, label.number);
  labels->count++;
}

bool labels_skip_number(const Labels *labels) {
  return labels->count && labels->count <= labels->highest;
}

int32_t labels_last_missing(const Labels *labels) {
  for (int32_t word = MOST_LABELS_TRACKED / 64; word-- > 0;) {
    uint64_t missing = labels->named[word] & ~labels->defined[word];
    if (missing) return word * 64 + 63 - __builtin_clzll(missing);
  }
  return UNKNOWN;
}
