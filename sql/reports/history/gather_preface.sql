-- After gather.sql: the caveats of that part of the run.
INSERT INTO new_preface SELECT kind, line FROM preface;
