-- What the changed methods have that most others lack.
-- @private
CREATE TEMP VIEW IF NOT EXISTS shared_features (
  feature,
  changed, changed_with,
  all_pct, -- REAL The share of all methods that have it.
  is_sample,
  score -- REAL The higher, the more telling.
) AS
SELECT feature, changed, changed_with, 100.0 * listings_with / listings, is_sample,
       1.0 * changed_with / changed * changed_with / changed / max(listings_with, 1)
FROM jit_changed_features
-- In this order, since the last test reads code that did not change. Nearly any long method has the plain instructions.
WHERE CASE WHEN changed < 5 OR changed_with < 0.7 * changed THEN 0
           WHEN feature IN ('alignment', 'epilog', 'saved register', 'stack load', 'stack store', 'load', 'store', 'move', 'branch', 'jump', 'call') THEN 0
           ELSE 2.0 * listings_with / listings <= 1.0 * changed_with / changed END;

-- The comparison in a few sentences, which `explain`, `comment` and the page print after the caveats.
-- @private
CREATE TEMP VIEW IF NOT EXISTS verdict (
  topic, -- TEXT `comparable`, `changes`, `effects`, `loops` or `shared`.
  sentence -- TEXT It quotes nothing from the dumps.
) AS
WITH
  pairs AS MATERIALIZED (
    SELECT count(*) AS changed, total(is_trivial) AS trivial, total(change = 'unknown') AS unread, total(proof = 'diverges') AS diverging,
           (SELECT count(*) FROM noisy_pairs) AS noisy, (SELECT count(*) FROM jit_diff WHERE status = 'same') AS same
    FROM (SELECT change, proof, change = 'addresses' OR (change = 'comments' AND size_delta IS NOT TRUE) AS is_trivial
          FROM jit_diff WHERE status = 'changed')),
  doubts AS MATERIALIZED (
    SELECT total(kind <> 'masked') AS any,
           total(kind = 'target') OR (SELECT max(1.0 * unoptimised / listings) - min(1.0 * unoptimised / listings) >= 0.25
                                      FROM jit_dump_traits WHERE dump IN ('base', 'diff')) AS grave
    FROM caveats),
  nouns (effect, noun) AS (
    VALUES ('branch', 'branches'), ('indexed access in a loop', 'indexed accesses in loops'), ('alignment', 'loop alignments'),
           ('move', 'moves between registers')),
  leading AS MATERIALIZED (
    SELECT *, abs(methods_up - methods_down) * sqrt(1.0 * abs(delta) / max(base_count, diff_count)) AS score FROM effects WHERE rank <= 3)
SELECT 'comparable', CASE WHEN changed + same = 0 THEN 'The sides have no method in common that could be compared.'
                          WHEN grave THEN 'The sides may not be comparable: see the caveats.'
                          WHEN any THEN 'The sides are comparable, within those caveats.'
                          ELSE 'The sides are comparable.' END
FROM pairs, doubts
UNION ALL
SELECT 'changes', printf('%,d of %,d method%s really changed', changed - trivial - unread - noisy, changed + same, iif(changed + same = 1, '', 's'))
                  || iif(diverging, printf(', and %,d of them diverge%s', diverging, iif(diverging = 1, 's', '')), '')
                  || iif(trivial, printf('; %,d differ%s only in addresses or comments', trivial, iif(trivial = 1, 's', '')), '')
                  || iif(noisy, printf('; %,d differ%s only by known noise', noisy, iif(noisy = 1, 's', '')), '')
                  || iif(unread, printf('; %,d differ%s in what is not shown or could not be read', unread, iif(unread = 1, 's', '')), '') || '.'
FROM pairs WHERE changed + same
UNION ALL
SELECT 'effects', printf('Main effect%s: %s.', iif(count(*) = 1, '', 's'), group_concat(
         printf('%s %s%s (%+,d%s)', iif(diff_count = 0, 'no', iif(delta > 0, 'more', 'fewer')), coalesce(noun, effect || 's'),
                iif(diff_count = 0, ' left', ''), delta,
                CASE WHEN changed = 1 THEN ''
                     WHEN methods_up AND methods_down THEN printf(', up in %,d method%s and down in %,d', methods_up, iif(methods_up = 1, '', 's'), methods_down)
                     ELSE printf(' in %,d method%s', methods_up + methods_down, iif(methods_up + methods_down = 1, '', 's')) END), '; '))
FROM (SELECT * FROM leading LEFT JOIN nouns USING (effect) WHERE score > 0 AND 20 * score >= (SELECT max(score) FROM leading) ORDER BY rank), pairs
WHERE changed > trivial + noisy HAVING count(*)
UNION ALL
SELECT 'loops', printf('Hot loops got worse in %,d method%s', count(*), iif(count(*) = 1, '', 's'))
                || coalesce(':' || nullif(substr(
                     iif(max(bounds_check_delta > 0), printf(', %,d gained bounds checks', sum(bounds_check_delta > 0)), '')
                     || iif(max(allocation_delta > 0), printf(', %,d gained allocations', sum(allocation_delta > 0)), '')
                     || iif(max(simd_bits_delta < 0), printf(', %,d lost vector width', sum(simd_bits_delta < 0)), ''), 2), ''), '') || '.'
FROM loop_regressions HAVING count(*)
UNION ALL
SELECT * FROM (
  SELECT 'shared', printf('%s have %s, against %s%s of all methods.',
                          iif(changed_with = changed, printf('All %,d changed methods', changed), printf('%,d of the %,d changed methods', changed_with, changed)),
                          coalesce(noun, feature || 's'), iif(all_pct < 1, 'under ', iif(is_sample, 'about ', '')), printf('%.0f%%', max(all_pct, 1)))
  FROM shared_features LEFT JOIN nouns ON effect = feature ORDER BY score DESC, feature LIMIT 1);

-- The `preface`, and then the `verdict`, unless the preface has already said that nothing really changed.
-- @private
CREATE TEMP VIEW IF NOT EXISTS opening (
  kind, -- TEXT That of a caveat, or `verdict`.
  line -- TEXT The line to print.
) AS
WITH said AS MATERIALIZED (SELECT kind, line FROM preface)
SELECT kind, line FROM said
UNION ALL
SELECT 'verdict', sentence FROM (SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM said WHERE kind = 'verdict')) CROSS JOIN verdict;
