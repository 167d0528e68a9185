-- Before analyze.sql. Other tools read jit-analyze's text, so the caveats go to standard error.
SELECT line AS aside FROM preface;
