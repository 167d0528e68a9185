// Runs the user's command with settings for both runtimes, since it may start either, at any depth.
#include <errno.h>

#include "cli/process.h"
#include "cli/record/hook/hook.h"
#include "cli/record/record.h"

static bool set_default(const char *name, const char *value) {
  return text_of(getenv(name)).length || set_variable(name, value);
}

static bool set_up_dotnet(const Recording *recording, bool is_tiered) {
  const char *methods = dotnet_patterns(recording);
  bool chooses = value_of(recording->invocation, "methods");
  return methods && (chooses ? set_variable : set_default)("DOTNET_JitDisasm", methods) &&
         set_variable("DOTNET_JitStdOutFile", path_in(recording, recording->printed, SHARED_FILE)) &&
         set_variable("DOTNET_JitDisasmDiffable", "0") &&
         set_variable("DOTNET_TieredCompilation", is_tiered ? "1" : "0") &&
         // Precompiled code is never listed.
         set_default("DOTNET_ReadyToRun", "0") &&
         // The SDK's build servers would stay, and keep these settings.
         set_default("MSBUILDDISABLENODEREUSE", "1") && set_default("UseSharedCompilation", "false");
}

// The JVM splits its options at blanks, but not between quotes of either kind, and has no escapes.
static void append_java_word(Buffer *options, const char *word) {
  buffer_append_char(options, '"');
  for (const char *c = word; *c; c++) buffer_append(options, *c == '"' ? LITERAL("\"'\"'\"") : (Text){c, 1});
  buffer_append_char(options, '"');
}

// The user's own options come after those that they may override, and before those that the recording needs. -Xbatch
// has a thread wait for its compilation, so that a short run loses none, and two runs compile with the same profile.
static bool set_up_java(const Recording *recording, bool is_tiered) {
  const char *own = getenv("JAVA_TOOL_OPTIONS");
  const char *print = java_print_options(recording);
  Buffer options = {.failed = !print};
  buffer_format(&options, "-Xbatch %s%s%s", is_tiered ? "" : "-XX:-TieredCompilation ", own ? own : "", own ? " " : "");
  buffer_format(&options, "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints %s ", print ? print : "");
  buffer_append(&options, LITERAL("-XX:+LogVMOutput -XX:-DisplayVMOutput -XX:LogFile="));
  append_java_word(&options, path_in(recording, recording->printed, "java.%p.log"));
  bool is_set = buffer_string(&options) && set_variable("JAVA_TOOL_OPTIONS", options.data);
  buffer_free(&options);
  return is_set;
}

// A JVM that cannot start says why in its log, which holds little else and is not kept.
static void repeat_java_errors(const Recording *recording) {
  enum { SMALL_LOG = 64 * 1024 };
  TextList names = {0};
  if (os_list_directory(recording->printed, recording->arena, &names) != 0) return;
  for (size_t i = 0; i < names.count; i++) {
    const char *path = path_in(recording, recording->printed, names.items[i].data);
    FileStatus status;
    Text log;
    if (os_status(path, &status) != 0 || status.size > SMALL_LOG ||
        read_whole_file(recording->arena, path, &log) != 0 || text_contains(log, LITERAL("Compiled method"))) {
      continue;
    }
    for (Text rest = text_after(log, LITERAL("<tty>")); rest.length;) {
      Text line = text_trim(text_take_line(&rest));
      if (line.length && line.data[0] != '<') complain("the JVM says: %.*s", TEXT_ARGS(line));
    }
  }
}

int record_program(const Recording *recording, int *exit_status) {
  bool is_tiered = value_of(recording->invocation, "tiered");
  int status = attach_hook(recording);
  if (status) return status;
  const char **words = words_with_list(recording->invocation, NULL, 0, "target");
  if (!set_up_dotnet(recording, is_tiered) || !set_up_java(recording, is_tiered) || !words)
    return complain("out of memory");
  int code = run_process(words, NULL, exit_status);
  if (code == ENOENT) return complain("cannot run '%s': is it installed, and on the PATH?", words[0]);
  if (code) return complain("cannot run '%s': %s", words[0], os_reason(code).text);
  if (*exit_status) repeat_java_errors(recording);
  return 0;
}
