#include "formats/report/details.h"

#include <strings.h>

#include "formats/report/numbers.h"

#define PROBLEM_BAD_ROW "bad-row"

enum { MOST_LINES_ABOVE_HEADER = 20, MOST_PROBLEMS = 100 };

static bool is_spelt(Text text, Text word) {
  return text.length == word.length && strncasecmp(text.data, word.data, word.length) == 0;
}

static Text take_quoted_cell(Text *line, char separator) {
  Text rest = text_from(*line, 1);
  const char *start = rest.data;
  Text last;
  do {
    last = text_take_until(&rest, '"');
  } while (text_take(&rest, LITERAL("\"")));
  text_take_until(&rest, separator);
  *line = rest;
  return text_between(start, text_end(last));
}

Text details_take_cell(Text *line, char separator) {
  while (text_at(*line, 0) == ' ') *line = text_from(*line, 1);
  if (text_at(*line, 0) == '"') return take_quoted_cell(line, separator);
  size_t length = 0;
  while (length < line->length && line->data[length] != separator) length++;
  Text cell = text_head(*line, length);
  *line = text_from(*line, length + 1);
  return text_trim_end(cell);
}

// Takes the words from the start of a heading, in any case, and however blanks or underscores part its letters.
static bool take_words(Text *heading, Text words) {
  Text rest = *heading;
  for (size_t i = 0; i < words.length; i++) {
    if (words.data[i] == ' ') continue;
    while (text_at(rest, 0) == ' ' || text_at(rest, 0) == '_') rest = text_from(rest, 1);
    if ((text_at(rest, 0) | 0x20) != (words.data[i] | 0x20)) return false;
    rest = text_from(rest, 1);
  }
  *heading = rest;
  return true;
}

static Role role_of(Text name) {
  static const struct {
    Text name;
    Role role;
  } known[] = {
      {TEXT_INIT("Context"), ROLE_CONTEXT},
      {TEXT_INIT("Method full name"), ROLE_NAME},
      {TEXT_INIT("Tier name"), ROLE_TIER},
      {TEXT_INIT("MinOpts"), ROLE_MINOPTS},
      {TEXT_INIT("Has diff"), ROLE_HAS_DIFF},
      {TEXT_INIT("Result"), ROLE_DIFF_RESULT},
      {TEXT_INIT("Size"), ROLE_DIFF_SIZE},
      {TEXT_INIT("ActualCodeBytes"), ROLE_DIFF_SIZE},
      {TEXT_INIT("PerfScore"), ROLE_DIFF_PERF_SCORE},
      {TEXT_INIT("Instructions"), ROLE_DIFF_INSTRUCTIONS},
  };
  bool is_base = take_words(&name, LITERAL("Base"));
  bool has_side = is_base || take_words(&name, LITERAL("Diff"));
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    Text rest = name;
    if (!take_words(&rest, known[i].name) || rest.length) continue;
    if (known[i].role >= ROLE_BASE_RESULT) return is_base ? known[i].role - 1 : known[i].role;
    return has_side ? ROLE_EXTRA : known[i].role;
  }
  return ROLE_EXTRA;
}

// The separator of a header line, which a spreadsheet may have changed; 0 for any other line.
static char separator_of_header(Text line) {
  for (const char *separator = ",;\t"; *separator; separator++) {
    unsigned roles = 0;
    if (!text_find_char(line, *separator)) continue;
    for (Text rest = line; rest.length;) roles |= 1U << role_of(details_take_cell(&rest, *separator));
    if ((roles & 1U << ROLE_CONTEXT) && (roles & (1U << ROLE_DIFF_SIZE | 1U << ROLE_DIFF_RESULT))) return *separator;
  }
  return 0;
}

// Takes the lines up to the header, and returns that; unknown if there is none.
static Text take_header(Text *text) {
  for (int i = 0; i <= MOST_LINES_ABOVE_HEADER && text->length; i++) {
    Text line = text_take_line(text);
    if (separator_of_header(line)) return line;
  }
  return NO_TEXT;
}

static bool recognises(Text text) {
  return take_header(&text).data != NULL;
}

