-- Before `query` and `shell`: compares two dumps or the sides of a posted diff, or opens one dump, or nothing.
-- The opening comes last in each statement, because no table may be read once the views have been created.
SELECT 1
FROM (SELECT 1 WHERE :diff IS NOT NULL OR CASE WHEN :base IS NOT NULL
                THEN EXISTS (SELECT 1 FROM jit_dumps(:base) WHERE is_report) END LIMIT 1)
CROSS JOIN jit_compare(:base, :diff, iif(:exact, 'exact ', '') || iif(:ignore_files, 'ignore-files', ''), :base_filter, :diff_filter)
WHERE dump IS NULL;

SELECT 1
FROM (SELECT 1 WHERE :base IS NOT NULL AND NOT EXISTS (SELECT 1 FROM jit_dumps) LIMIT 1)
CROSS JOIN jit_open('base', :base, :base_filter)
WHERE dump IS NULL;
