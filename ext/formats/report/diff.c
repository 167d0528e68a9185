// Gathers the lines of a unified diff, and finds the gaps between hunks at which one method's lines end.
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/ryujit/scan.h"

// The method that the latest lines belong to, as far as they show.
typedef struct {
  Text name;
  int64_t label_hash; // the n of G_Mn_IG01, which a Release build leaves at 0
  int32_t group;
  bool is_open, has_code, has_change;
  size_t next_bound; // the first header or footer after the latest gap
} Method;

static const Method no_method = {.label_hash = UNKNOWN};

static void follow(Method *method, const Line *line) {
  if (line->kind == LINE_HEADER || line->kind == LINE_FOOTER) *method = no_method;
  if (line->kind < LINE_COMMENT || line->kind == LINE_FOOTER) return;
  if (line->kind == LINE_HEADER) method->name = ryujit_header_name(line->content);
  if (line->kind == LINE_LABEL && line->mark != '+') read_label(line->content, &method->label_hash, &method->group);
  method->is_open = true;
  method->has_code |= line->kind >= LINE_LABEL;
  method->has_change |= line->mark != 0;
}

// The name in the next footer, unless a header comes first.
static Text next_footer_name(const Diff *diff, size_t gap, Method *method) {
  size_t *at = &method->next_bound;
  const Line *lines = diff->lines.items;
  for (*at = MAX_OF(*at, gap); *at < diff->lines.count && lines[*at].kind != LINE_HEADER; ++*at) {
    if (lines[*at].kind == LINE_FOOTER) return text_after(lines[*at].content, LITERAL(" for method "));
  }
  return NO_TEXT;
}

static const Line *first_after(const Diff *diff, size_t gap) {
  const Line *line = &diff->lines.items[gap];
  while (line < vector_last(&diff->lines) && (++line)->kind == LINE_BLANK) continue;
  return line;
}

// Whether the hunk at `gap` goes on with the same method. Its heading repeats the last label above it.
static bool continues(const Diff *diff, size_t gap, Method *method) {
  const Line *first = first_after(diff, gap);
  Text heading = text_trim(text_after(text_from(diff->lines.items[gap].content, 2), LITERAL("@@")));
  bool starts_in_code = first->kind >= LINE_FOOTER;
  int64_t earlier_hash = method->label_hash;
  int32_t earlier_group = method->group;
  if (starts_in_code)
    read_label(first->kind == LINE_LABEL ? first->content : heading, &method->label_hash, &method->group);
  if (!method->is_open || first->kind == LINE_HEADER) return false;
  if (diff->title.name.data || first->kind == LINE_GAP) return true;
  if (method->has_code && !starts_in_code) return false;
  if (earlier_hash != UNKNOWN)
    return method->label_hash == earlier_hash && (earlier_hash || method->group >= earlier_group);
  if (!method->name.data) return true;
  // A header that is only the context of an earlier change may be that of any method before this one.
  Text footer_name = next_footer_name(diff, gap, method);
  return footer_name.data ? text_equal(footer_name, method->name) : method->has_change;
}

// Blank lines at the end may have been trimmed, and all are lost with the line breaks.
static bool is_cut_off(const Diff *diff) {
  enum { CONTEXT = 3 };
  const Line *last = vector_last(&diff->lines);
  while (last > diff->lines.items && last->kind == LINE_BLANK) last--;
  if (last->kind == LINE_GAP) return true;
  return !last->is_restored && (diff->base_left != diff->diff_left || diff->base_left > CONTEXT);
}

static void add_methods(Reader *reader, size_t start, size_t end, bool is_cut) {
  for (size_t boundary; start < end; start = boundary) {
    boundary = find_boundary(&reader->diff, start, end);
    add_listings(reader, start, boundary, is_cut && boundary == end);
  }
}

// In a diff of listings, and outside what follows a footer, a line that may be code is taken for it.
static void find_unknown_code(Diff *diff) {
  bool has_listing = false;
  for (size_t i = 0; i < diff->lines.count && !has_listing; i++) has_listing = is_surely_listing(&diff->lines.items[i]);
  bool is_after_footer = false;
  for (size_t i = 0; i < diff->lines.count && has_listing; i++) {
    Line *line = &diff->lines.items[i];
    if (line->kind == LINE_FOOTER) is_after_footer = true;
    if (line->kind == LINE_HEADER || line->kind == LINE_LABEL || line->kind == LINE_GAP) is_after_footer = false;
    if (!is_after_footer && may_be_unknown_code(line)) line->kind = LINE_UNKNOWN_CODE;
  }
}

