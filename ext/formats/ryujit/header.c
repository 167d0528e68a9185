// What the comments before the code, and the footer, say of a listing.
#include "formats/ryujit/ryujit.h"

// Disasmo's and Compiler Explorer's headers look much like prose, so they must hold a signature, with no blank before
// it.
static bool starts_with_signature(Text name) {
  return text_find_char(text_take_until(&name, ' '), '(') != NULL;
}

bool ryujit_is_bare_header(Text line) {
  line = text_trim_end(line);
  if (text_last(line) != ':' || !starts_with_signature(line)) return false;
  line.length--;
  return text_find_char(text_take_until(&line, '('), ':') && text_find_char(line, ')');
}

Text ryujit_header_name(Text line) {
  line = text_trim_end(line);
  if (text_take(&line, RYUJIT_HEADER)) return line;
  if (text_take(&line, JITDUMP_HEADER)) {
    const char *hash = text_find(line, LITERAL(" (MethodHash="));
    return hash ? text_between(line.data, hash) : line;
  }
  if (text_take(&line, DISASMO_HEADER)) return starts_with_signature(line) ? line : NO_TEXT;
  return ryujit_is_bare_header(line) ? text_head(line, line.length - 1) : NO_TEXT;
}

Text ryujit_split_tier(Text *name) {
  if (text_last(*name) != ')') return NO_TEXT;
  const Text commonest = LITERAL("FullOpts)");
  size_t open = name->length - (text_ends(*name, commonest) ? commonest.length : 1);
  while (open && (is_word(name->data[open - 1]) || name->data[open - 1] == ' ' || name->data[open - 1] == '-')) open--;
  if (open < 2 || name->data[open - 1] != '(' || name->data[open - 2] != ' ') return NO_TEXT;
  Text tier = text_between(name->data + open, text_end(*name) - 1);
  name->length = open - 2;
  return tier;
}

// .NET 9's `X64 with AVX512 - Unix` is .NET 10's `generic X64 + VEX + EVEX on Unix`. Only the latter would name SVE.
static Text instruction_set_of(Text target, const Traits *traits) {
  if (traits->arch == ARCH_ARM64 && traits->recent_target_line)
    return text_contains(target, LITERAL("SVE")) ? LITERAL("SVE") : LITERAL("NEON");
  if (traits->arch != ARCH_X64 && traits->arch != ARCH_X86) return NO_TEXT;
  bool has_apx = text_contains(target, LITERAL("APX"));
  if (text_contains(target, LITERAL("EVEX")) || text_contains(target, LITERAL("AVX512")))
    return has_apx ? LITERAL("AVX-512 + APX") : LITERAL("AVX-512");
  if (text_contains(target, LITERAL("VEX")) || text_contains(target, LITERAL("AVX")))
    return has_apx ? LITERAL("AVX + APX") : LITERAL("AVX");
  // A line that stops before the system may have lost the rest.
  if (!traits->tags[TAG_OS].length && !text_contains(target, LITERAL("SSE"))) return NO_TEXT;
  return has_apx ? LITERAL("SSE + APX") : LITERAL("SSE");
}

static void read_target(Text target, Traits *traits) {
  static const struct {
    const char *words;
    Arch arch;
  } arches[] = {{"X64 x64", ARCH_X64},       {"X86 x86 Pentium", ARCH_X86},
                {"ARM64 arm64", ARCH_ARM64}, {"LOONGARCH64 loongarch64", ARCH_LOONGARCH64},
                {"ARM arm", ARCH_ARM},       {"RISCV64 riscv64", ARCH_RISCV64}};
  for (Text word; (word = text_take_word(&target)).length;) {
    for (size_t i = 0; i < COUNT_OF(arches); i++) {
      if (text_is_one_of(word, arches[i].words)) traits->arch = arches[i].arch;
    }
    if (text_is_one_of(word, "Windows Unix Apple MacOS")) traits->tags[TAG_OS] = word;
    if (text_equal(word, LITERAL("on"))) traits->recent_target_line = true;
  }
}

