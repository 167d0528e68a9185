// What HotSpot's stubs, traps and comments mean.
#pragma once

#include "isa/convention.h"
#include "isa/helpers.h"

#define JVM_PRE_BARRIER "pre-write barrier" // the callee of a nameless one, which is G1's or Shenandoah's

static inline uint8_t jvm_thread_register(const Body *body) {
  return body->arch == ARCH_ARM64 ? 28 : 15;
}

bool jvm_never_returns(Text callee);
bool is_jvm_slow_path(Text callee);
Text name_of_trap(const Body *body, size_t index); // with its reason, if that is a check

// The check whose exception the instruction has as a constant, and the name of its class; else SITE_KINDS.
SiteKind check_that_throws(const Body *body, size_t index, Text *name);

// The site that a comment marks, which calls nothing; else SITE_KINDS.
SiteKind find_commented_site(const Body *body, size_t index, Text *detail);

static inline bool may_mark_site(const Body *body, size_t index) {
  return body_relocation(body, index).data || body_state(body, index).data;
}
// Whether a block that nothing leads to, and that ends in this call, handles an implicit null check.
bool jvm_handles_null(const Body *body, size_t call);
