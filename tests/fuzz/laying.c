// Fuzzes the laying of `perf script` on listings. A form feed parts the input into the two files of one dump.
#include "fuzz.h"

// The events whose samples, laid and unlisted, are not the whole profile; and samples on no instruction.
static const char unaccounted[] =
    "SELECT 1 FROM (SELECT event, profile_pct FROM unlisted_samples(?1) UNION ALL"
    "               SELECT event, profile_pct FROM samples(?1) JOIN methods(?1) USING (method_id)"
    "               WHERE format IN ('objdump', 'hotspot')) "
    "WHERE (SELECT group_concat(format) FROM files(?1)) IN ('objdump,perf-script', 'hotspot,perf-script')"
    "  AND NOT EXISTS (SELECT 1 FROM methods(?1) WHERE format = 'perfasm')"
    "GROUP BY event HAVING total(profile_pct) > 0 AND abs(total(profile_pct) - 100) > 0.001 "
    "UNION ALL SELECT 1 FROM samples(?1) s "
    "WHERE NOT EXISTS (SELECT 1 FROM instructions(?1) WHERE method_id = s.method_id AND seq = s.seq)";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static sqlite3_stmt *problems;
  static sqlite3_stmt *check;
  const uint8_t *parting = size ? memchr(bytes, '\f', size) : NULL;
  if (!parting) return 0;
  size_t length = (size_t)(parting - bytes);
  char both[PATH_SIZE];
  (void)snprintf(both, sizeof both, "%s", put_file(0, bytes, length));
  put_file(1, parting + 1, size - length - 1);
  both[strlen(both) - 1] = '*';
  if (run_query(&problems, "SELECT * FROM problems(?1)", both, NULL) >= 0 &&
      run_query(&check, unaccounted, both, NULL)) {
    (void)fprintf(stderr, "samples are lost or counted twice: %s\n", sqlite3_errmsg(connection()));
    abort();
  }
  return 0;
}
