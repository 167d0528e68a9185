// jit-analyze's summary, in all its wordings since 2016:
//
//   Summary of Code Size diffs:
//   Total bytes of base: 4594                                  then those of diff and delta
//   Top file improvements (bytes):
//           -196 : Geometry.dasm (-9.31 % of base)
//   Top method regressions (bytes):
//             15 (2.54 % of base) : Geometry.dasm - Matrix:Multiply(ref,ref,ref,int) (FullOpts)
//   14 total methods with Code Size differences (11 improved, 3 regressed), 15 unchanged.
#include "formats/line_breaks.h"
#include "formats/report/reader.h"

const char report_total_kind, report_entry_kind;

// The name by which jit-analyze's --metrics knows a metric.
static Text metric_named(Batch *batch, Text title) {
  static const struct {
    Text title, name;
  } metrics[] = {
      {TEXT_INIT("size"), TEXT_INIT("CodeSize")},
      {TEXT_INIT("Instruction Count"), TEXT_INIT("InstrCount")},
      {TEXT_INIT("Allocation Size"), TEXT_INIT("AllocSize")},
      {TEXT_INIT("Extra Allocation Size"), TEXT_INIT("ExtraAllocBytes")},
      {TEXT_INIT("Debug Variable Count"), TEXT_INIT("DebugVarCount")},
      {TEXT_INIT("Spill Weighted"), TEXT_INIT("SpillWeight")},
      {TEXT_INIT("Resolution Weighted"), TEXT_INIT("ResolutionWeight")},
  };
  for (size_t i = 0; i < COUNT_OF(metrics); i++) {
    if (text_equal(title, metrics[i].title)) return metrics[i].name;
  }
  char *name = arena_array(&batch->kept, char, title.length + 1);
  size_t length = 0;
  for (size_t i = 0; name && i < title.length; i++) {
    if (!is_blank(title.data[i])) name[length++] = title.data[i];
  }
  return (Text){name, length};
}

// Where the heading was not copied, the unit is all that tells the metric.
static void note_unit(Summary *summary, Text unit) {
  if (summary->metric.data) return;
  if (text_equal(unit, LITERAL("bytes"))) summary->metric = LITERAL("CodeSize");
  if (text_equal(unit, LITERAL("PerfScoreUnits"))) summary->metric = LITERAL("PerfScore");
  if (text_equal(unit, LITERAL("Instructions"))) summary->metric = LITERAL("InstrCount");
}

static ReportTotal *current_total(Reader *reader) {
  Summary *summary = &reader->summary;
  if (summary->total) return summary->total;
  summary->total = batch_add_record(reader->batch, &report_total_kind, sizeof(ReportTotal));
  if (!summary->total) return NULL;
  *summary->total = (ReportTotal){
      reader->target, reader->collection, summary->metric, NAN, NAN, NAN, NAN, UNKNOWN, UNKNOWN, UNKNOWN, reader->line,
      false};
  return summary->total;
}

void summary_finish(Reader *reader) {
  const ReportTotal *total = reader->summary.total;
  reader->summary = (Summary){0};
  if (!total || isnan(total->base_total)) return;
  if (isnan(total->diff_total) || isnan(total->delta)) {
    batch_add_problem(reader->batch, NULL, total->line, PROBLEM_CUT_OFF, "the summary lacks its total of %s",
                      isnan(total->diff_total) ? "diff" : "delta");
  } else if (fabs(total->diff_total - total->base_total - total->delta) > 0.02 + fabs(total->base_total) * 1e-12) {
    batch_add_problem(reader->batch, NULL, total->line, PROBLEM_MISMATCH,
                      "the summary's delta is not the difference of its totals");
  }
}

static void report_bad_line(Reader *reader, const char *what, Text line) {
  batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_BAD_LINE, "%s cannot be read: %.*s", what,
                    TEXT_ARGS(line));
}