// Before .NET 8 the header has no tier, and these lines are all that tell it.
static Text tier_of_comment(Text comment) {
  static const struct {
    Text comment, tier;
  } tiers[] = {
      {TEXT_INIT("Tier-0 compilation"), TEXT_INIT("Tier0")},
      {TEXT_INIT("Tier-1 compilation"), TEXT_INIT("Tier1")},
      {TEXT_INIT("Tier-0 switched to FullOpts code"), TEXT_INIT("Tier0-FullOpts")},
      {TEXT_INIT("Tier0 code"), TEXT_INIT("Tier0")},
      {TEXT_INIT("Tier1 code"), TEXT_INIT("Tier1")},
      {TEXT_INIT("Tier1-OSR code"), TEXT_INIT("Tier1-OSR")},
      {TEXT_INIT("Instrumented Tier0 code"), TEXT_INIT("Instrumented Tier0")},
      {TEXT_INIT("Instrumented Tier1 code"), TEXT_INIT("Instrumented Tier1")},
      {TEXT_INIT("FullOpts code"), TEXT_INIT("FullOpts")},
  };
  for (size_t i = 0; i < COUNT_OF(tiers); i++) {
    if (text_equal(comment, tiers[i].comment)) return tiers[i].tier;
  }
  return NO_TEXT;
}

size_t ryujit_read_comments(Text comments, Traits *traits, int32_t *osr_entry) {
  Text rest = comments;
  Text tier = NO_TEXT;
  bool instrumented = false;
  traits->optimized = UNKNOWN;
  *osr_entry = UNKNOWN;
  if (text_take(&rest, LITERAL("Generating code for "))) read_target(text_take_line(&rest), traits);
  while (rest.length) {
    Text comment = text_trim(text_take_line(&rest));
    if (!text_take(&comment, LITERAL(";"))) break;
    comment = text_trim_start(comment);
    if (text_ends(comment, LITERAL("based frame")) || text_starts(comment, LITERAL("Final local"))) break;
    if (text_take(&comment, LITERAL("Emitting "))) {
      read_target(comment, traits);
      traits->tags[TAG_INSTRUCTION_SET] = instruction_set_of(comment, traits);
    }
    if (!tier.data) tier = tier_of_comment(comment);
    if (text_equal(comment, LITERAL("optimized code"))) traits->optimized = 1;
    if (text_equal(comment, LITERAL("MinOpts code")) || text_equal(comment, LITERAL("debuggable code")) ||
        text_equal(comment, LITERAL("compiling with minopt"))) {
      traits->optimized = 0;
    }
    instrumented |= text_starts(comment, LITERAL("instrumented for"));
    if (text_take(&comment, LITERAL("OSR variant for entry point "))) {
      int64_t entry = text_take_hex(&comment);
      *osr_entry = entry <= INT32_MAX ? (int32_t)entry : UNKNOWN;
    }
  }
  if (instrumented && text_equal(tier, LITERAL("Tier0"))) tier = LITERAL("Instrumented Tier0");
  if (*osr_entry != UNKNOWN && text_equal(tier, LITERAL("Tier1"))) tier = LITERAL("Tier1-OSR");
  if (!traits->tags[TAG_TIER].length) traits->tags[TAG_TIER] = tier;
  if (traits->optimized == UNKNOWN) {
    if (text_is_one_of(traits->tags[TAG_TIER], "*Tier0 *MinOpts")) traits->optimized = 0;
    if (text_is_one_of(traits->tags[TAG_TIER], "*Tier1* *FullOpts")) traits->optimized = 1;
  }
  return comments.length - rest.length;
}

int32_t ryujit_frame_size(Text head) {
  // It is the last comment, so the table of locals need not be passed.
  while (head.length && (is_blank(text_last(head)) || text_last(head) == '\n')) head.length--;
  size_t digits_start = head.length;
  while (digits_start && is_digit(head.data[digits_start - 1])) digits_start--;
  if (!text_ends(text_head(head, digits_start), LITERAL("; Lcl frame size = "))) return UNKNOWN;
  Text digits = text_from(head, digits_start);
  return text_take_int32(&digits);
}

