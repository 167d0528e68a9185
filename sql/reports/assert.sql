-- A gate on the code of the methods in :dump whose names match :pattern. The other parameters are the flags of
-- `jitsql assert`. Each listing that is judged is `ok`, breaks a rule (`FAIL`), or leaves a doubt (`????`), which is no pass.
SELECT 1 FROM jit_open('base', :dump, :filter) WHERE dump IS NULL;

-- A method's final code is its best kind: whole and optimised (3), entered in a loop (2), or else unoptimised or
-- instrumented. A JVM compiles again and again, and its last one counts. Namesakes in .NET are other methods, and all do.
CREATE TEMP TABLE assert_listings AS
WITH named AS MATERIALIZED (
  SELECT method_id, file, class, member FROM jit_methods('base')
  WHERE NOT is_superseded AND coalesce(jit_title(name, tier), '') LIKE jit_like(:pattern) ESCAPE '\'
    -- A static constructor runs once, and so is seldom optimised. That must not fail a pattern for its whole class.
    AND NOT (member IS '.cctor' AND optimized IS 0 AND :pattern NOT LIKE '%cctor%')),
-- The compiler moves the body of an async method or an iterator, and each lambda, to a method that it names after its own.
made_up AS MATERIALIZED (
  SELECT method_id, file, substr(class, 1, min(instr(class || '+<', '+<'), instr(class || '[', '[')) - 1) AS class,
         iif(name GLOB '*::lambda$*', substr(member, 8, instr(substr(member, 8), '$') - 1),
             substr(origin, 1, instr(origin, '>') - 1)) AS member
  FROM (SELECT method_id, file, name, class, member,
               ltrim(iif(member GLOB '<*', member, substr(class, instr(replace(class, '+<>', '+()'), '+<') + 1)), '<') AS origin
        FROM jit_methods('base') WHERE NOT is_superseded AND (name GLOB '*<*>[bdg]*' OR name GLOB '*::lambda$*'))),
parts AS MATERIALIZED (
  SELECT method_id FROM made_up
  WHERE (file, class, member) IN (SELECT file, substr(class, 1, instr(class || '[', '[') - 1), substr(member, 1, instr(member || '[', '[') - 1) FROM named)
  EXCEPT SELECT method_id FROM named),
matching AS MATERIALIZED (
  SELECT method_id, method_id IN parts AS is_part, file, line, name, descriptor, tier, osr_entry, format, arch, extent, optimized, size,
         json_array(file, name, descriptor, benchmark, params, job, fork, side) AS method,
         CASE WHEN optimized = 0 OR tier GLOB 'Instrumented*' THEN 1 WHEN osr_entry IS NOT NULL OR tier GLOB '*OSR' THEN 2 ELSE 3 END AS maturity
  FROM (SELECT method_id FROM named
        UNION ALL
        SELECT method_id FROM parts WHERE coalesce(:no_loop_checks, :no_loop_calls, :no_allocations, :no_call) IS NOT NULL)
  CROSS JOIN jit_methods('base') USING (method_id)),
ranked AS (
  SELECT *, count(*) OVER whole_method AS listings, max(maturity) OVER whole_method AS best,
         row_number() OVER (PARTITION BY method, maturity, osr_entry ORDER BY method_id DESC) AS age
  FROM matching WINDOW whole_method AS (PARTITION BY method))
SELECT method_id, is_part, file, line, format, arch, extent, optimized, size, maturity, listings,
       coalesce(jit_title(name || coalesce(descriptor, ''), tier), '(no name)') || coalesce(', OSR at ' || osr_entry, '') AS title
FROM ranked WHERE maturity = best AND (age = 1 OR (format <> 'hotspot' AND maturity > 1));

-- The command fills it with `NAME: CAUSE` for each method that `record` could not compile. Those names have no parameters or
-- type arguments, so the pattern counts only as far as it has none.
CREATE TEMP TABLE IF NOT EXISTS assert_uncompiled (line TEXT);
DELETE FROM assert_uncompiled
WHERE substr(line, 1, instr(line, ': ') - 1) || '('
      NOT LIKE jit_like(substr(:pattern, 1, min(instr(:pattern || '(', '('), instr(:pattern || '[', '[') - 1))) ESCAPE '\';

