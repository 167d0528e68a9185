#include "formats/log_prefix.h"

#include "base/hash_map.h"
#include "formats/prefix_form.h"
#include "formats/ryujit/ryujit.h"

enum { MOST_WRITERS = 1 << 16 };

// A service, a step or the logger itself.
typedef struct {
  size_t bytes, lines; // first how many it has, then where its next one goes
  bool has_landmark;
} Writer;

typedef struct {
  uint16_t prefix_length, writer;
} Line;

typedef struct {
  Arena *arena;
  Line *lines;
  size_t line_count;
  size_t gap; // the spaces after the prefix that all lines have
  VECTOR(Writer) writers;
  HashMap writer_numbers; // plus one
  bool has_too_many_writers;
} Log;

bool has_log_prefix(Text text) {
  return find_prefix_form(text).sample.data != NULL;
}

// With its line feed.
static Text take_whole_line(Text *text) {
  const char *start = text->data;
  text_take_until(text, '\n');
  return text_between(start, text->data);
}

static uint16_t number_of_writer(Log *log, uint64_t hash) {
  log->has_too_many_writers |= log->writers.count == MOST_WRITERS;
  if (log->has_too_many_writers) return 0;
  uint32_t *number = hash_map_slot(&log->writer_numbers, hash);
  if (!*number) {
    arena_push(log->arena, &log->writers, (Writer){0});
    *number = (uint32_t)log->writers.count;
  }
  return (uint16_t)(*number - 1);
}

static size_t spaces_before(Text text, size_t most) {
  size_t spaces = 0;
  while (spaces < most && text_at(text, spaces) == ' ') spaces++;
  return spaces;
}

// A line without the prefix, such as the rest of one that was wrapped, stays with the line before it.
static void find_writers(Log *log, const PrefixForm *form, Text text) {
  uint16_t writer = number_of_writer(log, 0);
  while (text.length && !log->arena->failed) {
    Text line = text_take_line(&text);
    Prefix prefix = match_prefix(form, line);
    if (prefix.length || prefix.is_loggers) writer = number_of_writer(log, prefix.writer);
    log->lines[log->line_count++] = (Line){(uint16_t)prefix.length, writer};
    Text content = text_from(line, prefix.length);
    if (!prefix.length || !text_trim(content).length || log->arena->failed) continue;
    log->gap = spaces_before(content, log->gap);
    Writer *own = &log->writers.items[writer];
    own->has_landmark = own->has_landmark || starts_with_landmark(content);
  }
}

static Text content_of(const Log *log, Line line, Text text) {
  text = text_from(text, line.prefix_length);
  return line.prefix_length ? text_from(text, spaces_before(text, log->gap)) : text;
}

// A logger may give one line of a listing another prefix, such as another level. That line must stay in its listing.
static bool is_stray_code(Text content) {
  content = text_take_line(&content);
  Text address = text_trim_start(content);
  return ryujit_is_code_line(content) || text_matches(text_take_word(&address), LITERAL("0x*:"));
}

// Counts what each writer has. Returns whether their lines are mixed.
static bool measure_writers(Log *log, Text text) {
  bool is_mixed = false;
  uint16_t latest = 0; // of those with a landmark
  for (size_t i = 0; i < log->line_count; i++) {
    Line *line = &log->lines[i];
    Text content = content_of(log, *line, take_whole_line(&text));
    if (log->has_too_many_writers) line->writer = 0;
    if (log->writers.items[line->writer].has_landmark) {
      latest = line->writer;
    } else if (latest && is_stray_code(content)) {
      line->writer = latest;
    }
    is_mixed |= i && line->writer < line[-1].writer;
    log->writers.items[line->writer].bytes += content.length;
    log->writers.items[line->writer].lines++;
  }
  return is_mixed;
}

static void give_place(Writer *writer, Writer *next) {
  Writer own = *writer;
  *writer = *next;
  next->bytes += own.bytes;
  next->lines += own.lines;
}

