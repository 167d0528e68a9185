-- Refuses a gathered run whose totals would mislead.
SELECT 'the run has no listings, so there is nothing to add' AS error WHERE NOT EXISTS (SELECT 1 FROM new_pairs);

-- As in check.sql. Damaged pairs count against the run, since check would fail on their problems.
SELECT 'no method of the run could be compared, so it is not added' AS error
WHERE NOT EXISTS (SELECT 1 FROM new_pairs WHERE status IN ('same', 'changed'));

SELECT format('%s has listings on one side only, so the run is not added; see --allow-one-sided-files', file) AS error
FROM new_pairs WHERE status IN ('added', 'removed') AND unpaired = 'file' AND :allow_one_sided_files IS NULL LIMIT 1;

SELECT format('only %,d of the base''s %,d listings could be compared, which is under %.15g%%, so the run is not added; see --min-paired-pct',
              pairs, listings, coalesce(:min_paired_pct, 90)) AS error
FROM (SELECT sum(status IN ('same', 'changed')) AS pairs, count(*) AS listings
      FROM new_pairs WHERE has_base AND (status = 'unknown' OR unpaired IS NOT 'file'))
WHERE 100.0 * pairs < coalesce(:min_paired_pct, 90) * listings;

SELECT format('''%s'' and ''%s'' both have %s, which would be counted twice. Give each its own label, or add --allow-overlap',
              (SELECT export FROM new_sources WHERE source = first), (SELECT export FROM new_sources WHERE source = last),
              method_key) AS error
FROM (SELECT method_key, min(source) AS first, max(source) AS last FROM new_pairs
      WHERE :allow_overlap IS NULL AND (SELECT count(*) FROM new_sources) > 1
      GROUP BY method_key HAVING first < last LIMIT 1);
