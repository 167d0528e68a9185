// The headings and tables of SuperPMI's asmdiffs summary. Columns come and go between versions, so they are read by
// their headings; cells are parted by bars, by tabs, or once copied from the page by nothing but a blank.
#include "formats/line_breaks.h"
#include "formats/report/reader.h"
#include "formats/report/superpmi_names.h"

const char collection_level_kind;

typedef struct Heading {
  Text text;
  Figure figure;         // FIGURE_COUNT for a column that is not kept
  const char *opt_level; // NULL for that of the heading above the table
} Heading;

// A heading stands before any that it starts with.
static const Heading headings[] = {
    {TEXT_INIT("Base size (bytes)"), FIGURE_BASE_SIZE, NULL},
    {TEXT_INIT("Diff size (bytes)"), FIGURE_SIZE_DELTA, NULL},
    {TEXT_INIT("PerfScore in Diffs"), FIGURE_PERF_SCORE_IN_DIFFS, NULL},
    {TEXT_INIT("PerfScore Geomean in Diffs"), FIGURE_PERF_SCORE_IN_DIFFS, NULL},
    {TEXT_INIT("PerfScore Geomean"), FIGURE_PERF_SCORE_OVERALL, NULL},
    {TEXT_INIT("PerfScore Overall (FullOpts)"), FIGURE_PERF_SCORE_OVERALL, "fullopts"},
    {TEXT_INIT("PerfScore Overall in FullOpts"), FIGURE_PERF_SCORE_OVERALL, "fullopts"},
    {TEXT_INIT("Diffed contexts"), FIGURE_CONTEXTS, "overall"},
    {TEXT_INIT("MinOpts"), FIGURE_CONTEXTS, "minopts"},
    {TEXT_INIT("FullOpts"), FIGURE_CONTEXTS, "fullopts"},
    {TEXT_INIT("Missed, base"), FIGURE_MISSED_BASE, "overall"},
    {TEXT_INIT("Missed, diff"), FIGURE_MISSED_DIFF, "overall"},
    {TEXT_INIT("Contexts with diffs"), FIGURE_WITH_DIFFS, "overall"},
    {TEXT_INIT("Improvements (bytes)"), FIGURE_IMPROVED_BYTES, "overall"},
    {TEXT_INIT("Regressions (bytes)"), FIGURE_REGRESSED_BYTES, "overall"},
    {TEXT_INIT("Improvements (PerfScore)"), FIGURE_COUNT, NULL},
    {TEXT_INIT("Regressions (PerfScore)"), FIGURE_COUNT, NULL},
    {TEXT_INIT("Improvements"), FIGURE_IMPROVED, "overall"},
    {TEXT_INIT("Regressions"), FIGURE_REGRESSED, "overall"},
    {TEXT_INIT("Same size"), FIGURE_SAME_SIZE, "overall"},
    {TEXT_INIT("Same PerfScore"), FIGURE_COUNT, NULL},
};
static const Heading ignored = {.figure = FIGURE_COUNT};

static char separator_in(Text line) {
  return (char)(text_find_char(line, '|') ? '|' : text_find_char(line, '\t') ? '\t' : ' ');
}

// Between blanks a cell is a word, and a share in brackets after it.
static Text take_cell(Text *line, char separator) {
  if (separator != ' ') return text_trim(text_take_until(line, separator));
  double share;
  Text word = text_take_word(line);
  take_percentage(line, &share);
  return word;
}

// NULL for one that is unknown and has no visible end.
static const Heading *take_heading(Text *line, char separator) {
  Text cell = separator == ' ' ? text_trim_start(*line) : take_cell(line, separator);
  for (size_t i = 0; i < COUNT_OF(headings); i++) {
    if (separator != ' ' && text_equal(cell, headings[i].text)) return &headings[i];
    if (separator == ' ' && text_take(&cell, headings[i].text)) {
      *line = cell;
      return &headings[i];
    }
  }
  return separator == ' ' ? NULL : &ignored;
}

static void read_header(Tables *tables, Text line) {
  char separator = separator_in(line);
  // The table of PerfScores counts improvements and regressions too, under the same words.
  bool counts_scores = text_contains(line, LITERAL("Same PerfScore"));
  bool is_of_use = false;
  text_take(&line, LITERAL("|"));
  take_cell(&line, separator);
  tables->column_count = 0;
  for (const Heading *heading; line.length && tables->column_count < MOST_TABLE_COLUMNS;) {
    if (!(heading = take_heading(&line, separator))) break;
    if (counts_scores && (heading->figure == FIGURE_IMPROVED || heading->figure == FIGURE_REGRESSED))
      heading = &ignored;
    is_of_use |= heading->figure != FIGURE_COUNT;
    tables->sums[tables->column_count] = 0;
    tables->columns[tables->column_count++] = heading;
  }
  if (!is_of_use) tables->column_count = 0;
}

static void enter_collection(Reader *reader, Text name) {
  Arena *kept = &reader->batch->kept;
  summary_finish(reader);
  reader->collection = arena_copy(kept, name);
  reader->target = reader->target_heading.data ? reader->target_heading : target_of_collection(kept, name);
}

