-- Writes the open dumps to the file :output, at :detail.
SELECT format('Wrote %s: %,d listings and %d views at detail ''%s'', %.1f MB. Its table start_here has queries to begin with.', path, listings, views, detail, bytes / 1e6)
       || iif(omitted_views, format(' omitted_views names the %d views left out.', omitted_views), '')
FROM jit_export(:output, :detail);
