-- Chooses what the page holds, into temporary tables that html.sql reads. Run it once, after jit_compare.
-- Parameters: :methods, :diffs, :match, :ignore and :event.

-- Of several profiles of one listing the first counts, since their shares do not add up.
CREATE TEMP TABLE html_heat AS
SELECT dump, method_id, event, seq, NULL AS block, method_pct, profile_pct FROM jit_samples WHERE dump IN ('base', 'diff')
UNION ALL
SELECT dump, method_id, event, NULL, block, method_pct, profile_pct
FROM (SELECT dump, method_id, event, block, method_pct, profile_pct, rank() OVER (PARTITION BY method_id, event ORDER BY profile_id) AS rank
      FROM jit_profiled_blocks WHERE dump IN ('base', 'diff'))
WHERE rank = 1;

SELECT printf('no samples of the event ''%s''; there are %s', :event,
              coalesce((SELECT 'some of: ' || group_concat(event, ', ') FROM (SELECT DISTINCT event FROM html_heat)), 'none of any named event')) AS error
WHERE :event IS NOT NULL AND NOT EXISTS (SELECT 1 FROM html_heat WHERE event = :event);

-- Both sides show one event if they share any: the base's first such.
CREATE TEMP TABLE html_events AS
WITH events AS (SELECT dump, event, min(rowid) AS place FROM html_heat WHERE :event IS NULL OR event = :event GROUP BY dump, event),
     ranked AS (SELECT dump, event, count(*) OVER same_event AS sides, min(place) OVER same_event AS place
                FROM events WINDOW same_event AS (PARTITION BY event))
SELECT dump, event FROM (SELECT dump, event, row_number() OVER (PARTITION BY dump ORDER BY sides DESC, place) AS rank FROM ranked)
WHERE rank = 1;

DELETE FROM html_heat WHERE NOT EXISTS (SELECT 1 FROM html_events e WHERE e.dump = html_heat.dump AND e.event IS html_heat.event);
CREATE INDEX html_heat_by_method ON html_heat (method_id);

-- A signature in brackets stands for a whole class of edits, which no one example shows.
CREATE TEMP TABLE html_edits AS SELECT methods, hunks, removed, added, diff_id, kind, signature FROM top_edits WHERE signature NOT GLOB '(*' LIMIT 9;

CREATE TEMP TABLE html_totals AS SELECT * FROM totals;

-- Every row that the table could show, the most notable first.
CREATE TEMP TABLE html_methods (
  id INTEGER PRIMARY KEY, base_id INTEGER, diff_id INTEGER, name, base_name, file, tier, variant, status,
  base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct, base_heat, diff_heat, is_match);
INSERT INTO html_methods
SELECT NULL, base_id, diff_id, name, nullif(base_name, name), coalesce(entry_file, file),
       iif(base_tier <> tier, base_tier || ' → ' || tier, tier),
       nullif(substr(printf('%s%s%s%s%s%s', ' · ' || target, ' · ' || collection, ' · ' || benchmark, ' · ' || params,
                            ' · ' || job, ' · fork ' || fork), 4), ''),
       status, base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct,
       (SELECT sum(profile_pct) FROM html_heat WHERE method_id = base_id) AS base_heat,
       (SELECT sum(profile_pct) FROM html_heat WHERE method_id = diff_id) AS diff_heat,
       :match IS NOT NULL AND jit_title(name, tier) LIKE jit_like(:match) ESCAPE '\' AS is_match
FROM jit_diff
WHERE status <> 'same' OR base_id IN (SELECT method_id FROM html_heat) OR diff_id IN (SELECT method_id FROM html_heat)
ORDER BY is_match DESC, max(coalesce(base_heat, 0), coalesce(diff_heat, 0)) DESC, status = 'changed' DESC, abs(size_delta) DESC,
         abs(perf_score_pct) DESC, coalesce(diff_size, base_size) DESC, name, diff_id, base_id;

CREATE TEMP TABLE html_counts AS
SELECT count(*) AS methods, total(is_match) AS matches, min(count(*), coalesce(:methods, 20000)) AS listed FROM html_methods;

-- Each ranking that the table can be sorted by gives its next method in turn, so that the top of every one is in the page.
CREATE TEMP TABLE html_listed AS
WITH turns AS (
  SELECT id, base_id, diff_id, is_match, max(coalesce(base_size, 0), coalesce(diff_size, 0)) AS bytes,
         iif(diff_id IN (SELECT diff_id FROM html_edits), 1,
             min(id, row_number() OVER (PARTITION BY status, sign(size_delta) ORDER BY id),
                 row_number() OVER (PARTITION BY status, sign(size_delta) ORDER BY abs(size_pct) DESC, id),
                 row_number() OVER (PARTITION BY status, sign(perf_score_pct) ORDER BY abs(perf_score_pct) DESC, id))) AS turn
  FROM html_methods)
SELECT id, base_id, diff_id, bytes,
       NOT EXISTS (SELECT 1 FROM jit_methods WHERE method_id IN (base_id, diff_id) AND (extent = 'damaged' OR format = 'superpmi-details')) AS is_readable
FROM turns ORDER BY is_match DESC, turn, id LIMIT (SELECT listed FROM html_counts);

-- A listing without a size counts as one of middling length.
CREATE TEMP TABLE html_diffs (id INTEGER PRIMARY KEY, base_id INTEGER, diff_id INTEGER);
INSERT INTO html_diffs
SELECT id, base_id, diff_id
FROM (SELECT id, base_id, diff_id, row_number() OVER in_turn AS place,
             total(iif(bytes, bytes, 500)) OVER (in_turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
      FROM html_listed WHERE is_readable WINDOW in_turn AS (ORDER BY rowid))
WHERE iif(:diffs IS NULL, bytes_before < 250000, place <= :diffs);

-- A disassembler's lines are mostly addresses, sample figures and the method's own name. These stand in for them.
CREATE TEMP TABLE html_tidy_lines (method_id INTEGER, seq INTEGER, text TEXT, PRIMARY KEY (method_id, seq));
INSERT INTO html_tidy_lines
SELECT method_id, seq,
       rtrim(printf('%-10s%-8s %s', iif(block IS lag(block) OVER (PARTITION BY method_id ORDER BY seq), '', 'block ' || block || ':'), mnemonic,
                    CASE WHEN NOT instr(operands, ' <') OR callee IS NOT NULL THEN operands
                         ELSE printf('%s%s', substr(operands, 1, instr(operands, ' <')), '<block ' || target_block || '>') END))
FROM jit_instructions
WHERE :ignore IS NOT 'nothing' AND method_id IN (
  SELECT method_id FROM html_diffs CROSS JOIN jit_methods ON method_id IN (base_id, diff_id)
  WHERE format IN ('perf-annotate', 'perfasm', 'hotspot'));

CREATE TEMP TABLE html_findings AS SELECT diff_id, finding FROM findings WHERE diff_id IN (SELECT diff_id FROM html_diffs);
CREATE INDEX html_findings_by_method ON html_findings (diff_id);

CREATE TEMP TABLE html_files AS
SELECT coalesce(entry_file, file) AS file, sum(size_delta) AS size_delta, 100.0 * sum(size_delta) / sum(base_size) AS size_pct
FROM jit_diff WHERE size_delta IS NOT NULL
GROUP BY 1 HAVING sum(size_delta) <> 0 ORDER BY abs(sum(size_delta)) DESC, 1;