typedef struct {
  Batch *batch;
  DetailsFile *file;
  Text header;
  size_t columns_to_read; // up to the last one that a Context holds
  int64_t line, problems;
} Reader;

static bool read_header(Reader *reader) {
  Arena *kept = &reader->batch->kept;
  DetailsFile *file = reader->file;
  file->separator = separator_of_header(reader->header);
  DetailsColumn *columns = arena_array(kept, DetailsColumn, text_count_char(reader->header, file->separator) + 1);
  unsigned seen = 0;
  for (Text rest = reader->header; columns && rest.length;) {
    Text name = details_take_cell(&rest, file->separator);
    Role role = seen & 1U << role_of(name) ? ROLE_EXTRA : role_of(name);
    seen |= 1U << role;
    columns[file->column_count++] = (DetailsColumn){arena_copy(kept, name), role};
    if (role != ROLE_EXTRA) reader->columns_to_read = file->column_count;
  }
  while (file->column_count && !columns[file->column_count - 1].name.length) file->column_count--;
  file->columns = columns;
  return !kept->failed;
}

static bool has_column(const DetailsFile *file, Role role) {
  for (size_t i = 0; i < file->column_count; i++) {
    if (file->columns[i].role == role) return true;
  }
  return false;
}

// A column under a heading that we do not know would leave its figures NULL without a word.
static void check_headings(Reader *reader) {
  const DetailsFile *file = reader->file;
  bool has_results = has_column(file, ROLE_BASE_RESULT) || has_column(file, ROLE_DIFF_RESULT);
  bool has_minopts = has_column(file, ROLE_MINOPTS);
  bool has_verdict = has_column(file, ROLE_HAS_DIFF);
  bool has_base = has_verdict;
  for (Role role = ROLE_BASE_RESULT; role <= ROLE_BASE_INSTRUCTIONS; role += 2) has_base |= has_column(file, role);
  bool has_scores = has_column(file, ROLE_BASE_PERF_SCORE) || has_column(file, ROLE_DIFF_PERF_SCORE);
  // The results, `MinOpts` and `Has diff` came in together.
  bool needs_results = has_results || (has_minopts && has_verdict);
  const struct {
    Role role;
    bool is_needed;
    const char *headings;
  } columns[] = {
      {ROLE_BASE_SIZE, has_base, "'Base size' or 'Base ActualCodeBytes'"},
      {ROLE_DIFF_SIZE, true, has_base ? "'Diff size' or 'Diff ActualCodeBytes'" : "'Size' or 'ActualCodeBytes'"},
      {ROLE_BASE_RESULT, has_base && needs_results, "'Base result'"},
      {ROLE_DIFF_RESULT, has_base && needs_results, "'Diff result'"},
      {ROLE_MINOPTS, has_results && has_verdict, "'MinOpts'"},
      {ROLE_HAS_DIFF, has_base && has_results && has_minopts, "'Has diff'"},
      {ROLE_BASE_PERF_SCORE, has_base && has_scores, "'Base PerfScore'"},
      {ROLE_DIFF_PERF_SCORE, has_base && has_scores, "'Diff PerfScore'"},
  };
  for (size_t i = 0; i < COUNT_OF(columns); i++) {
    if (!columns[i].is_needed || has_column(file, columns[i].role)) continue;
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_BAD_ROW,
                      "the header has no column %s, so that is unknown for every context", columns[i].headings);
  }
}

static bool is_count(Role role) {
  return role == ROLE_CONTEXT || role == ROLE_BASE_SIZE || role == ROLE_DIFF_SIZE || role >= ROLE_BASE_INSTRUCTIONS;
}

// That of the first number that tells. Between commas, as SuperPMI writes, it is otherwise a point.
static char find_decimal_mark(const DetailsFile *file, Text rows) {
  if (file->separator == ',' && !text_find_char(rows, '"')) return '.';
  while (rows.length) {
    Text line = text_take_line(&rows);
    for (size_t i = 0; i < file->column_count && line.length; i++) {
      Text cell = details_take_cell(&line, file->separator);
      char mark = decimal_mark_in(cell, is_count(file->columns[i].role));
      if (mark) return mark;
    }
  }
  return file->separator == ',' ? '.' : 0;
}

