#include "formats/ryujit/survey.h"

#include <assert.h>

#include "base/hash.h"
#include "formats/ryujit/lines.h"

enum { REMEMBERED_GROUPS = 512, LAST_TWO_DIGIT_GROUP = 99 };

typedef struct {
  Survey *survey;
  const char *end;
  const char *data;     // where the first line of data starts, or NULL
  Text label_start;     // G_M000_IG, as the first label has it
  uint32_t in_sequence; // the groups from 1 to this one have been seen
  uint32_t highest_group;
  uint32_t last_quick_group;                     // that pass_next_labels may pass
  uint64_t other_groups[REMEMBERED_GROUPS / 64]; // a bit for each one above it that has been seen
} Walk;

// Eight bytes at once. Little-endian, as all of our targets are.
static inline uint64_t word_at(const char *at) {
  uint64_t word;
  memcpy(&word, at, sizeof word);
  return word;
}

static Text line_from(const Walk *walk, const char *at) {
  Text rest = text_between(at, walk->end);
  return text_take_until(&rest, '\n');
}

// Another writer's header or footer may start anywhere.
static bool starts_listing_or_footer(const Walk *walk, const char *at) {
  Text rest = text_between(at, walk->end);
  return text_starts(rest, RYUJIT_HEADER) || text_starts(rest, RYUJIT_FOOTER) || text_starts(rest, DISASMO_HEADER);
}

static bool pass_offset(Survey *survey, Text text) {
  int64_t offset = text_take_hex(&text);
  bool is_in_order = survey->offsets ? offset >= survey->last_offset : offset == 0;
  survey->last_offset = offset;
  text_take(&text, LITERAL("H"));
  return is_in_order && ++survey->offsets == survey->labels && text_at(text, 0) <= '\r';
}

static bool pass_size(Survey *survey, Text text) {
  int32_t size = text_take_int32(&text);
  survey->total_size += size;
  return size != UNKNOWN && ++survey->sizes == survey->labels && text_at(text, 0) == ' ';
}

static bool may_state_layout(Text comment) {
  return text_contains(comment, LITERAL("size=")) || text_contains(comment, LITERAL("offset="));
}

static bool pass_comment(const Walk *walk, const char *at) {
  Text rest = text_between(at, walk->end);
  if (!text_take(&rest, LITERAL(";;"))) return !starts_listing_or_footer(walk, at);
  if (text_take(&rest, LITERAL(" offset="))) return pass_offset(walk->survey, rest);
  rest = text_trim_start(rest);
  if (text_starts(rest, LITERAL("bbWeight="))) return true;
  if (text_take(&rest, LITERAL("size="))) return pass_size(walk->survey, rest);
  return !may_state_layout(line_from(walk, at)) && !starts_listing_or_footer(walk, at + 1);
}

// Recent JITs number the groups that they insert late, so the numbers need not rise.
static bool pass_group(Walk *walk, uint32_t number) {
  bool rises = number > walk->highest_group;
  bool follows = number == walk->in_sequence + 1 && walk->highest_group == walk->in_sequence;
  walk->highest_group = MAX_OF(walk->highest_group, number);
  walk->in_sequence += follows;
  if (follows || number >= REMEMBERED_GROUPS) return rises;
  uint64_t bit = 1ULL << number % 64;
  walk->survey->has_odd_groups = number <= walk->in_sequence || (walk->other_groups[number / 64] & bit);
  walk->other_groups[number / 64] |= bit;
  return !walk->survey->has_odd_groups;
}

static bool pass_label(Walk *walk, const char *at) {
  Text rest = text_between(at, walk->end);
  int32_t number = text_take(&rest, walk->label_start) ? text_take_int32(&rest) : UNKNOWN;
  if (number <= 0 || !text_take(&rest, LITERAL(":"))) return false;
  walk->survey->labels++;
  rest = text_trim_start(rest);
  // After a label, the reader takes figures from a single semicolon's comment too.
  bool is_bare = text_at(rest, 0) == '\n' || text_starts(rest, LITERAL(";;")) ||
                 (text_at(rest, 0) == ';' && !may_state_layout(line_from(walk, rest.data)));
  return pass_group(walk, (uint32_t)number) && is_bare;
}

