#include "cli/process.h"
#include "cli/record/hook/hook.h"
#include "cli/record/record.h"

int attach_hook(const Recording *recording) {
  // A process has one profiler, and the user's own comes first.
  if (text_equal(text_of(getenv("CORECLR_ENABLE_PROFILING")), LITERAL("1"))) return 0;
  int status = unpack_files(recording, "hook.dll");
  if (status) return status;
  bool is_set = set_variable("CORECLR_ENABLE_PROFILING", "1") &&
                set_variable("CORECLR_PROFILER", "{6A697473-716C-4E4F-9F1D-7265636F7264}") && // the hook takes any
                set_variable("CORECLR_PROFILER_PATH_64", path_in(recording, recording->scratch, "hook.dll")) &&
                set_variable(FOLDER_VARIABLE, path_in(recording, recording->printed, ""));
  return is_set ? 0 : complain("out of memory");
}
