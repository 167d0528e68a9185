-- Adds the comparison in `diff` to the new run: that of the attached file :export, or else the live one.
INSERT INTO new_sources (export, base_path, diff_path)
SELECT :export, max(path) FILTER (WHERE dump = 'base'), max(path) FILTER (WHERE dump = 'diff') FROM dumps;

INSERT INTO new_pairs
SELECT (SELECT max(source) FROM new_sources), method_key, file, name, tier, status, unpaired,
       base_size, diff_size, size_delta, base_perf_score, diff_perf_score, base_id IS NOT NULL,
       -- Two runs of one build differ in their addresses. A figure that moves is kept even so, or growth would not add up.
       CASE WHEN status <> 'changed' THEN status <> 'same'
            WHEN size_delta OR perf_score_delta THEN 1
            ELSE change NOT IN ('comments', 'addresses') END
FROM diff;
