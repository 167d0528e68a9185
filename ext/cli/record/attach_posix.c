#include "cli/process.h"
#include "cli/record/record.h"

int attach_hook(const Recording *recording) {
  const char *hook = path_in(recording, recording->scratch, "hook.so");
  if (strpbrk(hook, " :"))
    return complain("LD_PRELOAD cannot name '%s': set TMPDIR to a path without blanks and colons", hook);
  int status = unpack_files(recording, "hook.so");
  if (status) return status;
  const char *own = getenv("LD_PRELOAD");
  const char *list = own ? arena_format(recording->arena, "%s:%s", own, hook).data : hook;
  return list && set_variable("LD_PRELOAD", list) ? 0 : complain("out of memory");
}
