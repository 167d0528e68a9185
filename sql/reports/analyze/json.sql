-- After analyze.sql: an array with an object for each metric asked for and each file with a method that differs in it.
-- A figure that does not exist, such as the base of a new method, is null.
WITH methods AS (
  SELECT section, unit,
    json_object('name', method, 'baseCount', base_count, 'diffCount', diff_count,
                'base', iif(base_count, round(base, 4), NULL), 'diff', iif(diff_count, round(diff, 4), NULL),
                'delta', round(delta, 4), 'pct', 100 * delta / base) AS object
  FROM analyze_methods WHERE is_counted AND delta <> 0 ORDER BY section, unit, delta DESC, method),
files AS (
  SELECT json_object('metric', metric, 'baseName', base_label, 'diffName', unit, 'base', base,
                     'diff', round(coalesce(base, 0) + delta, 4), 'delta', delta, 'pct', 100 * delta / base,
                     'methods', json(objects)) AS object
  FROM (SELECT section, unit, json_group_array(json(object)) AS objects FROM methods GROUP BY section, unit)
  JOIN analyze_files USING (section, unit) JOIN analyze_asked USING (section) JOIN analyze_units USING (unit)
  ORDER BY section, unit)
SELECT '[' || coalesce(group_concat(object, ',' || char(10) || ' '), '') || ']' FROM files;
