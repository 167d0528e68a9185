-- Known churn. It is an ordinary table: INSERT and DELETE to suit your runs.
CREATE TEMP TABLE IF NOT EXISTS noise_rules AS SELECT * FROM (WITH defaults (
  kind, -- TEXT `call`: one gained or lost, with its set-up. `call_form`: direct against indirect. `signature`: an edit.
  pattern, -- TEXT A GLOB pattern for the callee, or for the edit's signature.
  max_per_pair -- INTEGER For `call`, the most such calls that a pair may gain and lose in all; NULL for any number.
) AS (
  VALUES ('call', 'CORINFO_HELP_GET_GCSTATIC_BASE', 2),
         ('call', 'CORINFO_HELP_GET_NONGCSTATIC_BASE', 2),
         ('call', 'CORINFO_HELP_INITCLASS', 2),
         ('call', 'CORINFO_HELP_CLASSINIT_SHARED_DYNAMICCLASS', 2),
         ('call', 'System.Threading.ProcessorIdCache:RefreshCurrentProcessorId(*', 2),
         ('call', 'ProcessorIdCache:RefreshCurrentProcessorId(*', 2),
         ('call', 'Interop+Sys:SchedGetCpu()*', 2),
         ('call_form', 'CORINFO_HELP_*', NULL))
SELECT CAST(kind AS TEXT) AS kind, CAST(pattern AS TEXT) AS pattern, CAST(max_per_pair AS INTEGER) AS max_per_pair FROM defaults);

-- The rows of `edit_calls`, and the kind of rule that covers each.
-- @private
CREATE TEMP VIEW IF NOT EXISTS ruled_calls (
  base_id, diff_id, hunk, callee, removed_count, added_count, indirect_delta,
  cause -- TEXT `call_form`, `call`, or NULL.
) AS
SELECT base_id, diff_id, hunk, callee, removed_count, added_count, indirect_delta,
       (SELECT max(kind) FROM noise_rules
        WHERE (kind = 'call' OR (kind = 'call_form' AND removed_count = added_count AND has_several_forms)) AND callee GLOB pattern)
FROM jit_edit_calls;

-- Each changed instruction, and the kind of churn that accounts for it.
-- @needs changed code
CREATE TEMP VIEW IF NOT EXISTS churn (
  base_id, diff_id, hunk, op, method_id, seq, callee,
  cause -- TEXT The `kind` of a rule; `set-up` for an argument, address or guard of such a call; NULL for a real edit.
) AS
SELECT c.base_id, c.diff_id, c.hunk, c.op, c.method_id, c.seq, c.callee,
  CASE
    WHEN EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'signature' AND c.signature GLOB pattern) THEN 'signature'
    WHEN c.callee NOT NULL THEN (SELECT cause FROM ruled_calls WHERE base_id = c.base_id AND hunk = c.hunk AND callee = c.callee)
    WHEN c.writes_memory IS NOT 0 OR c.category NOT IN ('move', 'arithmetic', 'compare', 'branch', 'jump') THEN NULL
    -- The way back from a call that lies out of line: to just after the branch that led there.
    WHEN c.category = 'jump' THEN (
      SELECT 'set-up' FROM jit_instructions jump
      CROSS JOIN jit_instructions call ON call.method_id = c.method_id AND call.seq = c.seq - 1 AND call.block = c.block
      CROSS JOIN jit_instructions guard ON guard.method_id = c.method_id AND guard.seq =
        (SELECT seq - 1 FROM jit_instructions WHERE method_id = c.method_id AND block = jump.target_block LIMIT 1)
      WHERE jump.method_id = c.method_id AND jump.seq = c.seq AND guard.category = 'branch' AND guard.target_block = c.block
        AND EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'call' AND call.printed_callee GLOB pattern))
    -- Follow what it writes, through whatever only computes. Every way must end at such a call, or at its guard.
    ELSE (
      WITH RECURSIVE reached (seq, kind, category, callee, target_block, computes) AS (
        SELECT seq, NULL, category, printed_callee, target_block, category <> 'branch'
        FROM jit_instructions WHERE method_id = c.method_id AND seq = c.seq
        UNION
        SELECT i.seq, u.kind, i.category, i.printed_callee, i.target_block, i.category IN ('move', 'arithmetic', 'compare') AND i.writes_memory IS 0
        FROM reached r
        CROSS JOIN jit_uses u ON u.method_id = c.method_id AND u.def_seq = r.seq
        CROSS JOIN jit_instructions i ON i.method_id = c.method_id AND i.seq = u.seq
        -- What a guard has read may linger until some later call, but is no argument: the guarded call clobbers it.
        WHERE r.computes AND (u.kind = 'operand' OR NOT EXISTS (
          SELECT 1 FROM jit_uses WHERE method_id = c.method_id AND def_seq = r.seq AND family = u.family AND +kind = 'operand'))
        LIMIT 17)
      SELECT iif(count(*) < 17 AND min(CASE
        WHEN r.computes THEN EXISTS (SELECT 1 FROM jit_uses WHERE method_id = c.method_id AND def_seq = r.seq AND seq > r.seq)
        WHEN r.callee NOT NULL THEN EXISTS (
          SELECT 1 FROM noise_rules rule WHERE r.callee GLOB pattern AND (rule.kind = 'call' OR (rule.kind = 'call_form' AND r.kind = 'operand'
            AND EXISTS (SELECT 1 FROM ruled_calls WHERE base_id = c.base_id AND callee = r.callee AND cause = 'call_form'))))
        -- A guard has one way on which nothing happens but the call, and which then joins the other.
        WHEN r.category = 'branch' THEN EXISTS (
          SELECT 1
          FROM (SELECT r.seq + 1 AS start, r.target_block AS other
                UNION ALL
                SELECT (SELECT seq FROM jit_instructions WHERE method_id = c.method_id AND block = r.target_block LIMIT 1),
                       (SELECT block FROM jit_instructions WHERE method_id = c.method_id AND seq = r.seq + 1)) way
          CROSS JOIN jit_instructions call ON call.method_id = c.method_id AND call.seq = (
            SELECT seq FROM jit_instructions WHERE method_id = c.method_id AND seq >= way.start
              AND (+category NOT IN ('move', 'arithmetic') OR writes_memory IS NOT 0) LIMIT 1)
          CROSS JOIN jit_instructions next ON next.method_id = c.method_id AND next.seq = call.seq + 1
          WHERE EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'call' AND call.printed_callee GLOB pattern)
            AND (next.block = way.other OR (next.category = 'jump' AND next.target_block = way.other))
            AND NOT EXISTS (
              SELECT 1 FROM jit_instructions i CROSS JOIN jit_uses u ON u.method_id = c.method_id AND u.def_seq = i.seq
              WHERE i.method_id = c.method_id AND i.seq BETWEEN way.start AND call.seq - 1 AND +u.seq NOT BETWEEN way.start AND call.seq))
        ELSE 0 END), 'set-up', NULL)
      FROM reached r)
  END
