// Puts together the listings of one side of a diff.
//
// The exporter runs `git diff --function-context`, for which a label starts a function, and drops the `@@` lines. So
// the diff may leave out any stretch between two labels, also across methods, and only the labels' numbers show it.
#include "formats/benchmarkdotnet/diff.h"
#include "formats/gathered.h"
#include "formats/line_breaks.h"
#include "formats/native_code.h"

// The lines that hold one method, among those of the other side.
typedef struct {
  const DiffLine *start, *end;
  const DiffLine *name, *footer; // or NULL
  int32_t method;                // its number in the case, or UNKNOWN
  bool has_code, has_gap;
  bool may_end_elsewhere; // a gap may lie before the footer, which is then another method's
} Span;

typedef struct {
  Batch *batch;
  const CaseDiff *diff;
  char hidden_mark;
  VECTOR(Span) spans;
} Side;

static bool is_shown(const Side *side, const DiffLine *line) {
  return line->mark != side->hidden_mark && line->kind >= BDN_OTHER &&
         !(line->mark && starts_like(line->content, "-- |++ "));
}

static int32_t method_in(const DiffLine *line) {
  Label label;
  bool may_name_label = line->kind >= BDN_LABEL || line->kind == BDN_GAP;
  return may_name_label && bdn_find_label(line->content, &label).data ? label.method : UNKNOWN;
}

// Whether a label shows that the hunk at `gap` goes on with that method. The hunk's heading may be one.
static bool continues(const DiffLine *gap, const DiffLine *end, int32_t method) {
  for (const DiffLine *line = gap + 1; line < end && (line->kind >= BDN_LABEL || line->kind == BDN_COMMENT); line++) {
    if (method_in(line) != UNKNOWN && !line->mark) return method_in(line) == method;
  }
  return false;
}

static bool starts_another(const Span *span, const DiffLine *line, const DiffLine *end) {
  if (line->kind == BDN_NAME) return !(line + 1 < end && text_matches(line[1].content, LITERAL(";*^")));
  if (line->kind == BDN_GAP) return line->content.data[0] == '@' && !continues(line, end, span->method);
  return span->method != UNKNOWN && method_in(line) != UNKNOWN && method_in(line) != span->method;
}

// A label that is not the next in turn follows a gap.
static bool skips_label(const DiffLine *line, int32_t *last_label) {
  Label label;
  if (line->kind != BDN_LABEL || !bdn_find_label(line->content, &label).data) return false;
  bool skips = label.number - 1 != *last_label;
  *last_label = label.number;
  return skips;
}

static Span measure(const Side *side, const DiffLine *start, const DiffLine *end) {
  Span span = {start, start, start->kind == BDN_NAME ? start : NULL, .method = UNKNOWN};
  Labels labels = {0};
  int32_t last_label = UNKNOWN;
  for (; span.end < end && !span.footer; span.end++) {
    const DiffLine *line = span.end;
    if (line->mark == side->hidden_mark) continue;
    if (!is_shown(side, line) || (line != start && starts_another(&span, line, end))) break;
    if (line->kind == BDN_FOOTER) span.footer = line;
    if (line->kind >= BDN_LABEL) labels_note(&labels, line->content);
    if (span.method == UNKNOWN && line->kind != BDN_GAP) span.method = method_in(line);
    span.has_code |= line->kind >= BDN_FOOTER;
    span.has_gap |= skips_label(line, &last_label) || line->kind == BDN_GAP;
  }
  span.has_gap |= labels_last_missing(&labels) != UNKNOWN;
  span.may_end_elsewhere = labels_last_missing(&labels) > last_label;
  return span;
}

// Methods are numbered in turn. Where the count between two numbers is wrong, one of those methods hides a gap.
static void check_numbers(Side *side) {
  Span *spans = side->spans.items;
  size_t known = 0;
  for (size_t i = 1; i < side->spans.count; i++) {
    if (!spans[i - 1].footer || !spans[i].name || spans[known].method == UNKNOWN) known = i;
    if (spans[i].method == UNKNOWN) continue;
    bool adds_up = (int64_t)spans[i].method - spans[known].method == (int64_t)(i - known);
    for (; known < i; known++) spans[known].may_end_elsewhere |= !adds_up;
  }
}

