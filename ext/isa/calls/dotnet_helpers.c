// The helpers of .NET that have conventions of their own.
#include "isa/calls/calls.h"

// For a helper that is written in assembly, and leaves all other registers alone.
static void touch_only(const Body *body, Convention *call, uint64_t arguments, uint64_t results, uint64_t scratch) {
  call->arguments = SET(arguments);
  call->results = call->returned = SET(results);
  call->clobbered = (Families){{results | scratch | (is_arm64(body) ? BIT(LINK_REGISTER) : 0), FLAGS}};
  call->overwritten = call->clobbered;
  call->preserved = families_without(all_families(body), call->clobbered);
  call->half_preserved = SET(0);
}

static void spare(Convention *call, Families registers) {
  call->clobbered = call->overwritten = families_without(call->clobbered, registers);
  call->results = call->returned = SET(0);
}

// As the JIT's targetamd64.h and targetarm64.h have them.
void adapt_to_helper(const Body *body, Text name, Convention *call) {
  bool is_arm = is_arm64(body);
  uint64_t barrier_scratch = BIT(12) | RANGE(15, 17);
  if (!text_is_one_of(name, FLOAT_HELPERS)) call->returned = first_result(body);
  if (text_equal(name, LITERAL("ASSIGN_BYREF"))) {
    uint64_t pointers = is_arm ? RANGE(13, 14) : RANGE(RSI, RDI);
    touch_only(body, call, pointers, pointers, is_arm ? barrier_scratch : RANGE(RAX, RCX));
  } else if (text_is_one_of(name, "ASSIGN_REF CHECKED_ASSIGN_REF")) {
    uint64_t unix_pair = families_have(&call->arguments, RDI) ? RANGE(RSI, RDI) : 0;
    uint64_t windows_pair = families_have(&call->clobbered, RDI) ? 0 : RANGE(RCX, RDX);
    if (is_arm) touch_only(body, call, RANGE(14, 15), BIT(14), barrier_scratch);
    if (!is_arm) call->arguments = SET(unix_pair | windows_pair);
    if (!is_arm) call->results = call->returned = SET(0);
  } else if (!is_arm && text_equal(name, LITERAL("STACK_PROBE"))) {
    touch_only(body, call, BIT(11), 0, families_have(&call->preserved, RDI) ? BIT(RAX) : 0);
  } else if (text_starts(name, LITERAL("PROF_FCN_"))) {
    spare(call, families_union(call->arguments, call->results));
    call->arguments = families_union(call->arguments, SET(is_arm ? RANGE(10, 11) : RANGE(14, 15)));
  } else if (text_equal(name, LITERAL("STOP_FOR_GC"))) {
    spare(call, call->results);
    call->arguments = SET(0);
  } else if (text_equal(name, LITERAL("VALIDATE_INDIRECT_CALL"))) {
    spare(call, SET((is_arm ? RANGE(0, 8) | BIT(15) : BIT(RCX) | BIT(10)) | VECTORS(0, 31)));
    call->arguments = SET(is_arm ? BIT(15) : BIT(RCX));
  } else if (text_equal(name, LITERAL("DISPATCH_INDIRECT_CALL"))) {
    call->returned = call->results;
    call->arguments = families_union(call->arguments, SET(is_arm ? BIT(9) | BIT(11) : BIT(RAX) | BIT(11)));
  } else if (text_equal(name, LITERAL("PINVOKE_CALLI"))) {
    call->returned = call->results;
    call->arguments = families_union(call->arguments, call->hidden);
  } else if (text_is_one_of(name, "RNGCHKFAIL OVERFLOW THROWDIVZERO THROWNULLREF RETHROW FAIL_FAST POLL_GC")) {
    call->arguments = SET(0);
  }
}
