#include "formats/prefix_form.h"

#include "base/hash.h"

enum { LONGEST_PREFIX = 400, LONGEST_LANDMARK = 200 };

// How lines of the formats start, after any margin. A format that has none here is read behind time stamps only.
static const char *const landmarks[] = {
    // RyuJIT, BenchmarkDotNet and SharpLab
    "; Assembly listing for method *", "; Emitting *_CODE*", "; Method *(*", "; Total bytes of code*", "G_M*_IG*:*",
    "```assembly*", "; Core CLR *", "; Desktop CLR *",
    // reports
    "Total * of base: *", "Total * of diff: *", "Top method *:*", "Top file *:*", "Diffs are based on *",
    "@@ -* +* @@*", "```diff*", "Context,*size*",
    // perf
    "Percent*Source code & Disassembly of *", "Samples*Source code & Disassembly of *",
    "Period*Source code & Disassembly of *", "Samples: * of event*", "Event: *",
    // objdump
    "Disassembly of section *:*", "0000* <*>:*",
    // HotSpot and JMH
    "Compiled method (*", "Decoding compiled method *", "=====*-compiled nmethod*", "<hotspot_log *", "# {method} *",
    "[Verified Entry Point]*", "# JMH *", "# Benchmark: *", "....[Hottest *", "Benchmark  * Mode * Units*"};

// A JitDump's first line is made of the patterns' wildcard.
#define JITDUMP_LANDMARK LITERAL("****** START compiling ")

// A bit for the landmark that starts the text, or 0.
static uint64_t landmark_of(Text text) {
  _Static_assert(COUNT_OF(landmarks) < 64, "each has a bit");
  text = text_head(text, LONGEST_LANDMARK);
  for (size_t i = 0; i < COUNT_OF(landmarks); i++) {
    if (landmarks[i][0] != text_at(text, 0) || landmarks[i][1] != text_at(text, 1)) continue;
    if (text_matches(text, text_of(landmarks[i]))) return 1ULL << i;
  }
  return (uint64_t)text_starts(text, JITDUMP_LANDMARK) << COUNT_OF(landmarks);
}

static bool is_margin(char c) {
  return is_blank(c) || c == '>' || c == '<' || c == '+' || c == '-';
}

// Blanks, quote marks and a diff's column may come first.
bool starts_with_landmark(Text line) {
  while (is_margin(text_at(line, 0)) && !landmark_of(line)) line = text_from(line, 1);
  return landmark_of(line) != 0;
}

static bool is_name_char(char c) {
  return is_word(c) || c == '-' || c == '.' || c == '/' || (unsigned char)c >= 0x80;
}

static Text take_name(Text *text) {
  size_t length = 0;
  while (is_name_char(text_at(*text, length))) length++;
  Text name = text_head(*text, length);
  *text = text_from(*text, length);
  return name;
}

// A count, or a part of a date, a time or a duration.
static bool is_number(Text name) {
  for (size_t i = 1; i < name.length; i++) {
    if (!is_digit(name.data[i]) && !strchr(".-/TZhms", name.data[i])) return false;
  }
  return is_digit(text_at(name, 0));
}

static uint64_t hash_writer(Text prefix) {
  uint64_t hash = 1;
  for (Text rest = prefix; rest.length;) {
    Text before = text_between(prefix.data, rest.data);
    text_take(&rest, LITERAL("\xEF\xBB\xBF")); // each step of a GitHub job starts with a byte-order mark
    Text name = take_name(&rest);
    rest = text_from(rest, 1);
    // BuildKit's `#8` and a journal's `dotnet[312]` tell writers apart.
    bool is_label =
        text_last(before) == '#' || (text_last(before) == '[' && is_word(text_at(before, before.length - 2)));
    if (!name.length || (is_number(name) && !is_label)) continue;
    bool is_date =
        name.length <= 3 && is_upper(name.data[0]) &&
        text_is_one_of(name, "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM");
    if (!is_date) hash = hash_mix(hash, hash_text(name));
  }
  return hash;
}

static bool take_through(Text *text, char last) {
  const char *found = text_find_char(text_head(*text, LONGEST_PREFIX), last);
  if (found) *text = text_between(found + 1, text_end(*text));
  return found != NULL;
}

// Takes the next part of the sample and the like part of the line. A field that a tab or a bracket ends may hold
// anything.
static bool take_alike(Text *sample, Text *line) {
  if (take_through(sample, '\t')) return take_through(line, '\t');
  char first = sample->data[0];
  if (first == '[' && take_through(sample, ']')) return text_at(*line, 0) == '[' && take_through(line, ']');
  if (first == ' ') {
    *sample = text_trim_start(*sample);
    if (text_at(*line, 0) != ' ') return false;
    *line = text_trim_start(*line);
    return true;
  }
  if (!is_name_char(first)) {
    *sample = text_from(*sample, 1);
    return text_take(line, (Text){&first, 1});
  }
  Text wanted = take_name(sample);
  Text found = take_name(line);
  text_take(&found, LITERAL("\xEF\xBB\xBF"));
  return found.length && (!is_number(wanted) || is_number(found));
}

