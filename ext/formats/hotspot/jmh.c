// JMH's own lines: which benchmark is running, and the result table.
#include "formats/hotspot/log.h"
#include "formats/hotspot/score.h"
#include "formats/line_breaks.h"

const char score_record = 0;

// `pkg.jmh_generated.Class_method_jmhTest::method_avgt_jmhStub` runs what the result table calls `Class.method`.
Text jmh_benchmark_of_stub(Arena *arena, Text method) {
  const char *suffix = text_find(method, LITERAL("_jmhTest::"));
  if (!suffix || !text_ends(method, LITERAL("_jmhStub"))) return NO_TEXT;
  Text holder = text_between(method.data, suffix);
  while (text_find_char(holder, '.')) text_take_until(&holder, '.');
  Text member = text_after(method, LITERAL("::"));
  member.length -= MIN_OF(member.length, LITERAL("_jmhStub").length);
  while (member.length && text_last(member) != '_') member.length--;
  if (!member.length--) return NO_TEXT;
  if (holder.length <= member.length + 1 || !text_ends(holder, member)) return NO_TEXT;
  holder.length -= member.length + 1;
  return arena_format(arena, "%.*s.%.*s", TEXT_ARGS(holder), TEXT_ARGS(member));
}

bool jmh_is_score_header(Text content) {
  return text_ends(content, LITERAL("Units")) && starts_like(content, "Benchmark (|Benchmark Mode ") &&
         text_matches(content, LITERAL("* Score* Units"));
}

static bool is_figure(Text word) {
  return !isnan(jvm_number(word)) || text_equal(word, LITERAL("NaN"));
}

// ± or ≈, in whatever form an encoding has left it.
static bool is_sign(Text word) {
  for (size_t i = 0; i < word.length; i++) {
    if (is_word(word.data[i])) return false;
  }
  return word.length && !text_is_one_of(word, "# % ---");
}

// What follows ≈: `0`, or an order of magnitude such as `10⁻⁴`.
static bool is_approximation(Text word) {
  return text_equal(word, LITERAL("0")) || (text_starts(word, LITERAL("10")) && !is_figure(word));
}

// `5  148.279 ± 8.847  ns/op`. The count and the error may be missing. People add remarks after the unit.
static bool read_figures(Text rest, Score *score) {
  double numbers[3];
  size_t count = 0;
  size_t before_sign = 0;
  while (!score->unit.data) {
    Text word = text_take_word(&rest);
    Text after = rest;
    Text next = text_take_word(&after);
    bool is_approximate = is_sign(word) && is_approximation(next);
    if (is_approximate || is_figure(word)) {
      if (count == COUNT_OF(numbers)) return false;
      numbers[count++] = is_approximate ? (next.length == 1 ? 0 : NAN) : jvm_number(word);
      if (is_approximate) rest = after;
    } else if (count && !before_sign && is_sign(word) && is_figure(next)) {
      before_sign = count;
    } else if (count && word.length && !is_sign(word)) {
      score->unit = word;
    } else {
      return false;
    }
  }
  // Only a secondary result has a unit that is no rate, and a stray word could pass for that.
  bool is_rate = text_find_char(score->unit, '/') && text_last(score->unit) != '/';
  if (!is_rate && (!text_find_char(score->benchmark, ':') || text_trim_start(rest).length)) return false;
  if (before_sign && before_sign != count - 1) return false;
  score->error = before_sign || count == 3 ? numbers[--count] : NAN;
  score->score = numbers[--count];
  if (count && !(numbers[0] == floor(numbers[0]) && fabs(numbers[0]) < 1e18)) return false;
  score->count = count ? (int64_t)numbers[0] : UNKNOWN;
  return true;
}

// A parameter, or a word of a remark, may be spelt like a mode. The last one that figures follow is taken.
static bool read_score(Text content, Score *score, Text *values) {
  score->benchmark = text_take_word(&content);
  Score blank = *score;
  Text rest = content;
  for (Text word; (word = text_take_word(&rest)).length;) {
    Score candidate = blank;
    candidate.mode = word;
    if (!text_is_one_of(word, "thrpt avgt sample ss") || !read_figures(rest, &candidate)) continue;
    *score = candidate;
    *values = text_between(content.data, word.data);
  }
  return score->mode.data != NULL;
}

bool jmh_is_score(Text content) {
  Score score = {0};
  Text values;
  return read_score(content, &score, &values);
}

static size_t count_words(Text text) {
  size_t count = 0;
  while (text_take_word(&text).length) count++;
  return count;
}

// As `# Parameters:` spells them. A value with blanks is told by its place: each ends under the end of its name.
static Text spell_params(Log *log, Text row, Text values) {
  Text header = log->score_header;
  Text names = text_from(header, LITERAL("Benchmark").length);
  bool are_words = count_words(values) == text_count_char(names, '(');
  Buffer params = {0};
  for (Text name; text_at(name = text_take_word(&names), 0) == '(' && name.length > 2;) {
    size_t end = (size_t)(text_end(name) - header.data);
    size_t start = (size_t)(values.data - row.data);
    Text value = are_words ? text_take_word(&values) : text_head(values, end - MIN_OF(start, end));
    if (!are_words) values = text_from(values, value.length);
    if (text_equal(text_trim(value), LITERAL("N/A"))) continue;
    if (params.length) buffer_append(&params, LITERAL(", "));
    buffer_append(&params, text_from(text_head(name, name.length - 1), 1));
    buffer_append(&params, LITERAL(" = "));
    buffer_append(&params, text_trim(value));
  }
  if (params.failed) fail_memory(&log->batch->error);
  Text spelt = params.length ? arena_copy(&log->batch->kept, buffer_text(&params)) : NO_TEXT;
  buffer_free(&params);
  return spelt;
}

