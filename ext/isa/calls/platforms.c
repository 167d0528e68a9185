// The platforms' conventions, and how a call may depart from them.
#include "isa/calls/calls.h"

static const Convention system_v = {
    .arguments = {{BIT(RDI) | BIT(RSI) | BIT(RDX) | BIT(RCX) | RANGE(8, 11) | VECTORS(0, 7)}},
    .results = {{BIT(RAX) | BIT(RDX) | VECTORS(0, 1)}},
    .clobbered = {{RANGE(RAX, RDX) | RANGE(RSI, 11) | RANGE(16, 31) | VECTORS(0, 31), X64_OTHERS}},
    .preserved = {{RANGE(RBX, RBP) | RANGE(12, 15)}},
    .pinned = {{BIT(RSP)}},
    .hidden = {{RANGE(10, 11)}}};

static const Convention windows_x64 = {
    .arguments = {{RANGE(RCX, RDX) | RANGE(8, 11) | VECTORS(0, 3)}},
    .results = {{BIT(RAX) | VECTORS(0, 0)}},
    .clobbered = {{RANGE(RAX, RDX) | RANGE(8, 11) | RANGE(16, 31) | VECTORS(0, 5) | VECTORS(16, 31), X64_OTHERS}},
    .preserved = {{RANGE(RBX, RDI) | RANGE(12, 15) | VECTORS(6, 15)}},
    .half_preserved = {{VECTORS(6, 15)}},
    .pinned = {{BIT(RSP)}},
    .hidden = {{RANGE(10, 11)}}};

static const Convention arm64 = {
    .arguments = {{RANGE(0, 15) | VECTORS(0, 7)}},
    .results = {{RANGE(0, 1) | VECTORS(0, 3)}},
    .clobbered = {{RANGE(0, 17) | BIT(LINK_REGISTER) | VECTORS(0, 7) | VECTORS(16, 31), ARM64_OTHERS}},
    .preserved = {{RANGE(19, FRAME_REGISTER) | BIT(STACK_REGISTER) | VECTORS(8, 15)}},
    .half_preserved = {{VECTORS(8, 15)}},
    .pinned = {{BIT(STACK_REGISTER)}},
    .hidden = {{RANGE(9, 15)}}};

// Java code saves only the frame pointer, where a caller may keep a variable. r15 and x28 hold the thread, r12 and x27
// the heap's base, and p7 is all true. An inline cache comes in rax or x9, and a method in rbx or x12.
static const Convention java_x64 = {
    .arguments = {{RANGE(RAX, RBX) | RANGE(RBP, 9) | VECTORS(0, 7)}},
    .results = {{BIT(RAX) | VECTORS(0, 0)}},
    .clobbered = {{RANGE(RAX, RBX) | RANGE(RSI, 11) | RANGE(13, 14) | RANGE(16, 31) | VECTORS(0, 31), X64_OTHERS}},
    .preserved = {{RANGE(RSP, RBP) | BIT(12) | BIT(15)}},
    .pinned = {{BIT(RSP) | BIT(12) | BIT(15)}},
    .hidden = {{BIT(RAX) | BIT(RBX)}}};

static const Convention java_arm64 = {
    .arguments = {{RANGE(0, 7) | BIT(9) | BIT(12) | BIT(FRAME_REGISTER) | VECTORS(0, 7)}},
    .results = {{BIT(0) | VECTORS(0, 0)}},
    .clobbered = {{RANGE(0, 26) | BIT(LINK_REGISTER) | VECTORS(0, 31), ARM64_OTHERS & ~BIT(7)}},
    .preserved = {{RANGE(27, FRAME_REGISTER) | BIT(STACK_REGISTER)}},
    .pinned = {{RANGE(27, 28) | BIT(STACK_REGISTER)}},
    .hidden = {{BIT(9) | BIT(12)}}};

Families all_families(const Body *body) {
  uint64_t x87_and_mmx = RANGE(FAMILY_X87 - FIRST_MASK, FIRST_CONTROL - 1 - FIRST_MASK);
  uint64_t first_fault = BIT(FIRST_FAULT_REGISTER - FIRST_MASK);
  return (Families){{UINT64_MAX, is_arm64(body) ? ARM64_OTHERS | first_fault : X64_OTHERS | x87_and_mmx}};
}