static void read_total(Reader *reader, Text line) {
  Text rest = line;
  Text subject = text_take_until(&rest, ':');
  bool is_base = text_ends(subject, LITERAL("base"));
  bool is_diff = text_ends(subject, LITERAL("diff"));
  const ReportTotal *earlier = reader->summary.total;
  if (earlier && (is_base || (is_diff && !isnan(earlier->delta)))) summary_finish(reader);
  text_take_word(&subject);
  Text unit = text_take_word(&subject);
  note_unit(&reader->summary, unit);
  ReportTotal *total = current_total(reader);
  if (!total) return;
  double value = take_number(&rest);
  if (text_equal(unit, LITERAL("relative"))) {
    total->relative_delta = value; // NaN and ∞ are printed where a method had no size
    return;
  }
  if (isnan(value) || (rest.length && !starts_like(rest, " "))) {
    report_bad_line(reader, "this total", line);
    return;
  }
  total->overridden |= text_contains(rest, LITERAL("(overridden on cmd)"));
  // Before there was a total of base, that of diff was the delta.
  *(is_base ? &total->base_total : is_diff && !isnan(total->base_total) ? &total->diff_total : &total->delta) = value;
}

static int64_t count_before(Text line, Text word) {
  const char *end = text_find(line, word);
  const char *start = end;
  while (end && start > line.data && start[-1] != ' ' && start[-1] != '(') start--;
  Text digits = end ? text_between(start, end) : NO_TEXT;
  double count = take_number(&digits);
  return count >= 0 && count < 1e18 ? (int64_t)count : UNKNOWN;
}

static void read_method_counts(Reader *reader, Text line) {
  Text title = text_after(line, LITERAL(" with "));
  const char *end = text_find(title, LITERAL(" differences"));
  if (end && !reader->summary.metric.data)
    reader->summary.metric = metric_named(reader->batch, text_between(title.data, end));
  ReportTotal *total = current_total(reader);
  if (!total) return;
  total->improved = count_before(line, LITERAL(" improved"));
  total->regressed = count_before(line, LITERAL(" regressed"));
  total->unchanged = count_before(line, LITERAL(" unchanged"));
  summary_finish(reader);
}

// `Top method regressions (bytes):`, once `Top method regessions by size (percentage):`.
static void begin_list(Reader *reader, Text line) {
  Summary *summary = &reader->summary;
  Text unit = text_after(line, LITERAL("("));
  unit = text_take_until(&unit, ')');
  note_unit(summary, unit);
  if (text_equal(unit, LITERAL("percentage"))) unit = LITERAL("percentages");
  summary->kind = starts_like(line, "Top file") ? LITERAL("file") : LITERAL("method");
  summary->ranking = arena_format(&reader->batch->kept, "%s (%.*s)",
                                  starts_like(line, "Top * imp") ? "improvements" : "regressions", TEXT_ARGS(unit));
  summary->rank = summary->stray_line = 0;
}

// Takes `15 (2.54 % of base) : ` or `-196 : `.
static bool take_figures(Text *line, double *delta, double *pct) {
  *pct = NAN;
  *delta = take_number(line);
  take_percentage(line, pct);
  if (isnan(*delta) || !starts_like(*line, " : ")) return false;
  *line = text_trim_start(text_from(text_trim_start(*line), 1));
  return true;
}

bool starts_entry(Text text) {
  double delta;
  double pct;
  return take_figures(&text, &delta, &pct);
}

// The end of the text from its last ` (`; unknown if it does not end in such a remark.
static Text last_remark(Text text) {
  for (size_t at = text.length; at > 1 && text_last(text) == ')'; at--) {
    if (text.data[at - 1] == '(') return text.data[at - 2] == ' ' ? text_from(text, at - 2) : NO_TEXT;
  }
  return NO_TEXT;
}

