// Finds the diffs in a file. The exporter writes one for every two cases of a benchmark:
//
//   **Diff for Total method between:**
//   .NET 9.0.0 (9.0.24.52809), X64 RyuJIT AVX2 (Job: Old)
//   .NET 10.0.0 (10.0.25.52411), X64 RyuJIT AVX2 (Job: New)
//   ```diff
//
// People post them without the title too, or make their own with `diff -u`.
#include "base/hash.h"
#include "formats/benchmarkdotnet/diff.h"
#include "formats/line_breaks.h"
#include "formats/ryujit/scan.h"

typedef struct {
  Document *document;
  VECTOR(CaseDiff) found;
  CaseDiff diff;
  const char *start; // of the open diff, or NULL
  size_t margin;     // of its first line
  bool is_fenced;
} Finder;

Text bdn_diff_title(Text content) {
  text_take(&content, LITERAL("**"));
  if (!text_take(&content, LITERAL("Diff for "))) return NO_TEXT;
  const char *end = text_find(content, LITERAL(" method between:"));
  return end ? text_between(content.data, end) : NO_TEXT;
}

static DiffLine classify(Text text, int64_t number) {
  DiffLine line = {.content = bdn_content(text), .number = (uint32_t)number};
  if (starts_like(line.content, "-|+")) line.mark = line.content.data[0];
  line.content = text_trim_start(text_from(line.content, line.mark != 0));
  line.kind = bdn_classify(line.content);
  return line;
}

// `--- a/FILE` or `+++ b/FILE`.
static bool names_file(const DiffLine *line) {
  return line->mark && starts_like(line->content, line->mark == '-' ? "-- " : "++ ");
}

// A post may show a diff of its C# too.
static bool holds_listings(const CaseDiff *diff) {
  for (size_t i = 0; i < diff->lines.count; i++) {
    if (diff->lines.items[i].kind >= BDN_NAME && diff->lines.items[i].kind != BDN_INSTRUCTION) return true;
  }
  return diff->method.data != NULL;
}

static void close_diff(Finder *finder, const char *end) {
  Arena *scratch = finder->document->batch->scratch;
  if (finder->start && holds_listings(&finder->diff)) {
    arena_push(scratch, &finder->found, finder->diff);
    arena_push(scratch, &finder->document->diffs, text_between(finder->start, end));
  }
  finder->start = NULL;
  finder->diff = (CaseDiff){0};
}

// Without a fence, a diff lasts as long as its lines have the column of the marks, or are a listing's.
static bool ends_unfenced_diff(const Finder *finder, Text text, const DiffLine *line) {
  if (names_file(line)) return true;
  if (line->mark || ryujit_margin(text) > finder->margin || line->kind == BDN_BLANK) return false;
  return line->kind == BDN_INSTRUCTION ? !text_contains(line->content, LITERAL("  ")) && !finder->diff.method.data
                                       : line->kind < BDN_GAP;
}

static void read_line_above_diff(Finder *finder, Text text, const DiffLine *line) {
  CaseDiff *diff = &finder->diff;
  Text title = bdn_diff_title(line->content);
  finder->is_fenced = line->kind == BDN_FENCE && text_is_one_of(line->content, "*diff *patch");
  if (title.data) {
    *diff = (CaseDiff){.method = title};
  } else if (finder->is_fenced || starts_like(line->content, "@@ -#") || (diff->method.data && line->kind > BDN_GAP)) {
    finder->start = text.data;
    finder->margin = ryujit_margin(text);
    if (!finder->is_fenced) arena_push(finder->document->batch->scratch, &diff->lines, *line);
  } else if (diff->method.data && line->kind == BDN_OTHER && !diff->cases[1].data) {
    diff->cases[diff->cases[0].data != NULL] = line->content;
  } else if (line->kind != BDN_BLANK) {
    *diff = (CaseDiff){0};
  }
}