// Most departures are labels with the next number, which two comparisons show. Returns the first that is not.
static inline size_t pass_next_labels(Walk *walk, const SortedLines *sorted, size_t first) {
  static const char numbers[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                "8081828384858687888990919293949596979899";
  Text start = walk->label_start;
  uint64_t opening = word_at(start.data - 1);
  uint64_t ending = word_at(text_end(start) - 8) >> 32 | (uint64_t)':' << 48;
  uint32_t last = walk->in_sequence;
  if (walk->highest_group != last || last >= walk->last_quick_group) return first;
  size_t i = first;
  for (size_t end = MIN_OF(sorted->count, first + (walk->last_quick_group - last)); i < end; i++, last++) {
    const char *at = sorted->departures[i];
    uint16_t number;
    memcpy(&number, numbers + (size_t)(last + 1) * 2, sizeof number);
    uint64_t found = word_at(at + start.length - 4);
    if (word_at(at - 1) != opening || found << 8 != (ending | (uint64_t)number << 32) << 8) break;
    if (found >> 56 == '\n') continue;
    for (at += start.length + 3; is_blank(*at);) at++;
    if (memcmp(at, ";;", 2) != 0) break;
  }
  walk->survey->labels += last - walk->in_sequence;
  walk->highest_group += last - walk->in_sequence;
  walk->in_sequence = last;
  return i;
}

// For a place in or just after the first word of a line.
static bool pass_unpadded_word(const Walk *walk, const char *at) {
  const char *word = at - 1;
  while (!is_blank(word[-1])) word--;
  return ryujit_is_instruction(line_from(walk, word));
}

static bool pass_data(Walk *walk, const char *at) {
  while (!walk->data && at[-1] != '\n') at--;
  if (!walk->data) walk->data = at;
  return true;
}

static inline bool pass_other(Walk *walk, const char *at) {
  if (at[-1] == '\n') {
    if (*at == 'G') return pass_label(walk, at);
    return memcmp(at, "RWD", 3) == 0 && is_digit(at[3]) && pass_data(walk, at);
  }
  if (*at == ';') return !is_lower(at[-1]) && pass_comment(walk, at);
  if (*at == ESCAPE) return false;
  if (!is_lower(at[-1]) && !is_lower(at[-2])) return walk->data && starts_directive(at);
  if (!is_lower(at[-1]) && !is_blank(at[-1])) return true; // the byte before it departs too, and has passed
  if (starts_directive(at - 3) && is_blank(at[-4])) return pass_data(walk, at);
  // The two that are everywhere need no closer look.
  if (is_lower(at[-1]) && (memcmp(at - 3, "int3  ", 6) == 0 || memcmp(at, ".jmp ", 5) == 0)) return true;
  return pass_unpadded_word(walk, at);
}

// The JIT indents as the target's emitter does.
static unsigned find_indent(Text text) {
  while (text.length && text.data[0] != ';' && !text_starts(text, LITERAL("  "))) text_take_until(&text, '\n');
  return text_at(text, X86_INDENT) == ' ' ? ARM_INDENT : X86_INDENT;
}

// Data may be indented as an instruction is.
static void leave_out_data(Survey *survey, Text lines, unsigned indent) {
  while (lines.length) {
    Text line = text_take_until(&lines, '\n');
    Text content = text_trim_start(line);
    if (line.length - content.length != indent || !starts_directive(content.data)) continue;
    assert(survey->instructions && survey->letters >= 2);
    survey->instructions--;
    survey->letters -= 2;
  }
}

void ryujit_survey(Text text, const Batch *batch, unsigned *indent, Survey *survey) {
  enum { SHORTEST_LABEL_START = 8, LONGEST_LABEL_START = 11 };
  Text rest = text_from(text, 3);
  while (is_digit(text_at(rest, 0))) rest = text_from(rest, 1);
  if (!text_take(&rest, LITERAL("_IG"))) return;
  Walk walk = {.survey = survey, .end = text_end(text), .label_start = text_between(text.data, rest.data)};
  if (walk.label_start.length < SHORTEST_LABEL_START || walk.label_start.length > LONGEST_LABEL_START) return;
  SortedLines sorted;
  if (!*indent) *indent = find_indent(text);
  const char *stop = batch->simd->sort_lines(text.data, walk.end, *indent, &sorted);
  if (!stop || !text_starts(text_between(stop, walk.end), RYUJIT_FOOTER)) return;
  walk.last_quick_group = batch->takes_shortcuts ? LAST_TWO_DIGIT_GROUP : 0;
  for (size_t i = 0; (i = pass_next_labels(&walk, &sorted, i)) < sorted.count; i++) {
    if (pass_other(&walk, sorted.departures[i])) continue;
    *indent = 0;
    return;
  }
  survey->has_odd_groups = walk.highest_group > survey->labels;
  survey->code = text_between(text.data, stop);
  survey->lines = sorted.lines;
  survey->instructions = sorted.indented_words;
  survey->letters = sorted.letters;
  if (walk.data) leave_out_data(survey, text_between(walk.data, stop), *indent);
}

static bool agrees_with_footer(const Survey *survey, const Listing *listing) {
  // Parsing may find that code without a stated target is arm64's.
  Arch arch = listing->traits->arch ? listing->traits->arch : ARCH_ARM64;
  return ryujit_count_agrees(listing, arch, survey->instructions, 0) && ryujit_size_suits(listing, arch) &&
         (!survey->offsets || (survey->offsets == survey->labels && survey->last_offset <= listing->size)) &&
         (!survey->sizes || (survey->sizes == survey->labels && survey->total_size == listing->size));
}

static size_t count_movk(Text code) {
  size_t count = 0;
  for (const char *at; (at = text_find_char(code, 'k')) != NULL; code = text_between(at + 1, text_end(code))) {
    if (memcmp(at - 3, "movk", 4) != 0 || is_mnemonic_char(at[1])) continue;
    const char *line = at - 3;
    while (is_blank(line[-1])) line--;
    count += line[-1] == '\n';
  }
  return count;
}

// Of the number of mnemonics and their length, which tell four in five of the pairs with other mnemonics even where the
// numbers are equal. On arm64 one address may take more `movk` than another.
static uint16_t digest_mnemonics(const Survey *survey, Arch arch) {
  size_t left_out = arch == ARCH_X64 || arch == ARCH_X86 ? 0 : count_movk(survey->code);
  uint64_t hash = hash_mix(hash_mix(0, survey->instructions - left_out), survey->letters - left_out * strlen("movk"));
  return (uint16_t)(hash >> 48 | 1);
}

void survey_vouch(const Survey *survey, Listing *listing) {
  listing->is_sound = survey->code.data && agrees_with_footer(survey, listing);
  if (!listing->is_sound || !survey->instructions) return;
  listing->mnemonic_digest = digest_mnemonics(survey, listing->traits->arch);
  if (!listing->states_count)
    atomic_store_explicit(&listing->instruction_count, (int32_t)survey->instructions, memory_order_relaxed);
}
