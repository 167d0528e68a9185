-- Whether the listings that same/choose.sql found for A and for B are the same code, why, and last the exit status.
-- Parameters: :top and :color.
--
-- A benchmark has hot regions in each fork, and their ranks are chance. So each region of either benchmark must be the
-- same code as some region of the other, whatever its rank and fork.

-- A JIT's file is one process, so there another address is another object, and a closure of another number another method.
CREATE TEMP TABLE same_objects AS
SELECT method_id, seq, coalesce(callee, (SELECT group_concat(value) FROM jit_operands AS o
                                         WHERE o.method_id = i.method_id AND o.seq = i.seq AND kind <> 'label'
                                           AND (mnemonic IN ('movz', 'movk') OR value > 65535))) AS object
FROM same_listings CROSS JOIN jit_instructions AS i USING (method_id)
WHERE format = 'ryujit' AND (SELECT count(DISTINCT file) = 1 AND count(DISTINCT method_id) = 2 FROM same_listings)
  AND callee IS NOT name AND object IS NOT NULL;
DELETE FROM same_objects
WHERE object IN (SELECT object FROM same_objects GROUP BY object HAVING min(method_id) < max(method_id));

CREATE TEMP TABLE same_pairs AS
SELECT *, is_alike AND NOT EXISTS (SELECT 1 FROM same_objects) AS is_same
FROM (SELECT a.method_id AS base_id, b.method_id AS diff_id, change, proof, diverges_at, lines_added, lines_removed,
             coalesce(proof = 'equivalent' OR (change IN ('none', 'comments', 'addresses') AND proof IS NOT 'diverges'), 0) AS is_alike
      FROM same_listings AS a CROSS JOIN same_listings AS b CROSS JOIN jit_diff_pair(a.method_id, b.method_id)
      WHERE a.side = 'A' AND b.side = 'B');

-- Each listing with its closest partner. One of B that is already another's equal partner needs no row of its own.
CREATE TEMP TABLE same_shown AS
WITH ranked AS MATERIALIZED (
  SELECT *, row_number() OVER (PARTITION BY base_id ORDER BY distance, diff_id) AS for_a,
            row_number() OVER (PARTITION BY diff_id ORDER BY distance, base_id) AS for_b
  FROM (SELECT *, iif(is_same, 0, iif(proof = 'diverges', 1e9, 2e9)) + coalesce(lines_added + lines_removed, 1e8) AS distance FROM same_pairs))
SELECT row_number() OVER (ORDER BY is_same, base_id, diff_id) AS rank, * FROM ranked
WHERE for_a = 1 OR (for_b = 1 AND diff_id NOT IN (SELECT diff_id FROM ranked WHERE for_a = 1));

-- The view `caveats` speaks of whole dumps, and these only of the listings at hand.
WITH targets AS (
  SELECT side, min(arch) AS arch, min(instruction_set) AS instruction_set, min(os) AS os FROM same_listings GROUP BY side),
notes (message) AS (
  SELECT printf('The two were compiled for different targets, A for %s%s%s and B for %s%s%s, which alone changes the code.',
                a.arch, ' with ' || a.instruction_set, ' on ' || a.os, b.arch, ' with ' || b.instruction_set, ' on ' || b.os)
  FROM targets AS a, targets AS b WHERE a.side < b.side AND (a.arch <> b.arch OR a.instruction_set <> b.instruction_set OR a.os <> b.os)
  UNION ALL
  SELECT iif(min(side) < max(side), 'A and B print', min(side) || ' prints') || ' 0xD1FFAB1E for large constants, so a difference in one cannot be seen.'
  FROM same_listings WHERE is_masked GROUP BY NULL
  UNION ALL
  SELECT 'objdump does not show the data that code refers to, nor name every place in it, so a difference there may not be seen.'
  FROM same_listings WHERE format = 'objdump' GROUP BY NULL
  UNION ALL
  SELECT iif(min(side) < max(side), 'A and B are', min(side) || ' is') || ' unoptimised code, which says little of what runs once it is optimised.'
  FROM same_listings WHERE NOT optimized GROUP BY NULL
  UNION ALL
  SELECT printf('The JIT appended a run to %s, and only the last run of a file counts.', jit_plural(count(DISTINCT file), 'file'))
  FROM jit_problems('base') WHERE found_by = 'index' AND kind = 'repeated-run' AND file IN (SELECT file FROM same_listings) GROUP BY NULL
  UNION ALL
  SELECT printf('Only %s shown, and the rest of the code may differ.',
                iif(min(extent) = 'region', jit_plural(count(*), 'hot region is', 'hot regions are'), jit_plural(count(*), 'excerpt is', 'excerpts are')))
  FROM same_listings WHERE extent <> 'whole' GROUP BY NULL
  UNION ALL
  SELECT printf('The input has %s (see the table `problems`).', jit_plural(count(*), 'problem'))
  FROM jit_problems('base') WHERE found_by = 'index' AND kind <> 'repeated-run' AND file IN (SELECT file FROM same_listings) GROUP BY NULL)