static void find_diffs(Finder *finder) {
  Batch *batch = finder->document->batch;
  Text rest = finder->document->text;
  for (int64_t number = 1; rest.length && batch_ok(batch); number++) {
    Text text = text_take_line(&rest);
    DiffLine line = classify(text, number);
    if (finder->start && !finder->is_fenced && ends_unfenced_diff(finder, text, &line)) close_diff(finder, text.data);
    if (!finder->start) {
      read_line_above_diff(finder, text, &line);
    } else if (finder->is_fenced && line.kind == BDN_FENCE && !line.mark && ryujit_margin(text) <= finder->margin) {
      close_diff(finder, rest.data);
    } else if (line.kind != BDN_BLANK && !starts_like(line.content, "\\ No newline")) {
      arena_push(batch->scratch, &finder->diff.lines, line);
    }
  }
  finder->diff.is_cut = finder->is_fenced;
  close_diff(finder, rest.data);
}

static bool is_readable(Batch *batch, const CaseDiff *diff) {
  for (size_t i = 0; i < diff->lines.count; i++) {
    const DiffLine *line = &diff->lines.items[i];
    bool is_backwards = i && names_file(line) && line->mark == '-' && names_file(line - 1) && line[-1].mark == '+';
    if (!is_backwards && !text_starts(line->content, LITERAL("An exception occurred during run Git"))) continue;
    batch_add_problem(batch, NULL, diff->lines.items[0].number, is_backwards ? PROBLEM_CUT_OFF : PROBLEM_NO_CODE,
                      "BenchmarkDotNet %s; compare the jobs of its *-asm.md with filters instead",
                      is_backwards ? "wrote this diff backwards, and without its last hunk"
                                   : "could not run git for this diff");
    return false;
  }
  if (diff->is_cut && !diff->lines.count)
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_CUT_OFF, "its last diff is cut off");
  return diff->lines.count;
}

// The benchmark's full name, if the diff starts with it; else what the title says.
static Text benchmark_of(const CaseDiff *diff) {
  const DiffLine *first = &diff->lines.items[0];
  bool is_shown = first->kind == BDN_NAME && !first->mark;
  return is_shown && (!diff->method.data || text_contains(first->content, diff->method)) ? text_from(first->content, 2)
                                                                                         : diff->method;
}

// Listings pair by their job, so both sides have the same one, and no other diff of the benchmark has it.
static void add_diff(const Document *document, const CaseDiff *diff, const HashMap *repeats) {
  Arena *scratch = document->batch->scratch;
  Traits sides[] = {bdn_read_case(document, diff->cases[0]), bdn_read_case(document, diff->cases[1])};
  Text benchmark = benchmark_of(diff);
  Text job = diff->cases[1].data ? arena_format(scratch, "%.*s -> %.*s", TEXT_ARGS(sides[0].tags[TAG_JOB]),
                                                TEXT_ARGS(sides[1].tags[TAG_JOB]))
                                 : NO_TEXT;
  uint32_t repeat = ++*hash_map_slot(repeats, hash_mix(hash_text(benchmark), hash_text(job)));
  if (repeat > 1) job = text_trim(arena_format(scratch, "%s #%u", job.data ? job.data : "", repeat));
  for (size_t side = 0; side < COUNT_OF(sides); side++) {
    sides[side].tags[TAG_BENCHMARK] = benchmark;
    sides[side].tags[TAG_JOB] = job;
    sides[side].tags[TAG_SIDE] = side ? LITERAL("diff") : LITERAL("base");
    bdn_add_side(document->batch, diff, sides[side], side ? '-' : '+');
  }
}

void bdn_add_diffs(Document *document) {
  Batch *batch = document->batch;
  Finder finder = {.document = document};
  HashMap repeats;
  find_diffs(&finder);
  if (!hash_map_init(&repeats, batch->scratch, finder.found.count)) return;
  for (size_t i = 0; i < finder.found.count && batch_ok(batch); i++) {
    if (is_readable(batch, &finder.found.items[i])) add_diff(document, &finder.found.items[i], &repeats);
  }
}
