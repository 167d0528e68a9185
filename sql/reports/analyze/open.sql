-- What `jitsql analyze` runs before analyze.sql. In the sqlite3 shell, call jit_compare yourself instead.
SELECT error
FROM (SELECT CASE
  WHEN :retain_only_top_files
    THEN '--retain-only-top-files is refused: it deletes your files, and jitsql never changes a dump'
  WHEN :base IS NULL OR :diff IS NULL THEN 'analyze needs --base and --diff; try ''jitsql analyze --help'''
  WHEN (:override_total_base_metric IS NULL) <> (:override_total_diff_metric IS NULL)
    THEN '--override-total-base-metric and --override-total-diff-metric must be given together'
  END AS error)
WHERE error IS NOT NULL;

SELECT 1 FROM jit_compare(:base, :diff, iif(:concat_files, 'ignore-files', '')) WHERE dump IS NULL;