SELECT printf('no method''s name in ''%s'' matches ''%s''', :dump, :pattern) AS error
WHERE NOT EXISTS (SELECT 1 FROM assert_listings) AND NOT EXISTS (SELECT 1 FROM assert_uncompiled);

-- Why a listing cannot be judged at all.
CREATE TEMP TABLE assert_unread AS
SELECT method_id, why
FROM (SELECT method_id, coalesce(
        (SELECT printf('it was not read in full: %s%s', 'line ' || p.line || ': ', message) FROM jit_problems AS p WHERE p.method_id = l.method_id),
        CASE WHEN extent = 'damaged' THEN 'it is damaged'
             WHEN extent <> 'whole' THEN 'only a part of its code is shown'
             WHEN optimized = 0 THEN 'the code is not optimised: it is a Debug build, or did not run often enough to reach the last tier'
             WHEN maturity = 1 THEN 'the code is instrumented: it did not run often enough to reach the last tier'
             WHEN NOT EXISTS (SELECT 1 FROM jit_instructions AS i WHERE i.method_id = l.method_id)
               THEN 'it has no instruction that could be read (see the table `problems`)' END) AS why
      FROM assert_listings AS l)
WHERE why IS NOT NULL;

CREATE TEMP TABLE assert_code AS
SELECT method_id, seq, i.line, category, callee, printed_callee, target_block, is_hot, is_throwing, simd_bits, reads IS NULL AS is_unknown,
       rtrim(mnemonic || ' ' || operands) AS text
FROM assert_listings CROSS JOIN jit_instructions AS i USING (method_id)
WHERE method_id NOT IN (SELECT method_id FROM assert_unread) AND category <> 'padding'
  AND (method_id, block) NOT IN (SELECT method_id, block FROM assert_listings CROSS JOIN jit_blocks USING (method_id) WHERE kind = 'stub');
CREATE UNIQUE INDEX temp.assert_code_by_place ON assert_code (method_id, seq);

CREATE TEMP TABLE assert_sites AS
SELECT method_id, seq, kind, detail, is_hot, is_throwing FROM assert_listings CROSS JOIN jit_sites USING (method_id)
WHERE kind IN ('bounds check', 'allocation') AND method_id NOT IN (SELECT method_id FROM assert_unread);

-- The calls whose target the text names only in part, or not at all. On x86 the JIT of .NET names each that it knows, so
-- the others are chosen at run time; on arm64 so is one that is loaded from a slot of a table.
-- A JVM leaves only routines of its own unnamed, but may leave out a method's class.
CREATE TEMP TABLE assert_vague_calls AS
SELECT method_id, seq, printed_callee AS callee, is_throwing, format IN ('hotspot', 'perfasm') AS is_java
FROM assert_listings JOIN assert_code AS c USING (method_id)
WHERE category = 'call' AND target_block IS NULL
  AND iif(callee IS NULL, format <> 'ryujit' OR arch IS NULL OR arch NOT IN ('x64', 'x86', 'arm64')
                          OR (arch = 'arm64' AND NOT EXISTS (SELECT 1 FROM assert_code WHERE method_id = c.method_id AND seq = c.seq - 1
                                                               AND text GLOB 'ldr *, [[]x*, #*]')),
          is_java AND NOT (printed_callee GLOB '*[ :(]*' OR callee GLOB '*Blob' OR printed_callee GLOB '_*'));

CREATE TEMP TABLE assert_rules AS
WITH rules (flag, is_given) AS (
  VALUES ('--no-loop-checks', :no_loop_checks), ('--no-loop-calls', :no_loop_calls), ('--no-allocations', :no_allocations),
         ('--simd', :simd), ('--max-bytes', :max_bytes), ('--no-call', :no_call))
SELECT flag FROM rules WHERE is_given IS NOT NULL;

