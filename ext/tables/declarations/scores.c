#include "formats/hotspot/score.h"
#include "tables/driver/dump_walk.h"

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  RECORD_FILE_COLUMN,
  {"line", FIELD(Score, line), .doc = "Its line in the file."},
  {"benchmark", FIELD(Score, benchmark), .doc = "The benchmark, spelt as in `methods`. A secondary result adds `:` and its name."},
  {"params", FIELD(Score, params), .doc = "Its parameters, spelt as in `methods`."},
  {"mode", FIELD(Score, mode), .doc = "`thrpt`, `avgt`, `sample` or `ss`."},
  {"count", FIELD(Score, count), .doc = "The number of measurements."},
  {"score", FIELD(Score, score), .doc = "The result."},
  {"error", FIELD(Score, error), .doc = "Half the width of its 99.9% confidence interval."},
  {"unit", FIELD(Score, unit), .doc = "The unit of both, such as `ns/op`."},
  {"higher_is_better", FIELD(Score, higher_is_better), .doc = "1 for throughput, 0 for time; NULL for a secondary result."},
};
// clang-format on

const Table scores_table = {"scores", "A row for each line of a JMH result table that has a score.", COLUMNS(columns),
                            RECORD_ROWS(&score_record)};
