// What a posted summary states: jit-analyze's totals and top lists, and SuperPMI's tables of collections.
#include "formats/report/records.h"
#include "tables/driver/dump_walk.h"

static double stated(const Cursor *cursor, const Column *column) {
  double figure;
  memcpy(&figure, (const char *)cursor->item + column->field, sizeof figure);
  return figure;
}

// Bytes are whole numbers, and print as such; PerfScores are not.
static Value get_number(Cursor *cursor, const Column *column) {
  double figure = stated(cursor, column);
  return fabs(figure) < 1e18 && figure == round(figure) ? signed_value((int64_t)figure) : real_value(figure);
}

// clang-format off
#define NUMBER(Struct, member) TYPE_NUMERIC, get_number, offsetof(Struct, member)
#define WHOLE_FIGURE(figure) TYPE_INTEGER, get_number, offsetof(CollectionLevel, figures[figure])
#define PLACE_COLUMNS(Struct) \
  {"target", FIELD(Struct, target), .doc = "SuperPMI's target, such as `linux x64`."}, \
  {"collection", FIELD(Struct, collection), .doc = "SuperPMI's collection."}
#define METRIC_COLUMN(Struct) {"metric", FIELD(Struct, metric), .doc = "As jit-analyze's `--metrics` names it, such as `CodeSize`."}

static const Column total_columns[] = {
  DUMP_COLUMN,
  RECORD_FILE_COLUMN,
  {"line", FIELD(ReportTotal, line), .doc = "The line of its first figure."},
  PLACE_COLUMNS(ReportTotal),
  METRIC_COLUMN(ReportTotal),
  {"base_total", NUMBER(ReportTotal, base_total), .doc = "The total of the base."},
  {"diff_total", NUMBER(ReportTotal, diff_total), .doc = "The total of the diff."},
  {"delta", NUMBER(ReportTotal, delta), .doc = "Their difference."},
  {"relative_delta", FIELD(ReportTotal, relative_delta), .doc = "The sum over methods of delta / base. It is no percentage."},
  {"improved", FIELD(ReportTotal, improved), .doc = "Methods whose figure fell."},
  {"regressed", FIELD(ReportTotal, regressed), .doc = "Methods whose figure rose."},
  {"unchanged", FIELD(ReportTotal, unchanged), .doc = "Methods whose figure stayed."},
  {"overridden", FIELD(ReportTotal, overridden), .doc = "1 if the totals were given on the command line, and so cover more than was listed."},
};

static const Column entry_columns[] = {
  DUMP_COLUMN,
  RECORD_FILE_COLUMN,
  {"line", FIELD(ReportEntry, line), .doc = "Its line in the file."},
  PLACE_COLUMNS(ReportEntry),
  METRIC_COLUMN(ReportEntry),
  {"kind", FIELD(ReportEntry, kind), .doc = "`file` or `method`."},
  {"ranking", FIELD(ReportEntry, ranking), .doc = "Its list, such as `regressions (bytes)` or `improvements (percentages)`. A method may be in two."},
  {"rank", FIELD(ReportEntry, rank), .doc = "Its place in that list."},
  {"entry_file", FIELD(ReportEntry, entry_file), .doc = "The file of listings that the line names."},
  {"name", FIELD(ReportEntry, name), .doc = "The method, without its tier."},
  {"tier", FIELD(ReportEntry, tier), .doc = "Its tier."},
  {"delta", NUMBER(ReportEntry, delta), .doc = "The change in the metric."},
  {"pct", FIELD(ReportEntry, pct), .doc = "As a percentage of the base."},
  {"base_methods", FIELD(ReportEntry, base_methods), .doc = "Listings of the base that the line sums, where it says so."},
  {"diff_methods", FIELD(ReportEntry, diff_methods), .doc = "Those of the diff."},
};

static const Column collection_columns[] = {
  DUMP_COLUMN,
  RECORD_FILE_COLUMN,
  PLACE_COLUMNS(CollectionLevel),
  {"opt_level", FIELD(CollectionLevel, opt_level), .doc = "`overall`, `minopts` or `fullopts`. The first includes the others."},
  {"contexts", WHOLE_FIGURE(FIGURE_CONTEXTS), .doc = "Contexts that were compared."},
  {"missed_base", WHOLE_FIGURE(FIGURE_MISSED_BASE), .doc = "Contexts that the base could not replay."},
  {"missed_diff", WHOLE_FIGURE(FIGURE_MISSED_DIFF), .doc = "Contexts that the diff could not replay."},
  {"base_size", WHOLE_FIGURE(FIGURE_BASE_SIZE), .doc = "Bytes of code in the base."},
  {"size_delta", WHOLE_FIGURE(FIGURE_SIZE_DELTA), .doc = "Their change, which SuperPMI heads `Diff size`."},
  {"with_diffs", WHOLE_FIGURE(FIGURE_WITH_DIFFS), .doc = "Contexts whose code changed."},
  {"improved", WHOLE_FIGURE(FIGURE_IMPROVED), .doc = "Those that shrank."},
  {"regressed", WHOLE_FIGURE(FIGURE_REGRESSED), .doc = "Those that grew."},
  {"same_size", WHOLE_FIGURE(FIGURE_SAME_SIZE), .doc = "Those that kept their size."},
  {"improved_bytes", WHOLE_FIGURE(FIGURE_IMPROVED_BYTES), .doc = "The sum of the negative deltas."},
  {"regressed_bytes", WHOLE_FIGURE(FIGURE_REGRESSED_BYTES), .doc = "The sum of the positive deltas."},
  {"perf_score_geomean_pct", FIELD(CollectionLevel, figures[FIGURE_PERF_SCORE_IN_DIFFS]), .doc = "The geometric mean change of PerfScore over the contexts that changed."},
  {"overall_perf_score_geomean_pct", FIELD(CollectionLevel, figures[FIGURE_PERF_SCORE_OVERALL]), .doc = "The same over all contexts."},
};
// clang-format on

const Table report_totals_table = {"report_totals", "A row for each total that a posted jit-analyze summary states.",
                                   COLUMNS(total_columns), RECORD_ROWS(&report_total_kind)};
const Table report_entries_table = {"report_entries", "A row for each line of a posted top list.",
                                    COLUMNS(entry_columns), RECORD_ROWS(&report_entry_kind)};
const Table collections_table = {
    "collections", "A row for each collection of a posted SuperPMI summary, on one target and at one level.",
    COLUMNS(collection_columns), RECORD_ROWS(&collection_level_kind)};
