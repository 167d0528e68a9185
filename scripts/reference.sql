-- Prints docs/reference.md.
WITH help AS MATERIALIZED (
  SELECT row_number() OVER () AS place, object, name, type, replace(doc, '|', '\|') AS doc,
         type NOT GLOB '[A-Z]*' AND type NOT GLOB '*argument' AS is_heading, type GLOB '*argument' AS is_argument
  FROM jit_help)
SELECT line FROM (
  SELECT 0 AS place, '# Reference

Every table, function and view, as `jit_help` describes it. `make reference` writes this page.

An argument is also a hidden column, `arg_NAME`. Each table has a second name, `jit_NAME`, which a real table does not
hide. The views exist once `jit_open` or `jit_compare` has run. Ordinals and line numbers start at 1, and unknown is NULL.

' || group_concat(printf('[%s](#%s)', object, object), ',' || char(10)) AS line FROM help WHERE is_heading
  UNION ALL
  SELECT place, printf('%s## %s%s%s*%s.* %s', char(10), object, char(10), char(10), upper(substr(type, 1, 1)) || substr(type, 2), doc)
         || iif(EXISTS (SELECT 1 FROM help c WHERE c.object = h.object AND NOT c.is_heading),
                char(10, 10) || '| Name | Type | Meaning |' || char(10) || '|---|---|---|', '')
  FROM help h WHERE is_heading
  UNION ALL
  SELECT place, printf('| `%s` | %s | %s |', iif(is_argument, substr(name, 5), name), type, doc) FROM help WHERE NOT is_heading)
ORDER BY place;
