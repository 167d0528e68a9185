-- Chooses what the page holds, into temporary tables that html.sql reads. Run it once, after jit_compare.
-- Parameters: :methods, :max_mb, :match and :event.

-- Heat. Shares add up, and can be ranked, only within one profile: a file of perf's, or one fork of one benchmark.
-- Of several profiles of one listing the first counts.
CREATE TEMP TABLE html_heat AS
SELECT dump, method_id, method_id AS sampled_id, event, seq AS first_seq, seq AS last_seq, method_pct, profile_pct
FROM jit_samples WHERE dump IN ('base', 'diff')
UNION ALL
SELECT dump, method_id, profile_id, event,
       (SELECT min(seq) FROM jit_instructions i WHERE i.method_id = p.method_id AND i.block = p.block),
       (SELECT max(seq) FROM jit_instructions i WHERE i.method_id = p.method_id AND i.block = p.block), method_pct, profile_pct
FROM (SELECT dump, method_id, profile_id, event, block, method_pct, profile_pct,
             rank() OVER (PARTITION BY method_id, event ORDER BY profile_id) AS rank
      FROM jit_profiled_blocks WHERE dump IN ('base', 'diff')) p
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

-- A share is a sum of rounded ones, which may come to more than all.
CREATE TEMP TABLE html_sampled (method_id INTEGER PRIMARY KEY, dump, source, is_overlaid, share, profile, rank);
INSERT INTO html_sampled
SELECT method_id, dump, source, is_overlaid, share, dense_rank() OVER (ORDER BY source, dump),
       iif(share IS NULL, NULL, dense_rank() OVER (PARTITION BY dump, source ORDER BY share DESC))
FROM (SELECT h.method_id, h.dump, h.method_id <> sampled_id AS is_overlaid, min(round(sum(profile_pct), 6), 100.0) AS share,
             (SELECT printf('%s%s%s%s', file, ' · ' || benchmark, ' · ' || params, ' · fork ' || fork)
              FROM jit_methods m WHERE m.method_id = sampled_id) AS source
      FROM html_heat h GROUP BY h.method_id);

-- What `explain` finds. The first statement has each changed pair analysed, once for all that follow.
DELETE FROM noisy_pairs;
INSERT INTO noisy_pairs SELECT diff_id, size_delta, reason FROM noise;

CREATE TEMP TABLE html_totals AS SELECT * FROM totals;
CREATE TEMP TABLE html_edits AS SELECT signature, methods, hunks, example_id FROM common_edits LIMIT 48;
CREATE TEMP TABLE html_calls AS SELECT callee, calls_added, calls_removed, methods FROM common_calls LIMIT 24;
CREATE TEMP TABLE html_loops AS SELECT diff_id, finding FROM loop_regressions;
CREATE INDEX html_loops_by_method ON html_loops (diff_id);

-- The lists of a posted summary. A method may be in two rankings, and several that differ may have one name.
CREATE TEMP TABLE html_stated AS
SELECT kind, entry_file, name, tier, target, collection, delta, pct, line,
       nullif(substr(printf('%s%s', ' · ' || target, ' · ' || collection), 4), '') AS variant
FROM (SELECT kind, entry_file, name, tier, target, collection, delta, pct, line,
             row_number() OVER (PARTITION BY ranking, kind, target, collection, entry_file, name, tier, delta ORDER BY line) AS occurrence
      FROM jit_report_entries WHERE dump = 'diff' AND metric = 'CodeSize' AND EXISTS (SELECT 1 FROM posted_excerpt))
GROUP BY kind, target, collection, entry_file, name, tier, delta, occurrence;
CREATE INDEX html_stated_by_name ON html_stated (name);

-- Every row that the list could show, the most notable first.
CREATE TEMP TABLE html_methods (
  id INTEGER PRIMARY KEY, base_id INTEGER, diff_id INTEGER, key, name, base_name, file, tier, variant, status, change, proof,
  base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct, is_match, heat_rank, is_trivial);
WITH compared AS MATERIALIZED (
  SELECT base_id, diff_id, method_key, name, base_name, file, entry_file, tier, base_tier, target, collection, benchmark, params, job, fork, osr_entry,
         status, change, iif(status = 'changed', proof, NULL) AS proof, base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct
  FROM jit_diff WHERE status <> 'same' OR base_id IN (SELECT method_id FROM html_sampled) OR diff_id IN (SELECT method_id FROM html_sampled)),
