// Fuzzes the reader that FUZZ_FORMAT names. Once a file is recognised, no query on it may fail.
#include "fuzz.h"

// By id, so that a listing is parsed once for all tables.
#define OF_EACH_LISTING(table) "SELECT t.* FROM methods(?1) m CROSS JOIN " table " t USING (method_id)"

static const char *const queries[] = {
    "SELECT *, text FROM methods(?1)",
    OF_EACH_LISTING("blocks"),
    OF_EACH_LISTING("instructions"),
    OF_EACH_LISTING("operands"),
    OF_EACH_LISTING("uses"),
    OF_EACH_LISTING("edges"),
    OF_EACH_LISTING("loops"),
    OF_EACH_LISTING("sites"),
    OF_EACH_LISTING("locals"),
    OF_EACH_LISTING("samples"),
    OF_EACH_LISTING("inline_frames"),
    "SELECT * FROM unlisted_samples(?1)",
    "SELECT * FROM scores(?1)",
    "SELECT * FROM report_totals(?1)",
    "SELECT * FROM report_entries(?1)",
    "SELECT * FROM collections(?1)",
    "SELECT * FROM contexts(?1)",
    "SELECT * FROM problems(?1)",
    "SELECT p.* FROM (SELECT min(method_id) AS a, max(method_id) AS b FROM methods(?1)), diff_pair(a, b) p WHERE a",
    ("SELECT d.* FROM (SELECT min(method_id) AS a, max(method_id) AS b FROM methods(?1) HAVING count(*)),"
     " diff_batches(json_array(json_array(a, b, 3, 1), json_array(NULL, b, NULL, 0))) d"),
};

// The rows by which the quick count differs from the parser's.
static const char miscounted[] =
    "SELECT mnemonic, count(*), count(DISTINCT method_id) FROM instructions(?1) GROUP BY 1 "
    "EXCEPT SELECT mnemonic, instructions, methods FROM mnemonic_counts(?1) "
    "UNION ALL SELECT 1, 2, 3 WHERE (SELECT count(*) FROM instructions(?1)) <>"
    "  (SELECT total(instructions) FROM mnemonic_counts(?1))";

enum { QUERIES = sizeof queries / sizeof *queries };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static sqlite3_stmt *recognition;
  static sqlite3_stmt *recount;
  static sqlite3_stmt *statements[QUERIES];
  const char *path = put_file(0, bytes, size);
  if (run_query(&recognition, "SELECT 1 FROM files(?1) WHERE format = ?2", path, getenv("FUZZ_FORMAT")) < 1) return 0;
  for (size_t i = 0; i < QUERIES; i++) {
    if (run_query(&statements[i], queries[i], path, NULL) >= 0) continue;
    (void)fprintf(stderr, "%s: %s\n", queries[i], sqlite3_errmsg(connection()));
    abort();
  }
  if (run_query(&recount, miscounted, path, NULL)) {
    (void)fprintf(stderr, "the mnemonics are miscounted: %s\n", sqlite3_errmsg(connection()));
    abort();
  }
  return 0;
}
