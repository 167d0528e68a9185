-- Runs when the rest of an export is written.

-- These rest on the samples, but go through all listings to find that there are none.
UPDATE contents SET has_rows = 0, row_count = 0
WHERE name GLOB 'hot_*' AND EXISTS (SELECT 1 FROM contents WHERE name = 'samples' AND NOT has_rows);

-- A query is listed if the table or view that it rests on is in `contents`, and
-- is not known to be empty. Each should take well under Datasette's limit of a second, on a large run too.
WITH queries (rests_on, title, description, sql) AS (VALUES
  ('contents', 'What is in this file',
   'The tables and views that may have rows. `help` describes their columns.',
   'SELECT name, type, row_count, doc FROM contents WHERE has_rows IS NOT 0'),
  ('caveats', 'Why the figures may mislead',
   'Read these first.',
   'SELECT kind, message FROM caveats'),
  ('stated_totals', 'The totals that the report states',
   'A posted report shows only some of its methods, so these count, not `totals`.',
   'SELECT file, target, collection, metric, base_total, diff_total, delta FROM stated_totals'),
  ('diff', 'What changed in all',
   'Code size over the methods that both sides have, and the methods that only one has.',
   'SELECT pairs, changed, improved, regressed, base_size, diff_size, size_delta, size_pct, added, removed FROM totals'),
  ('effects', 'What the change did to the code',
   'The kinds of check, call and instruction that came or went, the likeliest cause first.',
   'SELECT effect, base_count, diff_count, delta, methods_up, methods_down FROM effects LIMIT 10'),
  ('top_regressions', 'The methods that grew most',
   'By bytes. `top_improvements` has those that shrank.',
   'SELECT name, base_size, diff_size, size_delta, diff_id FROM top_regressions LIMIT 20'),
  ('diff_texts', 'The diff of the method that changed most',
   'For another method, put its `diff_id` in the place of the subquery.',
   'SELECT name, text FROM diff_texts
WHERE diff_id = (SELECT diff_id FROM diff WHERE status = ''changed'' ORDER BY change = ''code'' DESC, abs(size_delta) DESC LIMIT 1)'),
  ('edits', 'The commonest edits',
   'Each stands for the edits that differ only in registers, slots, labels and addresses.',
   'SELECT methods, signature, example FROM top_edits LIMIT 10'),
  ('loop_regressions', 'The hot loops that got worse',
   'The worst first.',
   'SELECT name, finding, diff_id FROM loop_regressions LIMIT 20'),
  ('samples', 'Where the time goes',
   'Each method''s share of its own profile.',
   'SELECT dump, file, event, name, profile_pct, method_id FROM hot_methods ORDER BY dump, file, event, profile_pct DESC'),
  ('methods', 'The largest methods',
   'A `method_id` leads to a method''s rows in `instructions`, `blocks`, `loops` and `methods_text`.',
   'SELECT dump, name, tier, size, instruction_count, method_id FROM methods ORDER BY size DESC, instruction_count DESC LIMIT 20'),
  ('instructions', 'The code of the longest method',
   'For another method, put its `method_id` in the place of the subquery.',
   'SELECT seq, block, loop_depth, text FROM instructions
WHERE method_id = (SELECT method_id FROM methods ORDER BY instruction_count DESC LIMIT 1)'),
  ('uses', 'Where its values come from',
   'The tables of code are views here, and two habits keep them fast. Use a subquery, not LEFT JOIN, which would copy the whole view. '
   || 'Choose your rows in a MATERIALIZED step, since SQLite may run an EXISTS before the other filters.',
   'WITH reads AS MATERIALIZED (
  SELECT method_id, seq, family, def_seq FROM uses
  WHERE method_id = (SELECT method_id FROM methods ORDER BY instruction_count DESC LIMIT 1) AND kind = ''operand'' LIMIT 100)
SELECT seq, family, def_seq, (SELECT text FROM instructions WHERE method_id = reads.method_id AND seq = reads.def_seq) AS writer
FROM reads'),
  ('loops', 'The loops with the most bounds checks',
   'Without the slow copies of cloned loops. `sites` has each check.',
   'SELECT m.dump, m.name, l.loop, l.bounds_checks, l.calls, l.allocations, l.simd_bits, method_id
FROM loops AS l JOIN methods AS m USING (method_id) WHERE l.role <> ''slow'' ORDER BY l.bounds_checks DESC LIMIT 20'),
  ('problems', 'What could not be read',
   'Damage in the input, with its place.',
   'SELECT dump, file, line, kind, message FROM problems LIMIT 100'))
INSERT INTO start_here (title, description, sql)
SELECT title, description, sql FROM queries
WHERE rests_on = 'contents' OR rests_on IN (SELECT name FROM contents WHERE has_rows IS NOT 0);
