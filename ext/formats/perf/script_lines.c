// The fields of a line of `perf script`. Nothing says which were asked for, and a thread's name may hold blanks and
// digits. But a time and an event end in a colon, and an address and a period are right-aligned in columns of their
// own.
#include "formats/perf/script.h"

enum { ADDRESS_WIDTH = 17, PERIOD_WIDTH = 10 };

static bool read_address(Text word, uint64_t *address) {
  if (!word.length || word.length > 16 || text_starts(word, LITERAL("0x"))) return false;
  *address = (uint64_t)text_take_address(&word);
  return !word.length;
}

static double number_in(Text word) {
  int64_t number = text_take_integer(&word);
  return number == UNKNOWN || word.length ? NAN : (double)number;
}

static double time_in(Text word) {
  bool has_fraction = text_find_char(word, '.');
  double time = text_take_real(&word);
  return has_fraction && text_equal(word, LITERAL(":")) ? time : NAN;
}

static Text known(Text name) {
  return name.length && !text_equal(name, LITERAL("[unknown]")) ? name : NO_TEXT;
}

// A symbol's parameters are in parentheses too, but without a blank before them; and so is `(deleted)` in a path.
static Text take_binary(Text *text) {
  if (text_last(*text) != ')') return NO_TEXT;
  size_t open = text->length;
  for (size_t depth = 0; open-- > 0;) {
    depth += (size_t)(text->data[open] == ')') - (size_t)(text->data[open] == '(');
    if (!depth) break;
  }
  if (open >= text->length || (open && !is_blank(text->data[open - 1]))) return NO_TEXT;
  Text binary = text_from(text_head(*text, text->length - 1), open + 1);
  *text = text_trim_end(text_head(*text, open));
  if (text_ends(binary, LITERAL(" (deleted)"))) binary.length -= LITERAL(" (deleted)").length;
  return binary;
}

static Text take_offset(Text *text) {
  Text stem = *text;
  while (hex_digit(text_last(stem)) != UNKNOWN) stem.length--;
  if (!text_ends(stem, LITERAL("+0x"))) return NO_TEXT;
  Text digits = text_from(*text, stem.length);
  text->length = stem.length - LITERAL("+0x").length;
  return digits;
}

// `name+0x19 (binary)`, before any of the fields that follow it.
static void read_symbol(Text text, ScriptLine *line) {
  static const Text later_fields[] = {TEXT_INIT(" ilen: "), TEXT_INIT(" insn: "), TEXT_INIT(" ABI:"),
                                      TEXT_INIT(" => ")};
  text = text_trim_end(text);
  for (size_t i = 0; i < COUNT_OF(later_fields) && (text_last(text) != ')' || i + 1 == COUNT_OF(later_fields)); i++) {
    const char *field = text_find(text, later_fields[i]);
    if (field) text = text_trim_end(text_between(text.data, field));
  }
  text = text_trim_start(text);
  Text binary = take_binary(&text);
  take_offset(&binary);
  line->is_inlined = text_equal(binary, LITERAL("inlined"));
  Text digits = take_offset(&text);
  line->offset = text_take_hex(&digits);
  line->symbol = (SampledSymbol){known(text), line->is_inlined ? NO_TEXT : known(binary)};
}

void script_read_frame(Text text, ScriptLine *line) {
  line->has_address = read_address(text_take_word(&text), &line->address);
  if (line->has_address) read_symbol(text, line);
}

// The last one, since the address of the data that was accessed comes before that of the code.
static const char *find_aligned_address(Text text) {
  const char *found = NULL;
  uint64_t address;
  for (const char *start = text.data; text.length; start = text.data) {
    Text word = text_take_word(&text);
    if (text.data - start >= ADDRESS_WIDTH && read_address(word, &address)) found = start;
  }
  return found;
}

