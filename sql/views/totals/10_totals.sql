-- One row for the whole comparison. Sizes cover the pairs that state them: what is on one side, or damaged, is counted apart.
CREATE TEMP VIEW IF NOT EXISTS totals (
  pairs, -- INTEGER Listings that have a partner, and no damage on either side.
  same, -- INTEGER Pairs with the status `same`.
  changed, -- INTEGER Pairs with the status `changed`.
  improved, -- INTEGER Pairs that shrank.
  regressed, -- INTEGER Pairs that grew.
  same_size, -- INTEGER Pairs that changed and kept their size.
  base_size, diff_size, size_delta, size_pct,
  perf_score_geomean_pct, -- REAL The geometric mean of the pairs' PerfScore ratios, as a change in percent.
  changed_perf_score_geomean_pct, -- REAL The same over changed pairs only.
  added, -- INTEGER Methods that are new in a file that both sides have.
  added_size, -- INTEGER Their bytes; NULL if any states none.
  removed, -- INTEGER Methods that are gone from such a file.
  removed_size, -- INTEGER Their bytes; NULL if any states none.
  base_only_files, -- INTEGER Files with listings that the diff side lacks, or has without any.
  base_only_methods, -- INTEGER The listings in them.
  base_only_size, -- INTEGER Their bytes; NULL if any states none.
  diff_only_files, -- INTEGER The same the other way round.
  diff_only_methods, -- INTEGER The listings in them.
  diff_only_size, -- INTEGER Their bytes; NULL if any states none.
  unknown, -- INTEGER Rows of `diff` with the status `unknown`.
  unsized -- INTEGER Changed pairs that the sizes leave out, because a side states none.
) AS
-- SQLite asks a virtual table again at each mention of a column. A subquery with a LIMIT stays apart, and asks once.
WITH same AS (
  SELECT count(*) AS pairs, sum(base_size) AS size, count(*) FILTER (WHERE base_perf_score > 0) AS scored
  FROM jit_diff WHERE status = 'same'
), changed AS (
  SELECT count(*) AS pairs, count(size_delta) AS sized,
         count(*) FILTER (WHERE size_delta < 0) AS improved, count(*) FILTER (WHERE size_delta > 0) AS regressed,
         sum(diff_size - size_delta) AS size, sum(size_delta) AS size_delta, total(log_ratio) AS log_ratio, count(log_ratio) AS scored
  FROM (SELECT diff_size, size_delta, ln(diff_perf_score / base_perf_score) AS log_ratio FROM jit_diff WHERE status = 'changed' LIMIT -1)
), added AS (
  SELECT count(*) AS methods, iif(count(diff_size) = count(*), coalesce(sum(diff_size), 0), NULL) AS size
  FROM jit_diff WHERE status = 'added' AND unpaired = 'method'
), removed AS (
  SELECT count(*) AS methods, iif(count(base_size) = count(*), coalesce(sum(base_size), 0), NULL) AS size
  FROM jit_diff WHERE status = 'removed' AND unpaired = 'method'
), base_only AS (
  SELECT count(DISTINCT file) AS files, count(*) AS methods, iif(count(base_size) = count(*), coalesce(sum(base_size), 0), NULL) AS size
  FROM jit_diff WHERE status = 'removed' AND unpaired = 'file'
), diff_only AS (
  SELECT count(DISTINCT file) AS files, count(*) AS methods, iif(count(diff_size) = count(*), coalesce(sum(diff_size), 0), NULL) AS size
  FROM jit_diff WHERE status = 'added' AND unpaired = 'file'
), paired AS (
  SELECT coalesce(same.size + changed.size, same.size, changed.size) AS base_size,
         iif(changed.pairs, changed.size_delta, 0 * same.size) AS size_delta
  FROM same, changed
)
SELECT same.pairs + changed.pairs, same.pairs, changed.pairs, improved, regressed, sized - improved - regressed,
       paired.base_size, paired.base_size + paired.size_delta, paired.size_delta, 100.0 * paired.size_delta / paired.base_size,
       100 * (exp(log_ratio / (same.scored + changed.scored)) - 1), 100 * (exp(log_ratio / changed.scored) - 1),
       added.methods, added.size, removed.methods, removed.size,
       base_only.files, base_only.methods, base_only.size, diff_only.files, diff_only.methods, diff_only.size,
       (SELECT count(*) FROM jit_diff WHERE status = 'unknown'), changed.pairs - sized
FROM same, changed, paired, added, removed, base_only, diff_only;

-- The totals of each file, with the largest change first. All methods of a file that one side lacks are added or removed.
CREATE TEMP VIEW IF NOT EXISTS by_file (
  file, pairs, changed, improved, regressed, base_size, diff_size, size_delta, size_pct, perf_score_geomean_pct,
  added, added_size, removed, removed_size, unknown, unpaired
) AS
SELECT file, sum(is_pair), sum(is_changed), sum(is_improved), sum(is_regressed), sum(paired_base_size),
       sum(paired_base_size + size_delta), sum(size_delta), 100.0 * sum(size_delta) / sum(paired_base_size),
       100 * (exp(avg(log_ratio)) - 1),
       sum(is_added), iif(count(added_size) = count(*), sum(added_size), NULL),
       sum(is_removed), iif(count(removed_size) = count(*), sum(removed_size), NULL), sum(is_unknown),
       max(nullif(unpaired, 'method'))
FROM diff_terms GROUP BY file ORDER BY abs(sum(size_delta)) DESC, file;

-- The totals of each class, with the largest change first.
CREATE TEMP VIEW IF NOT EXISTS by_class (
  class, pairs, changed, improved, regressed, base_size, diff_size, size_delta, size_pct, perf_score_geomean_pct,
  added, added_size, removed, removed_size, unknown
) AS
SELECT class, sum(is_pair), sum(is_changed), sum(is_improved), sum(is_regressed), sum(paired_base_size),
       sum(paired_base_size + size_delta), sum(size_delta), 100.0 * sum(size_delta) / sum(paired_base_size),
       100 * (exp(avg(log_ratio)) - 1),
       sum(is_added), iif(count(added_size) = count(*), sum(added_size), NULL),
       sum(is_removed), iif(count(removed_size) = count(*), sum(removed_size), NULL), sum(is_unknown)
FROM diff_terms GROUP BY class ORDER BY abs(sum(size_delta)) DESC, class;

-- The totals of each tier, with the largest change first.
CREATE TEMP VIEW IF NOT EXISTS by_tier (
  tier, pairs, changed, improved, regressed, base_size, diff_size, size_delta, size_pct, perf_score_geomean_pct,
  added, added_size, removed, removed_size, unknown
) AS
SELECT tier, sum(is_pair), sum(is_changed), sum(is_improved), sum(is_regressed), sum(paired_base_size),
       sum(paired_base_size + size_delta), sum(size_delta), 100.0 * sum(size_delta) / sum(paired_base_size),
       100 * (exp(avg(log_ratio)) - 1),
       sum(is_added), iif(count(added_size) = count(*), sum(added_size), NULL),
       sum(is_removed), iif(count(removed_size) = count(*), sum(removed_size), NULL), sum(is_unknown)
FROM diff_terms GROUP BY tier ORDER BY abs(sum(size_delta)) DESC, tier;
