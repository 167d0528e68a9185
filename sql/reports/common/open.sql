-- What the command runs before a report. In the sqlite3 shell, call jit_compare yourself instead.
SELECT 1
FROM jit_compare(:base, :diff, iif(:exact, 'exact ', '') || iif(:ignore_files, 'ignore-files', ''), :base_filter, :diff_filter)
WHERE dump IS NULL;
