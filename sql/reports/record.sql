-- After `jitsql record`: what the folder :output now holds. All goes to standard error, since the output is the program's.
SELECT 1 FROM jit_open('base', :output) WHERE dump IS NULL;

SELECT printf('recorded %s in %s of ''%s''', jit_plural(sum(listings), 'listing'), jit_plural(count(*), 'file'), :output) AS aside
FROM jit_files('base') WHERE listings;

SELECT 'none of the code is optimised: is it a Debug build, or was the run too short?' AS aside
FROM jit_dump_traits WHERE dump = 'base' AND unoptimised = listings;

SELECT printf('%s (the table `problems` has all); the first: %s%s: %s', jit_plural(count(*) OVER (), 'problem'), file, ':' || line, message) AS aside
FROM jit_problems('base') WHERE found_by = 'index' AND kind <> 'unrecognised' LIMIT 1;
