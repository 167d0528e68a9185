-- Why this comparison may mislead; with one dump open, why that may. Every report prints these first.
CREATE TEMP VIEW IF NOT EXISTS caveats (
  kind, -- TEXT `target`, `masked`, `unoptimised`, `repeated-run`, `excerpt` or `damage`.
  message -- TEXT One sentence. It quotes nothing from the dumps.
) AS
WITH sides AS MATERIALIZED (
  SELECT dump, architectures, instruction_sets, replace(systems, 'MacOS', 'Apple') AS systems, listings, unoptimised, partial, masked_pct,
         hides_data
  FROM jit_dump_traits WHERE dump IN ('base', 'diff')),
-- How a sentence names the sides that it is about, by their number.
subjects AS MATERIALIZED (
  SELECT dump, iif((SELECT count(*) FROM sides) = 1, 'dump', dump || ' side') AS side, (SELECT count(*) = 2 FROM sides) AS is_compared FROM sides),
trouble AS MATERIALIZED (
  SELECT dump, file, kind FROM jit_problems WHERE found_by = 'index' AND dump IN ('base', 'diff')),
damage AS MATERIALIZED (
  SELECT iif(is_compared, (SELECT count(*) FROM comparison_problems WHERE kind <> 'repeated-run'),
             (SELECT count(*) FROM trouble WHERE kind <> 'repeated-run')) AS problems,
         iif(is_compared, (SELECT count(*) FROM jit_diff WHERE status = 'unknown'), 0) AS unknown
  FROM subjects LIMIT 1)
SELECT 'target', printf('The sides were compiled for different targets, base for %s%s%s and diff for %s%s%s, which alone changes the code.',
                        b.architectures, ' with ' || b.instruction_sets, ' on ' || b.systems,
                        d.architectures, ' with ' || d.instruction_sets, ' on ' || d.systems)
FROM sides AS b, sides AS d
WHERE b.dump = 'base' AND d.dump = 'diff'
  AND (b.architectures <> d.architectures OR b.instruction_sets <> d.instruction_sets OR b.systems <> d.systems)
UNION ALL
SELECT 'masked', printf('%s 0xD1FFAB1E for large constants, in about %.0f%% of the listings, so a change to one cannot be seen.',
                        iif(count(*) = 2, 'Both sides print', 'The ' || min(side) || ' prints'), max(avg(masked_pct), 1))
FROM sides JOIN subjects USING (dump) WHERE masked_pct > 0 GROUP BY NULL
UNION ALL
SELECT 'masked', 'objdump does not show the data that code refers to, nor name every place in it, so another constant, string, '
                 || 'jump table, member or static variable may look like the same code, or like another address.'
FROM sides WHERE hides_data GROUP BY NULL
UNION ALL
-- Any large dump has a few such methods.
SELECT 'unoptimised', printf('The code is unoptimised in %s, and says little of what runs once it is optimised.',
                             group_concat(printf('%,d of the %s''s %,d listing%s', unoptimised, side, listings, iif(listings = 1, '', 's')), ' and '))
FROM sides JOIN subjects USING (dump) WHERE 10 * unoptimised >= listings AND listings > 0 GROUP BY NULL
UNION ALL
SELECT 'repeated-run', printf('The JIT appended a run to %s, and only the last run of a file counts.',
                              group_concat(printf('%,d file%s of the %s', files, iif(files = 1, '', 's'), side), ' and '))
FROM (SELECT dump, count(DISTINCT file) AS files FROM trouble WHERE kind = 'repeated-run' GROUP BY dump) JOIN subjects USING (dump) GROUP BY NULL
UNION ALL
SELECT 'excerpt', printf('The posted report shows the code of %s of its %schanged methods, and any figure that it does not state covers only what is shown.',
                         CASE WHEN shown THEN printf('%,d', shown) ELSE 'none' END, iif(stated >= max(shown, 1), printf('%,d ', stated), ''))
FROM (SELECT (SELECT count(*) FROM jit_diff WHERE status = 'changed') AS shown, (SELECT sum(changed) FROM stated_totals) AS stated FROM posted_excerpt)
UNION ALL
SELECT 'excerpt', printf('Only an excerpt or a hot region is shown of %,d of the %,d listings, and the rest of their code may differ.',
                         sum(partial), sum(listings))
FROM sides WHERE NOT EXISTS (SELECT 1 FROM posted_excerpt) GROUP BY NULL HAVING sum(partial)
UNION ALL
SELECT 'damage', printf('The input has %,d problem%s (see the table `problems`)%s.', problems, iif(problems = 1, '', 's'),
                        iif(unknown, printf(', and %,d method%s could not be compared', unknown, iif(unknown = 1, '', 's')), ''))
FROM damage WHERE problems;

-- What every report starts with: the caveats, and then, if it is so, that nothing really changed.
-- @private
CREATE TEMP VIEW IF NOT EXISTS preface (
  kind, -- TEXT That of a caveat, or `verdict`.
  line -- TEXT The line to print.
) AS
SELECT kind, 'Caveat: ' || message FROM caveats
UNION ALL
SELECT 'verdict', (
  SELECT printf('No real change%s: %s.', iif(EXISTS (SELECT 1 FROM caveats WHERE kind = 'excerpt' OR message GLOB 'objdump *'),
                                             ' in the code that is shown', ''),
                CASE WHEN changed = 0 THEN iif(pairs = 1, 'the one pair is the same', printf('all %,d pairs are the same', pairs))
                     ELSE printf('%,d of %,d pair%s differ%s only in addresses or comments%s', changed, pairs, iif(pairs = 1, '', 's'),
                                 iif(changed = 1, 's', ''), iif(size_delta, printf(' (%+,d bytes)', size_delta), '')) END)
  FROM (SELECT count(*) AS pairs, sum(status = 'changed') AS changed, sum(size_delta) AS size_delta FROM jit_diff))
-- In this order, since the first real change ends the search. The same instructions in more or fewer bytes are one.
WHERE CASE WHEN EXISTS (SELECT 1 FROM jit_diff WHERE status = 'added') OR EXISTS (SELECT 1 FROM jit_diff WHERE status = 'removed') THEN 0
           WHEN EXISTS (SELECT 1 FROM jit_diff WHERE status = 'changed' AND change <> 'addresses' AND (change <> 'comments' OR size_delta)) THEN 0
           ELSE EXISTS (SELECT 1 FROM jit_diff) AND NOT EXISTS (SELECT 1 FROM jit_diff WHERE status = 'unknown') END;
