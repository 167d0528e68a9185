// Puts together the listings of each side of a diff, in the form that RyuJIT's reader takes.
#include "formats/gathered.h"
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/ryujit/lines.h"
#include "formats/ryujit/scan.h"

// The lines of a diff that hold one side's listing, among those of the other side.
typedef struct {
  const Line *start, *end;
  const Line *header, *footer; // or NULL
  char hidden_mark;            // of the other side's lines
  bool has_change, has_code_change, has_gap, has_label, has_own_text, is_restored;
  bool is_cut;
} Span;

typedef struct {
  Gathered gathered;
  size_t code_start, footer_start;
} Draft;

static bool is_shown(const Span *span, const Line *line) {
  return line->mark != span->hidden_mark;
}

// How much stands before the listing's own text in a line of context: any margin, and the column of the marks.
static size_t context_margin(const Span *span) {
  size_t margin = SIZE_MAX;
  for (const Line *line = span->start; line < span->end; line++) {
    if (line->kind >= LINE_COMMENT) margin = MIN_OF(margin, ryujit_margin(line->text) + (line->mark != 0));
  }
  return margin;
}

// Whether an instruction is indented as the JIT does it, or stands behind an address or offset.
static bool has_layout(Text text) {
  if (text_starts(text, LITERAL("       ")) || text_at(text, 0) == '\t') return true;
  if (!text_contains(text_trim(text), LITERAL("  ")) && !text_starts(text, LITERAL("00"))) return false;
  Columns columns = take_columns(&text, false);
  return columns.address != UNKNOWN || columns.offset != UNKNOWN;
}

static void append_line(Buffer *text, const Line *line, size_t margin) {
  static const Text indent = TEXT_INIT("       ");
  size_t own_margin = ryujit_margin(line->text);
  Text kept = text_from(line->text, line->mark ? own_margin + 1 : MIN_OF(own_margin, margin));
  Text content = line->content;
  bool is_indented = line->kind >= LINE_INSTRUCTION && text_at(content, 0) != 'R';
  bool is_unknown = line->kind == LINE_OTHER || line->kind == LINE_UNKNOWN_CODE;
  if (!is_unknown && !is_indented) {
    buffer_append(text, content);
  } else if (is_unknown || (!line->is_restored && has_layout(kept))) {
    buffer_append(text, text_trim_end(kept));
  } else {
    // It has lost its layout, by which the reader tells code from a program's output.
    Text mnemonic = is_lower(content.data[0]) && !starts_like(content, "rep") ? text_take_word(&content) : LITERAL("");
    content = text_trim_start(content);
    buffer_format(text, "%s%-*.*s", indent.data, mnemonic.length && content.length ? 8 : 0, TEXT_ARGS(mnemonic));
    if (mnemonic.length && content.length) buffer_append_char(text, ' ');
    buffer_append(text, content);
  }
}

static void write_draft(Reader *reader, const Span *span, Draft *draft) {
  Buffer *text = &draft->gathered.text;
  size_t margin = context_margin(span);
  bool is_after_gap = !span->header;
  draft->code_start = draft->footer_start = SIZE_MAX;
  for (const Line *line = span->start; line < span->end; line++) {
    is_after_gap |= line->kind == LINE_GAP;
    if (!is_shown(span, line) || line->kind == LINE_GAP) continue;
    bool is_code = line->kind >= LINE_LABEL || line->kind == LINE_FOOTER;
    if (is_code && draft->code_start == SIZE_MAX) {
      draft->code_start = text->length;
      is_after_gap &= !starts_like(line->content, "G_M#_IG01:") && line->kind != LINE_FOOTER;
    }
    if (is_after_gap && is_code) {
      buffer_append(text, LITERAL("@@"));
      gathered_end_line(&draft->gathered, reader->batch, line->number);
      is_after_gap = false;
    }
    if (line == span->footer) draft->footer_start = text->length;
    append_line(text, line, margin);
    gathered_end_line(&draft->gathered, reader->batch, line->number);
  }
  if (!text->length) gathered_end_line(&draft->gathered, reader->batch, span->start->number);
  draft->code_start = MIN_OF(draft->code_start, text->length);
}

static Arch arch_of_target(Text target) {
  text_take_word(&target);
  for (Arch arch = ARCH_X64; arch <= ARCH_RISCV64; arch++) {
    if (text_equal(text_trim(target), text_of(arch_names[arch]))) return arch;
  }
  return ARCH_UNKNOWN;
}

