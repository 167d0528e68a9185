// Without its set-up for JIT code, `perf annotate` leaves that code out. The runtime's and the system's symbols, which
// remain, then seem to hold all of the time.
#pragma once

#include "analysis/profiles/attachment.h"

// Sets lacks_jit_code, and adds the problem that says why. The arena remembers a lack of memory.
void check_for_jit_code(const Index *index, Attachments *result, Arena *kept);
