-- Attaches the file :output as `history`.
ATTACH iif(:output GLOB 'file:*' OR :output GLOB ':*', './', '') || :output AS history;