static const Traits *read_traits(Reader *reader, Text comments, Text tier, Text side, int32_t *osr_entry) {
  const Diff *diff = &reader->diff;
  Traits traits = {.format = &report_format, .arch = arch_of_target(reader->target)};
  traits.tags[TAG_TIER] = tier;
  traits.tags[TAG_SIDE] = side;
  traits.tags[TAG_TARGET] = reader->target;
  traits.tags[TAG_COLLECTION] = reader->collection;
  traits.tags[TAG_ENTRY_FILE] = diff->title.entry_file.data ? diff->title.entry_file : diff->patch_file;
  ryujit_read_comments(comments, &traits, osr_entry);
  return batch_traits(reader->batch, &traits);
}

static void report(Batch *batch, Listing *listing, int64_t line, const char *kind, const char *why, const char *more) {
  Text name = name_to_show(listing_name(listing));
  batch_add_problem(batch, listing, line, kind, "%.*s: %s%s", TEXT_ARGS(name), why, more);
}

// Restored lines are a guess until they add up to the footer. If they do not, the footer is still true.
static void check_restored(Batch *batch, Listing *listing, Buffer *text) {
  Arena arena = {0};
  Body body;
  char *padding = buffer_space(text, TEXT_PADDING);
  if (padding) memset(padding, '\n', TEXT_PADDING);
  body_init(&body, listing, &arena, buffer_text(text));
  body.takes_shortcuts = batch->takes_shortcuts;
  if (!padding || !format_read(&body, PART_LAYOUT, batch->memo)) {
    fail_memory(&batch->error);
  } else if (body.problems.count) {
    report(batch, listing, listing->line, PROBLEM_LINE_BREAKS,
           "its line breaks were lost, and it cannot be restored in full: ", body.problems.items[0].message.data);
    listing->extent = EXTENT_EXCERPT;
  }
  listing->checked = true;
  arena_free(&arena);
}

static void judge(Reader *reader, const Span *span, Listing *listing, Text footer_name, Buffer *text) {
  const Diff *diff = &reader->diff;
  const Line *last = span->end - 1;
  bool is_checked_build = span->footer && text_find_char(span->footer->content, ',');
  bool is_footer_cut = is_checked_build && !footer_name.length && diff->ends_file && last == vector_last(&diff->lines);
  // A hunk may end anywhere, but a listing that is shown in full has a footer, and so has one whose size changed.
  bool is_shown_in_full = span->header && !span->has_gap && !diff->has_hunks;
  if (!span->footer && (span->is_cut || is_shown_in_full || (diff->title.name.data && diff->title.delta != 0))) {
    report(reader->batch, listing, last->number, PROBLEM_CUT_OFF, "the diff stops before its footer",
           ", so its size is unknown");
    // Where no changed code is shown, the pair must not pass for the same.
    if (is_shown_in_full || !span->has_code_change) mark_damaged(listing);
  } else if (span->footer && (listing->size == UNKNOWN || is_footer_cut)) {
    report(reader->batch, listing, last->number, PROBLEM_CUT_OFF, "its footer is incomplete", "");
    mark_damaged(listing);
  } else if (span->header && footer_name.length && !text_equal(footer_name, listing_name(listing))) {
    report(reader->batch, listing, last->number, PROBLEM_CUT_OFF, "the footer that follows it names another method",
           "");
    mark_damaged(listing);
  } else if (span->is_restored) {
    check_restored(reader->batch, listing, text);
  }
}

static Text name_above_code(const Span *span) {
  for (const Line *line = span->start; line < span->end && line->kind < LINE_FOOTER; line++) {
    if (is_shown(span, line) && name_in_comment(line).data) return name_in_comment(line);
  }
  return NO_TEXT;
}

static void add_draft(Reader *reader, const Span *span, Draft *draft, Text side) {
  Text text = buffer_text(&draft->gathered.text);
  Listing listing = blank_listing;
  Text footer_name = NO_TEXT;
  listing.line = span->start->number;
  listing.code_start = (uint32_t)draft->code_start;
  listing.code_end = (uint32_t)text.length;
  if (span->footer)
    listing.code_end =
        (uint32_t)(draft->footer_start + ryujit_read_footer(span->footer->content, &listing, &footer_name));
  bool is_whole = span->header && span->footer && !span->has_gap && (span->has_label || !listing.size);
  listing.extent = is_whole ? EXTENT_WHOLE : EXTENT_EXCERPT;
  // The rows of an excerpt are not the method's count.
  if (!is_whole && listing.instruction_count == NOT_COUNTED) atomic_init(&listing.instruction_count, UNKNOWN);

  Text comments = text_head(text, listing.code_start);
  listing.frame_size = ryujit_frame_size(comments);
  // A title comes last, since the rendered page drops from it whatever looks like markup.
  Text name = span->header                   ? ryujit_header_name(text_take_line(&comments))
              : footer_name.length           ? footer_name
              : reader->diff.title.name.data ? reader->diff.title.name
                                             : name_above_code(span);
  Text tier = ryujit_split_tier(&name);
  Text footer_tier = ryujit_split_tier(&footer_name);
  listing.is_example = reader->diff.title.name.data != NULL;
  listing.traits = read_traits(reader, comments, tier.length ? tier : footer_tier, side, &listing.osr_entry);
  Listing *added = gathered_add_listing(&draft->gathered, reader->batch, &listing, name, span->end[-1].number);
  if (added) judge(reader, span, added, footer_name, &draft->gathered.text);
}

