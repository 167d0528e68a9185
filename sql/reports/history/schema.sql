-- Begins the transaction that history/add.sql ends, and creates what a new history lacks: format 1.
BEGIN IMMEDIATE;
PRAGMA history.application_id = 0x4A495448;
PRAGMA history.user_version = 1;

CREATE TABLE IF NOT EXISTS history.runs ( -- A row for each label. From `pairs` on, the columns are those of the view `totals`.
  run_id INTEGER PRIMARY KEY,
  label TEXT NOT NULL UNIQUE,
  time TEXT NOT NULL, -- In UTC. Runs are ordered by it, and then by run_id.
  commit_id TEXT,
  jitsql_version TEXT,
  pairs INTEGER, same INTEGER, changed INTEGER, improved INTEGER, regressed INTEGER, same_size INTEGER,
  base_size INTEGER, diff_size INTEGER, size_delta INTEGER, size_pct REAL,
  perf_score_geomean_pct REAL, changed_perf_score_geomean_pct REAL,
  added INTEGER, added_size INTEGER, removed INTEGER, removed_size INTEGER,
  base_only_files INTEGER, base_only_methods INTEGER, base_only_size INTEGER,
  diff_only_files INTEGER, diff_only_methods INTEGER, diff_only_size INTEGER,
  unknown INTEGER,
  unsized INTEGER AS (changed - improved - regressed - same_size) -- Generated, so a row is written alike with and without it.
);

CREATE TABLE IF NOT EXISTS history.sources ( -- Where a run came from: a row for each of its exports, or one for its two dumps.
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  source INTEGER NOT NULL, -- From 1.
  export TEXT,
  base_path TEXT,
  diff_path TEXT,
  PRIMARY KEY (run_id, source)
);

CREATE TABLE IF NOT EXISTS history.changes ( -- The rows of a run's `diff` but for the pairs that are the same or differ only in addresses or comments.
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  source INTEGER NOT NULL,
  method_key TEXT NOT NULL, file TEXT, name TEXT, tier TEXT, status TEXT, unpaired TEXT,
  base_size INTEGER, diff_size INTEGER, size_delta INTEGER, base_perf_score REAL, diff_perf_score REAL
);
CREATE INDEX IF NOT EXISTS history.changes_by_method_key ON changes (method_key, run_id);
CREATE INDEX IF NOT EXISTS history.changes_by_run_id ON changes (run_id);

CREATE VIEW IF NOT EXISTS history.trend AS -- The runs, oldest first.
SELECT run_id, label, time, commit_id, pairs, changed, improved, regressed, base_size, diff_size, size_delta, size_pct,
       diff_size - lag(diff_size) OVER by_time AS growth, -- Of diff_size, since the run before.
       sum(size_delta) OVER by_time AS running_size_delta,
       perf_score_geomean_pct, added, added_size, removed, removed_size, unknown,
       lag(run_id) OVER by_time AS previous_run_id,
       (SELECT count(*) FROM changes c WHERE c.run_id = runs.run_id AND status = 'changed') AS really_changed
FROM runs WINDOW by_time AS (ORDER BY time, run_id) ORDER BY time, run_id;

CREATE VIEW IF NOT EXISTS history.method_history AS -- Each change of each method, oldest first.
SELECT *, diff_size - previous_size AS growth
FROM (SELECT c.method_key, c.file, c.name, c.tier, r.run_id, r.label, r.time, r.commit_id, c.status,
             c.base_size, c.diff_size, c.size_delta, c.base_perf_score, c.diff_perf_score,
             -- Its size in the run before, if that has it, else on this run's base side. So a method that stays large
             -- against a fixed base grows once.
             coalesce((SELECT iif(count(diff_size) = 1, max(diff_size), NULL) FROM changes
                       WHERE method_key = c.method_key AND run_id = r.previous_run_id AND c.status <> 'removed'),
                      c.base_size) AS previous_size
      FROM changes c JOIN trend r USING (run_id))
ORDER BY time, run_id, method_key;

CREATE VIEW IF NOT EXISTS history.method_growth AS -- When did this method grow?
SELECT method_key, file, name, tier, run_id, label, time, commit_id, previous_size, diff_size, growth
FROM method_history WHERE growth > 0 ORDER BY time, run_id, growth DESC, method_key;
