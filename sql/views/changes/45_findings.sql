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

-- For each changed pair, short statements of what changed. Ask for one name or id, and only that pair is read.
CREATE TEMP VIEW IF NOT EXISTS findings (
  base_id, diff_id, file, name, tier,
  kind, -- TEXT `check`, `proof`, `call`, `vector`, `loop`, `frame`, `local` or `change`.
  finding -- TEXT Such as `+2 bounds checks in a loop`, `no longer calls X` or `frame +16 bytes`.
) AS
SELECT base_id, diff_id, file, name, tier, 'check', printf('%+d %s%s%s', n, kind, iif(abs(n) > 1, 's', ''), place)
FROM (SELECT c.*, column1 AS place, iif(column1 = '', delta - coalesce(loop_delta, 0), loop_delta) AS n
      FROM check_deltas c CROSS JOIN (VALUES (' in a loop'), (''))) WHERE n <> 0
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
       CASE WHEN base_vector_bits = 0 THEN printf('now uses %d-bit vectors', diff_vector_bits)
            WHEN diff_vector_bits = 0 THEN printf('no longer uses %d-bit vectors', base_vector_bits)
            ELSE printf('vectors %d -> %d bits', base_vector_bits, diff_vector_bits) END
FROM vector_deltas
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'loop', printf(wording, n, iif(abs(n) > 1, 's', ''))
FROM (SELECT l.*, column2 AS wording,
             CASE column1 WHEN 1 THEN loop_count_delta WHEN 2 THEN loop_instruction_delta ELSE cold_instruction_delta END AS n
      FROM loop_deltas l
      CROSS JOIN (VALUES (1, '%+d loop%s'), (2, '%+d instruction%s in loops'), (3, '%+d instruction%s in cold blocks'))) WHERE n <> 0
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