static void add_span(Reader *reader, const Span *span) {
  const Diff *diff = &reader->diff;
  bool is_in_diff = diff->is_fenced || diff->has_hunks || diff->title.name.data;
  bool is_complete = span->header && span->footer && !span->has_gap;
  bool is_plain = !is_in_diff && !span->has_change;
  // Prose may hold what looks like an instruction. And the context of one method's change may reach into the next.
  if (!is_in_diff && !span->header && !span->footer && !span->has_label) return;
  if (!span->has_change && !is_complete && !(span->header && !diff->has_hunks && !diff->is_fenced)) return;
  if (is_plain && span->hidden_mark == '+') return;
  Draft draft = {0};
  write_draft(reader, span, &draft);
  if (draft.gathered.text.failed) fail_memory(&reader->batch->error);
  Text side = is_plain ? NO_TEXT : span->hidden_mark == '+' ? LITERAL("base") : LITERAL("diff");
  if (batch_ok(reader->batch)) add_draft(reader, span, &draft, side);
  buffer_free(&draft.gathered.text);
}

static bool is_change(const Line *line) {
  return line->mark && line->kind != LINE_BLANK && !starts_like(line->content, "; ====");
}

// Extends the span to its footer, the next header or `end`. False if it holds nothing of this side's.
static bool measure(Span *span, const Line *end) {
  bool is_listing = false;
  bool has_hidden_header = false;
  const Line *line = span->start;
  for (; line < end && !span->footer; line++) {
    bool shown = is_shown(span, line);
    if (line->kind == LINE_HEADER && shown && line > span->start) break;
    if (line->kind == LINE_HEADER && shown) span->header = line;
    if (line->kind == LINE_FOOTER && shown) span->footer = line;
    has_hidden_header |= line->kind == LINE_HEADER && !shown;
    is_listing |= line->kind >= LINE_HEADER;
    span->has_own_text |= shown && line->kind >= LINE_HEADER;
    span->has_change |= is_change(line);
    span->has_code_change |= line->mark && line->kind >= LINE_LABEL;
    span->has_gap |= line->kind == LINE_GAP;
    span->has_label |= line->kind == LINE_LABEL;
    span->is_restored |= line->is_restored;
  }
  span->end = line;
  // A hunk without context may show a method's lines on one side only.
  return span->has_own_text || (is_listing && line == end && !has_hidden_header);
}

static void add_side(Reader *reader, const Line *line, const Line *end, char hidden_mark, bool is_cut) {
  // A hunk may start anywhere in a listing; after a footer, only a header starts the next.
  bool is_in_unwind_info = line->kind == LINE_GAP && text_contains(line->content, LITERAL("Unwind"));
  for (bool needs_header = false; line < end;) {
    bool is_instruction = line->kind == LINE_INSTRUCTION || line->kind == LINE_UNKNOWN_CODE;
    bool may_start = line->kind == LINE_HEADER
                         ? line->mark != hidden_mark
                         : !needs_header && line->kind >= LINE_COMMENT && !(is_in_unwind_info && is_instruction);
    needs_header |= may_start || line->kind == LINE_HEADER;
    if (!may_start) {
      line++;
      continue;
    }
    Span span = {.start = line, .hidden_mark = hidden_mark};
    bool has_listing = measure(&span, end);
    span.is_cut = is_cut && span.end == end;
    if (has_listing) add_span(reader, &span);
    line = span.end;
  }
}

void add_listings(Reader *reader, size_t start, size_t end, bool is_cut) {
  const Line *lines = reader->diff.lines.items;
  add_side(reader, lines + start, lines + end, '+', is_cut);
  add_side(reader, lines + start, lines + end, '-', is_cut);
}