// Where a runtime-async method returns its continuation.
static Families continuation(const Body *body) {
  return SET(is_arm64(body) ? BIT(2) : BIT(RCX));
}

static Convention x64_convention(const Body *body) {
  Text os = listing_tag(body->listing, TAG_OS);
  if (text_equal(os, LITERAL("Windows"))) return windows_x64;
  Convention convention = system_v;
  if (body->runtime == RUNTIME_NATIVE) {
    families_add(&convention.arguments, RAX); // the number of vectors, for a variadic function
    families_add(&convention.results, FAMILY_X87);
    families_add(&convention.clobbered, FAMILY_X87);
  } else if (!os.data) {
    Families kept_on_windows = families_without(windows_x64.preserved, system_v.preserved);
    convention.results = families_union(convention.results, kept_on_windows);
    convention.clobbered = windows_x64.clobbered;
  }
  return convention;
}

bool has_convention(const Body *body) {
  return body->arch == ARCH_X64 || body->arch == ARCH_UNKNOWN || is_arm64(body);
}

Convention convention_of(const Body *body) {
  Convention convention = is_arm64(body) ? arm64 : x64_convention(body);
  if (body->runtime == RUNTIME_JVM) {
    convention = is_arm64(body) ? java_arm64 : java_x64;
  } else if (is_arm64(body) && text_is_one_of(listing_tag(body->listing, TAG_OS), "Windows Apple MacOS")) {
    families_add(&convention.pinned, 18);
    families_add(&convention.preserved, 18);
  }
  convention.returned = families_common(convention.results, convention.clobbered);
  families_add(&convention.frame_pointer, is_arm64(body) ? FRAME_REGISTER : RBP);
  convention.overwritten = convention.clobbered;
  // A funclet returns an address or a filter's verdict, whatever the method's type.
  Families typed = results_by_type(body, listing_name(body->listing), convention.results);
  convention.results = families_union(typed, first_result(body));
  if (text_contains(body_head(body), LITERAL("\n; async")))
    convention.results = families_union(convention.results, continuation(body));
  return convention;
}

// The register of a last operand `r11` or `[r11]`. With an offset it points at a table or an object, not at a cell.
static Families plain_source(const Decoded *decoded) {
  Families source = {{0}};
  const Operand *last = decoded->operand_count ? &decoded->operands[decoded->operand_count - 1] : NULL;
  if (last && !last->value && !last->scale) families_add(&source, last->reg.family);
  return source;
}

// A stub's argument is set just before the call, and then serves at most as the cell that holds the call's target.
static Families hidden_arguments(const Body *body, size_t index, Families hidden) {
  enum { FARTHEST = 64 };
  const Decoded *call = body_decoded(body, index);
  Families target = plain_source(call);
  Families passed = find_operand(call, OPERAND_MEMORY) ? families_common(hidden, target) : SET(0);
  hidden = families_without(hidden, call->reads);
  for (size_t i = index; i-- > 0 && !families_are_empty(hidden);) {
    Category category = body->meanings[i].category;
    if (is_transfer(category) || category == CATEGORY_RETURN) break;
    const Decoded *decoded = body_decoded(body, i);
    if (!decoded->has_effects || index - i > FARTHEST) return families_union(passed, hidden);
    bool finds_target = category == CATEGORY_MOVE && families_meet(decoded->writes, target);
    passed = families_union(passed, families_common(hidden, finds_target ? plain_source(decoded) : SET(0)));
    passed = families_union(passed, families_common(hidden, decoded->writes));
    hidden = families_without(hidden, families_union(decoded->reads, decoded->writes));
    target = families_without(target, decoded->writes);
  }
  return passed;
}

// C2 calls a C function through a register, or where it is in reach by its full name.
static bool is_c2_leaf_call(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  return body->listing->traits->optimized == 1 && meaning->category == CATEGORY_CALL &&
         ((meaning->traits & TRAIT_INDIRECT) || text_matches(meaning->callee, LITERAL("*::*(*)")));
}

