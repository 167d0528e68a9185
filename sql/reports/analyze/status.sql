-- After analyze.sql: jit-analyze's exit status, which is -1 for each metric whose total differs.
SELECT -count(*) AS exit_status FROM analyze_totals WHERE delta <> 0;
