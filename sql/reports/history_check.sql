-- Refuses a gathered run whose totals would mislead.
SELECT 'the run has no listings, so there is nothing to add' AS error WHERE NOT EXISTS (SELECT 1 FROM new_pairs);

SELECT format('''%s'' and ''%s'' both have %s, which would be counted twice. Give each its own label, or add --allow-overlap',
              (SELECT export FROM new_sources WHERE source = first), (SELECT export FROM new_sources WHERE source = last),
              method_key) AS error
FROM (SELECT method_key, min(source) AS first, max(source) AS last FROM new_pairs
      WHERE :allow_overlap IS NULL AND (SELECT count(*) FROM new_sources) > 1
      GROUP BY method_key HAVING first < last LIMIT 1);
