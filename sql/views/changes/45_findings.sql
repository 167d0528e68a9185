-- For each changed pair, short statements of what changed. Ask for one name or id, and only that pair is read.
CREATE TEMP VIEW IF NOT EXISTS findings (
  base_id, diff_id, file, name, tier,
  kind, -- TEXT `check`, `call`, `vector`, `loop`, `frame`, `local` or `change`.
  finding -- TEXT Such as `+2 bounds checks in a loop`, `no longer calls X` or `frame +16 bytes`.
) AS
SELECT base_id, diff_id, file, name, tier, 'check',
       printf('%+d %s%s%s', place.value, kind, iif(abs(place.value) > 1, 's', ''), iif(place.key = 0, ' in a loop', ''))
FROM check_deltas, json_each(json_array(loop_delta, delta - loop_delta)) place WHERE place.value <> 0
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
SELECT base_id, diff_id, file, name, tier, 'loop',
       printf(CASE part.key WHEN 0 THEN '%+d loop%s' WHEN 1 THEN '%+d instruction%s in loops' ELSE '%+d instruction%s in cold blocks' END,
              part.value, iif(abs(part.value) > 1, 's', ''))
FROM loop_deltas, json_each(json_array(loop_count_delta, loop_instruction_delta, cold_instruction_delta)) part WHERE part.value <> 0
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'frame',
       printf(CASE part.key WHEN 0 THEN 'frame %+d byte%s' WHEN 1 THEN '%+d spill%s' WHEN 2 THEN '%+d load%s from the stack'
                            ELSE '%+d store%s to the stack' END, part.value, iif(abs(part.value) > 1, 's', ''))
FROM frame_deltas, json_each(json_array(frame_size_delta, spill_count_delta, stack_load_delta, stack_store_delta)) part
WHERE part.value <> 0
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'local', local || iif(moved_to = 'stack', ' moved to the stack', ' moved to a register')
FROM local_moves WHERE local NOT GLOB 'tmp*' AND local NOT GLOB 'rat*'
UNION ALL
SELECT base_id, diff_id, file, name, tier, 'change',
       CASE change WHEN 'code' THEN printf('%d line%s added, %d removed', lines_added, iif(lines_added = 1, '', 's'), lines_removed)
                   WHEN 'order' THEN 'the same instructions in another order'
                   WHEN 'stack' THEN 'only stack offsets differ'
                   WHEN 'unknown' THEN 'what differs is not shown, or could not be read'
                   ELSE 'only ' || change || ' differ' END
FROM jit_diff WHERE status = 'changed';
