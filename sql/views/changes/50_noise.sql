-- Known churn. It is an ordinary table: INSERT and DELETE to suit your runs.
CREATE TEMP TABLE IF NOT EXISTS noise_rules AS SELECT * FROM (WITH defaults (
  kind, -- TEXT `call`: one gained or lost, with its set-up. `call_form`: direct against indirect. `signature`: an edit.
  pattern, -- TEXT A GLOB pattern for the callee, or for the edit's signature.
  max_per_pair -- INTEGER For `call`, the most such calls that a pair may gain and lose in all; NULL for any number.
) AS (
  VALUES ('call', 'CORINFO_HELP_CLASSINIT_SHARED_DYNAMICCLASS', 2),
         ('call', 'System.Threading.ProcessorIdCache:RefreshCurrentProcessorId(*', 2),
         ('call', 'ProcessorIdCache:RefreshCurrentProcessorId(*', 2),
         ('call', 'Interop+Sys:SchedGetCpu()*', 2),
         ('call_form', 'CORINFO_HELP_*', NULL))
SELECT CAST(kind AS TEXT) AS kind, CAST(pattern AS TEXT) AS pattern, CAST(max_per_pair AS INTEGER) AS max_per_pair FROM defaults);

-- Each changed instruction, and the kind of churn that accounts for it.
-- @needs changed code
CREATE TEMP VIEW IF NOT EXISTS churn (
  base_id, diff_id, hunk, op, method_id, seq, callee,
  cause -- TEXT The `kind` of a rule; `set-up` for an argument, address or guard of such a call; NULL for a real edit.
) AS
SELECT c.base_id, c.diff_id, c.hunk, c.op, c.method_id, c.seq, c.callee,
  CASE
    WHEN EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'signature' AND c.signature GLOB pattern) THEN 'signature'
    WHEN c.callee NOT NULL THEN CASE
      WHEN EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'call_form' AND c.callee GLOB pattern)
       AND EXISTS (SELECT 1 FROM jit_edit_calls WHERE base_id = c.base_id AND hunk = c.hunk AND callee = c.callee
                     AND removed_count = added_count AND has_several_forms) THEN 'call_form'
      WHEN EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'call' AND c.callee GLOB pattern) THEN 'call' END
    -- The test of a class's flag.
    WHEN c.mnemonic = 'test' AND c.operands GLOB 'byte*ptr [[]*(reloc*], 1' THEN 'set-up'
    -- Loading the call's address, or a constant as one of its first two arguments.
    WHEN c.category = 'move' AND NOT c.writes_memory AND EXISTS (
      SELECT 1 FROM jit_instructions call CROSS JOIN noise_rules rule ON call.callee GLOB rule.pattern AND rule.kind <> 'signature'
      WHERE call.method_id = c.method_id AND call.seq BETWEEN c.seq + 1 AND min(c.seq + 8, c.last_seq) AND call.callee NOT NULL
        AND (instr(c.operands, trim(call.operands, '[]') || ',') = 1
             OR (rule.kind = 'call' AND ltrim(substr(c.operands, instr(c.operands, ',') + 1), ' #') GLOB '[0-9]*'
                 AND substr(c.operands, 1, instr(c.operands, ',') - 1) IN ('rdi', 'edi', 'esi', 'rcx', 'ecx', 'edx', 'x0', 'w1'))))
      THEN 'set-up'
    -- The branch on that flag, and the jump back from the call.
    WHEN c.category IN ('branch', 'jump') AND c.seq > c.first_seq AND EXISTS (
      SELECT 1 FROM jit_instructions before WHERE before.method_id = c.method_id AND before.seq = c.seq - 1
        AND iif(c.category = 'branch', before.mnemonic = 'test' AND before.operands GLOB 'byte*ptr [[]*(reloc*], 1',
                EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'call' AND before.callee GLOB pattern)))
      THEN 'set-up'
  END
FROM changed_instructions c;

-- The changed pairs whose only edits are known churn. Totals, rankings and gates still count them.
CREATE TEMP VIEW IF NOT EXISTS noise (
  base_id, diff_id, file, name, tier, size_delta
) AS
SELECT base_id, diff_id, file, name, tier, diff_size - base_size
FROM jit_pair_counts d
-- The edits alone rule out nearly every pair, without a look at its code. Changed data is never churn by itself.
WHERE edit_count > 0 AND renamed_count = 0
  AND NOT EXISTS (
        SELECT 1 FROM jit_edits e
        WHERE e.base_id = d.base_id
          AND NOT EXISTS (SELECT 1 FROM noise_rules WHERE kind = 'signature' AND e.signature GLOB pattern)
          AND (e.signature GLOB '*[-+]d[bwdq] *' OR e.signature = '(unread lines)' OR NOT coalesce((
                SELECT min(EXISTS (SELECT 1 FROM noise_rules WHERE callee GLOB pattern
                                     AND (kind = 'call' OR (kind = 'call_form' AND removed_count = added_count AND has_several_forms))))
                FROM jit_edit_calls WHERE base_id = e.base_id AND hunk = e.hunk), e.signature GLOB '*[-+]test byte*')))
  AND NOT EXISTS (SELECT 1 FROM churn WHERE base_id = d.base_id AND cause IS NULL)
  AND (SELECT total(cause <> 'set-up') > 0 AND coalesce(total(cause = 'call') <= min(
                (SELECT min(max_per_pair) FROM noise_rules WHERE cause = 'call' AND kind = 'call' AND callee GLOB pattern)), 1)
       FROM churn WHERE base_id = d.base_id);