// Returns what follows the time and the event, or all of the text if it has neither.
static Text take_header(Text text, ScriptLine *line) {
  enum { MOST_WORDS = 14 };
  Text rest = text;
  Text after_header = text;
  double previous = NAN;
  for (int i = 0; i < MOST_WORDS && rest.length; i++) {
    const char *start = rest.data;
    Text word = text_take_word(&rest);
    bool follows_time = !isnan(line->time);
    if (text_last(word) != ':') {
      if (follows_time && (!isnan(previous) || isnan(number_in(word)))) break;
      previous = follows_time || rest.data - start >= PERIOD_WIDTH ? number_in(word) : NAN;
    } else if (!follows_time && !isnan(time_in(word))) {
      line->time = time_in(word);
      after_header = rest;
      previous = NAN;
    } else if (follows_time || !text_is_one_of(word, "ilen: insn:")) {
      // The name of a thread may end in a colon.
      Text next = rest;
      text_take_word(&next);
      if (!follows_time && !isnan(time_in(text_take_word(&next)))) continue;
      line->event = text_head(word, word.length - 1);
      line->period = previous;
      return rest;
    }
  }
  return after_header;
}

// Without an event after it, a period is the last number before the address that fills its column.
static double period_before(Text text) {
  text = text_trim_end(text);
  Text word = text_from(text, text.length - MIN_OF(text.length, PERIOD_WIDTH));
  return word.length == PERIOD_WIDTH ? number_in(text_trim_start(word)) : NAN;
}

void script_read_line(Text text, ScriptLine *line) {
  *line = (ScriptLine){.time = NAN, .period = NAN, .offset = UNKNOWN};
  Text rest = take_header(text, line);
  const char *address = find_aligned_address(rest);
  if (!line->event.data) line->period = period_before(address ? text_between(rest.data, address) : rest);
  // Where blanks were squeezed, the address follows the event. But `Warning: 12 out of order events` has no time.
  if (address || (line->event.data && !isnan(line->time)))
    script_read_frame(address ? text_between(address, text_end(rest)) : rest, line);
}

// `PERF_RECORD_MMAP2 9/9: [0x401000(0x1000) @ 0x1000 fe:00 1105 21563]: r-xp /usr/bin/k`
bool script_read_mapping(Text text, Mapping *mapping) {
  Text start = text_after(text_after(text, LITERAL("PERF_RECORD_MMAP")), LITERAL(": ["));
  Text offset = text_after(start, LITERAL(") @ "));
  Text rest = text_after(offset, LITERAL("]: "));
  if (!text_find_char(text_take_word(&rest), 'x')) return false;
  *mapping = (Mapping){text_trim(rest), (uint64_t)text_take_address(&start) - (uint64_t)text_take_address(&offset)};
  return true;
}

// Other tools print columns of addresses too, so a line with nothing else must have many like it, and no others.
bool script_recognises(Text text) {
  enum { MOST_STRAY = 8, ENOUGH_BARE = 8, FARTHEST = 1 << 20 };
  text = text_head(text, FARTHEST);
  int stray = 0;
  int bare = 0;
  bool follows_header = false;
  while (text.length && stray <= MOST_STRAY) {
    Text content = text_take_line(&text);
    if (!text_trim(content).length || script_is_remark(content)) continue;
    ScriptLine line;
    script_read_line(content, &line);
    if (follows_header && !script_has_header(&line)) script_read_frame(content, &line);
    bool is_complete = line.event.data && (!isnan(line.time) || !isnan(line.period) || line.symbol.binary.data);
    bool is_indented = is_blank(content.data[0]);
    if (line.has_address && (is_complete || (follows_header && is_indented))) return true;
    follows_header = line.event.data && !isnan(line.time);
    if (line.has_address && stray <= bare && ++bare == ENOUGH_BARE) return true;
    stray += !line.has_address && !follows_header && text_at(text, 0) != '\t';
  }
  return bare > 1 && !stray && !text.length;
}
