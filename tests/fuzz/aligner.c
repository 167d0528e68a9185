// Fuzzes pairing, normalising and aligning. A form feed parts the input into the two sides.
#include "fuzz.h"

// The pairs of which an alignment loses a line or a block, at any rung.
static const char unfaithful[] =
    "SELECT 1 FROM diff(?1, ?2) d, json_each('[\"nothing\", \"addresses\", \"registers\"]') rung "
    "WHERE d.change IS NOT NULL AND length(diff_text(d.base_id, d.diff_id, rung.value)) >= 0 AND ("
    "  (SELECT count(base_seq) || ' ' || count(diff_seq) FROM diff_lines(d.base_id, d.diff_id, rung.value)) <>"
    "  (SELECT count(*) FROM instructions WHERE method_id = d.base_id) || ' ' ||"
    "  (SELECT count(*) FROM instructions WHERE method_id = d.diff_id) OR"
    "  (SELECT count(base_block) FROM diff_blocks(d.base_id, d.diff_id)) <>"
    "  (SELECT count(*) FROM blocks WHERE method_id = d.base_id))";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static sqlite3_stmt *edits;
  static sqlite3_stmt *check;
  const uint8_t *parting = size ? memchr(bytes, '\f', size) : NULL;
  if (!parting) return 0;
  size_t length = (size_t)(parting - bytes);
  const char *base = put_file(0, bytes, length);
  const char *diff = put_file(1, parting + 1, size - length - 1);
  if (run_query(&edits, "SELECT * FROM edits(?1, ?2)", base, diff) >= 0 && run_query(&check, unfaithful, base, diff)) {
    (void)fprintf(stderr, "an alignment is unfaithful: %s\n", sqlite3_errmsg(connection()));
    abort();
  }
  return 0;
}
