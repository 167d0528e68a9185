-- Prints the latest :top rows of the trend or, with :method, of the changes of the methods whose key has that text.
WITH counts AS (
  SELECT run_id, added + diff_only_methods AS gained, added_size + diff_only_size AS gained_size,
         removed + base_only_methods AS lost, removed_size + base_only_size AS lost_size,
         (SELECT count(*) FROM history.changes c WHERE c.run_id = runs.run_id AND status = 'changed') AS real_changes
  FROM history.runs
), lines (place, time, label, commit_id, size, delta, growth, rest) AS (
  SELECT row_number() OVER (ORDER BY time, run_id), time, label, commit_id, diff_size, size_delta, growth,
         format('%,d of %,d', real_changes, pairs)
         || iif(gained, format(', %,d added%s', gained, iif(gained_size IS NULL, '', format(' (%,d bytes)', gained_size))), '')
         || iif(lost, format(', %,d removed%s', lost, iif(lost_size IS NULL, '', format(' (%,d bytes)', lost_size))), '')
         || iif(unknown, format(', %,d unknown', unknown), '')
  FROM history.trend JOIN counts USING (run_id) WHERE :method IS NULL
  UNION ALL
  SELECT row_number() OVER (ORDER BY time, run_id, method_key), time, label, commit_id, diff_size, size_delta, growth,
         method_key || iif(status = 'changed', '', ': ' || status)
  FROM history.method_history WHERE :method IS NOT NULL AND instr(lower(method_key), lower(:method))
), shown AS MATERIALIZED (
  SELECT * FROM lines ORDER BY place DESC LIMIT coalesce(CAST(:top AS INTEGER), 20)
), cells AS (
  SELECT 0 AS place, 'Time' AS time, 'Label' AS label, 'Commit' AS commit_id, 'Bytes' AS size, 'Vs base' AS delta,
         'Growth' AS growth, iif(:method IS NULL, 'Changed', 'Method') AS rest
  WHERE EXISTS (SELECT 1 FROM shown)
  UNION ALL
  SELECT place, time, label, coalesce(substr(commit_id, 1, 12), '-'), iif(size IS NULL, '-', format('%,d', size)),
         iif(delta IS NULL, '-', format('%+,d', delta)), iif(growth IS NULL, '-', format('%+,d', growth)), rest
  FROM shown
)
SELECT line FROM (
  SELECT place, format('%-20s  %!-*s  %!-*s  %11s  %9s  %9s  %s', time, max(length(label)) OVER (), label,
                       max(length(commit_id)) OVER (), commit_id, size, delta, growth, rest) AS line
  FROM cells
  UNION ALL
  SELECT -1, format('Earlier rows left out: %,d.', min(place) - 1) FROM shown HAVING min(place) > 1
  UNION ALL
  SELECT 0, iif(:method IS NULL, 'No runs.', 'No method that matches has changed.') WHERE NOT EXISTS (SELECT 1 FROM lines)
) ORDER BY place;
