-- What `jitsql asmdiffs` runs before asmdiffs.sql. In the sqlite3 shell, call jit_open yourself instead.
SELECT 'asmdiffs needs SuperPMI''s output directories or details CSVs; try ''jitsql asmdiffs --help''' AS error
WHERE :paths IS NULL;

SELECT 1 FROM json_each(:paths) AS given CROSS JOIN jit_open('input ' || (given.key + 1), given.value) WHERE dump IS NULL;