Prefix match_prefix(const PrefixForm *form, Text line) {
  Text sample = text_trim_start(form->sample);
  // A number may be aligned to the right.
  Text rest = sample.length != form->sample.length || is_digit(text_at(sample, 0)) ? text_trim_start(line) : line;
  for (size_t parts = 0; sample.length; parts++) {
    enum { TELLING_PARTS = 3 };
    if (!take_alike(&sample, &rest)) return (Prefix){.is_loggers = parts >= TELLING_PARTS};
  }
  size_t length = line.length - rest.length;
  // perf's header starts with a blank of its own, and the rule below it does not.
  bool lacks_gap = form->gap && rest.length && !is_blank(rest.data[0]) && !text_starts(rest, LITERAL("-----"));
  if (lacks_gap || length > LONGEST_PREFIX) return (Prefix){0};
  return (Prefix){.length = length, .writer = form->names_writers ? hash_writer(text_head(line, length)) : 1};
}

static PrefixForm form_of(Text before) {
  if (is_word(text_last(before))) return (PrefixForm){0};
  // A diff's mark touches the line that it marks.
  if (text_last(before) == '+' || text_last(before) == '-') before.length--;
  PrefixForm form = {.sample = before, .names_writers = true};
  for (; text_last(form.sample) == ' '; form.sample.length--) form.gap++;
  // The arrows of a profile's gutter are not ASCII, and may follow a percentage.
  bool is_visible = false;
  for (size_t i = 0; i < form.sample.length; i++) is_visible |= form.sample.data[i] > ' ';
  return is_visible && !text_find_char(before, '%') ? form : (PrefixForm){0};
}

// Prose may hold a landmark too, and a program's output may run into one. Then the next lines start otherwise.
static bool is_carried_on(PrefixForm *form, Text landmark_line, Text rest) {
  enum { LINES_SEEN = 200, ENOUGH = 8 };
  uint64_t writer = match_prefix(form, landmark_line).writer;
  int prefixed = 0;
  int unprefixed = 0;
  int same_writer = 0;
  for (int seen = 0; seen < LINES_SEEN && rest.length && same_writer < ENOUGH; seen++) {
    Text line = text_take_line(&rest);
    Prefix prefix = match_prefix(form, line);
    prefixed += prefix.length > 0;
    unprefixed += !prefix.length && !prefix.is_loggers && text_trim(line).length;
    same_writer += prefix.length && prefix.writer == writer;
  }
  form->names_writers = same_writer > 1 || (same_writer && !rest.length);
  return prefixed > unprefixed;
}

typedef struct {
  PrefixForm form;
  uint64_t landmarks; // those that it has been seen before
} Candidate;

typedef struct {
  Candidate candidates[8];
  size_t count;
  int refused;
} Search;

// perf passes objdump's lines on behind a column of its own, such as `     : 3   `.
static bool ends_in_perfs_column(Text before) {
  before = text_trim_end(before);
  while (is_digit(text_last(before))) before.length--;
  before = text_trim_end(before);
  return text_last(before) == ':' && (before.length == 1 || is_blank(before.data[before.length - 2]));
}

static void note_landmark(Search *search, Text line, size_t at, Text rest) {
  if ((line.data[at] == '0' || text_starts(text_from(line, at), LITERAL("Disassembly "))) &&
      ends_in_perfs_column(text_head(line, at)))
    return;
  uint64_t landmark = landmark_of(text_from(line, at));
  for (size_t i = 0; i < search->count; i++) {
    size_t length = match_prefix(&search->candidates[i].form, line).length;
    if (!length || !starts_with_landmark(text_from(line, length))) continue;
    search->candidates[i].landmarks |= landmark;
    return;
  }
  PrefixForm form = form_of(text_head(line, at));
  if (search->count < COUNT_OF(search->candidates) && form.sample.data && is_carried_on(&form, line, rest)) {
    search->candidates[search->count++] = (Candidate){form, landmark};
  } else {
    search->refused++;
  }
}

// A program's own messages may repeat one landmark, but a dump has several. A form in which the words vary from line to
// line fits much prose, so it needs two.
static PrefixForm best_form(const Search *search) {
  PrefixForm best = {0};
  int most = 0;
  for (const Candidate *candidate = search->candidates; candidate < search->candidates + search->count; candidate++) {
    int kinds = __builtin_popcountll(candidate->landmarks);
    if (kinds <= most || (kinds == 1 && !candidate->form.names_writers)) continue;
    best = candidate->form;
    most = kinds;
  }
  return best;
}

PrefixForm find_prefix_form(Text text) {
  enum { MOST_REFUSED = 256, MOST_LANDMARKS = 20000 };
  bool may_start[UINT8_MAX + 1] = {['*'] = true};
  for (size_t i = 0; i < COUNT_OF(landmarks); i++) may_start[(unsigned char)landmarks[i][0]] = true;
  Search search = {0};
  for (int seen = 0; text.length && seen < MOST_LANDMARKS && search.refused < MOST_REFUSED;) {
    Text line = text_take_line(&text);
    size_t at = 0;
    size_t end = MIN_OF(line.length, LONGEST_PREFIX);
    while (at < end && !(may_start[(unsigned char)line.data[at]] && landmark_of(text_from(line, at)))) at++;
    if (at == end) continue;
    if (starts_with_landmark(line)) return (PrefixForm){0};
    note_landmark(&search, line, at, text);
    seen++;
  }
  return best_form(&search);
}
