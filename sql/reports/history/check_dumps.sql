-- Refuses two dumps whose comparison would mislead, for reasons that their pairs do not show.
SELECT format('''%s'' shows only some of its changed methods, so its totals would mislead; add the run from its dumps', path) AS error
FROM posted_excerpt;

SELECT format('%s: %s seems to hold a second run, since it has %s more often than the other side; if it does not, export it and add that',
              dump, file, name) AS error
FROM suspected_runs LIMIT 1;
