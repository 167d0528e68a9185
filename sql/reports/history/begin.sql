-- Makes room for the run that is to be added under :label, :time and :commit. After this, gather.sql runs once for each
-- part of the run (for two dumps, after check_dumps.sql), and then check.sql, open.sql, schema.sql and add.sql.
CREATE TEMP TABLE new_sources (source INTEGER PRIMARY KEY, export, base_path, diff_path);
CREATE TEMP TABLE new_pairs (
  source, method_key, file, name, tier, status, unpaired, base_size, diff_size, size_delta, base_perf_score, diff_perf_score,
  has_base, is_real
);
CREATE TEMP TABLE new_preface (kind, line);

-- SQLite would take a bare number as a Julian day, lets 30 February pass, and does not know git's `+0100`.
CREATE TEMP TABLE new_time AS
SELECT CASE
  WHEN length(given) IN (9, 10) AND given NOT GLOB '*[^0-9]*' THEN strftime('%Y-%m-%dT%H:%M:%SZ', given, 'unixepoch')
  WHEN date(substr(given, 1, 10), '+0 days') = substr(given, 1, 10)
  THEN strftime('%Y-%m-%dT%H:%M:%SZ',
                iif(given GLOB '*:*[-+][0-9][0-9][0-9][0-9]', substr(given, 1, length(given) - 2) || ':' || substr(given, -2), given))
  END AS time
FROM (SELECT trim(:time) AS given);

SELECT format('--time takes a time such as 2025-03-01T14:30:00Z, a date, or Unix seconds, not ''%s''', :time) AS error
FROM new_time WHERE :time IS NOT NULL AND time IS NULL;
