-- jit-analyze's summary of the two dumps of jit_compare. The parameters are the flags of `jitsql analyze`, all
-- optional; :metrics is a JSON array. The tables that it leaves behind serve the scripts in analyze/.
--
-- Here, as in jit-analyze, a "method" is the sum of one file's listings that share name and tier. Only methods that
-- may differ are grouped; the others enter through their file's total.

DROP TABLE IF EXISTS temp.analyze_metrics;
CREATE TEMP TABLE analyze_metrics (metric TEXT PRIMARY KEY, title TEXT, units TEXT, format TEXT);
INSERT INTO analyze_metrics VALUES
  ('CodeSize', 'Code Size', 'bytes', '%.15g'),
  ('PrologSize', 'Prolog Size', 'bytes', '%.15g'),
  ('PerfScore', 'Perf Score', 'PerfScoreUnits', '%.2f'),
  ('InstrCount', 'Instruction Count', 'Instructions', '%.15g'),
  ('AllocSize', 'Allocation Size', 'bytes', '%.15g'),
  ('ExtraAllocBytes', 'Extra Allocation Size', 'bytes', '%.15g'),
  ('DebugClauseCount', 'Debug Clause Count', 'Clauses', '%.15g'),
  ('DebugVarCount', 'Debug Variable Count', 'Variables', '%.15g'),
  ('SpillCount', 'Spill Count', 'Counts', '%.15g'),
  ('SpillWeight', 'Spill Weighted', 'Counts', '%.15g'),
  ('ResolutionCount', 'Resolution Count', 'Counts', '%.15g'),
  ('ResolutionWeight', 'Resolution Weighted', 'Counts', '%.15g');

DROP TABLE IF EXISTS temp.analyze_asked;
CREATE TEMP TABLE analyze_asked AS
SELECT min(asked.key) AS section, metric, title, units, format
FROM json_each(coalesce(:metrics, '["CodeSize"]')) AS asked JOIN analyze_metrics ON metric = asked.value
GROUP BY metric;

-- A figure that needs the listing read again is a subquery, so that it costs nothing unless it is asked for.
CREATE TEMP VIEW IF NOT EXISTS analyze_figures AS
SELECT metric, dump, file, method_id, occurrence, is_superseded,
  CASE iif(extent = 'damaged', NULL, metric)
    WHEN 'CodeSize' THEN size
    WHEN 'PrologSize' THEN prolog_size
    WHEN 'PerfScore' THEN perf_score
    WHEN 'InstrCount' THEN (SELECT instruction_count FROM jit_methods WHERE method_id = l.method_id)
    WHEN 'AllocSize' THEN (SELECT alloc_size FROM jit_methods WHERE method_id = l.method_id)
    WHEN 'ExtraAllocBytes' THEN (SELECT alloc_size - size FROM jit_methods WHERE method_id = l.method_id)
    WHEN 'DebugClauseCount' THEN debug_range_count
    WHEN 'DebugVarCount' THEN debug_var_count
    WHEN 'SpillCount' THEN (SELECT spill_count FROM jit_methods WHERE method_id = l.method_id)
    WHEN 'SpillWeight' THEN (SELECT spill_weight FROM jit_methods WHERE method_id = l.method_id)
    WHEN 'ResolutionCount' THEN (SELECT resolution_count FROM jit_methods WHERE method_id = l.method_id)
    WHEN 'ResolutionWeight' THEN (SELECT resolution_weight FROM jit_methods WHERE method_id = l.method_id)
  END AS value
FROM analyze_metrics CROSS JOIN jit_methods AS l;

