-- The changed pairs whose `proof` is `diverges`, each with the first instruction that does.
-- @needs changed code
CREATE TEMP VIEW IF NOT EXISTS divergences (
  base_id, diff_id, file, name, tier, change, diverges_at,
  line, -- INTEGER That instruction's line in the diff side's file.
  diff_code, -- TEXT The instruction.
  base_code -- TEXT The base side's that lines up with it; NULL if none does.
) AS
SELECT base_id, diff_id, file, name, tier, change, diverges_at,
       (SELECT line FROM jit_instructions WHERE method_id = d.diff_id AND seq = d.diverges_at),
       (SELECT rtrim(mnemonic || ' ' || coalesce(operands, '')) FROM jit_instructions WHERE method_id = d.diff_id AND seq = d.diverges_at),
       (SELECT rtrim(mnemonic || ' ' || coalesce(operands, ''))
        FROM jit_diff_lines(d.base_id, d.diff_id, 'registers') AS l CROSS JOIN jit_instructions AS i ON i.method_id = d.base_id AND i.seq = l.base_seq
        WHERE l.diff_seq = d.diverges_at)
FROM jit_diff AS d WHERE status = 'changed' AND proof = 'diverges';

-- The findings on sites. What a helper or a callee did before is not new, and the checks of a slow copy seldom run.
-- @private
CREATE TEMP VIEW IF NOT EXISTS check_findings (
  base_id, diff_id, file, name, tier, finding
) AS
SELECT base_id, diff_id, file, name, tier,
       printf(iif(part <= 2, '%+d %s%s', '%d %s%s'), iif(part <= 2, n, abs(n)), kind, iif(abs(n) > 1, 's', ''))
       || CASE part WHEN 1 THEN ' in a loop' WHEN 2 THEN ''
                    WHEN 3 THEN printf(iif(n > 0, ' moved out of %s, inside which %s before', ' moved inside %s'), helper,
                                       iif(n > 1, 'they were', 'it was'))
                    ELSE printf(iif(n > 0, ' came in with inlined %s%s', ' left with %s%s, no longer inlined'),
                                coalesce(inlined_callee, 'code'), iif(has_other_callees, ' and others', '')) END
FROM (SELECT c.*, column1 AS part,
             CASE column1 WHEN 1 THEN in_loops - inlined_in_loops WHEN 2 THEN diff_count - base_count - in_loops - in_copies - inlined_elsewhere
                          WHEN 3 THEN unhidden ELSE inlined_in_loops + inlined_elsewhere END AS n
      FROM (SELECT *, coalesce(diff_in_loops - base_in_loops, 0) AS in_loops, diff_in_slow_copies - base_in_slow_copies AS in_copies,
                   iif(hidden_delta < 0, max(min(-hidden_delta, open_delta), 0), min(max(-hidden_delta, open_delta), 0)) AS unhidden
            FROM (SELECT base_id, diff_id, file, name, tier, kind, base_count, diff_count, base_in_loops, diff_in_loops, base_in_slow_copies,
                         diff_in_slow_copies, helper, inlined_in_loops, inlined_elsewhere, inlined_callee, has_other_callees,
                         diff_in_helpers - base_in_helpers AS hidden_delta, diff_count - diff_in_helpers - base_count + base_in_helpers AS open_delta
                  FROM jit_pair_checks)) c
      CROSS JOIN (VALUES (1), (2), (3), (4))) WHERE n <> 0;

-- For each changed pair, short statements of what changed. Ask for one name or id, and only that pair is read.
CREATE TEMP VIEW IF NOT EXISTS findings (
  base_id, diff_id, file, name, tier,
  kind, -- TEXT `check`, `proof`, `call`, `vector`, `loop`, `frame`, `local` or `change`.
  finding -- TEXT Such as `+2 bounds checks in a loop`, `no longer calls X` or `frame +16 bytes`.
) AS
-- The plus drops the column's affinity, which would keep SQLite from carrying a join into each part.
SELECT base_id, diff_id, file, name, tier, 'check', +finding FROM check_findings
UNION ALL
-- Not first: the scan above brings the proof along, but a scan for the proof would not bring the facts.
SELECT base_id, diff_id, file, name, tier, 'proof',
       iif(proof = 'diverges', printf('diverges at instruction %d, which reads another value or acts in another order', diverges_at),
           'proved equivalent')