void diff_finish(Reader *reader) {
  Diff *diff = &reader->diff;
  find_unknown_code(diff);
  Method method = no_method;
  size_t start = 0;
  for (size_t i = 0; i < diff->lines.count; i++) {
    follow(&method, &diff->lines.items[i]);
    if (diff->lines.items[i].kind != LINE_GAP || continues(diff, i, &method)) continue;
    add_methods(reader, start, i, false);
    start = i;
    method = no_method;
    continues(diff, i, &method);
  }
  if (diff->lines.count) {
    add_methods(reader, start, diff->lines.count, is_cut_off(diff));
    diff->title = (Title){0};
  }
  diff->lines.count = 0;
  diff->base_left = diff->diff_left = 0;
  diff->is_fenced = diff->has_hunks = false;
}

// Of `-164,8`, where a count of 1 is left out.
static int64_t take_line_count(Text *text) {
  Text range = text_take_word(text);
  Text count = text_after(range, LITERAL(","));
  if (!count.data) return starts_like(range, "#");
  int64_t lines = text_take_integer(&count);
  return MAX_OF(lines, 0);
}

static bool is_in_hunk(const Diff *diff) {
  return diff->base_left > 0 || diff->diff_left > 0;
}

static void add_line(Reader *reader, const Line *line) {
  Diff *diff = &reader->diff;
  if (starts_like(line->content, "@@ -#")) {
    Text ranges = text_from(line->content, 2);
    diff->base_left = take_line_count(&ranges);
    diff->diff_left = take_line_count(&ranges);
    diff->margin = ryujit_margin(line->text);
    diff->has_hunks = true;
  } else if (line->kind != LINE_GAP) {
    diff->base_left -= line->mark != '+' && diff->base_left;
    diff->diff_left -= line->mark != '-' && diff->diff_left;
  }
  if (!vector_push(&diff->lines, *line)) fail_memory(&reader->batch->error);
}

// What the two paths end in alike, which leaves out `a/` and `b/`, or `base/` and `diff/`.
static Text file_of_patch(Text old_path, Text new_path) {
  if (text_equal(new_path, LITERAL("/dev/null"))) new_path = old_path;
  if (text_equal(old_path, LITERAL("/dev/null"))) old_path = NO_TEXT;
  if (text_equal(old_path, new_path) && !starts_like(new_path, "a/")) return new_path;
  while (text_find_char(new_path, '/')) {
    text_take_until(&new_path, '/');
    size_t before = old_path.length - new_path.length - 1;
    if (!old_path.data || (text_ends(old_path, new_path) && text_at(old_path, before) == '/')) break;
  }
  return new_path;
}

static bool read_file_header(Reader *reader, const Line *line) {
  Diff *diff = &reader->diff;
  if (!line->mark || !starts_like(line->content, line->mark == '-' ? "-- " : "++ ")) return false;
  Text path = text_trim_start(text_from(line->content, 2));
  path = text_trim_end(text_take_until(&path, '\t'));
  if (path.length > 2 && path.data[0] == '"') path = (Text){path.data + 1, path.length - 2};
  bool is_fenced = diff->is_fenced;
  diff_finish(reader);
  diff->is_fenced = is_fenced;
  if (line->mark == '-') diff->old_path = path;
  if (line->mark == '+') diff->patch_file = file_of_patch(diff->old_path, path);
  return true;
}

static bool read_fence(Reader *reader, const Line *line) {
  Diff *diff = &reader->diff;
  if (line->mark || !starts_like(line->content, "```|~~~")) return false;
  diff_finish(reader);
  diff->is_fenced = text_is_one_of(line->content, "*diff *patch");
  diff->margin = ryujit_margin(line->text);
  diff->patch_file = NO_TEXT;
  return true;
}

bool diff_read_line(Reader *reader, const Line *line) {
  Diff *diff = &reader->diff;
  if (read_fence(reader, line) || read_file_header(reader, line)) return true;
  if (line->kind == LINE_BLANK && !diff->lines.count) return true;
  if (line->kind == LINE_OTHER) {
    Title title;
    Text text = text_from(line->text, ryujit_margin(line->text));
    bool may_start = diff->is_fenced && !starts_entry(text) && may_be_unknown_code(line);
    if ((!diff->lines.count && !may_start) || read_title(text, &title)) return false;
    if (starts_like(line->content, "\\ No newline")) return true;
    bool has_first_column = line->mark || ryujit_margin(line->text) > diff->margin;
    bool is_claimed = diff->is_fenced || is_in_hunk(diff);
    if (line->content.data[0] != ';' && !(is_claimed && has_first_column)) return false;
  }
  add_line(reader, line);
  return true;
}
