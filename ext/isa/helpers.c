#include "isa/helpers.h"

#include "base/hash.h"
#include "isa/dotnet.h"
#include "isa/jvm.h"

const char *const site_kind_names[SITE_KINDS] = {
    [SITE_BOUNDS_CHECK] = "bounds check",
    [SITE_OVERFLOW_CHECK] = "overflow check",
    [SITE_NULL_CHECK] = "null check",
    [SITE_CAST] = "cast",
    [SITE_COVARIANCE_CHECK] = "covariance check",
    [SITE_ALLOCATION] = "allocation",
    [SITE_WRITE_BARRIER] = "write barrier",
    [SITE_STATIC_INIT] = "static-init check",
    [SITE_POLL] = "poll",
};

static void add_pairs(CharacterPairs *pairs, Text text) {
  for (size_t i = 1; i < text.length; i++) {
    unsigned bit = ((unsigned char)text.data[i - 1] * 37U + (unsigned char)text.data[i]) % 256;
    pairs->bits[bit / 64] |= UINT64_C(1) << bit % 64;
  }
}

static bool has_all_pairs(const CharacterPairs *name, const CharacterPairs *pattern) {
  uint64_t missing = 0;
  for (size_t i = 0; i < COUNT_OF(name->bits); i++) missing |= pattern->bits[i] & ~name->bits[i];
  return !missing;
}

// Only the runs of characters that stand for themselves count. A set in brackets may begin with `]`.
static CharacterPairs pairs_of_pattern(const char *pattern) {
  CharacterPairs pairs = {{0}};
  while (pattern && *pattern) {
    size_t length = strcspn(pattern, "*?[");
    add_pairs(&pairs, (Text){pattern, length});
    pattern += length;
    if (*pattern == '[') {
      pattern += pattern[1] == '^' ? 2 : 1;
      pattern = *pattern ? strchr(pattern + 1, ']') : NULL;
    }
    if (pattern && *pattern) pattern++;
  }
  return pairs;
}

void helper_rules_add(HelperRules *rules, Arena *arena, SiteKind kind, Text pattern) {
  const char *kept = arena_copy(arena, pattern).data;
  if (kept) arena_push(arena, &rules->rules, (HelperRule){pairs_of_pattern(kept), kept, kind});
  rules->hash = hash_mix(hash_mix(rules->hash, kind), hash_text(pattern));
}

static unsigned match(const HelperRules *rules, const Body *body, Text name) {
  CharacterPairs pairs = {{0}};
  add_pairs(&pairs, name);
  const char *terminated = NULL;
  unsigned kinds = 0;
  for (const HelperRule *rule = rules->rules.items; rule != rules->rules.items + rules->rules.count; rule++) {
    if (body->takes_shortcuts && !has_all_pairs(&pairs, &rule->pairs)) continue;
    if (!terminated) terminated = arena_copy(body->arena, name).data;
    if (terminated && rules->glob(rule->pattern, terminated) == 0) kinds |= 1U << rule->kind;
  }
  return kinds;
}

Text helper_name(const Body *body, size_t index) {
  return is_uncommon_trap(body, index) ? name_of_trap(body, index) : body->meanings[index].callee;
}

unsigned helper_kinds(HelperMemo *memo, const Body *body, size_t index) {
  enum { KIND_BITS = (1 << SITE_KINDS) - 1 };
  Text name = helper_name(body, index);
  if (!name.data || !memo->rules || !memo->rules->rules.count) return 0;
  if (!body->takes_shortcuts) return match(memo->rules, body, name);
  uint64_t key = hash_mix(memo->rules->hash, hash_text(name));
  uint64_t *known = &memo->known[key % COUNT_OF(memo->known)];
  if ((*known | KIND_BITS) == (key | KIND_BITS)) return *known & KIND_BITS;
  unsigned kinds = match(memo->rules, body, name);
  if (!body->arena->failed) *known = (key & ~(uint64_t)KIND_BITS) | kinds;
  return kinds;
}

bool is_runtime_helper(const Body *body, size_t index) {
  const Meaning *meaning = &body->meanings[index];
  return body->runtime == RUNTIME_JVM ? !(meaning->traits & TRAIT_CALLS_JAVA) : is_dotnet_helper(meaning->callee);
}

static bool native_never_returns(Text callee) {
  char first = text_at(callee, 0);
  if (first != '_' && !is_lower(first)) return false;
  return text_is_one_of(text_take_until(&callee, '@'),
                        "abort exit _exit __assert_fail __stack_chk_fail __cxa_throw __cxa_rethrow _Unwind_Resume "
                        "std::__throw_* _ZSt*__throw_* core::panicking::panic* _ZN4core9panicking*panic*");
}

bool never_returns(Text callee) {
  return callee.length && (dotnet_never_returns(callee) || jvm_never_returns(callee) || native_never_returns(callee));
}

bool is_slow_path(const Body *body, Text callee) {
  return body->runtime == RUNTIME_JVM ? is_jvm_slow_path(callee) : is_dotnet_slow_path(callee);
}