// Every footer of a Checked build has one, always of eight digits, so the index pass gains by a loop of known length.
static int64_t take_method_hash(Text *text) {
  enum { DIGITS = 8 };
  if (text_at(*text, DIGITS) != ')') return text_take_hex(text);
  uint32_t hash = 0;
  for (size_t i = 0; i < DIGITS; i++) {
    int digit = hex_digit(text->data[i]);
    if (digit == UNKNOWN) return UNKNOWN;
    hash = hash << 4 | (uint32_t)digit;
  }
  *text = text_from(*text, DIGITS);
  return hash;
}

size_t ryujit_read_footer(Text line, Listing *listing, Text *name) {
  Text rest = text_from(line, RYUJIT_FOOTER.length);
  text_take(&rest, LITERAL(":"));
  rest = text_trim_start(rest);
  listing->size = text_take_int32(&rest);
  if (is_word(text_at(rest, 0))) listing->size = UNKNOWN; // other output cut into the number
  *name = NO_TEXT;
  for (const char *metrics_end = rest.data;; metrics_end = rest.data) {
    while (text_at(rest, 0) == ',' || is_blank(text_at(rest, 0))) rest = text_from(rest, 1);
    if (text_take(&rest, LITERAL("prolog size "))) {
      listing->prolog_size = text_take_int32(&rest);
    } else if (text_take(&rest, LITERAL("PerfScore ")) || text_take(&rest, LITERAL("perf score "))) {
      listing->perf_score = text_take_real(&rest);
    } else if (text_take(&rest, LITERAL("instruction count "))) {
      int32_t count = text_take_int32(&rest);
      atomic_init(&listing->instruction_count, count == UNKNOWN ? NOT_COUNTED : count);
      listing->states_count = count != UNKNOWN;
    } else if (rest.length && rest.data[0] != '(' && !text_starts(rest, LITERAL("for method "))) {
      text_take_word(&rest);
    } else {
      if (text_take(&rest, LITERAL("(MethodHash="))) {
        int64_t hash = take_method_hash(&rest);
        listing->has_method_hash = hash >= 0 && text_take(&rest, LITERAL(")"));
        listing->method_hash = (uint32_t)hash;
      }
      if (!text_take(&rest, LITERAL(" for method "))) rest = text_after(rest, LITERAL("for method "));
      *name = text_trim_end(rest);
      return (size_t)(metrics_end - line.data);
    }
  }
}

static int32_t integer_after(Text text, Text key) {
  Text value = text_after(text, key);
  return text_take_int32(&value);
}

static double real_after(Text text, Text key) {
  Text value = text_after(text, key);
  return text_take_real(&value);
}

static void read_profile_comment(Text comment, Details *details) {
  if (text_take(&comment, LITERAL("optimized using ")) || text_take(&comment, LITERAL("with "))) {
    details->pgo_called_count = real_after(comment, LITERAL("fgCalledCount is "));
    Text kind = text_take_word(&comment);
    if (text_starts(comment, LITERAL(" PGO"))) details->pgo_kind = kind;
  } else if (text_contains(comment, LITERAL(" inlinees with PGO data;"))) {
    details->inlinees_pgo = text_take_int32(&comment);
    details->inlinees_single_block = integer_after(comment, LITERAL("PGO data; "));
    details->inlinees_no_pgo = integer_after(comment, LITERAL("block inlinees; "));
  }
}

void ryujit_read_details(Body *body) {
  Details *details = &body->details;
  for (Text rest = body_head(body); rest.length;) {
    Text line = text_take_line(&rest);
    if (text_starts(line, LITERAL("; Final local"))) break;
    if (text_take(&line, LITERAL("; "))) read_profile_comment(line, details);
  }
  Text code = body_code(body);
  size_t last_line = code.length;
  while (last_line && code.data[last_line - 1] != '\n') last_line--;
  Text footer = text_from(code, last_line);
  if (body->listing->size == UNKNOWN || !text_starts(footer, RYUJIT_FOOTER)) return;
  details->alloc_size = integer_after(footer, LITERAL("allocated bytes for code "));
  details->spill_count = integer_after(footer, LITERAL("SpillCount "));
  details->spill_weight = real_after(footer, LITERAL("SpillCountWt "));
  details->resolution_count = integer_after(footer, LITERAL("ResolutionMovs "));
  details->resolution_weight = real_after(footer, LITERAL("ResolutionMovsWt "));
}
