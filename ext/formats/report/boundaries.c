// People trim a diff to its hunks, and drop the headers and `@@` lines between methods. What still tells where the next
// method starts is a comment that names it, a label that cannot be the same method's, or code after a footer.
#include "formats/report/reader.h"

// What the lines of one side have shown of the current method.
typedef struct {
  int64_t label_hash;
  int32_t highest_group;
  bool has_header, has_code, has_ended;
} Seen;

static const Seen nothing = {.label_hash = UNKNOWN};

static bool repeats_label(const Line *first, const Line *label, char hidden_mark) {
  enum { FARTHEST = 2000 };
  Text name = label->content;
  name = text_take_until(&name, ':');
  for (const Line *line = label; line > first && label - line < FARTHEST && line[-1].kind != LINE_FOOTER;) {
    Text other = (--line)->content;
    if (line->kind == LINE_LABEL && line->mark != hidden_mark && text_equal(text_take_until(&other, ':'), name))
      return true;
  }
  return false;
}

// Notes a line of the side, and says whether it must be another method's.
static bool follow_side(Seen *seen, const Line *first, const Line *line, char hidden_mark) {
  if (line->kind == LINE_HEADER) *seen = (Seen){.label_hash = UNKNOWN, .has_header = true};
  seen->has_ended |= line->kind == LINE_FOOTER;
  // Between a header and its footer, such a line is damage.
  bool may_end = seen->has_ended || !seen->has_header;
  bool is_other = (seen->has_code || seen->has_ended) && name_in_comment(line).data;
  int64_t hash;
  int32_t group;
  if (line->kind == LINE_LABEL && read_label(line->content, &hash, &group)) {
    is_other = seen->has_ended || (seen->label_hash != UNKNOWN && hash != seen->label_hash) ||
               (may_end && group <= seen->highest_group && repeats_label(first, line, hidden_mark));
    seen->label_hash = hash;
    seen->highest_group = MAX_OF(seen->highest_group, group);
  }
  seen->has_code |= line->kind >= LINE_LABEL;
  return may_end && is_other;
}

size_t find_boundary(const Diff *diff, size_t start, size_t end) {
  const Line *lines = diff->lines.items;
  Seen base = nothing;
  Seen changed = nothing;
  for (size_t at = start; at < end && !diff->title.name.data; at++) {
    bool ends_base = lines[at].mark != '+' && follow_side(&base, lines + start, lines + at, '+');
    bool ends_diff = lines[at].mark != '-' && follow_side(&changed, lines + start, lines + at, '-');
    if (!ends_base && !ends_diff) continue;
    // The comments just above it head the next method.
    while (at > start + 1 && (lines[at - 1].kind == LINE_COMMENT || lines[at - 1].kind == LINE_BLANK)) at--;
    return at;
  }
  return end;
}
