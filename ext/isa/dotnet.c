#include "isa/dotnet.h"

#define PREFIX "CORINFO_HELP_"

const Helper helpers[] = {
    {PREFIX "RNGCHKFAIL", HELPER_FAILS_BOUNDS_CHECK},
    {PREFIX "NEW*", HELPER_ALLOCATES},
    {PREFIX "BOX*", HELPER_ALLOCATES},
    {PREFIX "READYTORUN_NEW*", HELPER_ALLOCATES},
    {PREFIX "*ASSIGN_*REF*", HELPER_IS_WRITE_BARRIER},
    {PREFIX "BULK_WRITEBARRIER", HELPER_IS_WRITE_BARRIER},
    {PREFIX "*STATIC_BASE", HELPER_INITIALISES_CLASS},
    {PREFIX "*STATIC_BASE_DYNAMICCLASS", HELPER_INITIALISES_CLASS},
    {PREFIX "CLASSINIT_*", HELPER_INITIALISES_CLASS},
    {PREFIX "INIT*CLASS", HELPER_INITIALISES_CLASS},
    {PREFIX "THROW*", HELPER_THROWS},
    {PREFIX "RETHROW", HELPER_THROWS},
    {PREFIX "OVERFLOW", HELPER_THROWS},
    {NULL, HELPER_NONE},
};

const char *const check_names[CHECK_KINDS] = {[HELPER_ALLOCATES] = "allocation",
                                              [HELPER_FAILS_BOUNDS_CHECK] = "bounds check",
                                              [HELPER_INITIALISES_CLASS] = "static-init check",
                                              [HELPER_IS_WRITE_BARRIER] = "write barrier"};

HelperKind helper_kind(Text callee) {
  if (!text_take(&callee, LITERAL(PREFIX))) return HELPER_NONE;
  const Helper *helper = helpers;
  for (; helper->pattern; helper++) {
    const char *pattern = helper->pattern + LITERAL(PREFIX).length;
    if ((*pattern == '*' || *pattern == text_at(callee, 0)) && text_matches(callee, text_of(pattern))) break;
  }
  return helper->kind;
}