listed AS (
  -- A posted diff may leave it to the summary to name a method's file.
  SELECT base_id, diff_id, method_key, name, nullif(base_name, name) AS base_name,
         coalesce(entry_file, (SELECT iif(count(DISTINCT s.entry_file) = 1, min(s.entry_file), NULL) FROM html_stated s
                               WHERE s.name = c.name AND s.delta = c.size_delta), file) AS file,
         iif(base_tier <> tier, base_tier || ' → ' || tier, tier) AS tiers,
         nullif(substr(printf('%s%s%s%s%s%s%s', iif(osr_entry IS NULL, '', printf(' · entry 0x%x', osr_entry)), ' · ' || target, ' · ' || collection,
                              ' · ' || benchmark, ' · ' || params, ' · ' || job, ' · fork ' || fork), 4), ''),
         status, iif(status = 'changed', change, NULL) AS change, proof, base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct,
         :match IS NOT NULL AND jit_title(name, tier) LIKE jit_like(:match) ESCAPE '\' AS is_match
  FROM compared c
  UNION ALL
  SELECT NULL, NULL, printf('%s%s%s%s', entry_file || ' - ', jit_title(name, tier), ' (' || target || ')', ' (' || collection || ')'), name, NULL,
         entry_file, tier, variant, 'stated', NULL, NULL, NULL, NULL, delta, pct, NULL, NULL,
         :match IS NOT NULL AND jit_title(name, tier) LIKE jit_like(:match) ESCAPE '\'
  FROM html_stated s
  WHERE kind = 'method' AND NOT EXISTS (
    SELECT 1 FROM compared c
    WHERE c.name = s.name AND coalesce(c.size_delta, c.diff_size, -c.base_size, s.delta) = s.delta
      AND coalesce(c.tier = s.tier, true) AND coalesce(c.target = s.target, true) AND coalesce(c.entry_file = s.entry_file, true)))
INSERT INTO html_methods
SELECT NULL, *, (SELECT min(rank) FROM html_sampled WHERE method_id IN (base_id, diff_id)) AS heat_rank,
       status = 'changed' AND (change = 'addresses' OR (change = 'comments' AND size_delta IS NOT TRUE)
                               OR diff_id IN (SELECT diff_id FROM noisy_pairs)) AS is_trivial
FROM listed
ORDER BY is_match DESC, heat_rank NULLS LAST, proof IS 'diverges' DESC, is_trivial, status = 'changed' DESC, abs(size_delta) DESC,
         abs(perf_score_delta) DESC, coalesce(diff_size, base_size) DESC, name, diff_id, base_id;
CREATE INDEX html_methods_by_diff_id ON html_methods (diff_id);

-- The rows that go in, the most important first. Each ranking gives its next method in turn, so that the top of every one
-- is in the page. After 100 turns the other real changes follow, then what is on one side only, and the trivial last.
CREATE TEMP TABLE html_listed AS
WITH turns AS (
  SELECT id, base_id, diff_id, status, is_match, is_trivial, max(coalesce(base_size, 0), coalesce(diff_size, 0)) AS bytes,
         CASE WHEN proof = 'diverges' OR EXISTS (SELECT 1 FROM html_sampled WHERE method_id IN (base_id, diff_id)) THEN 0
              WHEN is_trivial THEN id + 100
              ELSE min(id, row_number() OVER (PARTITION BY status, sign(size_delta) ORDER BY id),
                       row_number() OVER (PARTITION BY status, sign(size_delta) ORDER BY abs(size_pct) DESC, id),
                       iif(perf_score_delta, row_number() OVER (PARTITION BY sign(perf_score_delta) ORDER BY abs(perf_score_delta) DESC, id), id),
                       coalesce((SELECT rowid FROM html_loops l WHERE l.diff_id = m.diff_id), id),
                       coalesce((SELECT min(rowid) FROM html_edits WHERE example_id = m.diff_id), id)) END AS turn
  FROM html_methods m)
SELECT id, base_id, diff_id, bytes, turn FROM turns
ORDER BY is_match DESC, min(turn, 101), iif(turn > 100, is_trivial, 0), iif(turn > 100, status <> 'changed', 0), id LIMIT coalesce(:methods, 250000);
CREATE INDEX html_listed_by_id ON html_listed (id);

-- The diffs, in that order. The first are whole, up to a 50th of the page's limit in bytes of code, and so are those with
-- samples; the others have their hunks. A listing without a size counts as one of middling length.
CREATE TEMP TABLE html_diffs (place INTEGER PRIMARY KEY, id INTEGER UNIQUE, base_id, diff_id, context, is_bare);
INSERT INTO html_diffs
SELECT NULL, id, base_id, diff_id,
       iif(rank = 1 OR turn = 0 OR base_id IS NULL OR diff_id IS NULL
           OR total(iif(bytes, bytes, 500)) OVER (ORDER BY rank ROWS UNBOUNDED PRECEDING) <= coalesce(:max_mb, 25) * 1e6 / 50, NULL, 3),
       is_bare
FROM (SELECT l.rowid AS rank, l.*, min(format IN ('perf-annotate', 'perfasm', 'hotspot', 'objdump')) AS is_bare
      FROM html_listed l CROSS JOIN jit_methods ON method_id IN (base_id, diff_id)
      GROUP BY l.rowid HAVING NOT max(extent = 'damaged' OR format = 'superpmi-details'))
ORDER BY rank;