SELECT group_concat(jit_color(iif(:color, char(27), NULL), 'yellow', 'Caveat: ' || message), char(10)) || char(10) FROM notes HAVING count(*);

WITH
  terminal AS (SELECT iif(:color, char(27), NULL) AS ink),
  places AS (
    SELECT side, method_id, printf('%s%s%s%s:%d', side, ' fork ' || fork, ' region ' || region, ' at ' || file, line) AS place FROM same_listings),
  code AS MATERIALIZED (
    SELECT method_id, seq, line, rtrim(printf('%-8s %s', mnemonic, operands)) AS text FROM jit_instructions
    WHERE method_id IN (SELECT base_id FROM same_shown WHERE NOT is_same UNION SELECT diff_id FROM same_shown WHERE NOT is_same)),
  -- Where the values diverge, that one line says more than all the renamed registers.
  lines AS MATERIALIZED (
    SELECT rank, position, b.text AS base_code, d.text AS diff_code, op, base_text, diff_text, proof,
           row_number() OVER (PARTITION BY rank ORDER BY position) AS number
    FROM same_shown AS s CROSS JOIN jit_diff_lines(s.base_id, s.diff_id, iif(proof = 'diverges' OR change = 'code', 'registers', 'addresses'))
    LEFT JOIN code AS b ON b.method_id = s.base_id AND b.seq = base_seq
    LEFT JOIN code AS d ON d.method_id = s.diff_id AND d.seq = diff_seq
    WHERE NOT is_alike AND iif(proof = 'diverges', diff_seq = diverges_at, op IN ('-', '+'))),
  output (rank, position, line) AS (
    SELECT 0, 0, jit_color(ink, iif(min(is_same), 'bold green', 'bold red'),
                           CASE WHEN min(is_same) THEN 'The same code.'
                                WHEN max(NOT is_same AND (is_alike OR proof = 'diverges' OR change = 'code')) THEN 'Not the same code.'
                                ELSE 'Not proved to be the same code.' END)
    FROM same_shown, terminal
    UNION ALL SELECT 0, 1 + (side = 'B'), printf('  %s: %s', side, min(title)) FROM same_listings GROUP BY side
    UNION ALL SELECT rank, -1, printf('%s%s, %s:%s  %s (change: %s, proof: %s)', char(10), a.place, b.place, char(10),
                CASE WHEN proof = 'diverges'
                       THEN printf('B''s line %d reads another value, or acts in another order',
                                   (SELECT line FROM code WHERE method_id = diff_id AND seq = diverges_at))
                     WHEN is_alike AND NOT is_same THEN 'the same instructions, on other objects or methods'
                     WHEN change = 'none' THEN 'the same text'
                     WHEN change IN ('comments', 'addresses') THEN 'only ' || change || ' differ'
                     WHEN is_same THEN CASE change WHEN 'registers' THEN 'the same values in other registers'
                                                   WHEN 'stack' THEN 'the same values in other stack slots'
                                                   WHEN 'order' THEN 'the same values in another order'
                                                   ELSE 'the same values' || iif(EXISTS (SELECT 1 FROM same_listings WHERE extent = 'region'),
                                                                                 ', as far as both regions reach', '') END
                     WHEN change = 'code' THEN 'other instructions'
                     WHEN change = 'unknown' THEN 'what differs could not be read'
                     ELSE 'the same kinds of instruction, whose values could not be followed' END, change, proof)
              FROM same_shown JOIN places AS a ON a.side = 'A' AND a.method_id = base_id JOIN places AS b ON b.side = 'B' AND b.method_id = diff_id
    UNION ALL SELECT rank, position, '    ' || jit_color(ink, 'red', '-' || coalesce(base_code, trim(base_text)))
              FROM lines, terminal WHERE base_text IS NOT NULL AND op <> '=' AND number <= coalesce(:top, 20)
    UNION ALL SELECT rank, position + 0.5, '    ' || jit_color(ink, 'green', '+' || coalesce(diff_code, trim(diff_text)))
              FROM lines, terminal WHERE diff_text IS NOT NULL AND number <= coalesce(:top, 20)
    UNION ALL SELECT * FROM (
      SELECT rank, 2 * seq + (method_id = diff_id),
             '    ' || iif(method_id = base_id, jit_color(ink, 'red', '-' || text), jit_color(ink, 'green', '+' || text))
      FROM same_shown, same_objects JOIN code USING (method_id, seq), terminal WHERE is_alike ORDER BY 2 LIMIT coalesce(:top, 20))
    UNION ALL SELECT rank, 1e18, printf('    and %s (raise --top)', jit_plural(count(*), 'more line'))
              FROM lines WHERE number > coalesce(:top, 20) GROUP BY rank)
SELECT line FROM output ORDER BY rank, position;

SELECT NOT min(is_same) AS exit_status FROM same_shown;
