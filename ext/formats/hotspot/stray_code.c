// Code behind a column that no JVM prints. At either end of a listing only its address tells it from other output:
// it runs on from the listing's code, or into it. It then stays in the listing, where a diff sees it.
#include "formats/hotspot/log.h"

bool stray_runs_on(int64_t from, int64_t to) {
  enum { FARTHEST_NEXT = 64 };
  return from != UNKNOWN && (uint64_t)to - (uint64_t)from <= FARTHEST_NEXT;
}

bool stray_is_pending(const Log *log) {
  enum { MOST_LINES_BETWEEN = 200 };
  const StrayCode *stray = &log->stray;
  return stray->last_line && stray->restored == log->restored && log->line - stray->last_line <= MOST_LINES_BETWEEN;
}

void stray_remember(Log *log, uint64_t offset, int64_t address) {
  StrayCode *stray = &log->stray;
  if (!stray_is_pending(log) || !stray_runs_on(stray->last_address, address))
    *stray = (StrayCode){.restored = log->restored, .start = offset, .first_line = log->line, .first_address = address};
  stray->last_line = log->line;
  stray->last_address = address;
}

int64_t stray_adopt(Log *log, Draft *draft, int64_t address) {
  const StrayCode *stray = &log->stray;
  bool leads_here = stray_is_pending(log) && stray_runs_on(stray->last_address, address);
  log->stray.last_line = 0;
  if (!leads_here) return address;
  draft->code = MIN_OF(draft->code, stray->start);
  draft->start = MIN_OF(draft->start, stray->start);
  draft->line = MIN_OF(draft->line, stray->first_line);
  return stray->first_address;
}
