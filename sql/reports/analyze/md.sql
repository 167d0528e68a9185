-- After analyze.sql: its report as Markdown. The fence is longer than any run of backticks inside.
WITH frame AS (
  SELECT section, (SELECT max(max(jit_backticks(line)), '```') FROM analyze_lines) AS fence FROM analyze_asked)
SELECT line FROM (
  SELECT section, part, rowid AS rank, line FROM analyze_lines
  UNION ALL
  SELECT section, 0, 0, fence FROM frame
  UNION ALL
  SELECT section, 9, 0,
    fence || char(10) || '<details>' || char(10, 10) || '<summary>Detail diffs</summary>' || char(10, 10) || fence || char(10)
  FROM frame
  UNION ALL
  SELECT section, 99, 0,
    char(10) || fence || char(10, 10) || '</details>' || char(10, 10) || printf('%.80c', '-') || char(10)
  FROM frame)
ORDER BY section, part, rank;
