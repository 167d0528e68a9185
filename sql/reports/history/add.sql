-- Adds the gathered run under :label, and commits. A label that is added again keeps its place, unless :time moves it.
CREATE TEMP TABLE old_run AS SELECT run_id, time FROM history.runs WHERE label = :label;

-- The totals are worked out from the pairs, since the geometric means of shards do not add up.
REPLACE INTO history.runs
WITH terms AS (
  SELECT *, status IN ('same', 'changed') AS is_pair, ln(diff_perf_score / base_perf_score) AS log_ratio,
         iif(status IN ('added', 'removed'), status || ' ' || unpaired, NULL) AS lone
  FROM new_pairs
), paired AS (
  SELECT count(*) AS pairs, total(status = 'same'), total(status = 'changed'),
         total(size_delta < 0), total(size_delta > 0), total(status = 'changed' AND size_delta = 0),
         sum(diff_size - size_delta), sum(base_size + size_delta) * is_sized, sum(size_delta) * is_sized,
         100.0 * sum(size_delta) * is_sized / sum(diff_size - size_delta),
         100 * (exp(avg(log_ratio)) - 1), 100 * (exp(avg(log_ratio) FILTER (WHERE status = 'changed')) - 1)
  -- NULL if pairs changed and none of them states its size.
  FROM terms, (SELECT iif(count(*) AND NOT count(size_delta), NULL, 1) AS is_sized FROM new_pairs WHERE status = 'changed')
  WHERE is_pair
), lone AS MATERIALIZED (
  SELECT kind.column1 AS kind, count(DISTINCT source || ' ' || file) AS files, count(lone) AS methods,
         iif(count(coalesce(diff_size, base_size)) = count(lone), total(coalesce(diff_size, base_size)), NULL) AS size
  FROM (VALUES ('added method'), ('removed method'), ('removed file'), ('added file')) kind
  LEFT JOIN terms ON lone = kind.column1 GROUP BY 1
)
SELECT (SELECT run_id FROM old_run), :label,
       coalesce((SELECT time FROM new_time), (SELECT time FROM old_run), strftime('%Y-%m-%dT%H:%M:%SZ')), :commit, jit_version(),
       paired.*, added.methods, added.size, removed.methods, removed.size,
       base_only.files, base_only.methods, base_only.size, diff_only.files, diff_only.methods, diff_only.size,
       (SELECT count(*) FROM new_pairs WHERE status = 'unknown')
FROM paired, lone added, lone removed, lone base_only, lone diff_only
WHERE added.kind = 'added method' AND removed.kind = 'removed method'
  AND base_only.kind = 'removed file' AND diff_only.kind = 'added file';

-- This also clears what a user left behind by deleting a run, whose id may have come round again.
DELETE FROM history.sources WHERE run_id = (SELECT run_id FROM history.runs WHERE label = :label);
DELETE FROM history.changes WHERE run_id = (SELECT run_id FROM history.runs WHERE label = :label);

INSERT INTO history.sources SELECT run_id, s.* FROM history.runs, new_sources s WHERE label = :label;
INSERT INTO history.changes
SELECT run_id, source, method_key, file, name, tier, status, unpaired, p.base_size, p.diff_size, p.size_delta, base_perf_score, diff_perf_score
FROM history.runs, new_pairs p WHERE label = :label AND is_real;
COMMIT;

-- Nothing really changed only if that holds for each part of the run.
SELECT line FROM new_preface WHERE kind <> 'verdict' GROUP BY line ORDER BY min(rowid);
SELECT iif(count(*) = 1, min(line), format('No real change in any of the %,d exports.', count(*)))
FROM new_preface WHERE kind = 'verdict' HAVING count(*) = (SELECT count(*) FROM new_sources);

SELECT format('%s ''%s'' in %s: %,d of %,d pairs changed%s%s. Runs: %,d.', iif(EXISTS (SELECT 1 FROM old_run), 'Replaced', 'Recorded'),
              label, :output, changed - quiet, pairs, iif(size_delta IS NULL, '', format(', %+,d bytes', size_delta)),
              iif(quiet, format(', not counting %,d in addresses or comments alone', quiet), ''),
              (SELECT count(*) FROM history.runs))
       || iif(added + removed + base_only_methods + diff_only_methods,
              format(' Methods added: %,d, removed: %,d.', added + diff_only_methods, removed + base_only_methods), '')
       || iif(unknown, format(' Not comparable: %,d.', unknown), '')
FROM history.runs, (SELECT count(*) AS quiet FROM new_pairs WHERE status = 'changed' AND NOT is_real) WHERE label = :label;