static bool read_formatted_count(const DetailsFile *file, Text cell, int64_t *count) {
  PlainNumber plain;
  Text rest = plain_number(cell, file->decimal_mark, &plain);
  *count = text_take_integer(&rest);
  // A spreadsheet may have given it decimals.
  if (text_take(&rest, LITERAL("."))) {
    while (text_take(&rest, LITERAL("0"))) continue;
  }
  if (rest.length) *count = UNKNOWN;
  return *count != UNKNOWN;
}

static inline bool read_count(const DetailsFile *file, Text cell, int64_t *count) {
  Text rest = cell;
  *count = text_take_integer(&rest);
  return !rest.length || read_formatted_count(file, cell, count);
}

static bool read_size(const DetailsFile *file, Text cell, int32_t *size) {
  int64_t count;
  bool ok = read_count(file, cell, &count) && count <= INT32_MAX;
  *size = ok ? (int32_t)count : UNKNOWN;
  return ok;
}

static bool read_score(const DetailsFile *file, Text cell, double *score) {
  Text rest = cell;
  *score = text_take_real(&rest);
  if (!cell.length || (!rest.length && file->decimal_mark == '.')) return true;
  PlainNumber plain;
  rest = plain_number(cell, file->decimal_mark, &plain);
  *score = text_take_real(&rest);
  if (rest.length) *score = NAN;
  return !isnan(*score);
}

static bool read_flag(Text cell, int8_t *flag) {
  if (text_equal(cell, LITERAL("False")) || is_spelt(cell, LITERAL("False")) || text_equal(cell, LITERAL("0"))) {
    *flag = 0;
  } else if (is_spelt(cell, LITERAL("True")) || text_equal(cell, LITERAL("1"))) {
    *flag = 1;
  }
  return *flag != UNKNOWN || !cell.length;
}

static const char succeeded[] = "Success";

static bool read_result(Reader *reader, Text cell, const char **result) {
  if (text_equal(cell, LITERAL("Success")) || is_spelt(cell, LITERAL("Success"))) {
    *result = succeeded;
  } else if (is_spelt(cell, LITERAL("Miss"))) {
    *result = "Miss";
  } else if (cell.length) {
    *result = arena_copy(&reader->batch->kept, cell).data;
  }
  return true;
}

static bool read_cell(Reader *reader, Role role, Text cell, Context *context) {
  const DetailsFile *file = reader->file;
  // clang-format off
  switch (role) {
  case ROLE_CONTEXT: return read_count(file, cell, &context->context) && cell.length;
  case ROLE_MINOPTS: return read_flag(cell, &context->minopts);
  case ROLE_HAS_DIFF: return read_flag(cell, &context->has_diff);
  case ROLE_BASE_RESULT: return read_result(reader, cell, &context->base_result);
  case ROLE_DIFF_RESULT: return read_result(reader, cell, &context->diff_result);
  case ROLE_BASE_SIZE: return read_size(file, cell, &context->base_size);
  case ROLE_DIFF_SIZE: return read_size(file, cell, &context->diff_size);
  case ROLE_BASE_PERF_SCORE: return read_score(file, cell, &context->base_perf_score);
  case ROLE_DIFF_PERF_SCORE: return read_score(file, cell, &context->diff_perf_score);
  case ROLE_BASE_INSTRUCTIONS: return read_count(file, cell, &context->base_jit_instructions);
  case ROLE_DIFF_INSTRUCTIONS: return read_count(file, cell, &context->diff_jit_instructions);
  default: return true;
  }
  // clang-format on
}

// A compilation that failed made no code, though its figures are printed as 0.
static void forget_failure(const char *result, int32_t *size, double *perf_score) {
  if (!result || result == succeeded || *size > 0) return;
  *size = UNKNOWN;
  *perf_score = NAN;
}

