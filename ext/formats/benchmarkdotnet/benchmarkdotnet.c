// Recognises BenchmarkDotNet's text. A file with a diff in it is a posted report, whose listings have a side.
#include "formats/benchmarkdotnet/benchmarkdotnet.h"

#include "formats/line_breaks.h"
#include "formats/native_code.h"

// RyuJIT's listings end with the same footer, but have other labels and headers.
static bool may_be_ours(Text text) {
  for (Text rest = text; (rest = text_after(rest, LITERAL("G_M"))).data;) {
    if (is_digit(text_at(rest, 0))) return false;
  }
  return !text_contains(text, LITERAL("Assembly listing for method"));
}

static bool has_landmark(Text text) {
  return text_contains(text, FOOTER) || text_contains(text, LITERAL("M00_L")) ||
         text_contains(text, LITERAL("```assembly"));
}

// A name as .NET prints it, where RyuJIT has a colon, above an instruction whose mnemonic is padded.
static bool starts_paste(Text name_line, Text next) {
  Text content = bdn_content(next);
  Text operands = content;
  text_take_word(&operands);
  return !text_find_char(name_line, ':') && is_lower(text_at(content, 0)) && text_starts(operands, LITERAL("  "));
}

static bool recognises_listings(Text text) {
  if (!may_be_ours(text)) return false;
  bool is_likely = has_landmark(text);
  for (Text rest = text; rest.length;) {
    Text content = bdn_content(text_take_line(&rest));
    if (text_at(content, 0) != ';' && text_at(content, 0) != 'M') continue;
    BdnLine kind = bdn_classify(content);
    Text after = rest;
    if (kind == BDN_LABEL || (kind == BDN_NAME && (is_likely || starts_paste(content, text_take_line(&after)))))
      return true;
  }
  return false;
}

static bool recognises_diff(Text text) {
  if (text_contains(text, LITERAL("Diff for ")) && may_be_ours(text)) {
    for (Text rest = text; rest.length;) {
      if (bdn_diff_title(bdn_content(text_take_line(&rest))).data) return true;
    }
  }
  if (!text_contains(text, LITERAL("```diff")) && !text_contains(text, LITERAL("@@ -"))) return false;
  if (!may_be_ours(text)) return false;
  for (bool is_in_diff = false; text.length;) {
    Text line = text_take_line(&text);
    Text content = bdn_content(line);
    bool opens_diff = starts_like(content, "```diff|@@ -#");
    is_in_diff = opens_diff || (is_in_diff && !starts_like(line, "```"));
    if (starts_like(content, "-|+")) content = text_from(content, 1);
    BdnLine kind = is_in_diff ? bdn_classify(content) : BDN_OTHER;
    if (kind == BDN_LABEL || (kind == BDN_NAME && !text_find_char(content, ':'))) return true;
  }
  return false;
}

static void index_file(Batch *batch, Text text) {
  Document document = {.batch = batch, .text = text};
  size_t first = batch->listings.count;
  bdn_find_jobs(&document);
  if (recognises_diff(text)) bdn_add_diffs(&document);
  if (batch_ok(batch)) bdn_add_listings(&document, first);
}

const Format benchmarkdotnet_format = {
    .name = "benchmarkdotnet",
    .recognises = recognises_listings,
    .index = index_file,
    .read_code = bdn_read_code,
    .is_remark = bdn_is_remark,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = bdn_link,
};

// It claims only files: their listings have the format above.
const Format benchmarkdotnet_diff_format = {.name = "report", .recognises = recognises_diff, .index = index_file};
