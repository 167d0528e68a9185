// Builds the C# program in driver/ with the user's SDK, and has it compile each library.
#include <errno.h>

#include "cli/process.h"
#include "cli/record/record.h"

#define NEEDS_SDK "recording a library needs the .NET SDK, version 8 or later"

static int require_library(const char *path) {
  FileStatus status;
  if (!text_is_one_of(text_of(path), "*.dll *.DLL *.exe *.EXE"))
    return complain("'%s' is no .dll; to run a program, put -- before its command", path);
  int code = os_status(path, &status);
  if (code) return complain("cannot read '%s': %s", path, os_reason(code).text);
  return status.kind == FILE_REGULAR ? 0 : complain("cannot read '%s': it is not a file", path);
}

static void repeat_output(const Recording *recording, const char *path) {
  Text rest;
  if (read_whole_file(recording->arena, path, &rest) != 0) return;
  while (rest.length) {
    Text line = text_trim(text_take_line(&rest));
    if (line.length) complain("dotnet says: %.*s", (int)line.length, line.data);
  }
}

// It runs in the user's directory, whose global.json chooses the SDK. The folders above the driver's are anyone's, so
// nothing is taken from them.
static int build_driver(const Recording *recording) {
  int status = unpack_files(recording, "driver/");
  if (status) return status;
  const char *output = path_in(recording, recording->scratch, "build.txt");
  // clang-format off
  const char *words[] = {"dotnet", "msbuild", path_in(recording, recording->scratch, "Driver.csproj"),
                         "-restore", "-nologo", "-verbosity:quiet", "-nodeReuse:false", "-noAutoResponse",
                         "-p:Configuration=Release;Platform=AnyCPU;RuntimeIdentifier=;OutDir=built/",
                         "-p:ImportDirectoryBuildProps=false;ImportDirectoryBuildTargets=false;ImportDirectoryPackagesProps=false",
                         "-p:DiscoverEditorConfigFiles=false;DiscoverGlobalAnalyzerConfigFiles=false", NULL};
  // clang-format on
  // Left alone, the SDK goes to the network for these.
  if (!set_variable("DOTNET_CLI_TELEMETRY_OPTOUT", "1") ||
      !set_variable("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1") || !set_variable("DOTNET_NOLOGO", "1")) {
    return complain("out of memory");
  }
  int code = run_process(words, output, &status);
  if (code == ENOENT) return complain(NEEDS_SDK ", and there is no dotnet on the PATH");
  if (code) return complain("cannot run dotnet: %s", os_reason(code).text);
  if (!status) return 0;
  repeat_output(recording, output);
  return complain(NEEDS_SDK ", and dotnet could not build the driver");
}

static int run_driver(const Recording *recording, const char *library) {
  const char *methods = dotnet_patterns(recording);
  const char *start[] = {"dotnet", path_in(recording, recording->scratch, "built/jitsql-driver.dll"), library,
                         recording->printed, methods};
  const char **words = words_with_list(recording->invocation, start, COUNT_OF(start), "instantiate");
  if (!methods || !words) return complain("out of memory");
  int status = 0;
  int code = run_process(words, NULL, &status);
  if (code) return complain("cannot run dotnet: %s", os_reason(code).text);
  if (status && status != EXIT_USAGE)
    return complain("cannot record '%s': dotnet ended with status %d", library, status);
  return status;
}

int record_libraries(const Recording *recording) {
  const Invocation *invocation = recording->invocation;
  const char *library;
  int status = 0;
  for (size_t i = 0; !status && (library = nth_value_of(invocation, "target", i)) != NULL; i++)
    status = require_library(library);
  if (!status) status = build_driver(recording);
  for (size_t i = 0; !status && (library = nth_value_of(invocation, "target", i)) != NULL; i++)
    status = run_driver(recording, library);
  return status;
}
