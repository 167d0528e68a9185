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
WITH same AS (
  SELECT count(*) AS pairs, sum(base_size) AS size, total(base_perf_score > 0) AS scored
  FROM jit_diff WHERE status = 'same'
), changed AS (
  SELECT count(*) AS pairs, sum(size_delta < 0) AS improved, sum(size_delta > 0) AS regressed, sum(size_delta = 0) AS same_size,
         sum(diff_size - size_delta) AS size, sum(size_delta) AS size_delta,
         total(ln(diff_perf_score / base_perf_score)) AS log_ratio, count(ln(diff_perf_score / base_perf_score)) AS scored
  FROM jit_diff WHERE status = 'changed'
), added AS (
  SELECT count(*) FILTER (WHERE unpaired = 'method') AS methods, sum(iif(unpaired = 'method', diff_size, 0)) AS size,
         count(DISTINCT file) FILTER (WHERE unpaired = 'file') AS files, count(*) FILTER (WHERE unpaired = 'file') AS file_methods,
         sum(iif(unpaired = 'file', diff_size, 0)) AS file_size,
         max(unpaired = 'method' AND diff_size IS NULL) AS lacks_size, max(unpaired = 'file' AND diff_size IS NULL) AS lacks_file_size
  FROM jit_diff WHERE status = 'added'
), removed AS (
  SELECT count(*) FILTER (WHERE unpaired = 'method') AS methods, sum(iif(unpaired = 'method', base_size, 0)) AS size,
         count(DISTINCT file) FILTER (WHERE unpaired = 'file') AS files, count(*) FILTER (WHERE unpaired = 'file') AS file_methods,
         sum(iif(unpaired = 'file', base_size, 0)) AS file_size,
         max(unpaired = 'method' AND base_size IS NULL) AS lacks_size, max(unpaired = 'file' AND base_size IS NULL) AS lacks_file_size
  FROM jit_diff WHERE status = 'removed'
), sized AS (
  SELECT coalesce(same.size + changed.size, same.size, changed.size) AS base_size,
         iif(changed.pairs, changed.size_delta, 0 * same.size) AS size_delta
  FROM same, changed
)
SELECT same.pairs + changed.pairs, same.pairs, changed.pairs,
       coalesce(changed.improved, 0), coalesce(changed.regressed, 0), coalesce(changed.same_size, 0),
       sized.base_size, sized.base_size + sized.size_delta, sized.size_delta, 100.0 * sized.size_delta / sized.base_size,
       100 * (exp(changed.log_ratio / (same.scored + changed.scored)) - 1), 100 * (exp(changed.log_ratio / changed.scored) - 1),
       added.methods, iif(added.lacks_size, NULL, coalesce(added.size, 0)),
       removed.methods, iif(removed.lacks_size, NULL, coalesce(removed.size, 0)),
       removed.files, removed.file_methods, iif(removed.lacks_file_size, NULL, coalesce(removed.file_size, 0)),
       added.files, added.file_methods, iif(added.lacks_file_size, NULL, coalesce(added.file_size, 0)),
       (SELECT count(*) FROM jit_diff WHERE status = 'unknown'), changed.pairs - coalesce(changed.improved + changed.regressed + changed.same_size, 0)
FROM same, changed, added, removed, sized;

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
