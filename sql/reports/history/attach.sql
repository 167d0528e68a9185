-- Attaches the file :export, whose tables then hide the live ones of the same names.
ATTACH iif(:export GLOB 'file:*' OR :export GLOB ':*', './', '') || :export AS export;

SELECT format('the export ''%s'' holds no comparison', :export) AS error FROM export.export_info WHERE options IS NULL;
