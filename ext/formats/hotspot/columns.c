// perfasm's columns of figures. A zero is printed as blanks, so only its position tells whose a lone figure is.
#include "formats/hotspot/code.h"

#define PROBLEM_AMBIGUOUS "ambiguous"

static const JvmEvent *event_of(const JvmProfile *profile, size_t column) {
  static const JvmEvent unknown = {.sample_count = UNKNOWN, .total = NAN};
  return profile && column < profile->event_count ? &profile->events[column] : &unknown;
}

// showCounts=raw prints whole numbers. Those of `norm` have decimals, and only the table of totals gives their scale.
static bool is_raw_count(Text figure) {
  return text_take_integer(&figure) != UNKNOWN && !figure.length;
}

double jvm_profile_pct(const JvmProfile *profile, size_t column, Text figure) {
  if (text_last(figure) == '%') return jvm_number(figure);
  const JvmEvent *event = event_of(profile, column);
  double total = is_raw_count(figure) && event->sample_count > 0 ? (double)event->sample_count : event->total;
  return total > 0 ? 100 * jvm_number(figure) / total : NAN;
}

static double count_of(const JvmEvent *event, Text figure, double profile_pct) {
  if (is_raw_count(figure)) return jvm_number(figure);
  // What is printed at all, if only as 0.00%, was sampled.
  return event->sample_count > 0 && !isnan(profile_pct)
             ? fmax(1, round(profile_pct * (double)event->sample_count / 100))
             : NAN;
}

double jvm_sample_count(const JvmProfile *profile, size_t column, Text figure) {
  return count_of(event_of(profile, column), figure, jvm_profile_pct(profile, column, figure));
}

static size_t end_of(Text text, Text figure) {
  enum { TAB_WIDTH = 8 };
  size_t position = 0;
  for (const char *at = text.data; at != text_end(figure); at++)
    position += *at == '\t' ? TAB_WIDTH - position % TAB_WIDTH : 1;
  return position;
}

// The line with the most figures shows where the columns are.
static void find_ends(JvmColumns *columns, size_t named) {
  for (Text rest = text_from(columns->body->text, columns->body->listing->code_start); rest.length;) {
    Text text = text_take_line(&rest);
    JvmLine line;
    jvm_read_line(text, &line);
    if (line.figure_count <= columns->count) continue;
    if (line.kind != JVM_INSTRUCTION && !text_starts(line.text, REGION_TOTAL)) continue;
    columns->count = line.figure_count;
    for (size_t i = 0; i < line.figure_count; i++) columns->ends[i] = end_of(text, line.figures[i]);
    if (columns->count == named) return;
  }
  enum { FIRST_END = 7, WIDTH = 9 };
  if (columns->count >= named) return;
  for (columns->count = 0; columns->count < named; columns->count++)
    columns->ends[columns->count] = FIRST_END + WIDTH * columns->count;
}

// A saved log names no events, and a method may have samples of only the second. Percentages have a known width.
static void divide_width(JvmColumns *columns, size_t width) {
  enum { NARROWEST_PERCENTAGE = 9, BLANKS_AFTER = 2 };
  size_t count = MIN_OF(width / NARROWEST_PERCENTAGE, MOST_JVM_EVENTS);
  if (count <= columns->count) return;
  columns->count = count;
  for (size_t i = 0; i < count; i++) columns->ends[i] = width / count * (i + 1) - BLANKS_AFTER;
}

void jvm_columns_begin(JvmColumns *columns, Body *body) {
  const JvmFigures *figures = body->listing->traits->dialect == JVM_DECODED_HEX ? NULL : body->listing->extras->context;
  *columns = (JvmColumns){.body = body, .figures = figures, .profile = figures ? figures->profile : NULL};
  if (!figures) return;
  size_t named = columns->profile ? columns->profile->event_count : 0;
  if (named == 1) {
    columns->count = 1;
  } else {
    find_ends(columns, named);
    divide_width(columns, figures->width);
  }
}

static size_t nearest_column(const JvmColumns *columns, size_t end) {
  size_t column = 0;
  while (column + 1 < columns->count && 2 * end > columns->ends[column] + columns->ends[column + 1]) column++;
  return column;
}

static Text event_name(const JvmColumns *columns, size_t column) {
  Text name = event_of(columns->profile, column)->name;
  return name.data || !column ? name : arena_format(columns->body->arena, "column %d", (int)column + 1);
}

// In a text whose runs of blanks were made single, the figures stand closer than perfasm ever prints them.
static bool has_lost_positions(const JvmColumns *columns) {
  enum { NARROWEST_COLUMN = 8 };
  return columns->body->listing->extras->line_map || columns->ends[1] - columns->ends[0] < NARROWEST_COLUMN;
}

