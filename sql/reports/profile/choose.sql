-- Before profile.sql or profile/two.sql: the listings and code that they show. Run it with `base` open, and
-- `diff` for two. Parameters: :method and :event.
-- Where perf annotated no JIT code, what it did annotate is not where the time went. It is shown only on request.
CREATE TEMP TABLE left_out AS
SELECT f.dump, f.file FROM jit_files f
WHERE f.format = 'perf-annotate' AND :method IS NULL
  AND f.dump IN (SELECT p.dump FROM jit_files a CROSS JOIN jit_problems p ON p.dump = a.dump AND p.file = a.file
                 WHERE a.format = 'perf-annotate' AND p.kind = 'unmatched-profile' AND p.method_id IS NULL);

CREATE TEMP TABLE shown_events AS
SELECT dump, event FROM (
  SELECT dump, event, row_number() OVER (PARTITION BY dump ORDER BY in_dumps DESC, first_rank, event) AS choice
  FROM (SELECT *, count(*) OVER same_event AS in_dumps, min(rank) OVER same_event AS first_rank FROM profile_events
        WHERE :event IS NULL OR event = :event OR substr(event, 1, length(:event) + 1) = :event || ':'
        WINDOW same_event AS (PARTITION BY event)))
WHERE choice = 1;

SELECT coalesce(
  (SELECT printf('''%s'' has no event ''%s'', only %s', d.path, :event, group_concat(coalesce(event, 'one without a name'), ', '))
   FROM profile_events WHERE dump = d.dump HAVING count(*)),
  printf('''%s'' holds no samples: give the output of `perf script`, of `perf annotate` or of JMH''s `-prof perfasm`%s', d.path,
         (SELECT printf('%s  %s%s: %s', char(10), file, ':' || line, message) FROM jit_problems WHERE dump = d.dump AND found_by = 'index'))) AS error
FROM jit_dumps d
-- One side's profile is enough to rank the changes between two sets of RyuJIT listings.
WHERE dump NOT IN (SELECT dump FROM shown_events) AND (:event IS NOT NULL OR NOT EXISTS (SELECT 1 FROM jit_profiled_blocks));

CREATE TEMP TABLE shown_methods AS
SELECT h.method_id, h.dump, h.event, h.profile_pct, h.count, h.file, m.line, m.instruction_count,
       jit_title(coalesce(h.name, '(no name)') || coalesce(' @ ' || iif(m.format = 'hotspot', m.osr_entry, NULL), ''), h.tier) AS title,
       h.benchmark || coalesce(' ' || h.params, '') || coalesce(', fork ' || h.fork, '') || coalesce(', region ' || h.region, '') AS run,
       row_number() OVER (PARTITION BY h.dump ORDER BY h.profile_pct DESC, h.method_id) AS rank
FROM hot_methods h JOIN shown_events e ON e.dump = h.dump AND e.event IS h.event CROSS JOIN jit_methods m ON m.method_id = h.method_id
WHERE printf('%s %s', title, h.benchmark)
      LIKE jit_like(coalesce(:method, '')) ESCAPE '\'
  AND (h.dump, h.file) NOT IN left_out;

SELECT printf('no method with samples matches ''%s''', :method) AS error WHERE :method IS NOT NULL AND NOT EXISTS (SELECT 1 FROM shown_methods);

-- The samples of `perf script` that are on no listing.
CREATE TEMP TABLE shown_unlisted AS
SELECT u.dump, u.file, u.profile_pct, sum(u.profile_pct) OVER in_file AS total_pct,
       coalesce(u.symbol, '(no symbol)') || coalesce('  ' || substr(u.binary, length(rtrim(u.binary, replace(u.binary, '/', ''))) + 1), '') AS title,
       row_number() OVER (in_file ORDER BY u.profile_pct DESC, u.symbol, u.binary) AS rank
FROM jit_unlisted_samples u JOIN shown_events e ON e.dump = u.dump AND e.event IS u.event
WINDOW in_file AS (PARTITION BY u.dump, u.file);

-- objdump follows each address with the whole name of the method around it, which says nothing here.
CREATE TEMP VIEW shown_code AS
SELECT m.method_id, i.seq, i.category, s.profile_pct, s.method_pct, b.loop_depth, s.source_file, s.source_line,
       iif(coalesce(i.address, i.offset) IS NULL, '', printf('%x', coalesce(i.address, i.offset))) AS place,
       rtrim(printf('%-7s %s', i.mnemonic,
                    replace(CASE WHEN i.callee IS NOT NULL THEN i.operands || iif(instr(i.operands, i.callee), '', '  ' || i.callee)
                                 WHEN i.operands LIKE '% <%>' THEN substr(i.operands, 1, instr(i.operands, ' <') - 1)
                                 ELSE i.operands END, char(9), ' '))) AS code
FROM shown_methods m
CROSS JOIN jit_instructions i ON i.method_id = m.method_id
CROSS JOIN jit_blocks b ON b.method_id = i.method_id AND b.block = i.block
LEFT JOIN jit_samples s ON s.method_id = i.method_id AND s.seq = i.seq AND s.event IS m.event
WHERE b.kind <> 'stub' OR s.seq IS NOT NULL;
