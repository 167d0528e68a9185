// What a call of a runtime's helper stands for. The rules are the rows of `helper_kinds`, which users may add to.
#pragma once

#include "model/body.h"

// The first five can fail, so a callee that does not return may stand for them.
typedef enum {
  SITE_BOUNDS_CHECK,
  SITE_OVERFLOW_CHECK,
  SITE_NULL_CHECK,
  SITE_CAST,
  SITE_COVARIANCE_CHECK,
  SITE_ALLOCATION,
  SITE_WRITE_BARRIER,
  SITE_STATIC_INIT,
  SITE_POLL,
  SITE_KINDS
} SiteKind;

enum { KINDS_THAT_FAIL = (1 << SITE_ALLOCATION) - 1 };

extern const char *const site_kind_names[SITE_KINDS];

// The pairs of neighbouring characters in a text, hashed. A name can match a pattern only if it has all of its pairs.
typedef struct {
  uint64_t bits[4];
} CharacterPairs;

typedef struct {
  CharacterPairs pairs;
  const char *pattern;
  SiteKind kind;
} HelperRule;

typedef struct {
  VECTOR(HelperRule) rules;
  uint64_t hash;
  int (*glob)(const char *pattern, const char *text); // 0 for a match; any thread may call it
} HelperRules;

// A thread's rules, and the kinds of recent callees. A zeroed one has no rules.
typedef struct {
  const HelperRules *rules;
  uint64_t known[8192]; // a hash of the rules and the callee, with the kinds in its low bits
} HelperMemo;

void helper_rules_add(HelperRules *rules, Arena *arena, SiteKind kind, Text pattern);

Text helper_name(const Body *body, size_t index); // what the rules see of a call or tail call; unknown if nothing
unsigned helper_kinds(HelperMemo *memo, const Body *body, size_t index); // a bit for each SiteKind
bool is_runtime_helper(const Body *body, size_t index);                  // and so no method that could be inlined

// Control flow rests on these two, so they are no user's to change.
bool never_returns(Text callee);
bool is_slow_path(const Body *body, Text callee); // code calls it only when its own fast way has failed