// Returns the length of all lines. One without a line feed must stay the last.
static size_t place_writers(Log *log, Text text) {
  size_t last = text_last(text) == '\n' ? log->writers.count - 1 : log->lines[log->line_count - 1].writer;
  Writer next = {0};
  for (size_t i = 0; i < log->writers.count; i++) {
    if (i != last) give_place(&log->writers.items[i], &next);
  }
  give_place(&log->writers.items[last], &next);
  return next.bytes;
}

// `to` may be the text itself if no line moves. `numbers` is NULL then.
static void move_lines(Log *log, Text text, char *to, uint32_t *numbers) {
  for (size_t i = 0; i < log->line_count; i++) {
    Text content = content_of(log, log->lines[i], take_whole_line(&text));
    Writer *writer = &log->writers.items[log->lines[i].writer];
    memmove(to + writer->bytes, content.data, content.length);
    writer->bytes += content.length;
    if (numbers) numbers[writer->lines++] = (uint32_t)i + 1;
  }
}

static bool sort_lines(Log *log, Buffer *text, size_t length, LineOrder *order) {
  Buffer sorted = {0};
  uint32_t *numbers = arena_array(log->arena, uint32_t, log->line_count);
  if (!numbers || !buffer_space(&sorted, length + TEXT_PADDING)) return false;
  move_lines(log, buffer_text(text), sorted.data, numbers);
  buffer_free(text);
  *text = sorted;
  *order = (LineOrder){numbers, log->line_count};
  return true;
}

bool remove_log_prefixes(Buffer *text, LineOrder *order, Batch *batch) {
  Text whole = buffer_text(text);
  PrefixForm form = find_prefix_form(whole);
  if (!form.sample.data) return false;
  size_t most_lines = text_count_char(whole, '\n') + 1;
  Log log = {.arena = batch->scratch, .lines = arena_array(batch->scratch, Line, most_lines), .gap = form.gap};
  if (log.lines && hash_map_init(&log.writer_numbers, log.arena, MIN_OF(most_lines + 1, MOST_WRITERS)))
    find_writers(&log, &form, whole);
  if (log.arena->failed || !log.line_count || !log.writers.items) return fail_memory(&batch->error);
  bool is_mixed = measure_writers(&log, whole);
  size_t length = place_writers(&log, whole);
  if (is_mixed && !sort_lines(&log, text, length, order)) return fail_memory(&batch->error);
  if (!is_mixed) move_lines(&log, whole, text->data, NULL);
  text->length = length;
  return true;
}

static uint32_t number_in_file(LineOrder order, size_t line) {
  return line <= order.count ? order.numbers[line - 1] : order.numbers[order.count - 1] + 1;
}

static void map_lines(LineOrder order, Text text, Listing *listing, Batch *batch) {
  size_t count = text_count_char(text, '\n') + 1;
  uint32_t *map = arena_array(&batch->kept, uint32_t, count);
  if (!map) return;
  uint32_t first = number_in_file(order, listing->line);
  for (size_t i = 0; i < count; i++) map[i] = MAX_OF(number_in_file(order, listing->line + i), first) - first;
  Extras extras = listing->extras ? *listing->extras : NO_EXTRAS;
  extras.line_map = map;
  listing->extras = batch_extras(batch, &extras);
}

void restore_line_numbers(LineOrder order, Text text, Batch *batch, size_t first_listing, size_t first_problem) {
  if (!order.count) return;
  for (size_t i = first_listing; i < batch->listings.count; i++) {
    Listing *listing = &batch->listings.items[i];
    if (!listing->line) continue;
    if (!listing->in_spool && !(listing->extras && listing->extras->line_map))
      map_lines(order, text_head(text_from(text, (size_t)listing->offset), listing->length), listing, batch);
    listing->line = number_in_file(order, listing->line);
  }
  for (size_t i = first_problem; i < batch->problems.count; i++) {
    Problem *problem = &batch->problems.items[i];
    if (problem->line > 0) problem->line = number_in_file(order, (size_t)problem->line);
  }
}
