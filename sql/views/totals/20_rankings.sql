-- The changed pairs, in no particular order.
CREATE TEMP VIEW IF NOT EXISTS changed_methods (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
       perf_score_pct, base_id, diff_id
FROM jit_diff WHERE status = 'changed';

-- The pairs that grew, by bytes. In all rankings, ties go by name.
CREATE TEMP VIEW IF NOT EXISTS top_regressions (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE size_delta > 0 ORDER BY size_delta DESC, name, file, tier, diff_id;

-- The pairs that shrank, by bytes.
CREATE TEMP VIEW IF NOT EXISTS top_improvements (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE size_delta < 0 ORDER BY size_delta, name, file, tier, diff_id;

-- The pairs that grew, by percent.
CREATE TEMP VIEW IF NOT EXISTS top_regressions_pct (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE size_pct > 0 ORDER BY size_pct DESC, name, file, tier, diff_id;

-- The pairs that shrank, by percent.
CREATE TEMP VIEW IF NOT EXISTS top_improvements_pct (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE size_pct < 0 ORDER BY size_pct, name, file, tier, diff_id;

-- The pairs whose PerfScore rose, by how much.
CREATE TEMP VIEW IF NOT EXISTS top_regressions_perf_score (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE perf_score_delta > 0 ORDER BY perf_score_delta DESC, name, file, tier, diff_id;

-- The pairs whose PerfScore fell, by how much.
CREATE TEMP VIEW IF NOT EXISTS top_improvements_perf_score (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE perf_score_delta < 0 ORDER BY perf_score_delta, name, file, tier, diff_id;

-- The pairs that changed and kept their size.
CREATE TEMP VIEW IF NOT EXISTS same_size_changes (
  name, tier, file, base_size, diff_size, size_delta, size_pct, base_perf_score, diff_perf_score, perf_score_delta,
  perf_score_pct, base_id, diff_id
) AS
SELECT * FROM changed_methods WHERE size_delta = 0 ORDER BY name, file, tier, diff_id;

-- The changed pairs that the means of PerfScore leave out, because a side states none.
CREATE TEMP VIEW IF NOT EXISTS unscored_methods (
  name, tier, file, base_id, diff_id
) AS
SELECT name, tier, file, base_id, diff_id FROM changed_methods WHERE base_perf_score + diff_perf_score IS NULL;

-- The listings that only the diff side has, largest first.
CREATE TEMP VIEW IF NOT EXISTS added_methods (
  name, tier, file, diff_size, diff_perf_score, unpaired, diff_id
) AS
SELECT name, tier, file, diff_size, diff_perf_score, unpaired, diff_id
FROM jit_diff WHERE status = 'added' ORDER BY diff_size DESC, name, file, diff_id;

-- The listings that only the base side has, largest first.
CREATE TEMP VIEW IF NOT EXISTS removed_methods (
  name, tier, file, base_size, base_perf_score, unpaired, base_id
) AS
SELECT name, tier, file, base_size, base_perf_score, unpaired, base_id
FROM jit_diff WHERE status = 'removed' ORDER BY base_size DESC, name, file, base_id;

-- The changed pairs by class of change, from the deepest to the most superficial.
CREATE TEMP VIEW IF NOT EXISTS change_classes (
  change, pairs, size_delta
) AS
SELECT change, count(*), sum(size_delta) FROM jit_diff WHERE status = 'changed'
GROUP BY change ORDER BY instr('code unknown order registers stack addresses comments', change);