void jvm_columns_add(JvmColumns *columns, Text text, const JvmLine *line) {
  Body *body = columns->body;
  if (!columns->count) return;
  const bool *is_repeated = columns->figures->is_repeated;
  bool is_full = line->figure_count >= columns->count;
  if (!is_full && has_lost_positions(columns)) {
    if (!columns->has_doubts) {
      body_add_problem(body, vector_last(&body->instructions)->line, PROBLEM_AMBIGUOUS,
                       "the blanks that told whose event a lone figure is were lost, so such figures are left out");
    }
    columns->has_doubts = true;
    return;
  }
  for (size_t i = 0; i < MIN_OF(line->figure_count, columns->count); i++) {
    Text figure = line->figures[i];
    size_t column = is_full ? i : nearest_column(columns, end_of(text, figure));
    double number = jvm_number(figure);
    if (isnan(number)) continue;
    columns->figure_count++;
    columns->has_percentages |= text_last(figure) == '%';
    if (is_repeated && is_repeated[vector_last(&body->instructions)->line]) {
      columns->repeated[column] += number;
      continue;
    }
    double share = text_last(figure) == '%' ? number : jvm_profile_pct(columns->profile, column, figure);
    // Until the sums are known, method_pct holds the figure.
    Sample sample = {event_name(columns, column), count_of(event_of(columns->profile, column), figure, share), number,
                     share, (uint32_t)body->instructions.count - 1};
    arena_push(body->arena, &body->samples, sample);
    arena_push(body->arena, &columns->of_sample, (uint8_t)column);
  }
}

// The most by which rounding can move a sum of the figures. showCounts=norm may print as little as one decimal.
static double rounding_of(const JvmColumns *columns, Text figure) {
  text_take_integer(&figure);
  double unit = 1;
  for (size_t i = 1; is_digit(text_at(figure, i)); i++) unit /= 10;
  return figure.length ? 0.501 * unit * (double)(columns->figure_count + 1) : 0;
}

static void check_shares(const JvmColumns *columns, const double *sums) {
  for (size_t i = 0; columns->has_percentages && i < columns->count; i++) {
    if (sums[i] <= 100 + rounding_of(columns, LITERAL("0.01%"))) continue;
    body_add_problem(columns->body, 0, PROBLEM_MISMATCH,
                     "these instructions' shares add up to %d%%: lines are repeated or mixed in",
                     (int)fmin(sums[i], INT32_MAX));
    return;
  }
}

// Replaces each sum that falls short of the region's stated total by more than rounding. A larger one is in order:
// perfasm prints a few lines on either side of a region, and they may have samples too.
static void check_sums(const JvmColumns *columns, double *sums) {
  Body *body = columns->body;
  Text text = body->text;
  while (text.length > body->listing->code_end && text_last(text) != '\n') text.length--;
  Text last_line = text_from(body->text, text.length);
  JvmLine line;
  jvm_read_line(last_line, &line);
  if (!text_starts(line.text, REGION_TOTAL)) return;
  bool is_reported = columns->has_doubts;
  for (size_t i = 0; i < MIN_OF(line.figure_count, columns->count); i++) {
    size_t column =
        line.figure_count >= columns->count ? i : nearest_column(columns, end_of(last_line, line.figures[i]));
    double stated = jvm_number(line.figures[i]);
    if (!(stated - sums[column] - columns->repeated[column] > rounding_of(columns, line.figures[i]))) continue;
    if (!is_reported) {
      long long hundredths = llround(fmin(sums[column], 1e15) * 100);
      body_add_problem(body, text_count_char(text, '\n'), PROBLEM_MISMATCH,
                       "the instructions' figures add up to %lld.%02lld, but the region's total is %.*s",
                       hundredths / 100, hundredths % 100, TEXT_ARGS(line.figures[i]));
    }
    is_reported = true;
    sums[column] = stated;
  }
}

void jvm_columns_finish(JvmColumns *columns) {
  Body *body = columns->body;
  if (!columns->count || !body->instructions.count || body->arena->failed) return;
  double sums[MOST_JVM_EVENTS] = {0};
  Sample *samples = body->samples.items;
  for (size_t i = 0; i < body->samples.count; i++) sums[columns->of_sample.items[i]] += samples[i].method_pct;
  check_shares(columns, sums);
  check_sums(columns, sums);
  for (size_t i = 0; i < body->samples.count; i++) {
    double sum = sums[columns->of_sample.items[i]];
    samples[i].method_pct = sum > 0 ? 100 * samples[i].method_pct / sum : NAN;
  }
}
