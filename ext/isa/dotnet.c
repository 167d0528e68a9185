#include "isa/dotnet.h"

#define PREFIX "CORINFO_HELP_"

bool is_dotnet_helper(Text callee) {
  return text_starts(callee, LITERAL(PREFIX));
}

// The JIT puts a trap after a call of any other method that it knows not to return.
bool dotnet_never_returns(Text callee) {
  return text_take(&callee, LITERAL(PREFIX)) && text_is_one_of(callee, "RNGCHKFAIL THROW* RETHROW OVERFLOW");
}

bool is_dotnet_slow_path(Text callee) {
  return text_take(&callee, LITERAL(PREFIX)) && text_is_one_of(callee, "POLL_GC STOP_FOR_GC PATCHPOINT");
}

#define RENAMED(old, current)                                                                                          \
  { TEXT_INIT(PREFIX old), TEXT_INIT(PREFIX current) }

// No two names of one version may lead to the same name, or a change between them would be hidden.
static const struct {
  Text old, current;
} renamed_helpers[] = {
    // In .NET 9.
    RENAMED("GETSHARED_GCSTATIC_BASE", "GET_GCSTATIC_BASE"),
    RENAMED("GETSHARED_NONGCSTATIC_BASE", "GET_NONGCSTATIC_BASE"),
    RENAMED("GETSHARED_GCSTATIC_BASE_NOCTOR", "GET_GCSTATIC_BASE_NOCTOR"),
    RENAMED("GETSHARED_NONGCSTATIC_BASE_NOCTOR", "GET_NONGCSTATIC_BASE_NOCTOR"),
    RENAMED("GETSHARED_GCTHREADSTATIC_BASE", "GET_GCTHREADSTATIC_BASE"),
    RENAMED("GETSHARED_NONGCTHREADSTATIC_BASE", "GET_NONGCTHREADSTATIC_BASE"),
    RENAMED("GETSHARED_GCTHREADSTATIC_BASE_NOCTOR", "GET_GCTHREADSTATIC_BASE_NOCTOR"),
    RENAMED("GETSHARED_NONGCTHREADSTATIC_BASE_NOCTOR", "GET_NONGCTHREADSTATIC_BASE_NOCTOR"),
    RENAMED("GETSHARED_GCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED", "GETDYNAMIC_GCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED"),
    RENAMED("GETSHARED_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED", "GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED"),
    // In .NET 10.
    RENAMED("NEWARR_1_OBJ", "NEWARR_1_PTR"),
};

Text current_helper_name(Text callee) {
  if (!text_starts(callee, LITERAL(PREFIX))) return callee;
  for (size_t i = 0; i < COUNT_OF(renamed_helpers); i++) {
    if (text_equal(callee, renamed_helpers[i].old)) return renamed_helpers[i].current;
  }
  return callee;
}

bool is_cookie_failure(Text callee) {
  return text_equal(callee, LITERAL(PREFIX "FAIL_FAST")) || text_ends(callee, LITERAL("JIT_FailFast"));
}

bool takes_handle_first(Text callee) {
  return text_take(&callee, LITERAL(PREFIX)) &&
         text_is_one_of(callee, "NEW* BOX* UNBOX* ISINSTANCEOF* CHKCAST* GET*STATIC_BASE GET*STATIC_BASE_NOCTOR "
                                "*DYNAMICCLASS INITCLASS TYPEHANDLE_TO_* METHODDESC_TO_* FIELDDESC_TO_*");
}

// Any other class might be a struct that holds a `long`, as TimeSpan does.
static bool is_no_wide_number(Text type) {
  return text_is_one_of(type, "System.String System.Object System.Type System.RuntimeType System.__Canon *[] ref byref "
                              "*ByRef int uint short ushort byte ubyte sbyte char bool Int32 UInt32 Boolean Char Byte");
}

bool takes_no_wide_number(Text callee) {
  if (takes_handle_first(callee)) return !text_contains(callee, LITERAL("NEWARR")); // whose length may be wide
  if (text_take(&callee, LITERAL(PREFIX))) {
    return text_is_one_of(callee, "*ASSIGN_* ARRADDR_ST STRCNS RUNTIMEHANDLE_* VIRTUAL_FUNC_PTR MON_* *PROFILE32 "
                                  "CLASSPROFILE64 COUNTPROFILE64 DELEGATEPROFILE64 VTABLEPROFILE64 THROW");
  }
  // .NET writes one colon or a dot before the member. C++ may have a `long` behind any name.
  if (!text_find_char(callee, '(') || text_contains(callee, LITERAL("::"))) return false;
  if (text_starts(callee, LITERAL("("))) text_take_until(&callee, ')');
  text_take_until(&callee, '(');
  for (Text parameters = text_take_until(&callee, ')'); parameters.length;) {
    if (!is_no_wide_number(text_trim(text_take_until(&parameters, ',')))) return false;
  }
  return true;
}