static CollectionLevel *find_row(Reader *reader, Text opt_level) {
  enum { MOST_SEARCHED = 4096 };
  Tables *tables = &reader->tables;
  for (size_t back = 1; back <= MIN_OF(tables->rows.count, MOST_SEARCHED); back++) {
    CollectionLevel *row = tables->rows.items[tables->rows.count - back];
    if (text_equal(row->opt_level, opt_level) && text_equal(row->collection, reader->collection)) return row;
  }
  CollectionLevel *row = batch_add_record(reader->batch, &collection_level_kind, sizeof *row);
  if (!row) return NULL;
  *row = (CollectionLevel){reader->target, reader->collection, opt_level, {0}};
  for (size_t i = 0; i < FIGURE_COUNT; i++) row->figures[i] = NAN;
  arena_push(reader->batch->scratch, &tables->rows, row);
  return row;
}

static void read_row(Reader *reader, Text name, Text cells, char separator) {
  Tables *tables = &reader->tables;
  enter_collection(reader, name);
  for (size_t i = 0; i < tables->column_count; i++) {
    const Heading *heading = tables->columns[i];
    bool is_missing = !cells.length;
    Text cell = take_cell(&cells, separator);
    if (heading->figure == FIGURE_COUNT) continue;
    Text rest = cell;
    double value = take_number(&rest);
    if (rest.length && rest.data[0] != '%' && !is_blank(rest.data[0])) value = NAN;
    tables->sums[i] += value;
    if (isnan(value) && (is_missing || cell.length) && heading->figure < FIGURE_PERF_SCORE_IN_DIFFS) {
      batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_BAD_LINE, "%.*s: '%.*s' cannot be read as %s",
                        TEXT_ARGS(name), TEXT_ARGS(cell), heading->text.data);
    }
    Text opt_level = heading->opt_level ? text_of(heading->opt_level) : tables->opt_level;
    CollectionLevel *row = isnan(value) ? NULL : find_row(reader, opt_level.data ? opt_level : LITERAL("overall"));
    if (row) row->figures[heading->figure] = value;
  }
  // What follows a table is not about its last row.
  reader->collection = NO_TEXT;
}

static void check_totals_row(Reader *reader, Text cells, char separator) {
  const Tables *tables = &reader->tables;
  for (size_t i = 0; i < tables->column_count; i++) {
    Text cell = take_cell(&cells, separator);
    double stated = take_number(&cell);
    if (tables->columns[i]->figure >= FIGURE_PERF_SCORE_IN_DIFFS || !(fabs(stated - tables->sums[i]) > 0.5)) continue;
    batch_add_problem(reader->batch, NULL, reader->line, PROBLEM_MISMATCH,
                      "the column %s adds up to %.0f, but its total says %.0f", tables->columns[i]->text.data,
                      tables->sums[i], stated);
  }
}

bool is_collection(Text word) {
  word.length -= text_last(word) == ':';
  return text_ends(word, LITERAL(".mch")) && word.length > 4 && !text_find_char(word, ' ');
}

static bool read_table_line(Reader *reader, Text line) {
  if (!reader->tables.column_count) return false;
  char separator = separator_in(line);
  Text cells = line;
  text_take(&cells, LITERAL("|"));
  if (starts_like(text_trim_start(cells), "--|:-")) return true;
  Text after_name = cells;
  Text name = take_cell(&after_name, separator);
  if (name.length && after_name.length && (is_collection(name) || (separator == '|' && !starts_like(name, "Total$")))) {
    read_row(reader, name, after_name, separator);
    return true;
  }
  // The totals' first cell is empty, and leaves no trace without bars.
  bool is_totals = separator == '|' || starts_like(name, "#$");
  if (is_totals) check_totals_row(reader, separator == '|' ? after_name : cells, separator);
  reader->tables.column_count = 0;
  return is_totals;
}

static void begin_summary(Reader *reader) {
  summary_finish(reader);
  reader->is_superpmi = true;
  reader->collection = reader->tables.opt_level = NO_TEXT;
  reader->target = reader->target_heading;
  reader->tables.rows.count = 0;
}

bool tables_read_line(Reader *reader, Text line) {
  Text first_cell = text_trim_start(text_from(line, text_at(line, 0) == '|'));
  if (starts_like(first_cell, "Collection$") || text_starts(first_cell, LITERAL("Collection|"))) {
    read_header(&reader->tables, line);
  } else if (read_table_line(reader, line)) {
    return true;
  } else if (is_target(line)) {
    reader->target_heading = arena_copy(&reader->batch->kept, line);
    begin_summary(reader);
  } else if (starts_like(line, "Diffs are based on ")) {
    begin_summary(reader);
  } else if (is_collection(line)) {
    enter_collection(reader, text_head(line, line.length - (text_last(line) == ':')));
  } else if (starts_like(line, "Overall (|Details$")) {
    reader->tables.opt_level = LITERAL("overall");
  } else if (starts_like(line, "MinOpts (|FullOpts (")) {
    reader->tables.opt_level = line.data[0] == 'M' ? LITERAL("minopts") : LITERAL("fullopts");
  } else {
    return false;
  }
  return true;
}
