-- What one dump holds, and its largest methods. Run it after jit_open('base', ...). It parses no code.
-- Parameters: :top (rows in each list) and :color.
SELECT group_concat(jit_color(iif(:color, char(27), NULL), 'yellow', 'Caveat: ' || message), char(10)) || char(10)
FROM caveats HAVING count(*);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  listings AS MATERIALIZED (
    SELECT method_id, file, tier, size FROM jit_methods WHERE dump = 'base' AND NOT is_superseded),
  trouble AS MATERIALIZED (SELECT file, line, message FROM jit_problems WHERE dump = 'base' AND found_by = 'index'),
  largest AS MATERIALIZED (
    SELECT method_id, file, size FROM listings WHERE size IS NOT NULL ORDER BY size DESC, method_id LIMIT coalesce(:top, 10)),
  lists (heading, size, subject, remark) AS (
    SELECT * FROM (
      SELECT 'Tiers', sum(size), coalesce(tier, 'not stated'), jit_plural(count(*), 'listing') FROM listings
      WHERE (SELECT count(DISTINCT coalesce(tier, '')) FROM listings) > 1 GROUP BY tier ORDER BY 2 DESC, 3)
    UNION ALL SELECT * FROM (
      SELECT 'Files', sum(size), file, jit_plural(count(*), 'listing') FROM listings
      WHERE (SELECT min(file) <> max(file) FROM listings) GROUP BY file ORDER BY 2 DESC, 3 LIMIT coalesce(:top, 10))
    UNION ALL SELECT 'Largest methods', l.size, jit_title(name, tier), l.file FROM largest AS l CROSS JOIN jit_methods USING (method_id))
SELECT printf('%s%s  %s%s', jit_color(ink, 'bold', path), ' [' || filter || ']',
              jit_color(ink, 'dim', jit_plural(files, 'file') || ', ' || jit_plural(listings, 'listing')), char(10))
FROM jit_dumps, terminal WHERE dump = 'base'
UNION ALL SELECT printf('Target      %s%s%s', architectures, ' with ' || instruction_sets, ' on ' || systems)
          FROM jit_dump_traits WHERE dump = 'base' AND architectures IS NOT NULL
UNION ALL SELECT printf('Code size   %s%s', iif(count(size), printf('%,d bytes', sum(size)), 'unknown'),
                        iif(count(size) BETWEEN 1 AND count(*) - 1,
                            printf(', without %s of unknown size', jit_plural(count(*) - count(size), 'listing')), ''))
          FROM listings
UNION ALL SELECT printf('%s%s', char(10), jit_color(ink, 'bold yellow', jit_plural(count(*), 'problem') || ' in the input (the table `problems` has all):'))
          FROM trouble, terminal HAVING count(*)
UNION ALL SELECT * FROM (SELECT printf('  %s%s: %s', file, ':' || line, message) FROM trouble LIMIT 5)
UNION ALL SELECT * FROM (
  SELECT printf('%s%10s  %s  %s', iif(heading IS lag(heading) OVER (), '', char(10) || jit_color(ink, 'bold', heading || ' (bytes)') || char(10)),
                iif(size IS NULL, 'unknown', printf('%,d', size)), subject, jit_color(ink, 'dim', remark))
  FROM lists, terminal);
