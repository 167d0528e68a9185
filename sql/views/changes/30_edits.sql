-- The commonest edits, whatever their registers, each with an example. Code that only moved is left out.
CREATE TEMP VIEW IF NOT EXISTS top_edits (
  signature,
  methods, -- INTEGER The pairs that have it.
  hunks, -- INTEGER How often it occurs.
  instruction_delta, -- INTEGER The instructions that it adds in all, less those that it removes.
  example, -- TEXT The name of a method that has it.
  removed, added, base_id, diff_id,
  kind -- TEXT `code`, `frame` or `target`, as in `edits`.
) AS
SELECT signature, methods, hunks, instruction_delta, (SELECT name FROM jit_methods WHERE method_id = t.diff_id),
       (SELECT removed FROM jit_edits e WHERE e.diff_id = t.diff_id AND e.hunk = t.hunk),
       (SELECT added FROM jit_edits e WHERE e.diff_id = t.diff_id AND e.hunk = t.hunk), base_id, diff_id, kind
FROM (SELECT signature, count(DISTINCT diff_id) AS methods, count(*) AS hunks, sum(added_count - removed_count) AS instruction_delta,
             min(diff_id * 1000000 + hunk), base_id, diff_id, hunk, kind
      FROM jit_edits WHERE kind <> 'move' GROUP BY signature) t
ORDER BY methods DESC, hunks DESC, signature;

-- The instructions that each edit removes and adds.
-- @needs changed code
CREATE TEMP VIEW IF NOT EXISTS changed_instructions (
  base_id, diff_id, hunk, signature,
  op, -- TEXT `-` for an instruction of the base side, `+` for one of the diff side.
  method_id, seq, block, mnemonic, operands, category, callee, reads_memory, writes_memory,
  first_seq, -- INTEGER The first instruction of its side in the edit.
  last_seq -- INTEGER The last.
) AS
SELECT e.base_id, e.diff_id, e.hunk, e.signature, side.column1,
       i.method_id, i.seq, i.block, i.mnemonic, i.operands, i.category, i.printed_callee, i.reads_memory, i.writes_memory,
       iif(side.column1 = '-', e.base_first, e.diff_first), iif(side.column1 = '-', e.base_last, e.diff_last)
FROM jit_edits e
CROSS JOIN (VALUES ('-'), ('+')) side
CROSS JOIN json_each(iif(side.column1 = '-', e.base_seqs, e.diff_seqs)) changed
CROSS JOIN jit_instructions i ON i.method_id = iif(side.column1 = '-', e.base_id, e.diff_id) AND i.seq = changed.value;
