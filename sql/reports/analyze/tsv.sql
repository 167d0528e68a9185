-- After analyze.sql: for each metric asked for, a heading and the methods that differ in it, with all twelve metrics.
-- Programs read these cells as numbers, so they are jit-analyze's: what a footer does not state counts as 0.

DROP TABLE IF EXISTS temp.analyze_cells;
CREATE TEMP TABLE analyze_cells AS
WITH listings AS MATERIALIZED (
  SELECT unit, jit_title(coalesce(p.name, '(unnamed)'), p.tier) AS method, dump, method_id, size,
    CASE WHEN 'InstrCount' IN (SELECT metric FROM analyze_asked) THEN 1
         ELSE (SELECT instr(text, ', instruction count ') FROM jit_methods WHERE method_id = l.method_id) END AS has_count
  FROM analyze_pairs AS p CROSS JOIN jit_methods AS l ON method_id IN (base_id, diff_id)
  WHERE (unit, method) IN (SELECT unit, method FROM analyze_methods WHERE is_counted AND (delta <> 0 OR NOT is_paired))),
figures AS MATERIALIZED (
  SELECT unit, method, dump, m.rowid AS place,
    CASE WHEN metric = 'InstrCount' AND NOT has_count THEN 0
         ELSE coalesce((SELECT value FROM analyze_figures WHERE metric = m.metric AND method_id = l.method_id),
                       iif(metric = 'ExtraAllocBytes', -size, 0)) END AS value
  FROM listings AS l CROSS JOIN analyze_metrics AS m)
SELECT unit, method, place, total(value) FILTER (WHERE dump = 'base') AS base, total(value) FILTER (WHERE dump = 'diff') AS diff
FROM figures GROUP BY unit, method, place;
CREATE INDEX temp.analyze_cells_by_method ON analyze_cells (unit, method, place);

-- A name keeps to its cell, and one that a spreadsheet would run or unquote gets an apostrophe.
WITH changed AS (
  SELECT section, unit, method, delta, is_paired,
    replace(replace(replace(base_label, char(9), '\t'), char(10), '\n'), char(13), '\r') AS file_cell,
    replace(replace(method, char(9), '\t'), char(13), '\r') AS method_cell
  FROM analyze_methods JOIN analyze_units USING (unit) WHERE is_counted AND (delta <> 0 OR NOT is_paired))
SELECT line FROM (
  SELECT section, NULL AS unit, NULL AS is_paired, NULL AS delta, NULL AS method,
    'File' || char(9) || 'Method' || (
      SELECT group_concat(replace(replace('|Base #|Diff #|Delta #|Percentage #', '#', metric), '|', char(9)), '')
      FROM (SELECT metric FROM analyze_metrics ORDER BY rowid)) AS line
  FROM analyze_asked
  UNION ALL
  SELECT section, unit, is_paired, delta, method,
    iif(file_cell GLOB '[-=+@"]*', '''', '') || file_cell || char(9)
    || iif(method_cell GLOB '[-=+@"]*', '''', '') || method_cell || char(9) || (
      -- The fewest digits that give the same number back.
      SELECT group_concat(CASE WHEN x = CAST(x AS INTEGER) THEN CAST(x AS INTEGER)
                               WHEN x = CAST(printf('%!.15g', x) AS REAL) THEN printf('%!.15G', x)
                               WHEN x = CAST(printf('%!.16g', x) AS REAL) THEN printf('%!.16G', x)
                               ELSE printf('%!.17G', x) END || char(9), '')
      FROM (SELECT CASE column1 WHEN 1 THEN base WHEN 2 THEN diff WHEN 3 THEN diff - base
                   ELSE coalesce((diff - base) / base, 0) END AS x
            FROM analyze_cells CROSS JOIN (VALUES (1), (2), (3), (4))
            WHERE unit = c.unit AND method = c.method ORDER BY place, column1))
  FROM changed AS c)
ORDER BY section, unit, is_paired DESC, delta DESC, method;