// Whether what follows the cells that were read is as many as the header names, but for empty ones at the end.
static bool has_cells(Text rest, char separator, size_t wanted) {
  if (!text_find_char(rest, '"') && text_count_char(rest, separator) + 1 == wanted) return true;
  size_t count = 0;
  for (bool has_more = rest.length; has_more; count++) {
    bool ends_in_separator = text_last(rest) == separator;
    if (details_take_cell(&rest, separator).length && count >= wanted) return false;
    has_more = rest.length || ends_in_separator;
  }
  return count >= wanted;
}

static bool may_report(Reader *reader) {
  return ++reader->problems <= MOST_PROBLEMS;
}

static bool read_row(Reader *reader, Text line, Context *context) {
  const DetailsFile *file = reader->file;
  bool ends_in_separator = text_last(line) == file->separator;
  const DetailsColumn *bad_column = NULL;
  Text bad_cell = NO_TEXT;
  size_t read = 0;
  for (; read < reader->columns_to_read && (line.length || ends_in_separator); read++) {
    ends_in_separator &= line.length > 0;
    Text cell = details_take_cell(&line, file->separator);
    if (read_cell(reader, file->columns[read].role, cell, context) || bad_column) continue;
    bad_column = &file->columns[read];
    bad_cell = cell;
  }
  size_t left = file->column_count - read;
  if (read < reader->columns_to_read || (left && !line.length && !ends_in_separator) ||
      !has_cells(line, file->separator, left)) {
    if (may_report(reader)) {
      batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_BAD_ROW,
                        "the line was skipped: it does not have the header's %zu cells", file->column_count);
    }
    return false;
  }
  if (bad_column && may_report(reader)) {
    PlainNumber plain;
    bool is_ambiguous = !file->decimal_mark && plain_number(bad_cell, '.', &plain).data;
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_BAD_ROW, "'%.*s' cannot be read as %s%s; %s",
                      TEXT_ARGS(bad_cell), bad_column->name.data,
                      is_ambiguous ? ", as no number of the file tells thousands from decimals" : "",
                      context->context == UNKNOWN ? "the line was skipped" : "it counts as unknown");
  }
  forget_failure(context->base_result, &context->base_size, &context->base_perf_score);
  forget_failure(context->diff_result, &context->diff_size, &context->diff_perf_score);
  return context->context != UNKNOWN;
}

static bool is_empty_row(Text line, char separator) {
  while (line.length && (is_blank(line.data[0]) || line.data[0] == separator)) line = text_from(line, 1);
  return !line.length;
}

static void index_file(Batch *batch, Text text) {
  static const Context blank = {UNKNOWN, UNKNOWN, UNKNOWN, NAN, NAN,     NULL,   NULL,
                                UNKNOWN, UNKNOWN, 0,       0,   UNKNOWN, UNKNOWN};
  Text rest = text;
  Reader reader = {.batch = batch, .header = take_header(&rest)};
  reader.file = batch_add_record(batch, &superpmi_details_format, sizeof(DetailsFile));
  Context *contexts = arena_array(&batch->kept, Context, text_count_char(rest, '\n') + 1);
  DetailsFile *file = reader.file;
  if (!file || !contexts || !read_header(&reader)) return;
  file->contexts = contexts;
  reader.line = (int64_t)text_count_char(text_between(text.data, reader.header.data), '\n') + 1;
  check_headings(&reader);
  file->decimal_mark = find_decimal_mark(file, rest);
  while (rest.length) {
    Text line = text_take_line(&rest);
    reader.line++;
    // Files that were joined repeat their header.
    if (is_empty_row(line, file->separator) || text_equal(line, reader.header)) continue;
    Context *context = &contexts[file->count];
    *context = blank;
    context->start = (uint32_t)(line.data - text.data);
    context->length = (uint32_t)line.length;
    file->count += read_row(&reader, line, context);
  }
  if (reader.problems > MOST_PROBLEMS) {
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_BAD_ROW, "%lld more lines could not be read in full",
                      (long long)(reader.problems - MOST_PROBLEMS));
  }
  spool_append(batch->spool, text, &file->offset, &batch->error);
}

const Format superpmi_details_format = {.name = "superpmi-details", .recognises = recognises, .index = index_file};