static bool has_change(const Span *span) {
  for (const DiffLine *line = span->start; line < span->end; line++) {
    if (line->mark && line->kind >= BDN_OTHER) return true;
  }
  return false;
}

static void append_line(Side *side, Gathered *draft, const DiffLine *line, bool is_gap) {
  if (!is_gap && (line->kind == BDN_INSTRUCTION || line->kind == BDN_OTHER))
    buffer_append(&draft->text, LITERAL("       "));
  buffer_append(&draft->text, is_gap ? LITERAL("...") : line->content);
  gathered_end_line(draft, side->batch, line->number);
}

static void write_draft(Side *side, const Span *span, Gathered *draft, Listing *listing, Traits *traits) {
  int32_t last_label = UNKNOWN;
  bool is_in_code = false;
  bool follows_gap = !span->name;
  for (const DiffLine *line = span->start; line < span->end && line != span->footer; line++) {
    if (!is_shown(side, line)) continue;
    follows_gap |= skips_label(line, &last_label) || line->kind == BDN_GAP;
    if (line->kind == BDN_GAP) continue;
    is_in_code |= line->content.data[0] != ';';
    if (follows_gap && is_in_code) append_line(side, draft, line, true);
    follows_gap &= !is_in_code;
    append_line(side, draft, line, false);
    if (!is_in_code) listing->code_start = (uint32_t)draft->text.length;
    if (traits->arch == ARCH_UNKNOWN && line->kind == BDN_INSTRUCTION) traits->arch = native_arch_of(line->content);
  }
  listing->code_end = (uint32_t)draft->text.length;
  if (listing->size != UNKNOWN) append_line(side, draft, span->footer, false);
}

static int32_t size_of(const Span *span) {
  // A footer that changed is shown with all of its method's last stretch.
  if (!span->footer || (span->may_end_elsewhere && !span->footer->mark)) return UNKNOWN;
  Text figure = text_trim_start(text_from(span->footer->content, FOOTER.length));
  return text_take_int32(&figure);
}

static void add_span(Side *side, const Span *span, Traits traits) {
  Batch *batch = side->batch;
  const DiffLine *last = vector_last(&side->diff->lines);
  bool is_cut = side->diff->is_cut && span->end > last;
  Listing listing = blank_listing;
  listing.line = span->start->number;
  listing.size = is_cut ? UNKNOWN : size_of(span);
  bool is_whole = span->name && listing.size != UNKNOWN && !span->has_gap;
  // The context of one method's change may reach into the next.
  if (!is_whole && !is_cut && (!has_change(span) || (!span->has_code && !span->name))) return;
  listing.extent = is_cut ? EXTENT_DAMAGED : is_whole ? EXTENT_WHOLE : EXTENT_EXCERPT;
  if (!is_whole) atomic_init(&listing.instruction_count, UNKNOWN);

  Gathered draft = {0};
  write_draft(side, span, &draft, &listing, &traits);
  listing.traits = batch_traits(batch, &traits);
  Text name = span->name ? text_from(span->name->content, 2) : span->method ? NO_TEXT : traits.tags[TAG_BENCHMARK];
  const Listing *added = gathered_add_listing(&draft, batch, &listing, name, span->end[-1].number);
  if (added && is_cut) {
    batch_add_problem(batch, added, last->number, PROBLEM_CUT_OFF, "the diff stops within %.*s",
                      TEXT_ARGS(name_to_show(name)));
  }
  buffer_free(&draft.text);
}

void bdn_add_side(Batch *batch, const CaseDiff *diff, Traits traits, char hidden_mark) {
  Side side = {batch, diff, hidden_mark, {0}};
  const DiffLine *end = diff->lines.items + diff->lines.count;
  for (const DiffLine *line = diff->lines.items; line < end;) {
    // The other side's lines belong to a listing only at the diff's start: elsewhere one of this side's is above them.
    bool may_start =
        is_shown(&side, line) ? line->kind >= BDN_GAP : line == diff->lines.items && line->kind >= BDN_LABEL;
    if (!may_start) {
      line++;
      continue;
    }
    Span span = measure(&side, line, end);
    arena_push(batch->scratch, &side.spans, span);
    line = span.end;
  }
  check_numbers(&side);
  for (size_t i = 0; i < side.spans.count && batch_ok(batch); i++) add_span(&side, &side.spans.items[i], traits);
}