FROM jit_diff WHERE status = 'changed' AND (proof = 'diverges' OR (proof = 'equivalent' AND change = 'code'))
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'call',
       CASE WHEN callee IS NULL THEN printf('%+d indirect call%s', delta, iif(abs(delta) > 1, 's', ''))
            WHEN diff_count = 0 THEN 'no longer calls ' || callee
            WHEN base_count = 0 THEN 'now calls ' || callee || iif(delta > 1, printf(' (%d times)', delta), '')
            ELSE printf('%+d call%s of %s', delta, iif(abs(delta) > 1, 's', ''), callee) END
FROM call_deltas
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'vector',
       CASE WHEN base_bits = diff_bits THEN printf('%+d vectorised loop%s', loop_delta, iif(abs(loop_delta) > 1, 's', ''))
            WHEN base_bits = 0 THEN printf('now %s %d-bit vectors', iif(is_in_loop, 'vectorised: its loops use', 'uses'), diff_bits)
            WHEN diff_bits = 0 THEN printf('no longer %s %d-bit vectors', iif(is_in_loop, 'vectorised: its loops used', 'uses'), base_bits)
            ELSE printf('vectors %d -> %d bits%s', base_bits, diff_bits, iif(is_in_loop, ' in its loops', '')) END
FROM (SELECT base_id, diff_id, file, name, tier, base_loop_vector_bits <> diff_loop_vector_bits AS is_in_loop,
             diff_vector_loops - base_vector_loops AS loop_delta,
             iif(base_loop_vector_bits <> diff_loop_vector_bits, base_loop_vector_bits, base_vector_bits) AS base_bits,
             iif(base_loop_vector_bits <> diff_loop_vector_bits, diff_loop_vector_bits, diff_vector_bits) AS diff_bits
      FROM jit_pair_counts) WHERE base_bits <> diff_bits OR loop_delta
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'loop',
       CASE WHEN wording NOT NULL THEN printf(wording, n, iif(abs(n) > 1, 's', ''))
            WHEN n > 0 THEN printf('%d loop%s cloned, so that checks run only in a slow copy', n, iif(n > 1, 's were', ' was'))
            ELSE printf('%d loop%s no longer cloned', -n, iif(n < -1, 's are', ' is')) END
FROM (SELECT l.*, column2 AS wording,
             CASE column1 WHEN 0 THEN cloned_loop_delta WHEN 1 THEN loop_count_delta WHEN 2 THEN loop_instruction_delta
                          ELSE cold_instruction_delta END AS n
      FROM loop_deltas l
      CROSS JOIN (VALUES (0, NULL), (1, '%+d loop%s'), (2, '%+d instruction%s in loops'), (3, '%+d instruction%s in cold blocks'))) WHERE n <> 0
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'frame', printf(wording, n, iif(abs(n) > 1, 's', ''))
FROM (SELECT f.*, column2 AS wording,
             CASE column1 WHEN 1 THEN frame_size_delta WHEN 2 THEN spill_count_delta WHEN 3 THEN stack_load_delta ELSE stack_store_delta END AS n
      FROM frame_deltas f
      CROSS JOIN (VALUES (1, 'frame %+d byte%s'), (2, '%+d spill%s'), (3, '%+d load%s from the stack'), (4, '%+d store%s to the stack')))
WHERE n <> 0
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'local', local || iif(moved_to = 'stack', ' moved to the stack', ' moved to a register')
FROM local_moves WHERE local NOT GLOB 'tmp*' AND local NOT GLOB 'rat*'
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'change',
       -- `change` describes the text. Only the proof may say that the values are the same.
       CASE WHEN change = 'code' THEN printf('%d line%s added, %d removed', lines_added, iif(lines_added = 1, '', 's'), lines_removed)
            WHEN change = 'unknown' THEN 'what differs is not shown, or could not be read'
            WHEN change IN ('comments', 'addresses') THEN 'only ' || change || ' differ'
            ELSE iif(proof = 'equivalent', 'the same values in ', '')
                 || CASE change WHEN 'registers' THEN 'other registers' WHEN 'stack' THEN 'other stack slots' ELSE 'another order' END
                 || iif(proof = 'equivalent', '', ', not proved equivalent') END
FROM jit_diff WHERE status = 'changed';