-- The files to read. Those with the same `unit` are compared; `label` is what the report calls the unit on that side.
DROP TABLE IF EXISTS temp.analyze_inputs;
CREATE TEMP TABLE analyze_inputs (dump TEXT, file TEXT, unit TEXT, label TEXT, PRIMARY KEY (dump, file)) WITHOUT ROWID;
WITH paths AS (SELECT dump, files, rtrim(replace(path, '\', '/'), '/') AS path FROM jit_dumps WHERE dump IN ('base', 'diff')),
sides AS MATERIALIZED (
  SELECT dump, path, substr(path, length(rtrim(path, replace(path, '/', ''))) + 1) AS leaf, files FROM paths),
seen AS MATERIALIZED (
  SELECT dump, file, leaf, files = 1 AND (leaf IN (file, '-') OR substr(leaf, 1, length(file) + 1) = file || '.') AS is_named,
    path GLOB '*[*?]*' AS is_matched,
    substr(file, length(rtrim(file, replace(file, '/', ''))) + 1) AS file_name
  FROM sides CROSS JOIN jit_files USING (dump)),
whole AS (SELECT :concat_files OR sum(is_named) = 2 AS is_one_unit FROM seen)
INSERT INTO analyze_inputs
SELECT dump, file, iif(is_one_unit, (SELECT leaf FROM sides WHERE dump = 'diff'), file), iif(is_one_unit, leaf, file)
FROM whole CROSS JOIN seen
WHERE is_named OR is_matched OR ((:recursive OR file = file_name)
  AND file_name GLOB replace(coalesce(:filter, '*') || coalesce(:file_extension, '.dasm'), '[', '[[]'));
CREATE INDEX temp.analyze_inputs_by_unit ON analyze_inputs (unit, dump);

DROP TABLE IF EXISTS temp.analyze_units;
CREATE TEMP TABLE analyze_units (unit TEXT PRIMARY KEY, base_label TEXT) WITHOUT ROWID;
INSERT INTO analyze_units
SELECT unit, max(label) FILTER (WHERE dump = 'base') FROM analyze_inputs GROUP BY unit HAVING min(dump) <> max(dump);

SELECT printf('no file named %s%s is on both sides; see --file-extension, --filter, --recursive and --concat-files',
              coalesce(:filter, '*'), coalesce(:file_extension, '.dasm')) AS error
WHERE NOT EXISTS (SELECT 1 FROM analyze_units);

-- The pairs that may differ. Debug information follows the footer, so it can differ in a pair that is `same`.
DROP TABLE IF EXISTS temp.analyze_candidates;
CREATE TEMP TABLE analyze_candidates AS
SELECT base_id, diff_id, base_size, diff_size, file, name, tier, status, paired_by
FROM jit_diff
WHERE status <> 'same' OR paired_by <> 'name'
   OR (SELECT :concat_files OR max(metric GLOB 'Debug*') FROM analyze_asked);

-- jit-analyze pairs equal names only, so other pairs are taken apart. With :concat_files all are, because the two
-- listings may lie in files of which only one is to be read.
DROP TABLE IF EXISTS temp.analyze_pairs;
CREATE TEMP TABLE analyze_pairs AS
SELECT unit, name, tier, base_id, diff_id, base_size, diff_size, status
FROM analyze_candidates AS c CROSS JOIN analyze_inputs AS i ON i.dump = 'diff' AND i.file = c.file
WHERE paired_by = 'name' AND :concat_files IS NOT 1
UNION ALL
SELECT unit, iif(paired_by = 'name', c.name, l.name), l.tier,
  iif(l.dump = 'base', method_id, NULL), iif(l.dump = 'diff', method_id, NULL),
  iif(l.dump = 'base', base_size, NULL), iif(l.dump = 'diff', diff_size, NULL),
  iif(paired_by IS NOT NULL AND base_size + diff_size IS NULL, 'unknown', status)
FROM analyze_candidates AS c
CROSS JOIN jit_methods AS l ON l.method_id IN (c.base_id, c.diff_id)
CROSS JOIN analyze_inputs AS i ON i.dump = l.dump AND i.file = l.file
CROSS JOIN analyze_units USING (unit)
WHERE paired_by IS NOT 'name' OR :concat_files;

-- Their unchanged namesakes belong to the same methods. A name is looked up once, however many files have it.
INSERT INTO analyze_pairs
WITH methods AS MATERIALIZED (
  SELECT DISTINCT name, tier, unit FROM analyze_pairs
  WHERE (SELECT :concat_files OR max(metric GLOB 'Debug*') FROM analyze_asked) IS NOT 1)
SELECT unit, d.name, d.tier, base_id, diff_id, base_size, diff_size, status
FROM (SELECT DISTINCT name FROM methods) AS n CROSS JOIN jit_diff AS d ON d.name = n.name
CROSS JOIN methods AS m ON m.name = d.name AND m.unit = d.file AND m.tier IS d.tier
WHERE +status = 'same' AND paired_by = 'name';

-- `is_known`: each listing states the figure. `is_counted`: the method enters the totals.
DROP TABLE IF EXISTS temp.analyze_methods;
CREATE TEMP TABLE analyze_methods AS
WITH figures AS MATERIALIZED (
  SELECT section, unit, name, tier, base_id, diff_id, status,
    iif(metric = 'CodeSize' AND status <> 'unknown', base_size,
        (SELECT value FROM analyze_figures WHERE metric = a.metric AND method_id = base_id)) AS base,
    iif(metric = 'CodeSize', diff_size, (SELECT value FROM analyze_figures WHERE metric = a.metric AND method_id = diff_id)) AS diff
  FROM analyze_asked AS a CROSS JOIN analyze_pairs),
sums AS (
  SELECT section, unit, name, tier, jit_title(coalesce(name, '(unnamed)'), tier) AS method,
    count(base_id) AS base_count, count(diff_id) AS diff_count, total(base) AS base, total(diff) AS diff,
    count(base) + count(diff) = count(base_id) + count(diff_id) AND max(status = 'unknown') = 0 AS is_known
  FROM figures GROUP BY name, tier, unit, section)
SELECT section, unit, name, tier, method, base_count, diff_count, base, diff, is_known,
  iif(abs(diff - base) < 1e-6, 0.0, diff - base) AS delta,
  base_count > 0 AND diff_count > 0 AS is_paired,
  is_known AND (:no_reconcile IS NOT 1 OR (base_count > 0 AND diff_count > 0)) AS is_counted
FROM sums;

-- A file's base total is that of all its listings, less the methods that are left out.
DROP TABLE IF EXISTS temp.analyze_files;
CREATE TEMP TABLE analyze_files AS
WITH listed AS MATERIALIZED (
  SELECT section, unit,
    (SELECT json_array(sum(value), total(occurrence = 1)) FROM analyze_figures AS f
     WHERE f.metric = a.metric AND f.dump = 'base' AND f.file = i.file AND NOT is_superseded) AS sums
  FROM analyze_asked AS a CROSS JOIN analyze_units CROSS JOIN analyze_inputs AS i USING (unit)
  WHERE i.dump = 'base'),
parts AS (
  SELECT section, unit, sums ->> 0 AS base, 0 AS delta, sums ->> 1 AS untouched, 0 AS changed FROM listed
  UNION ALL
  SELECT section, unit, -sum(base) FILTER (WHERE NOT is_counted AND base <> 0), total(delta) FILTER (WHERE is_counted),
    -total(base_count > 0), total(is_counted AND delta <> 0)
  FROM analyze_methods GROUP BY section, unit)
SELECT section, unit, round(sum(base), 4) AS base, round(total(delta), 4) AS delta,
  iif(:concat_files, 0, total(untouched)) AS untouched, total(changed) AS changed
FROM parts GROUP BY section, unit;

DROP TABLE IF EXISTS temp.analyze_totals;
CREATE TEMP TABLE analyze_totals AS
SELECT section, metric, title, units, format, base, delta, files_improved, files_regressed, files_unchanged,
  coalesce(relative, 0) AS relative, coalesce(improved, 0) AS improved, coalesce(regressed, 0) AS regressed,
  untouched + coalesce(unchanged, 0) AS unchanged, unknown, only_base, only_diff, only_base_value, only_diff_value
FROM analyze_asked
JOIN (SELECT section, round(sum(base), 4) AS base, round(total(delta), 4) AS delta, total(untouched) AS untouched,
        sum(delta < 0) AS files_improved, sum(delta > 0) AS files_regressed, sum(delta = 0) AS files_unchanged
      FROM analyze_files GROUP BY section) USING (section)
LEFT JOIN (
  SELECT section, round(total(delta / base) FILTER (WHERE is_counted AND is_paired), 12) AS relative,
    sum(is_counted AND delta < 0) AS improved, sum(is_counted AND delta > 0) AS regressed,
    sum(is_counted AND is_paired AND delta = 0) AS unchanged, sum(NOT is_known) AS unknown,
    sum(is_counted AND diff_count = 0) AS only_base, total(base) FILTER (WHERE is_counted AND diff_count = 0) AS only_base_value,
    sum(is_counted AND base_count = 0) AS only_diff, total(diff) FILTER (WHERE is_counted AND base_count = 0) AS only_diff_value
  FROM analyze_methods GROUP BY section) USING (section);

-- The files whose text differs. Where no size does, the next table has the listings that differ.
DROP TABLE IF EXISTS temp.analyze_text_files;
CREATE TEMP TABLE analyze_text_files AS
WITH resized AS MATERIALIZED (
  SELECT unit FROM analyze_files JOIN analyze_asked USING (section) WHERE metric = 'CodeSize' AND changed)
SELECT unit, base_label,
  CASE WHEN unit IN resized THEN 1
  ELSE EXISTS (SELECT 1 FROM analyze_inputs AS i CROSS JOIN jit_diff AS d USING (file)
               WHERE i.unit = u.unit AND size_net <> 0) END AS is_resized
FROM analyze_units AS u
WHERE :skip_text_diff IS NOT 1 AND :count IS NOT 0
  AND CASE WHEN unit IN resized THEN 1
      ELSE EXISTS (SELECT 1 FROM analyze_inputs AS i CROSS JOIN jit_diff AS d USING (file)
                   WHERE i.unit = u.unit AND same_text IS NOT 1) END;

DROP TABLE IF EXISTS temp.analyze_text_methods;
CREATE TEMP TABLE analyze_text_methods AS
SELECT unit, base_label, jit_title(coalesce(name, '(unnamed)'), tier) AS method,
  (SELECT count(*) FROM jit_diff_lines(d.base_id, d.diff_id, 'nothing') WHERE op IN ('+', '-')) AS lines
FROM analyze_text_files CROSS JOIN analyze_inputs USING (unit) CROSS JOIN jit_diff AS d USING (file)
WHERE NOT is_resized AND dump = 'diff' AND same_text = 0;

-- The report, which is printed in the order of `section`, `part` and rowid. Parts below 10 are the head.
DROP TABLE IF EXISTS temp.analyze_lines;
CREATE TEMP TABLE analyze_lines (section INTEGER, part INTEGER, line TEXT);

INSERT INTO analyze_lines
SELECT section, 1,
  coalesce(char(10) || :note || char(10), '')
  || printf('%sSummary of %s diffs:%s', char(10), title, ' (using filter ''' || :filter || ''')')
  || char(10) || '(Lower is better)' || char(10, 10)
  || CASE
    WHEN shown_base IS NULL THEN printf('Warning: the base listings ' || iif(EXISTS (SELECT 1 FROM jit_dumps WHERE dump = 'base' AND damaged), 'are damaged, or ', '')
                                        || 'do not state %s, so there is nothing to compare.', title)
    ELSE printf('Total %s of base: %.15g%s', units, shown_base, mark) || char(10)
      || printf('Total %s of diff: %.15g%s', units, round(shown_base + shown_delta, 4), mark) || char(10)
      || printf('Total %s of delta: ' || format || ' (%s of base)', units, shown_delta, jit_percent(1.0 * shown_delta / shown_base))
      || iif(relative <> 0 AND mark IS NULL, char(10) || printf('Total relative delta: %.2f', relative), '')
      || iif(delta = 0, '', char(10) || '    diff is ' || iif(delta < 0, 'an improvement.', 'a regression.'))
      || iif(relative = 0, '', char(10) || '    relative diff is ' || iif(relative < 0, 'an improvement.', 'a regression.'))
    END
FROM (SELECT section, title, units, format, delta, relative,
        coalesce(:override_total_base_metric, base, iif(delta <> 0, 0, NULL)) AS shown_base,
        coalesce(round(:override_total_diff_metric - :override_total_base_metric, 4), delta) AS shown_delta,
        iif(:override_total_base_metric IS NULL, NULL, ' (overridden on cmd)') AS mark
      FROM analyze_totals);

INSERT INTO analyze_lines
SELECT section, 2, 'Note: only changed methods are listed, so percentages cover the listed code only.'
FROM analyze_totals WHERE (:is_diffs_only OR :is_subset_of_diffs) AND :override_total_base_metric IS NULL
UNION ALL
SELECT section, 2, printf('Warning: %d methods are left out, because a listing is damaged or does not state %s.', unknown, title)
FROM analyze_totals WHERE unknown AND base IS NOT NULL
UNION ALL
SELECT section, 2, printf('Warning: %s file %s holds several runs. Only the last is counted.', dump, file)
FROM (SELECT dump, file FROM jit_problems WHERE found_by = 'index' AND kind = 'repeated-run') CROSS JOIN analyze_inputs USING (dump, file), analyze_asked
UNION ALL
SELECT section, 2, printf('Warning: %s file %s could not be read.', dump, file)
FROM (SELECT dump, file FROM jit_files WHERE listings IS NULL) CROSS JOIN analyze_inputs USING (dump, file), analyze_asked;

INSERT INTO analyze_lines
SELECT section, 10,
  printf('%sTotal %s diff includes %.15g %s from reconciling methods', char(10), substr(units, 1, length(units) - 1),
         round(only_diff_value - only_base_value, 4), units)
  || printf('%sBase had %4d unique methods, %8s unique %s', char(10, 9), only_base, printf(format, only_base_value), units)
  || printf('%sDiff had %4d unique methods, %8s unique %s', char(10, 9), only_diff, printf(format, only_diff_value), units)
FROM analyze_totals WHERE only_base + only_diff > 0;

-- The six top lists. `sign` is that of the deltas in the list.
CREATE TEMP VIEW IF NOT EXISTS analyze_lists (part, kind, sign, by_ratio) AS
VALUES (11, 'file', 1, 0), (12, 'file', -1, 0),
       (14, 'method', 1, 0), (15, 'method', -1, 0), (16, 'method', 1, 1), (17, 'method', -1, 1);

INSERT INTO analyze_lines
SELECT section, part, printf('%sTop %s %s (%s):', char(10), kind, iif(sign > 0, 'regressions', 'improvements'),
                             iif(by_ratio, 'percentages', units))
FROM analyze_totals, analyze_lists
WHERE :count IS NOT 0
  AND iif(kind = 'file', iif(sign > 0, files_regressed, files_improved), iif(sign > 0, regressed, improved));

INSERT INTO analyze_lines
SELECT section, part, printf('    %8s : %s (%s of base)', printf(format, delta), unit, jit_percent(delta / base))
FROM (SELECT section, unit, base, delta,
        row_number() OVER (PARTITION BY section, delta > 0 ORDER BY abs(delta) DESC, unit) AS rank
      FROM analyze_files WHERE delta <> 0)
JOIN analyze_asked USING (section) JOIN analyze_lists ON kind = 'file' AND sign * delta > 0
WHERE rank <= coalesce(:count, 20)
ORDER BY rank;

-- A new method is `Infinity of base`, which scripts look for, and leads the list of percentages. jit-analyze does
-- not mark two namesakes of which one starts on its file's first line, so neither does this.
INSERT INTO analyze_lines
SELECT a.section, part,
  printf('    %8s (%s of base) : %s - %s', printf(format, delta), jit_percent(iif(base_count = 0, 9e999, delta / base)), base_label, method)
  || CASE WHEN base_count <> diff_count THEN printf(' (%d base, %d diff methods)', base_count, diff_count)
          WHEN base_count = 2 AND EXISTS (SELECT 1 FROM jit_methods WHERE name = m.name AND tier IS m.tier
                                          AND +dump = 'base' AND +file = base_label AND line = 1) THEN ''
          WHEN base_count > 1 THEN printf(' (%d methods)', base_count) ELSE '' END
FROM analyze_asked AS a CROSS JOIN analyze_lists
CROSS JOIN json_each((
  SELECT json_group_array(id)
  FROM (SELECT rowid AS id,
          CAST(1e9 * sign * CASE WHEN NOT by_ratio THEN delta WHEN base_count = 0 THEN 1e9 ELSE delta / base END + 0.5 AS INTEGER) AS weight
        FROM analyze_methods WHERE section = a.section AND is_counted AND sign * delta > 0
        ORDER BY weight DESC, method COLLATE NOCASE, method, unit LIMIT coalesce(:count, 20)))) AS top
CROSS JOIN analyze_methods AS m ON m.rowid = top.value
CROSS JOIN analyze_units USING (unit)
WHERE kind = 'method'
ORDER BY top.key;

INSERT INTO analyze_lines
SELECT section, 13, printf('%s%d total files with %s differences (%d improved, %d regressed), %d unchanged.', char(10),
                           files_improved + files_regressed, title, files_improved, files_regressed, files_unchanged)
FROM analyze_totals WHERE :count IS NOT 0 AND (base IS NOT NULL OR delta <> 0)
UNION ALL
SELECT section, 18, printf('%s%d total methods with %s differences (%d improved, %d regressed)%s.', char(10),
                           improved + regressed, title, improved, regressed,
                           iif(:is_diffs_only, '', printf(', %d unchanged', unchanged)))
FROM analyze_totals WHERE :count IS NOT 0 AND (base IS NOT NULL OR delta <> 0) AND :is_subset_of_diffs IS NOT 1;

WITH quiet AS MATERIALIZED (
  SELECT section, unit, base_label, lines, row_number() OVER (PARTITION BY section ORDER BY lines DESC, unit) AS place
  FROM (SELECT unit, base_label, sum(lines) AS lines FROM analyze_text_methods GROUP BY unit)
  JOIN analyze_files USING (unit) WHERE NOT changed),
ranked AS MATERIALIZED (
  SELECT unit, method, lines, row_number() OVER (PARTITION BY unit ORDER BY lines DESC, method) AS rank
  FROM analyze_text_methods)
INSERT INTO analyze_lines
SELECT section, 19, line FROM (
  SELECT section, 0 AS place, 0 AS rank, printf('%s%d files had text diffs but no metric diffs.', char(10), count(*)) AS line
  FROM quiet GROUP BY section
  UNION ALL
  SELECT section, place, 0, printf('%s had %d diffs', base_label, lines) FROM quiet
  UNION ALL
  SELECT section, place, rank, printf('    %d in %s', ranked.lines, method) FROM quiet JOIN ranked USING (unit))
WHERE max(place, rank) <= coalesce(:count, 20)
ORDER BY place, rank;

SELECT line FROM (
  SELECT section, part, rowid AS rank, line FROM analyze_lines
  UNION ALL
  SELECT section, 0, 0, printf('Found %d files with textual diffs.', count(*))
  FROM analyze_asked, analyze_text_files GROUP BY section
  UNION ALL
  SELECT section, 9, 0, '' FROM analyze_asked
  UNION ALL
  SELECT section, 99, 0, printf('%s%.80c', char(10), '-') FROM analyze_asked)
ORDER BY section, part, rank;

-- With :warn, the files and then the methods that are on one side only.
WITH lone AS (SELECT dump, file FROM analyze_inputs WHERE :warn AND unit NOT IN (SELECT unit FROM analyze_units))
SELECT line FROM (
  SELECT dump, '' AS file, printf('Warning: %d files in %s but not in %s.%sOnly in %s files:', count(*), dump,
                                  iif(dump = 'base', 'diff', 'base'), char(10, 10), dump) AS line
  FROM lone GROUP BY dump
  UNION ALL
  SELECT dump, file, file FROM lone)
ORDER BY dump, file;

WITH lone AS (
  SELECT base_label, iif(base_count, 'Base:', 'Diff:') AS side, method
  FROM analyze_methods JOIN analyze_units USING (unit)
  WHERE :warn AND NOT is_paired AND section = (SELECT min(section) FROM analyze_asked))
SELECT line FROM (
  SELECT base_label, NULL AS side, NULL AS method, 'Mismatched methods in ' || base_label AS line FROM lone
  UNION
  SELECT base_label, side, NULL, side FROM lone
  UNION
  SELECT base_label, side, method, '    ' || method FROM lone)
ORDER BY base_label, side, method;
