-- Each row of `diff` as terms to sum, for totals by any column of your own.
CREATE TEMP VIEW IF NOT EXISTS diff_terms (
  base_id, diff_id, file, name, class, tier, unpaired, size_delta,
  is_pair, -- INTEGER 1 if it is `same` or `changed`.
  is_changed, -- INTEGER 1 if it is `changed`.
  is_improved, -- INTEGER 1 if it shrank.
  is_regressed, -- INTEGER 1 if it grew.
  is_added, -- INTEGER 1 if it is `added`.
  is_removed, -- INTEGER 1 if it is `removed`.
  is_unknown, -- INTEGER 1 if it is `unknown`.
  paired_base_size, -- INTEGER `base_size`, if there is a delta.
  added_size, -- INTEGER Its size if it is `added`, else 0.
  removed_size, -- INTEGER Its size if it is `removed`, else 0.
  log_ratio -- REAL The logarithm of its PerfScore ratio, whose mean gives the geometric mean.
) AS
SELECT base_id, diff_id, file, name, class, tier, unpaired, size_delta,
       status IN ('same', 'changed'), status = 'changed', coalesce(size_delta < 0, 0), coalesce(size_delta > 0, 0),
       status = 'added', status = 'removed', status = 'unknown', diff_size - size_delta,
       iif(status = 'added', diff_size, 0), iif(status = 'removed', base_size, 0), ln(diff_perf_score / base_perf_score)
FROM jit_diff;