static void read_method(Text line, ReportEntry *entry) {
  Text remark = last_remark(line);
  entry->base_methods = entry->diff_methods = UNKNOWN;
  if (starts_like(remark, " (# methods)")) {
    entry->base_methods = entry->diff_methods = count_before(remark, LITERAL(" methods"));
    line.length -= remark.length;
  } else if (starts_like(remark, " (# base, # diff methods)")) {
    entry->base_methods = count_before(remark, LITERAL(" base"));
    entry->diff_methods = count_before(remark, LITERAL(" diff"));
    line.length -= remark.length;
  }
  const char *dash = text_find(line, LITERAL(" - "));
  entry->entry_file = dash ? text_between(line.data, dash) : NO_TEXT;
  entry->name = dash ? text_between(dash + 3, text_end(line)) : line;
  entry->tier = ryujit_split_tier(&entry->name);
}

static bool read_entry(Reader *reader, Text line) {
  Summary *summary = &reader->summary;
  ReportEntry entry = {reader->target,   reader->collection,      summary->metric,         summary->kind,
                       summary->ranking, .base_methods = UNKNOWN, .diff_methods = UNKNOWN, .line = reader->line};
  if (!take_figures(&line, &entry.delta, &entry.pct)) return false;
  entry.rank = ++summary->rank;
  line = arena_copy(&reader->batch->kept, line);
  if (text_equal(summary->kind, LITERAL("method"))) {
    read_method(line, &entry);
  } else {
    Text remark = last_remark(line);
    size_t length = remark.length;
    entry.entry_file = text_head(line, line.length - (take_percentage(&remark, &entry.pct) ? length : 0));
  }
  ReportEntry *added = batch_add_record(reader->batch, &report_entry_kind, sizeof entry);
  if (added) *added = entry;
  return true;
}

static bool read_list_line(Reader *reader, Text line) {
  Title title;
  Summary *summary = &reader->summary;
  if (!summary->kind.data) return false;
  bool is_title = read_title(line, &title);
  bool is_adjacent = summary->rank && !reader->follows_blank;
  if (!is_title && read_entry(reader, line)) {
    if (summary->stray_line) {
      batch_add_problem(reader->batch, NULL, summary->stray_line, PROBLEM_BAD_LINE,
                        "this line of a top list is no entry; if the list was wrapped, the name above it is cut short");
    }
    summary->stray_line = 0;
    return true;
  }
  if (starts_like(line, "#") && !starts_like(line, "# total |# files ") && !is_title) {
    report_bad_line(reader, "this line of a top list", line);
    summary->rank++;
    return true;
  }
  // A blank line ends a list. Other text may lie amid it, as the next entry will show.
  if (!is_adjacent || is_title) summary->kind = NO_TEXT;
  if (!summary->stray_line) summary->stray_line = reader->line;
  return false;
}

bool summary_read_line(Reader *reader, Text line) {
  if (read_list_line(reader, line)) return true;
  const char *title_end = text_find(line, LITERAL(" diffs:"));
  if (text_starts(line, LITERAL("Summary of ")) && title_end) {
    summary_finish(reader);
    reader->summary.metric = metric_named(reader->batch, text_from(text_between(line.data, title_end), 11));
  } else if (starts_like(line, "Total * of base:|Total * of diff:|Total * of delta:|Total relative delta:")) {
    read_total(reader, line);
  } else if (starts_like(line, "Top file * (|Top method * (|Top file * by size (|Top method * by size (")) {
    begin_list(reader, line);
  } else if (starts_like(line, "# total methods with ")) {
    read_method_counts(reader, line);
  } else if (text_equal(line, LITERAL("No diffs found.")) && !reader->is_superpmi) {
    summary_finish(reader);
    note_unit(&reader->summary, LITERAL("bytes"));
    ReportTotal *total = current_total(reader);
    if (total) total->delta = (double)(total->improved = total->regressed = 0);
    summary_finish(reader);
  } else {
    return false;
  }
  return true;
}
