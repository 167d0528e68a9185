# Short forms of the rows of `operands`, for tables of cases.

# Each operand as ACCESS:WHAT, with `/BITS` where the width is known. WHAT is a family, `[base+index*scale+value]`,
# `#value`, `label` or `symbol`; a mask follows in braces. Then `<` and what is read, and `>` and what is written.
set effects_of_last {
  SELECT coalesce((
      SELECT group_concat(coalesce(substr(access, 1, 1), '?') || ':' || CASE kind
               WHEN 'register' THEN coalesce(family, register) WHEN 'immediate' THEN '#' || coalesce(value, '?')
               WHEN 'memory' THEN printf('[%s%s%s]', base, '+' || index_family || '*' || scale, iif(value IS NULL, '?', printf('%+d', value)))
               ELSE coalesce(kind, '?') END || coalesce('/' || bits, '') || coalesce('{' || mask || '}', ''), ' ') || ' '
      FROM operands('a') o WHERE o.method_id = i.method_id AND o.seq = i.seq), '')
    || '<' || coalesce(replace(trim(reads, '[]'), '"', ''), '?') || ' >' || coalesce(replace(trim(writes, '[]'), '"', ''), '?')
  FROM instructions('a') i ORDER BY seq DESC LIMIT 1
}
