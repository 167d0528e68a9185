-- Where :pattern occurs in :dump, method by method. Other parameters: :count, :filter and :color.
SELECT 1 FROM jit_open('base', :dump, :filter) WHERE dump IS NULL;

CREATE TEMP TABLE grep_matches AS
SELECT method_id, seq, iif(:count, NULL, text) AS text FROM jit_matches('base', :pattern);

-- Rows keep the order in which they were found.
SELECT iif(method_id IS (SELECT method_id FROM grep_matches WHERE rowid = g.rowid - 1), '',
           (SELECT printf('%s  %s%s%s', jit_color(ink, 'bold', coalesce(jit_title(name, tier), '(no name)')), file, ':' || line, char(10))
            FROM jit_methods('base') m WHERE m.method_id = g.method_id))
       || printf('%6d  %s', seq, text)
FROM grep_matches g, (SELECT iif(:color, char(27), NULL) AS ink)
WHERE :count IS NULL
ORDER BY g.rowid;

SELECT CASE WHEN :count THEN count(*)
            ELSE printf('%s%s in %s', iif(count(*), char(10), ''), jit_plural(count(*), 'match', 'matches'),
                        jit_plural(count(DISTINCT method_id), 'method')) END
FROM grep_matches;

SELECT printf('%s in the input may hide matches. The first: %s%s: %s', jit_plural(count(*) OVER (), 'problem'), file, ':' || line, message)
FROM jit_problems('base') WHERE found_by = 'index' AND :count IS NULL ORDER BY line IS NULL LIMIT 1;

SELECT NOT EXISTS (SELECT 1 FROM grep_matches) AS exit_status;

DROP TABLE grep_matches;