static Text take_last_part(Text *name) {
  size_t start = name->length;
  while (start && name->data[start - 1] != '.') start--;
  Text part = text_from(*name, start);
  name->length = start ? start - 1 : 0;
  return part;
}

// The table leaves out the packages that all benchmarks share, and may cut the others to their initials.
static bool abbreviates(Text shown, Text name) {
  while (shown.length) {
    Text part = take_last_part(&shown);
    Text whole = take_last_part(&name);
    if (part.length == 1 && is_lower(part.data[0]) ? !text_starts(whole, part) : !text_equal(whole, part)) return false;
  }
  return true;
}

static Text full_name(const Log *log, Text shown) {
  for (size_t i = log->benchmarks.count; i--;) {
    if (abbreviates(shown, log->benchmarks.items[i])) return log->benchmarks.items[i];
  }
  return shown;
}

// A value may have blanks, so more words than parameters are in order if the first word is a benchmark's name.
static bool fits_header(const Log *log, const Score *score, Text values) {
  size_t params = text_count_char(log->score_header, '(');
  return count_words(values) <= params || (params && text_find_char(score->benchmark, '.'));
}

static bool add_score(Log *log, Text content) {
  Score score = {.line = log->line, .higher_is_better = UNKNOWN};
  Text values;
  if (!read_score(content, &score, &values) || !fits_header(log, &score, values)) return false;
  if (isnan(score.score) && text_equal(score.unit, LITERAL("---"))) return true; // a profiler that measures nothing
  Arena *kept = &log->batch->kept;
  Text secondary = score.benchmark;
  Text name = full_name(log, text_take_until(&secondary, ':'));
  if (secondary.length) {
    score.benchmark = arena_format(kept, "%.*s:%.*s", (int)name.length, name.data, TEXT_ARGS(secondary));
  } else {
    score.benchmark = arena_copy(kept, name);
    score.higher_is_better = (int8_t)text_equal(score.mode, LITERAL("thrpt"));
  }
  score.params = spell_params(log, content, values);
  score.mode = arena_copy(kept, score.mode);
  score.unit = arena_copy(kept, score.unit);
  Score *row = batch_add_record(log->batch, &score_record, sizeof score);
  if (row) *row = score;
  return true;
}

static bool names_mode(Text content) {
  for (Text word; (word = text_take_word(&content)).length;) {
    if (text_is_one_of(word, "*thrpt* *avgt* sample ss")) return true;
  }
  return false;
}

static bool starts_with_benchmark(Text content) {
  Text name = text_take_word(&content);
  return text_find_char(name, '.') && is_word(text_last(name));
}

// Other output may come between the rows, and prose may follow them.
static void read_table_line(Log *log, Text content) {
  enum { MOST_LINES_BETWEEN = 20 };
  if (log->line - log->last_score_line > MOST_LINES_BETWEEN || text_is_one_of(content, "#* ```*")) {
    log->score_header = NO_TEXT;
  } else if (add_score(log, content)) {
    log->last_score_line = log->line;
  } else if (names_mode(content) && (log->line <= log->last_score_line + 1 || starts_with_benchmark(content))) {
    log->last_score_line = log->line;
    batch_add_problem(log->batch, NULL, log->line, PROBLEM_BAD_LINE, "this score cannot be read, and is left out: %.*s",
                      TEXT_ARGS(content));
  }
}

void jmh_read_line(Log *log, Text content) {
  if (!content.data) return;
  if (log->score_header.data) read_table_line(log, content);
  if (jmh_is_score_header(content)) {
    log->score_header = log_keep(log, content);
    log->last_score_line = log->line;
  } else if (text_starts(content, LITERAL("Benchmark ")) && text_matches(content, LITERAL("* Mode  Cnt*"))) {
    batch_add_problem(log->batch, NULL, log->line, PROBLEM_BAD_LINE,
                      "this heading of a result table does not end in `Units`, so its scores are left out");
  } else if (text_take(&content, LITERAL("# Benchmark: "))) {
    log->benchmark = log_keep(log, content);
    log->params = log->fork = NO_TEXT;
    log->profile = NULL;
    if (!log->benchmarks.count || !text_equal(*vector_last(&log->benchmarks), content))
      arena_push(log->batch->scratch, &log->benchmarks, log->benchmark);
  } else if (text_take(&content, LITERAL("# Parameters: ("))) {
    log->params = log_keep(log, text_head(content, content.length - (text_last(content) == ')')));
  } else if (text_take(&content, LITERAL("# Fork: "))) {
    log->fork = log_keep(log, text_take_word(&content));
  } else if (text_starts(content, LITERAL("# Warmup Fork: "))) {
    log->fork = NO_TEXT;
  } else if (text_starts(content, LITERAL("# Run complete"))) {
    log->benchmark = log->params = log->fork = NO_TEXT;
    log->profile = NULL;
  }
}
