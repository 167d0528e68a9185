#include "cli/process.h"
#include "cli/record/record.h"

static bool add_to_list(const Recording *recording, const char *name, const char *item) {
  const char *own = getenv(name);
  const char *list = own ? arena_format(recording->arena, "%s:%s", own, item).data : item;
  return list && set_variable(name, list);
}

int attach_hook(const Recording *recording) {
  const char *hook = path_in(recording, recording->scratch, "hook.so");
  if (strpbrk(hook, " :"))
    return complain("LD_PRELOAD cannot name '%s': set TMPDIR to a path without blanks and colons", hook);
  int status = unpack_files(recording, "hook.so");
  if (status) return status;
  // A program that is built with AddressSanitizer would not start with another library before its own.
  bool is_set =
      add_to_list(recording, "LD_PRELOAD", hook) && add_to_list(recording, "ASAN_OPTIONS", "verify_asan_link_order=0");
  return is_set ? 0 : complain("out of memory");
}
