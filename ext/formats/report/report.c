// Recognises a posted report, and hands each of its lines to the part that knows it.
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/ryujit/scan.h"

static bool is_summary_line(Text content) {
  return starts_like(content,
                     "Total * of base: |Total * of diff: |Top method * (*):|Top file * (*):|Top method * by size|"
                     "# total methods with |Diffs are based on ") ||
         text_starts(content, LITERAL("|Collection|"));
}

// `12,14c12`, which heads a change in the output of a plain `diff`.
static bool is_normal_diff_line(Text line) {
  return starts_like(line, "#c#$|#d#$|#a#$") && !text_find_char(line, ' ');
}

// What one diff fence, or one run of hunks, has shown so far.
typedef struct {
  bool is_open, has_change, has_listing;
} Hunks;

// True once the hunks hold both a line of a listing and a change, in whatever syntax.
static bool changes_listing(Hunks *hunks, Text text) {
  Text content = text_from(text, ryujit_margin(text));
  if (starts_like(content, "@@ -#|```diff")) {
    hunks->is_open = true;
  } else if (is_fence(text) || (content.length == text.length && text.length && !starts_like(text, "-|+|\\|@@|..."))) {
    *hunks = (Hunks){0};
  } else if (hunks->is_open) {
    Line line = classify_line(text, 0, false);
    hunks->has_change |= line.mark != 0;
    hunks->has_listing |= is_surely_listing(&line);
  }
  return hunks->has_change && hunks->has_listing;
}

static bool recognises(Text text) {
  bool is_in_diff = false;
  Hunks hunks = {0};
  if (starts_like(text, "No diffs found.$") && text.length < 32) return true;
  for (Text previous = NO_TEXT, line; text.length; previous = line) {
    line = text_take_line(&text);
    Text content = text_from(line, ryujit_margin(line));
    if (is_summary_line(content) || changes_listing(&hunks, line)) return true;
    if (has_lost_line_breaks(line)) {
      if (text_contains(line, LITERAL("```diff")) || text_contains(line, LITERAL("Total bytes of "))) return true;
      if (text_contains(line, LITERAL("Diffs are based on ")) || text_contains(line, LITERAL(" of base)"))) return true;
    }
    is_in_diff |= starts_like(content, "@@ -#|```diff");
    if (is_normal_diff_line(previous) && starts_like(line, "<|>") &&
        classify_line(text_from(line, 2), 0, false).kind >= LINE_HEADER) {
      return true;
    }
    if (text_at(content, 0) != '-' && text_at(content, 0) != '+') continue;
    LineKind kind = classify_line(line, 0, false).kind;
    if (kind >= LINE_HEADER && (is_in_diff || kind != LINE_INSTRUCTION)) return true;
  }
  return false;
}

static void read_line(Reader *reader, Text text, bool is_restored) {
  Text trimmed = text_trim(text);
  if (text_starts(trimmed, LITERAL("#"))) reader->is_in_top_edits = text_equal(trimmed, LITERAL("### Top edits"));
  if (reader->is_in_top_edits) return;
  Line line = classify_line(text, reader->line, is_restored);
  if (diff_read_line(reader, &line)) return;
  diff_finish(reader);
  // The names in a top list are taken as they stand, since they may hold what looks like markup.
  Text raw = text_trim_end(text_from(text, ryujit_margin(text)));
  Text plain = starts_entry(raw) && reader->summary.kind.data ? raw : plain_text(reader->batch->scratch, text);
  if (!plain.length || summary_read_line(reader, plain) || tables_read_line(reader, plain)) return;
  if (read_title(plain, &reader->diff.title)) return;
  if (text_starts(plain, LITERAL("diff "))) reader->diff.patch_file = NO_TEXT;
}

static bool is_normal_diff(Text text) {
  for (Text previous = NO_TEXT, line; text.length; previous = line) {
    line = text_take_line(&text);
    if (is_normal_diff_line(previous) && starts_like(line, "<|>")) return true;
  }
  return false;
}

static void index_file(Batch *batch, Text text) {
  if (is_normal_diff(text)) {
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_UNRECOGNISED, "is a diff without context; make it with diff -u");
    return;
  }
  size_t found_before = batch->listings.count + batch->records.count + batch->problems.count;
  Reader reader = {.batch = batch};
  size_t width = find_wrap_width(text);
  int64_t lines = 1;
  for (Text rest = text; rest.length && batch_ok(batch);) {
    reader.line += lines;
    Text line = take_unwrapped_line(&rest, width, batch->scratch, &lines);
    if (!has_lost_line_breaks(line)) {
      read_line(&reader, line, false);
      reader.follows_blank = ryujit_margin(line) == line.length;
      continue;
    }
    reader.follows_blank = true; // for all that can be told
    for (line = text_from(line, ryujit_margin(line)); line.length;) read_line(&reader, take_restored_line(&line), true);
  }
  reader.diff.ends_file = true;
  diff_finish(&reader);
  summary_finish(&reader);
  vector_free(&reader.diff.lines);
  if (batch->listings.count + batch->records.count + batch->problems.count == found_before) {
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_UNRECOGNISED,
                      "looks like a posted report, but holds no totals, top list, table of collections or listing");
  }
}

const Format report_format = {
    .name = "report",
    .recognises = recognises,
    .index = index_file,
    .read_details = ryujit_read_details,
    .read_locals = ryujit_read_locals,
    .read_code = ryujit_read_code,
    .is_remark = ryujit_is_remark,
    .work_out_layout = ryujit_work_out_layout,
    .uses_frame_pointer = ryujit_uses_frame_pointer,
    .link = ryujit_link,
};
