#include "isa/jvm.h"

#include "isa/x86/x86.h"

// A stub's name, without what each version of HotSpot puts around it. Unknown for anything else.
static Text stub_name(Text callee) {
  if (text_take(&callee, LITERAL("C1 Runtime ")) || text_take(&callee, LITERAL("C2 Runtime ")) ||
      text_take(&callee, LITERAL("Shared Runtime ")))
    return callee;
  if (text_ends(callee, LITERAL(" Runtime1 stub"))) return callee;
  return text_ends(callee, LITERAL("_Java")) && text_take(&callee, LITERAL("_")) ? callee : NO_TEXT;
}

bool jvm_never_returns(Text callee) {
  Text stub = stub_name(callee);
  if (stub.data) return text_is_one_of(stub, "throw_* rethrow* unwind_exception* predicate_failed_trap*");
  return text_equal(callee, LITERAL("UncommonTrapBlob"));
}

bool is_jvm_slow_path(Text callee) {
  Text stub = stub_name(callee);
  if (text_equal(callee, LITERAL(JVM_PRE_BARRIER))) return true;
  if (stub.data)
    return text_is_one_of(stub, "*new_* counter_overflow* *_patching* *monitor* deoptimize* slow_subtype_check*");
  return text_is_one_of(callee, "g1_*_barrier_slow* G1BarrierSetRuntime::write_ref_field_* ZBarrierSetRuntime::* "
                                "XBarrierSetRuntime::* ShenandoahRuntime::* *method_entry_barrier* "
                                "SharedRuntime::complete_monitor_*");
}

// The second argument, on Linux or on Windows.
static bool holds_trap_request(const Body *body, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER) return false;
  return body->arch == ARCH_ARM64 ? operand->reg.family == 1 : operand->reg.family == RSI || operand->reg.family == RDX;
}

// The request is ~(reason << 3 | action), as deoptimization.hpp makes it. Spills may lie between it and the call.
static int64_t reason_of_trap(const Body *body, size_t index) {
  enum { ACTION_BITS = 3, LARGEST_REQUEST = 255, FARTHEST = 64 };
  for (size_t i = index; i-- > 0 && index - i <= FARTHEST && !is_transfer(body->meanings[i].category);) {
    const Decoded *decoded = body_decoded(body, i);
    const Operand *number = find_operand(decoded, OPERAND_IMMEDIATE);
    if (!number || !number->has_value || !holds_trap_request(body, decoded->operands)) continue;
    bool is_inverted = text_equal(body->instructions.items[i].mnemonic, LITERAL("movn"));
    uint32_t request = is_inverted ? (uint32_t)number->value : ~(uint32_t)number->value;
    if (request <= LARGEST_REQUEST) return request >> ACTION_BITS;
  }
  return UNKNOWN;
}

Text name_of_trap(const Body *body, size_t index) {
  switch (reason_of_trap(body, index)) {
  case 1: return LITERAL("UncommonTrapBlob(null_check)");
  case 3: return LITERAL("UncommonTrapBlob(range_check)");
  case 4: return LITERAL("UncommonTrapBlob(class_check)");
  case 5: return LITERAL("UncommonTrapBlob(array_check)");
  default: return body->meanings[index].callee;
  }
}

bool jvm_handles_null(const Body *body, size_t call) {
  Text callee = body->meanings[call].callee;
  if (is_uncommon_trap(body, call)) return true;
  return text_starts(stub_name(callee), LITERAL("throw_null_pointer_exception"));
}

SiteKind check_that_throws(const Body *body, size_t index, Text *name) {
  static const struct {
    Text name;
    SiteKind kind;
  } exceptions[] = {{TEXT_INIT("ArrayIndexOutOfBoundsException"), SITE_BOUNDS_CHECK},
                    {TEXT_INIT("NullPointerException"), SITE_NULL_CHECK},
                    {TEXT_INIT("ClassCastException"), SITE_CAST},
                    {TEXT_INIT("ArrayStoreException"), SITE_COVARIANCE_CHECK}};
  Text relocation = body_relocation(body, index);
  if (!text_take(&relocation, LITERAL("{oop(a 'java/lang/"))) return SITE_KINDS;
  *name = text_take_until(&relocation, '\'');
  for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
    if (text_equal(*name, exceptions[i].name)) return exceptions[i].kind;
  }
  return SITE_KINDS;
}

SiteKind find_commented_site(const Body *body, size_t index, Text *detail) {
  const Meaning *meaning = &body->meanings[index];
  Text relocation = body_relocation(body, index);
  // A division is an implicit exception too. An access that C1 has yet to patch in is a jump.
  bool divides = meaning->category == CATEGORY_ARITHMETIC && !meaning->reads_memory;
  if (has_implicit_exception(body, index) && !divides) {
    *detail = LITERAL("implicit");
    return SITE_NULL_CHECK;
  }
  bool is_at_return = text_equal(relocation, LITERAL("{poll_return}"));
  if (!is_at_return && !text_equal(relocation, LITERAL("{poll}"))) return SITE_KINDS;
  *detail = is_at_return ? LITERAL("at return") : LITERAL("safepoint");
  return SITE_POLL;
}
