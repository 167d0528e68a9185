// `jitsql record`: makes a dump, of a program as it runs or of all of a library.
#include "cli/record/record.h"

static int check_flags(const Invocation *invocation) {
  if (!text_of(value_of(invocation, "output")).length) return complain("record needs a folder to write: -o DIR");
  if (!value_of(invocation, "target"))
    return complain("record needs a library, or -- and a command; try 'jitsql record --help'");
  if (invocation->has_double_dash && value_of(invocation, "instantiate"))
    return complain("--instantiate is for a library; a program makes its own instances");
  if (!invocation->has_double_dash && value_of(invocation, "tiered"))
    return complain("--tiered is for a command, after --; a library's code does not run, and so has no tiers");
  const char *pattern;
  for (size_t i = 0; (pattern = nth_value_of(invocation, "methods", i)) != NULL; i++) {
    if (!text_trim(text_of(pattern)).length) return complain("--methods needs a pattern");
  }
  return 0;
}

static void explain_nothing(const Invocation *invocation) {
  const char *cause = !invocation->has_double_dash ? "the library has no method that could be compiled"
                                                   : "the command started no .NET (8 or later) or HotSpot process that "
                                                     "compiled a method; a JVM compiles only what runs often";
  complain("nothing was recorded: %s%s",
           value_of(invocation, "methods") ? "no method matches --methods, in which case counts, or " : "", cause);
}

static int record(Recording *recording) {
  Invocation *invocation = recording->invocation;
  int exit_status = 0;
  size_t files = 0;
  int status = scratch_create(recording);
  if (!status)
    status = invocation->has_double_dash ? record_program(recording, &exit_status) : record_libraries(recording);
  if (!status) status = folder_replace(recording, &files);
  if (!status && files) status = run_script(invocation, "record.sql");
  if (!status && !files) explain_nothing(invocation);
  if (!status && !files && !invocation->has_double_dash) status = EXIT_USAGE;
  return exit_status ? exit_status : status;
}

static int run_record(Invocation *invocation) {
  Recording recording = {invocation, &invocation->arena, .folder = value_of(invocation, "output")};
  int status = check_flags(invocation);
  if (!status) status = folder_check(&recording);
  if (status) return status;
  catch_stop_signals(invocation->db);
  status = record(&recording);
  scratch_remove(&recording);
  release_stop_signals();
  return status;
}

// clang-format off
const Command record_command = {"record", "Make a dump, of a .NET library or of a .NET or Java program as it runs.", {
  {"target", PARAMETER_OPERANDS, .doc = "LIB.dll, to compile all of it; or -- and a command to run, whose exit status is passed on"},
  {"output", PARAMETER_TEXT, .letter = 'o', .doc = "the folder; an earlier recording in it is replaced, and nothing else"},
  {"methods", PARAMETER_LIST, .letter = 'm', .doc = "a part of a class's or method's name, or of Class:Method, in its own case; may be repeated"},
  {"tiered", PARAMETER_SWITCH, .doc = "leave tiered compilation on, and list every tier"},
  {"instantiate", PARAMETER_LIST, .doc = "a type to compile a library's generics over; may be repeated; int and a class by default"},
}, run_record};
// clang-format on