FROM changed_instructions c;

-- The changed pairs whose only edits are known churn. Totals, rankings and gates still count them.
CREATE TEMP VIEW IF NOT EXISTS noise (
  base_id, diff_id, file, name, tier, size_delta,
  reason -- TEXT Why, in words: `2 calls went from direct to indirect`.
) AS
SELECT base_id, diff_id, file, name, tier, diff_size - base_size, (
  SELECT group_concat(printf('%d %s%s %s', times, noun, iif(times = 1, '', 's'), what), '; ')
  FROM (SELECT sum(iif(cause = 'call', removed_count + added_count, added_count)) AS times, 'call' AS noun,
               CASE WHEN cause = 'call' THEN printf('of %s %s', callee, iif(added_count, 'gained', 'lost'))
                    WHEN indirect_delta = added_count THEN 'went from direct to indirect'
                    WHEN indirect_delta = -added_count THEN 'went from indirect to direct'
                    ELSE 'changed form' END AS what
        FROM ruled_calls WHERE base_id = d.base_id AND cause NOT NULL AND (cause = 'call_form' OR NOT (removed_count AND added_count))
        GROUP BY what
        UNION ALL
        SELECT count(*), 'edit', 'matched ' || pattern
        FROM (SELECT (SELECT min(pattern) FROM noise_rules WHERE kind = 'signature' AND signature GLOB pattern) AS pattern
              FROM jit_edits WHERE base_id = d.base_id)
        WHERE pattern NOT NULL GROUP BY pattern))
FROM jit_pair_counts d
WHERE edit_count > 0 AND renamed_count = 0 AND CASE
  -- The edits alone rule out nearly every pair, without a look at its code.
  WHEN NOT EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'signature')
   AND (SELECT cause FROM ruled_calls WHERE base_id = d.base_id LIMIT 1) IS NULL THEN 0
  WHEN EXISTS (
    SELECT 1 FROM jit_edits e
    WHERE e.base_id = d.base_id AND NOT EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'signature' AND e.signature GLOB pattern)
      AND (e.kind IN ('frame', 'move') OR e.removed_count + e.added_count = 0
           OR e.signature GLOB '*[-+]d[bwdq] *' OR e.signature = '(unread lines)'
           -- One helper in place of another is the compiler's choice.
           OR (SELECT max(cause IS NULL) OR (max(cause = 'call' AND removed_count) AND max(cause = 'call' AND added_count))
               FROM ruled_calls WHERE base_id = e.base_id AND hunk = e.hunk))) THEN 0
  WHEN (SELECT sum(removed_count + added_count) > min((SELECT min(max_per_pair) FROM noise_rules WHERE kind = 'call' AND callee GLOB pattern))
        FROM ruled_calls WHERE base_id = d.base_id AND cause = 'call') THEN 0
  -- Set-up alone is no churn.
  WHEN NOT EXISTS (SELECT 1 FROM ruled_calls WHERE base_id = d.base_id AND cause NOT NULL)
   AND NOT EXISTS (SELECT 1 FROM noise_rules CROSS JOIN jit_edits e
                   WHERE noise_rules.kind = 'signature' AND e.base_id = d.base_id AND signature GLOB pattern) THEN 0
  -- Nor is the code read for an edit that has nothing but calls.
  ELSE NOT EXISTS (
    SELECT 1 FROM jit_edits e
    WHERE e.base_id = d.base_id AND CASE
      WHEN e.removed_count + e.added_count
         > (SELECT total(removed_count + added_count) FROM jit_edit_calls WHERE base_id = e.base_id AND hunk = e.hunk)
      THEN EXISTS (SELECT 1 FROM churn WHERE base_id = e.base_id AND hunk = e.hunk AND cause IS NULL) END)
  END;