// HotSpot's stubs each have their own way, and most save every register.
static void adapt_to_stub(const Body *body, size_t index, Convention *call) {
  Text callee = body->meanings[index].callee;
  if (body->meanings[index].category == CATEGORY_JUMP && text_equal(callee, LITERAL("SafepointBlob"))) {
    call->arguments = call->results; // the poll of a return
  } else if (is_uncommon_trap(body, index)) {
    call->arguments = families_union(call->frame_pointer, SET(is_arm64(body) ? BIT(1) : BIT(RSI))); // its reason
  } else if (text_is_one_of(body_relocation(body, index), "{runtime_call*C2*Runtime* {runtime_call*_Java}")) {
    // C2 compiles these itself, with Java's convention. An allocation takes a class, and perhaps a length.
    uint64_t taken = is_arm64(body) ? BIT(1) : BIT(RSI);
    if (text_contains(callee, LITERAL("new_array"))) taken |= is_arm64(body) ? BIT(2) : BIT(RDX);
    if (text_is_one_of(callee, "*new_instance* *new_array*"))
      call->arguments = families_union(call->frame_pointer, SET(taken));
  } else if (is_c2_leaf_call(body, index)) {
    call->arguments = families_union(call->arguments, SET(VECTORS(0, 31)));
    call->overwritten = (Families){{0, FLAGS}};
  } else {
    call->arguments = families_without(SET(UINT64_MAX), call->pinned);
    call->overwritten = (Families){{0, FLAGS}};
  }
}

// A C compiler that sees the callee keeps values in the registers that it leaves alone, and a callee without a name
// may be any helper: with x14 it is a write barrier.
static void doubt_clobbers(const Body *body, Convention *call) {
  bool may_be_barrier = is_arm64(body) && families_meet(call->arguments, SET(RANGE(13, 15)));
  call->overwritten = (Families){{may_be_barrier ? 0 : first_result(body).bits[0] | VECTORS(0, 0), FLAGS}};
}

Convention convention_of_call(const Body *body, const Convention *usual, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  Text callee = meaning->callee;
  Convention call = *usual;
  call.results = usual->returned;
  call.arguments =
      families_union(families_without(usual->arguments, usual->hidden), hidden_arguments(body, index, usual->hidden));
  if (body->runtime == RUNTIME_JVM) {
    if (!(meaning->traits & TRAIT_CALLS_JAVA)) adapt_to_stub(body, index, &call);
  } else if (text_take(&callee, LITERAL(HELPER))) {
    adapt_to_helper(body, callee, &call);
  } else {
    call.returned = results_by_type(body, callee, call.results);
    if (returns_nothing(body, callee)) call.returned = SET(is_arm64(body) ? 0 : BIT(RAX));
    if (body->runtime == RUNTIME_DOTNET) call.results = families_union(call.results, continuation(body));
    if (body->runtime == RUNTIME_NATIVE || (!callee.data && body->syntax != SYNTAX_RYUJIT)) doubt_clobbers(body, &call);
  }
  bool calls_finally = meaning->category == CATEGORY_CALL && meaning->target.block != UNKNOWN;
  if (calls_finally) call.arguments = families_union(call.arguments, usual->frame_pointer);
  if (meaning->category != CATEGORY_CALL && is_arm64(body)) families_add(&call.arguments, LINK_REGISTER);
  return call;
}

Families results_passed_on(const Body *body, size_t index, Families held, Families returned) {
  if (!is_arm64(body)) {
    // rdx is the third argument where it is a result.
    bool has_first_two = families_have(&held, RDI) && families_have(&held, RSI);
    returned = families_without(returned, SET(BIT(RAX) | (has_first_two ? 0 : BIT(RDX))));
  }
  Families vectors = SET(VECTORS(0, 31));
  bool drops_vectors = families_meet(returned, vectors) && takes_only_integers(body, body->meanings[index].callee);
  return drops_vectors ? families_without(returned, vectors) : returned;
}

bool is_marked_as_tail_call(const Body *body, size_t index) {
  return text_is_one_of(body->instructions.items[index].mnemonic, "tail.jmp rex.jmp");
}

bool jumps_to_cold_part(const Body *body, size_t index) {
  return body->runtime == RUNTIME_NATIVE && text_contains(body->meanings[index].callee, LITERAL(".cold"));
}

int64_t fault_handler_address(const Body *body, size_t index) {
  Text address = text_after(body_state(body, index), LITERAL("dispatches to "));
  return text_take_hex(&address);
}

bool is_uncommon_trap(const Body *body, size_t index) {
  return body->runtime == RUNTIME_JVM && text_equal(body->meanings[index].callee, LITERAL("UncommonTrapBlob"));
}
