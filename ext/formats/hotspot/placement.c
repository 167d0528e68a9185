#include "formats/hotspot/placement.h"

// `main code      [0x00007fe1dd400ea0,0x00007fe1dd400f60] = 192`
static void read_range(Text head, Text row, int64_t *start, int64_t *end) {
  Text rest = text_trim_start(text_after(head, row));
  if (!text_take(&rest, LITERAL("["))) return;
  *start = text_take_address(&rest);
  *end = text_take(&rest, LITERAL(",")) ? text_take_address(&rest) : UNKNOWN;
}

// The milliseconds come before the compilation's number, which may also stand alone.
static double read_uptime(const Body *body) {
  Text rest = text_after(body_head(body), LITERAL("Compiled method ("));
  text_take_until(&rest, ')');
  rest = text_trim_start(rest);
  int64_t milliseconds = text_take_integer(&rest);
  rest = text_trim_start(rest);
  return milliseconds != UNKNOWN && text_take_integer(&rest) != UNKNOWN ? (double)milliseconds / 1000 : NAN;
}

void jvm_find_placement(const Body *body, Placement *placement) {
  *placement = (Placement){UNKNOWN, UNKNOWN, NO_TEXT, read_uptime(body), .is_jitted = true};
  int64_t stubs = UNKNOWN;
  read_range(body_head(body), LITERAL(" main code "), &placement->start, &placement->end);
  read_range(body_head(body), LITERAL(" stub code "), &stubs, &placement->end);
}
