-- SuperPMI's summary of all open dumps: its `asm.COLLECTION/base` and `diff` directories, and its details CSVs.
-- The parameters are the flags of `jitsql asmdiffs`, all optional.

-- The files that matter. `folder` holds a CSV, or holds `base` and `diff`; `leaf` is the rest of the path.
DROP TABLE IF EXISTS temp.asmdiffs_files;
CREATE TEMP TABLE asmdiffs_files AS
WITH roots AS MATERIALIZED (SELECT dump, files, '/' || rtrim(replace(path, '\', '/'), '/') AS root FROM jit_dumps),
paths AS MATERIALIZED (
  SELECT dump, file, format,
    replace(iif(files = 1 AND substr(root, -length(file) - 1) = '/' || file, root, root || '/' || file), '/./', '/') AS path
  FROM roots CROSS JOIN jit_files USING (dump) WHERE format IN ('ryujit', 'superpmi-details')),
parents AS (SELECT *, rtrim(path, replace(path, '/', '')) AS parent FROM paths),
sided AS (SELECT *, iif(format = 'ryujit', substr(parent, -5, 4), 'csv') AS side FROM parents
          WHERE format <> 'ryujit' OR (substr(parent, -6) IN ('/base/', '/diff/') AND parent NOT GLOB '*/jitdump.*'))
SELECT min(dump) AS dump, file, side, path, substr(path, length(parent) + 1) AS leaf,
  substr(parent, 1, length(parent) - iif(side = 'csv', 1, 6)) AS folder
FROM sided GROUP BY path;

-- A source is a CSV or a folder of listings. Its name gives the collection, less `asm.` and a rerun's number.
DROP TABLE IF EXISTS temp.asmdiffs_sources;
CREATE TEMP TABLE asmdiffs_sources AS
WITH sources AS MATERIALIZED (
  SELECT side = 'csv' AS is_csv, iif(side = 'csv', path, folder) AS path, folder, dump, file, leaf,
    substr(folder, length(rtrim(folder, replace(folder, '/', ''))) + 1) AS folder_name,
    iif(side = 'csv', (SELECT collection FROM jit_contexts WHERE dump = f.dump AND file = f.file LIMIT 1), NULL) AS stated
  FROM asmdiffs_files AS f GROUP BY 1, 2),
stems AS (
  SELECT *, folder_name GLOB 'asm.?*' AS is_named,
    CASE WHEN folder_name GLOB 'asm.?*' THEN substr(folder_name, 5)
         WHEN is_csv AND folder NOT IN (SELECT folder FROM sources WHERE NOT is_csv)
           THEN iif(leaf LIKE 'details.csv', folder_name, replace(replace(leaf, '_details', ''), '.csv', ''))
         ELSE folder_name END AS stem
  FROM sources),
numberless AS (
  SELECT *, iif(is_named AND rtrim(stem, '0123456789') GLOB '?*.', rtrim(rtrim(stem, '0123456789'), '.'), stem) AS name FROM stems)
SELECT is_csv, path, dump, file, is_named OR stated IS NOT NULL AS is_named, NULL AS is_used, NULL AS target,
  coalesce(stated, iif(name IN ('', '.', '..'), 'unnamed', replace(name, '.mch', '')) || '.mch') AS collection
FROM numberless;

-- superpmi.py's `-tag` goes before the collection in a folder's name, but not in a CSV's. The collection is the end of
-- the name that a CSV has too; else the end that is CONTENT.METHOD.TARGET, as the published ones are; else another folder's.
WITH RECURSIVE ends (path, name) AS (
  SELECT path, collection FROM asmdiffs_sources WHERE is_named AND NOT is_csv
  UNION ALL
  SELECT path, substr(name, instr(name, '.') + 1) FROM ends WHERE name GLOB '*.*.mch'),
methods (pattern) AS (
  SELECT method.value || '.' || os.value || '.*'
  FROM json_each('["run", "run_[^.]*", "pmi", "crossgen", "crossgen2", "nativeaot"]') AS method,
       json_each('["windows", "linux", "osx"]') AS os),
ranked AS MATERIALIZED (
  SELECT path, name, name IN (SELECT collection FROM asmdiffs_sources WHERE is_csv) AS has_csv,
    EXISTS (SELECT 1 FROM methods WHERE lower(substr(name, instr(name, '.') + 1)) GLOB pattern) AS is_published
  FROM ends WHERE is_published OR name IN (SELECT collection FROM asmdiffs_sources))
UPDATE asmdiffs_sources AS s
SET collection = (SELECT name FROM ranked WHERE path = s.path
                  ORDER BY has_csv * length(name) DESC, is_published DESC, length(name) LIMIT 1)
WHERE is_named AND NOT is_csv;

-- One CSV and one folder belong together, unless both are named.
UPDATE asmdiffs_sources SET collection = (SELECT collection FROM asmdiffs_sources ORDER BY is_named DESC, is_csv LIMIT 1)
WHERE (SELECT count(*) = 2 AND sum(is_csv) = 1 AND sum(is_named) < 2 FROM asmdiffs_sources);

-- Reruns are not added up: the one with the highest number counts.
UPDATE asmdiffs_sources AS s
SET is_used = path = (SELECT path FROM asmdiffs_sources WHERE collection = s.collection AND is_csv = s.is_csv
                      ORDER BY length(path) DESC, path DESC LIMIT 1),
    target = coalesce((
      SELECT os.value || ' ' || arch.value
      FROM json_each('["windows", "linux", "osx"]') AS os,
           json_each('["x64", "x86", "arm", "arm64", "loongarch64", "riscv64"]') AS arch
      WHERE instr('.' || lower(collection), printf('.%s.%s.', os.value, arch.value))), '');

DROP TABLE IF EXISTS temp.asmdiffs_pairs;
CREATE TEMP TABLE asmdiffs_pairs AS
WITH listings AS (
  SELECT s.collection, leaf, f.side, method_id, name, tier, occurrence
  FROM asmdiffs_files AS f JOIN asmdiffs_sources AS s ON s.path = f.folder AND is_used AND NOT is_csv
  CROSS JOIN jit_methods AS m ON m.dump = f.dump AND m.file = f.file WHERE f.side <> 'csv' AND NOT is_superseded),
paired AS MATERIALIZED (
  SELECT collection, leaf, jit_title(name, tier) AS method,
    max(method_id) FILTER (WHERE side = 'base') AS base_id, max(method_id) FILTER (WHERE side = 'diff') AS diff_id
  FROM listings GROUP BY collection, leaf, name, tier, occurrence)
SELECT p.collection, leaf, method, p.base_id, p.diff_id, status, base_size, size_delta, size_pct, base_perf_score, diff_perf_score,
  CASE WHEN tier GLOB '*MinOpts' OR tier IN ('Debug', 'Tier0', 'Tier-0', 'Instrumented Tier0') THEN 1
       ELSE coalesce((SELECT NOT optimized FROM jit_methods WHERE method_id = p.diff_id), iif(tier NOTNULL, 0, NULL)) END AS minopts
FROM paired AS p CROSS JOIN jit_diff_pair(p.base_id, p.diff_id) WHERE p.base_id + p.diff_id IS NOT NULL
UNION ALL
SELECT collection, leaf, method, base_id, diff_id, 'unknown', NULL, NULL, NULL, NULL, NULL, NULL
FROM paired WHERE base_id + diff_id IS NULL;

-- The sums of each collection at each level, from its CSV, or else from its listings. Grouping a CSV would sort all its
-- lines, so each level is a scan of its own. As in SuperPMI, a PerfScore below 1 counts as 1, and the ratios of all
-- compared contexts are multiplied, even where the code is the same: the two means differ only in the root that they take.
DROP TABLE IF EXISTS temp.asmdiffs_sums;
CREATE TEMP TABLE asmdiffs_sums AS
WITH used AS MATERIALIZED (SELECT * FROM asmdiffs_sources WHERE is_used),
listed AS MATERIALIZED (
  SELECT * FROM asmdiffs_pairs WHERE size_delta IS NOT NULL AND collection NOT IN (SELECT collection FROM used WHERE is_csv)),
scans AS MATERIALIZED (
  SELECT collection, level.value AS minopts,
    (SELECT json_array(count(*), sum(base_size), sum(diff_size)) FROM jit_contexts
     WHERE dump = s.dump AND file = s.file AND minopts IS level.value AND base_size NOTNULL AND diff_size NOTNULL
       AND coalesce(base_result, 'Success') = 'Success' AND coalesce(diff_result, 'Success') = 'Success') AS sums
  FROM used AS s, json_each(iif((SELECT minopts FROM jit_contexts WHERE dump = s.dump AND file = s.file LIMIT 1) ISNULL,
                                '[null]', '[0, 1]')) AS level WHERE is_csv),
-- The contexts whose code or PerfScore differs, or that a JIT did not compile. For the last, `delta` is NULL.
notable AS (
  SELECT s.collection, minopts, has_diff IS NOT 0 AS differs, base_result, diff_result, base_perf_score, diff_perf_score,
    iif(coalesce(base_result, 'Success') = 'Success' AND coalesce(diff_result, 'Success') = 'Success', diff_size - base_size, NULL) AS delta
  FROM used AS s CROSS JOIN jit_contexts AS c ON c.dump = s.dump AND c.file = s.file
  WHERE is_csv AND (has_diff IS NOT 0 OR base_result <> 'Success' OR diff_result <> 'Success' OR base_perf_score <> diff_perf_score)
  UNION ALL
  SELECT collection, minopts, 1, NULL, NULL, base_perf_score, diff_perf_score, size_delta FROM listed WHERE status = 'changed'),
counts AS MATERIALIZED (
  SELECT collection, minopts, count(*) - count(delta) AS not_diffed, total(base_result = 'Miss') AS missed_base,
    total(diff_result = 'Miss') AS missed_diff, total(base_result NOT IN ('Success', 'Miss')) AS failed_base,
    total(diff_result NOT IN ('Success', 'Miss')) AS failed_diff, total(differs AND delta < 0) AS improved,
    total(differs AND delta > 0) AS regressed, total(differs AND delta = 0) AS same_size,
    total(differs * min(delta, 0)) AS improved_bytes, total(differs * max(delta, 0)) AS regressed_bytes,
    total(ln(max(diff_perf_score, 1.0) / max(base_perf_score, 1.0)) + 0 * delta) AS log_ratio,
    count(base_perf_score + diff_perf_score + delta) AS scored,
    count(base_perf_score + diff_perf_score + delta) FILTER (WHERE differs) AS scored_diffs
  FROM notable GROUP BY collection, minopts),
sizes (collection, minopts, contexts, base_size, size_delta) AS (
  SELECT collection, minopts, sums ->> 0, sums ->> 1, (sums ->> 2) - (sums ->> 1) FROM scans
  UNION ALL
  SELECT collection, minopts, count(*), sum(base_size), sum(size_delta) FROM listed GROUP BY collection, minopts),
levels (place, level, minopts) AS (VALUES (1, 'Overall', NULL), (2, 'MinOpts', 1), (3, 'FullOpts', 0))
SELECT (SELECT target FROM used WHERE collection = z.collection) AS target, z.collection, place, level,
  replace(replace(replace(replace(replace(replace(replace(replace(z.collection, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'),
    '|', '&#124;'), '`', '&#96;'), '*', '&#42;'), '[', '&#91;'), char(10), ' ') AS label,
  (SELECT max(is_csv) FROM used WHERE collection = z.collection) AS has_csv,
  -- The oldest CSV has neither levels nor results, and lists only the contexts that differ.
  z.collection IN (SELECT collection FROM scans WHERE minopts NOTNULL) AS is_complete,
  sum(contexts) AS contexts, total(contexts * z.minopts) AS minopts, total(contexts * NOT z.minopts) AS fullopts,
  sum(contexts) + total(not_diffed) AS all_contexts, total(base_size) AS base_size, total(size_delta) AS size_delta,
  total(missed_base) AS missed_base, total(missed_diff) AS missed_diff, total(failed_base) AS failed_base, total(failed_diff) AS failed_diff,
  total(improved) AS improved, total(regressed) AS regressed, total(same_size) AS same_size,
  total(improved + regressed + same_size) AS with_diffs, total(improved_bytes) AS improved_bytes, total(regressed_bytes) AS regressed_bytes,
  100 * (exp(total(log_ratio) / sum(scored_diffs)) - 1) AS perf_score_pct,
  iif(sum(scored), 100 * (exp(total(log_ratio) / sum(contexts)) - 1), NULL) AS overall_perf_score_pct
FROM sizes AS z LEFT JOIN counts AS c ON c.collection = z.collection AND c.minopts IS z.minopts
JOIN levels ON levels.minopts ISNULL OR levels.minopts = z.minopts
GROUP BY z.collection, place;

SELECT 'nothing to summarise: found no context in a details CSV of two JITs, and no listing in both a `base` and a `diff` directory'
  || coalesce((SELECT printf('; %s%s: %s', file, ':' || line, message) FROM jit_problems WHERE found_by = 'index'), '') AS error
WHERE NOT EXISTS (SELECT 1 FROM asmdiffs_sums WHERE contexts OR missed_base OR missed_diff OR failed_base OR failed_diff);

-- Changes of the same size are shown only where there is nothing else to show.
DROP TABLE IF EXISTS temp.asmdiffs_examples;
CREATE TEMP TABLE asmdiffs_examples AS
SELECT *, substr(diff_text(base_id, diff_id, 'nothing'), length('--- base +++ diff ') + 1) AS hunks
FROM (SELECT collection, leaf, method, base_id, diff_id, size_delta, size_pct, max(size_delta <> 0) OVER (PARTITION BY collection) AS has_resized,
        row_number() OVER (PARTITION BY collection, sign(size_delta) ORDER BY abs(size_pct) DESC, leaf, method, diff_id) AS rank
      FROM asmdiffs_pairs WHERE status = 'changed' AND :short IS NOT 1)
WHERE rank <= coalesce(:examples, 3) AND (size_delta OR NOT has_resized);

-- The report, in the order of `target`, `section`, `collection` and rowid.
DROP TABLE IF EXISTS temp.asmdiffs_lines;
CREATE TEMP TABLE asmdiffs_lines (target TEXT, section REAL, collection TEXT, line TEXT);

CREATE TEMP VIEW IF NOT EXISTS asmdiffs_paints (sign, paint) AS
VALUES (1, '<span style="color:red">%s</span>'), (-1, '<span style="color:green">%s</span>'), (0, '%s');

-- A run of backticks longer than any in the text, so that nothing from a dump can end a fence.
DROP TABLE IF EXISTS temp.asmdiffs_markup;
CREATE TEMP TABLE asmdiffs_markup AS
WITH quoted (text) AS (
  SELECT hunks FROM asmdiffs_examples UNION ALL SELECT leaf || ' ' || method FROM asmdiffs_pairs
  UNION ALL SELECT path FROM asmdiffs_files UNION ALL SELECT message FROM jit_problems WHERE found_by = 'index')
SELECT max(max(jit_backticks(text)), '```') AS fence, char(10) AS nl,
  replace('<details>~<summary>%s</summary>~<div style="margin-left:1em">~', '~', char(10)) AS fold,
  char(10) || '</div></details>' || char(10) AS unfold
FROM quoted;

-- Each collection's overall row, and with a NULL collection each target's total over its CSVs.
CREATE TEMP VIEW IF NOT EXISTS asmdiffs_contexts AS
SELECT target, collection, label, contexts, minopts, fullopts, missed_base, missed_diff, failed_base, failed_diff,
  printf('%,d (%.2f%%)', missed_base, 100 * missed_base / all_contexts) AS base_misses,
  printf('%,d (%.2f%%)', missed_diff, 100 * missed_diff / all_contexts) AS diff_misses
FROM (SELECT target, collection, label, contexts, minopts, fullopts, all_contexts, missed_base, missed_diff, failed_base, failed_diff
      FROM asmdiffs_sums WHERE place = 1 AND is_complete
      UNION ALL
      SELECT target, NULL, '', sum(contexts), sum(minopts), sum(fullopts), sum(all_contexts), sum(missed_base), sum(missed_diff),
        sum(failed_base), sum(failed_diff)
      FROM asmdiffs_sums WHERE place = 1 AND is_complete GROUP BY target);

INSERT INTO asmdiffs_lines (target, section, line)
SELECT DISTINCT target, 0, '## ' || target || nl FROM asmdiffs_sums, asmdiffs_markup WHERE target <> ''
UNION ALL
SELECT target, 0, printf('Diffs are based on %,d contexts (%,d MinOpts, %,d FullOpts).', contexts, minopts, fullopts) || nl
  || CASE WHEN missed_base <> missed_diff THEN printf('%sMISSED contexts: base: %s, diff: %s%s', nl, base_misses, diff_misses, nl)
          WHEN missed_base THEN nl || 'MISSED contexts: ' || base_misses || nl ELSE '' END
  || iif(failed_base + failed_diff, printf('%s**FAILED compilations: base: %,d, diff: %,d**%s', nl, failed_base, failed_diff, nl), '')
FROM asmdiffs_contexts, asmdiffs_markup WHERE collection IS NULL
UNION ALL
SELECT target, 0, printf('Note: %s has %s, so its sizes and percentages cover the listed code only.', label,
                         iif(has_csv, 'a CSV of the changed contexts alone', 'no details CSV')) || nl
FROM asmdiffs_sums, asmdiffs_markup WHERE place = 1 AND NOT is_complete
UNION ALL
SELECT target, 0, iif(total(contexts), 'No diffs found.', '**No context could be compared.**') || nl
FROM asmdiffs_sums, asmdiffs_markup GROUP BY target HAVING NOT total(with_diffs);

-- Overall, MinOpts and FullOpts.
INSERT INTO asmdiffs_lines
WITH levels AS MATERIALIZED (
  SELECT target, place, level, sum(size_delta) AS delta, count(perf_score_pct) AS scored
  FROM asmdiffs_sums GROUP BY target, place HAVING total(with_diffs))
SELECT target, place, NULL,
  printf(fold, printf('%s (%s bytes)', level, printf(paint, printf('%+,d', delta)))) || nl
  || '|Collection|Base size (bytes)|Diff size (bytes)|' || iif(scored, 'PerfScore in Diffs|', '') || nl
  || '|---|--:|--:|' || iif(scored, '--:|', '')
FROM levels JOIN asmdiffs_paints ON sign = sign(delta), asmdiffs_markup
UNION ALL
SELECT target, place, collection, printf('|%s|%,d|%s|', label, base_size, printf(size.paint, printf('%+,d', size_delta)))
  || iif(scored, printf(score.paint, printf('%+.2f%%', perf_score_pct)), '') || iif(scored, '|', '')
FROM asmdiffs_sums JOIN levels USING (target, place) JOIN asmdiffs_paints AS size ON size.sign = sign(size_delta)
LEFT JOIN asmdiffs_paints AS score ON score.sign = sign(perf_score_pct) WHERE with_diffs
UNION ALL
SELECT target, place + 0.5, NULL, unfold FROM levels, asmdiffs_markup;

-- A long example is cut, but keeps its footers, which hold its figures.
INSERT INTO asmdiffs_lines
WITH examples AS MATERIALIZED (
  SELECT e.*, target, label,
    (SELECT group_concat(iif(key = coalesce(:max_lines, 250), '...' || nl || '@@ ... @@' || nl, '')
                         || iif(key < coalesce(:max_lines, 250) OR value GLOB '?; Total bytes of code *', value || nl, ''), '')
     FROM json_each(jit_lines(rtrim(hunks, nl)))) AS shown
  FROM asmdiffs_examples AS e JOIN asmdiffs_sums USING (collection), asmdiffs_markup WHERE place = 1)
SELECT DISTINCT target, 4, NULL, printf(fold, 'Example diffs') FROM examples, asmdiffs_markup
UNION ALL
SELECT target, 4, collection, printf(fold, label) || group_concat(text, '') || unfold
FROM (SELECT target, collection, label,
        nl || printf(fold, printf('%s (%s) : %s', printf(paint, printf('%+,d', size_delta)),
                                  iif(size_pct IS NULL, 'n/a', printf(paint, printf('%+.2f%%', size_pct))),
                                  replace(replace(replace(replace(leaf || ' - ' || method, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), nl, ' ')))
        || nl || fence || 'diff' || nl || shown || fence || nl || unfold AS text
      FROM examples JOIN asmdiffs_paints ON sign = sign(size_delta), asmdiffs_markup ORDER BY collection, size_pct, leaf, method),
     asmdiffs_markup
GROUP BY collection
UNION ALL
SELECT DISTINCT target, 4.5, NULL, unfold FROM examples, asmdiffs_markup;

-- Details. A table's last row is the total.
INSERT INTO asmdiffs_lines
WITH changed AS MATERIALIZED (
  SELECT * FROM asmdiffs_sums WHERE place = 1 AND target IN (SELECT target FROM asmdiffs_sums WHERE with_diffs))
SELECT DISTINCT target, 5, NULL, printf(fold, 'Details') FROM asmdiffs_sums, asmdiffs_markup
UNION ALL
SELECT DISTINCT target, 6, NULL, '#### Improvements/regressions per collection' || nl || nl
  || '|Collection|Contexts with diffs|Improvements|Regressions|Same size|Improvements (bytes)|Regressions (bytes)|'
  || 'PerfScore Overall (FullOpts)|' || nl || '|---|--:|--:|--:|--:|--:|--:|--:|'
FROM changed, asmdiffs_markup
UNION ALL
SELECT target, 6, collection,
  printf('|%s|%,d|%,d|%,d|%,d|-%,d|+%,d|%s|', label, with_diffs, improved, regressed, same_size, -improved_bytes, regressed_bytes,
         (SELECT printf('%+.4f%%', overall_perf_score_pct) FROM asmdiffs_sums
          WHERE collection = c.collection AND level = 'FullOpts' AND overall_perf_score_pct NOTNULL))
FROM changed AS c
UNION ALL
SELECT target, 6.5, NULL, printf('||%,d|%,d|%,d|%,d|-%,d|+%,d||', sum(with_diffs), sum(improved), sum(regressed), sum(same_size),
                                 -sum(improved_bytes), sum(regressed_bytes)) || char(10)
FROM changed GROUP BY target
UNION ALL
SELECT target, 7, NULL, '#### Context information' || nl || nl
  || '|Collection|Diffed contexts|MinOpts|FullOpts|Missed, base|Missed, diff|' || nl || '|---|--:|--:|--:|--:|--:|'
FROM asmdiffs_contexts, asmdiffs_markup WHERE collection IS NULL
UNION ALL
SELECT target, iif(collection IS NULL, 7.5, 7), collection,
  printf('|%s|%,d|%,d|%,d|%s|%s|', label, contexts, minopts, fullopts, base_misses, diff_misses) || iif(collection IS NULL, char(10), '')
FROM asmdiffs_contexts
UNION ALL
SELECT DISTINCT target, 8, NULL, '#### jit-analyze output' || char(10) FROM changed
UNION ALL
SELECT target, 8, collection, printf(fold, label) || nl || fence || nl
  || printf(replace('Summary of Code Size diffs:~(Lower is better)~~Total bytes of base: %d%s~Total bytes of diff: %d%s~'
                    || 'Total bytes of delta: %d (%s of base)~', '~', nl),
            base_size, iif(has_csv, ' (overridden on cmd)', ''), base_size + size_delta, iif(has_csv, ' (overridden on cmd)', ''),
            size_delta, iif(base_size, printf('%.2f %%', 100 * size_delta / base_size), 'n/a'))
  || (SELECT printf('%s', group_concat(list, '')) FROM (
        SELECT nl || heading.value || nl || (
          SELECT group_concat(line, '') FROM (
            SELECT printf('    %8d (%s of base) : %s - %s%s', p.size_delta, iif(size_pct IS NULL, 'n/a', printf('%.2f %%', size_pct)),
                          leaf, method, nl) AS line
            FROM asmdiffs_pairs AS p WHERE p.collection = c.collection AND sign(p.size_delta) = 1 - 2 * heading.key
            ORDER BY abs(p.size_delta) DESC, method, leaf LIMIT coalesce(:top, 20))) AS list
        FROM json_each('["Top method regressions (bytes):", "Top method improvements (bytes):"]') AS heading))
  || printf('%s%d total methods with Code Size differences (%d improved, %d regressed).%s', nl, improved + regressed, improved, regressed, nl)
  || fence || nl || unfold
FROM changed AS c, asmdiffs_markup WHERE with_diffs
UNION ALL
SELECT DISTINCT target, 9, NULL, unfold FROM asmdiffs_sums, asmdiffs_markup;

-- What was not used, or not understood.
DROP TABLE IF EXISTS temp.asmdiffs_left_out;
CREATE TEMP TABLE asmdiffs_left_out (note TEXT);
INSERT INTO asmdiffs_left_out
SELECT printf('%s: another run of %s is used instead', substr(path, 2), collection) FROM asmdiffs_sources WHERE NOT is_used
UNION ALL
SELECT printf('%s: no context was compiled by two JITs', substr(path, 2))
FROM asmdiffs_sources JOIN asmdiffs_sums USING (collection) WHERE is_csv AND is_used AND place = 1 AND NOT contexts
UNION ALL
SELECT printf('%s: %s damaged, or listed on one side only', collection, jit_plural(count(*), 'method is', 'methods are'))
FROM asmdiffs_pairs WHERE status = 'unknown' GROUP BY collection
UNION ALL
SELECT printf('%s%s: %s', file, ':' || line, message) FROM jit_problems
WHERE found_by = 'index' AND (kind <> 'unrecognised' OR file LIKE '%.dasm' OR file LIKE '%.csv');

-- The view `caveats` knows two dumps, and here the sides are directories of any number of them.
WITH sides AS MATERIALIZED (
  SELECT b.arch <> d.arch OR b.os <> d.os OR b.instruction_set <> d.instruction_set AS has_two_targets, minopts,
    instr(upper(b.text), '0XD1FFAB1E') > 0 AS base_masks, instr(upper(d.text), '0XD1FFAB1E') > 0 AS diff_masks
  FROM (SELECT * FROM asmdiffs_pairs WHERE status <> 'unknown' AND rowid % (SELECT 1 + count(*) / 500 FROM asmdiffs_pairs) = 0) AS p
  CROSS JOIN jit_methods AS b ON b.method_id = p.base_id CROSS JOIN jit_methods AS d ON d.method_id = p.diff_id),
notes (message) AS (
  SELECT printf('The sides were compiled for different targets in about %.0f%% of the listed methods, which alone changes the code.',
                max(100.0 * sum(has_two_targets) / count(*), 1))
  FROM sides HAVING max(has_two_targets)
  UNION ALL
  SELECT printf('%s 0xD1FFAB1E for large constants, in about %.0f%% of the listings, so a change to one cannot be seen.',
                CASE WHEN NOT max(diff_masks) THEN 'The base side prints' WHEN NOT max(base_masks) THEN 'The diff side prints' ELSE 'Both sides print' END,
                max(100 * avg(base_masks OR diff_masks), 1))
  FROM sides HAVING max(base_masks OR diff_masks)
  UNION ALL
  SELECT printf('The code is unoptimised in %,d of %s, and says little of what runs once it is optimised.', sum(minopts), jit_plural(sum(contexts), 'context'))
  FROM asmdiffs_sums WHERE place = 1 HAVING 10 * sum(minopts) >= sum(contexts) AND sum(contexts)
  UNION ALL
  SELECT printf('The JIT appended a run to %s, and only the last run of a file counts.', jit_plural(count(DISTINCT dump || '/' || file), 'file'))
  FROM jit_problems WHERE found_by = 'index' AND kind = 'repeated-run' HAVING count(*)
  UNION ALL
  SELECT printf('%s not used or not understood (see "Left out" below).', jit_plural(count(*), 'part of the input was', 'parts of the input were'))
  FROM asmdiffs_left_out HAVING count(*))
SELECT 'Caveat: ' || message || char(10) FROM notes;

-- A CSV may count changed contexts that have no listing, and of those nothing is known.
SELECT printf('No real change: %s.%s', iif(changed, jit_plural(changed, 'context differs', 'contexts differ') || ' only in addresses or comments',
                                           'no context differs'), char(10))
FROM (SELECT total(with_diffs) AS changed FROM asmdiffs_sums WHERE place = 1 HAVING total(contexts) AND NOT total(failed_base + failed_diff)
        AND total(missed_base) = total(missed_diff))
WHERE changed = (SELECT count(*) FROM asmdiffs_pairs WHERE status = 'changed')
  AND NOT EXISTS (SELECT 1 FROM asmdiffs_pairs AS p WHERE status = 'unknown' OR CASE WHEN status = 'changed'
                    THEN (SELECT change <> 'addresses' AND (change <> 'comments' OR size_delta) FROM jit_diff_pair(p.base_id, p.diff_id)) END);

SELECT line FROM asmdiffs_lines WHERE section < 4 OR :short IS NOT 1 ORDER BY target, section, collection, rowid;

WITH numbered AS (SELECT note, row_number() OVER () AS number, count(*) OVER () AS notes FROM asmdiffs_left_out)
SELECT '## Left out' || nl || nl || fence || nl
  || group_concat(iif(number <= 20, note, printf('and %,d more', notes - 20)), nl) || nl || fence
FROM numbered, asmdiffs_markup WHERE number <= 21 HAVING count(*);