-- What breaks a rule or leaves it in doubt. With a `seq`, `what` is a noun that counts such rows.
CREATE TEMP TABLE assert_findings AS
WITH
  judged AS (SELECT * FROM assert_listings WHERE method_id NOT IN (SELECT method_id FROM assert_unread)),
  shapes AS MATERIALIZED (
    SELECT method_id, count(*) > count(is_hot) AS hides_loops, total(is_hot) > 0 AS has_loop,
           total(simd_bits AND is_hot) > 0 AS has_simd_loop, total(simd_bits AND is_throwing IS NOT 1) > 0 AS has_simd
    FROM assert_code GROUP BY method_id),
  forbidden AS MATERIALIZED (
    SELECT jit_like(value) AS pattern, iif(instr(value, '::'), rtrim(substr(value, instr(value, '::') + 2), '*'), NULL) AS member,
           value GLOB '[A-Z]*' OR value GLOB '*[.:]*' AS may_be_class
    FROM json_each(:no_call)),
  forbidden_calls AS MATERIALIZED (
    SELECT method_id, seq, callee FROM assert_code, forbidden
    WHERE callee LIKE pattern ESCAPE '\' OR printed_callee LIKE pattern ESCAPE '\'
    UNION SELECT method_id, seq, c.callee FROM assert_vague_calls AS v JOIN assert_code AS c USING (method_id, seq), forbidden
          WHERE member <> '' AND v.callee LIKE substr(jit_like(member), 2) ESCAPE '\'),
  findings (method_id, flag, is_broken, seq, what, detail) AS (
    SELECT method_id, '--no-loop-checks', 1, seq, 'bounds check', detail FROM assert_sites WHERE kind = 'bounds check' AND is_hot
    UNION ALL SELECT method_id, '--no-loop-calls', 1, seq, 'call', callee FROM assert_code WHERE category = 'call' AND is_hot
    UNION ALL SELECT method_id, '--no-allocations', 1, seq, 'allocation', detail FROM assert_sites WHERE kind = 'allocation' AND is_throwing IS NOT 1
    UNION ALL SELECT method_id, '--no-call', 1, seq, 'call', callee FROM forbidden_calls
    UNION ALL SELECT method_id, '--simd', 1, NULL, iif(has_loop, 'no hot loop does vector arithmetic', 'it does no vector arithmetic'), NULL
              FROM shapes WHERE NOT iif(has_loop AND NOT hides_loops, has_simd_loop, has_simd)
    UNION ALL SELECT method_id, '--max-bytes', size IS NOT NULL, NULL,
                     iif(size IS NULL, 'its size is not stated', printf('%s; the limit is %,d', jit_bytes(size), :max_bytes)), NULL
              FROM judged WHERE size IS NULL OR size > :max_bytes
    UNION ALL SELECT method_id, flag, 0, NULL, 'it may have a loop that the text does not show', NULL FROM shapes, assert_rules
              WHERE hides_loops AND (flag GLOB '--no-loop-*' OR (flag = '--simd' AND has_simd AND NOT has_simd_loop))
    -- A compiler moves rare code out of a function, from where it may jump back into the loop.
    UNION ALL SELECT method_id, flag, 0, seq, 'unfollowed jump', callee FROM assert_listings JOIN assert_code USING (method_id), assert_rules
              WHERE flag GLOB '--no-loop-*' AND is_hot AND category = 'branch' AND target_block IS NULL
                AND (text GLOB '*<*.cold*' OR (format = 'objdump' AND callee IS NULL))
    -- What is not understood might be a call or, if it names a label, close a loop.
    UNION ALL SELECT method_id, flag, 0, seq, 'unknown instruction', NULL FROM assert_code AS c, assert_rules
              WHERE is_unknown AND flag GLOB '--no-*'
                AND (flag NOT GLOB '--no-loop-*' OR is_hot
                     OR EXISTS (SELECT 1 FROM jit_operands AS o WHERE o.method_id = c.method_id AND o.seq = c.seq AND o.kind IN ('label', 'symbol')))
    UNION ALL SELECT method_id, '--no-call', 0, seq, iif(callee IS NULL, 'unnamed call', 'classless callee'), callee FROM assert_vague_calls
              WHERE (method_id, seq) NOT IN (SELECT method_id, seq FROM forbidden_calls)
                AND EXISTS (SELECT 1 FROM forbidden WHERE iif(callee IS NULL, NOT is_java OR member IS NULL, may_be_class AND coalesce(member, '') = ''))
    -- A check or an allocation is known by the name of its helper.
    UNION ALL SELECT method_id, iif(is_throwing, '--no-loop-checks', '--no-allocations'), 0, seq, 'unnamed call', NULL
              FROM assert_vague_calls JOIN shapes USING (method_id) WHERE NOT is_java AND (has_loop OR is_throwing IS NOT 1))
SELECT * FROM findings
WHERE flag IN assert_rules AND (flag GLOB '--no-*' OR method_id NOT IN (SELECT method_id FROM assert_listings WHERE is_part));

-- Damage that belongs to no listing may have cost one that matches.
CREATE TEMP TABLE assert_losses AS
SELECT printf('%s%s: %s', file, ':' || line, message) AS line FROM jit_problems('base')
WHERE found_by = 'index' AND method_id IS NULL AND kind IN ('unreadable', 'too-large', 'cut-off', 'interleaved', 'no-header', 'line-breaks');

CREATE TEMP TABLE assert_verdicts AS
SELECT method_id, CASE WHEN is_broken THEN 'FAIL' WHEN is_broken = 0 OR why IS NOT NULL THEN '????' ELSE 'ok' END AS verdict, why
FROM assert_listings LEFT JOIN assert_unread USING (method_id)
LEFT JOIN (SELECT method_id, max(is_broken) AS is_broken FROM assert_findings GROUP BY method_id) USING (method_id);

SELECT 'Caveat: ' || message FROM caveats WHERE kind = 'repeated-run';

WITH
  numbered AS MATERIALIZED (
    SELECT *, row_number() OVER (PARTITION BY method_id, flag, what ORDER BY seq) AS number FROM assert_findings),
  output (method_id, flag, what, number, line) AS (
    SELECT method_id, NULL, NULL, 0,
           printf('%-4s  %s  %s%s  %s%s%s', verdict, title, file, ':' || line, jit_bytes(size),
                  iif(listings > 1 AND maturity > 1, printf(', the final code of its %,d listings', listings), ''),
                  iif(optimized IS NULL AND why IS NULL, ', not stated to be optimised', ''))
    FROM assert_listings JOIN assert_verdicts USING (method_id)
    UNION ALL SELECT method_id, '', NULL, 0, '      ' || why FROM assert_unread
    UNION ALL SELECT method_id, flag, what, 0,
                     printf('      %s%s: %s%s', flag, iif(is_broken, '', ' cannot be judged'), iif(seq IS NULL, what, jit_plural(count(*), what)),
                            iif(is_broken AND flag GLOB '--no-loop-*', ' in hot loops', ''))
              FROM numbered GROUP BY method_id, flag, what
    UNION ALL SELECT n.method_id, flag, what, number,
                     printf('        %s%s%s%s', 'line ' || c.line || ': ', compare.text || '; ', c.text, iif(instr(c.text, detail), '', '  <- ' || detail))
              FROM numbered AS n JOIN assert_code AS c USING (method_id, seq)
              LEFT JOIN assert_code AS compare
                ON c.category = 'branch' AND compare.method_id = c.method_id AND compare.seq = c.seq - 1 AND compare.category = 'compare'
              WHERE number <= coalesce(:top, 20)
    UNION ALL SELECT method_id, flag, what, max(number), printf('        and %,d more', count(*))
              FROM numbered WHERE seq IS NOT NULL AND number > coalesce(:top, 20) GROUP BY method_id, flag, what)
SELECT line FROM output ORDER BY method_id, flag, what, number;

SELECT printf('????  %s in the input may hide a method that matches. The first: %s', jit_plural(count(*) OVER (), 'problem'), line)
FROM assert_losses LIMIT 1;

SELECT '????  not compiled: ' || line FROM assert_uncompiled;

CREATE TEMP TABLE assert_totals AS
SELECT count(*) AS listings, total(verdict <> 'ok') AS failed,
       CASE WHEN total(verdict = 'FAIL') THEN 1
            WHEN total(verdict = '????') OR EXISTS (SELECT 1 FROM assert_losses) OR EXISTS (SELECT 1 FROM assert_uncompiled) THEN 2 ELSE 0 END AS status
FROM assert_verdicts;

SELECT CASE WHEN status THEN printf('The assertion failed for %s.', iif(failed, printf('%,d of %s', failed, jit_plural(listings, 'listing')), 'want of a whole dump'))
            WHEN EXISTS (SELECT 1 FROM assert_rules) THEN printf('The assertion holds for %s.', jit_plural(listings, 'listing'))
            ELSE printf('No rule was given; %s read in full, and none is unoptimised.', jit_plural(listings, 'listing was', 'listings were')) END
FROM assert_totals;

SELECT status AS exit_status FROM assert_totals;
