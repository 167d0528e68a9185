// The scalar functions with which reports word their lines. No view may call them, since exports run without them.
#include <float.h>

#include "base/json.h"
#include "tables/driver/functions.h"

static bool is_null(sqlite3_value *value) {
  return sqlite3_value_type(value) == SQLITE_NULL;
}

// SQLite's printf has marks between thousands, and knows no locale.
static void append_whole_number(Buffer *text, sqlite3_value *number, bool has_sign) {
  char digits[32];
  sqlite3_snprintf(sizeof digits, digits, has_sign ? "%+,lld" : "%,lld", sqlite3_value_int64(number));
  buffer_append(text, text_of(digits));
}

static bool write_plural(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  if (is_null(values[0])) return false;
  bool is_one = sqlite3_value_int64(values[0]) == 1;
  bool has_plural = count > 2 && !is_null(values[2]);
  append_whole_number(text, values[0], false);
  buffer_append_char(text, ' ');
  buffer_append(text, value_text(values[!is_one && has_plural ? 2 : 1]));
  if (!is_one && !has_plural) buffer_append_char(text, 's');
  return true;
}

static bool write_bytes(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  if (!is_null(values[0])) append_whole_number(text, values[0], count > 1 && sqlite3_value_int64(values[1]));
  buffer_append(text, is_null(values[0]) ? LITERAL("size unknown") : LITERAL(" bytes"));
  return true;
}

// .NET rounds a ratio's exact binary value, and a tie to even, where printf would round up. fma does not round the
// product, so its sign tells on which side of the half-way point the ratio lies.
static double round_to_basis_points(double ratio) {
  double whole = floor(ratio * 10000);
  double excess = fma(ratio, 10000, -(whole + 0.5));
  return excess > 0 || (excess == 0 && fmod(whole, 2) == 1) ? whole + 1 : whole;
}

static bool write_percent(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  double ratio = sqlite3_value_double(values[0]);
  if (ratio < 0) buffer_append_char(text, '-');
  if (is_null(values[0]) || isinf(ratio * 10000)) {
    buffer_append(text, is_null(values[0]) ? LITERAL("n/a") : LITERAL("Infinity"));
    return true;
  }
  char digits[DBL_MAX_10_EXP + 16];
  sqlite3_snprintf(sizeof digits, digits, "%.2f %%", round_to_basis_points(fabs(ratio)) / 100);
  buffer_append(text, text_of(digits));
  return true;
}

static bool write_title(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  buffer_append(text, value_text(values[0]));
  if (is_null(values[1])) return true;
  buffer_append(text, LITERAL(" ("));
  buffer_append(text, value_text(values[1]));
  buffer_append_char(text, ')');
  return true;
}

static Text color_sequence(Text name) {
  static const struct {
    const char *name, *sequence;
  } colors[] = {{"bold", "[1m"},   {"dim", "[2m"},     {"red", "[31m"},
                {"green", "[32m"}, {"yellow", "[33m"}, {"cyan", "[36m"}};
  for (size_t i = 0; i < COUNT_OF(colors); i++) {
    if (text_equal(name, text_of(colors[i].name))) return text_of(colors[i].sequence);
  }
  return NO_TEXT;
}

// The escape character comes from the script, because the command lets no other through: see cli/visible.h.
static bool write_color(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  Text escape = value_text(values[0]);
  for (Text names = value_text(values[1]), name; (name = text_take_word(&names)).length;) {
    Text sequence = color_sequence(name);
    if (!sequence.data) return fail(error, "jit_color: there is no colour '%.*s'", TEXT_ARGS(name));
    buffer_append(text, escape);
    if (escape.length) buffer_append(text, sequence);
  }
  buffer_append(text, value_text(values[2]));
  buffer_append(text, escape);
  if (escape.length) buffer_append(text, LITERAL("[0m"));
  return !is_null(values[2]);
}

static bool write_like(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  Text part = value_text(values[0]);
  buffer_append_char(text, '%');
  for (size_t i = 0; i < part.length; i++) {
    char c = part.data[i];
    if (c == '\\' || c == '%' || c == '_') buffer_append_char(text, '\\');
    buffer_append_char(text, (char)(c == '*' ? '%' : c));
  }
  buffer_append_char(text, '%');
  return !is_null(values[0]);
}

static bool write_lines(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  Text rest = value_text(values[0]);
  buffer_append_char(text, '[');
  while (text_find_char(rest, '\n')) {
    json_append_string(text, text_take_until(&rest, '\n'));
    buffer_append_char(text, ',');
  }
  json_append_string(text, rest);
  buffer_append_char(text, ']');
  return !is_null(values[0]);
}

static bool write_backticks(Connection *connection, int count, sqlite3_value **values, Buffer *text, Error *error) {
  Text quoted = value_text(values[0]);
  size_t longest = 0;
  for (size_t i = 0, run = 0; i < quoted.length; i++) {
    run = quoted.data[i] == '`' ? run + 1 : 0;
    longest = MAX_OF(longest, run);
  }
  for (size_t i = 0; i <= longest; i++) buffer_append_char(text, '`');
  return true;
}

// clang-format off
const Function jit_plural_function = {
  "jit_plural", "A count with its noun: `1 method`, `1,200 methods`.", write_plural, .is_pure = true,
  .arguments = {{"count", "A whole number; NULL gives NULL.", true},
                {"singular", "The words for one.", true},
                {"plural", "Those for any other count; by default the singular and an `s`.", false}}};

const Function jit_bytes_function = {
  "jit_bytes", "A size in words: `1,200 bytes`, or `size unknown` for NULL.", write_bytes, .is_pure = true,
  .arguments = {{"size", "A whole number, or NULL.", true},
                {"is_delta", "If true, it always has a sign.", false}}};

const Function jit_percent_function = {
  "jit_percent", "A ratio as jit-analyze rounds and prints it: `12.35 %`, `Infinity`, or `n/a` for NULL.", write_percent, .is_pure = true,
  .arguments = {{"ratio", "1 is 100%.", true}}};

const Function jit_title_function = {
  "jit_title", "`name (tier)`, without what is NULL.", write_title, .is_pure = true,
  .arguments = {{"name", "A method's name.", true},
                {"tier", "Its tier.", true}}};

const Function jit_color_function = {
  "jit_color", "Text in a terminal's colours, which are reset after it.", write_color, .is_pure = true,
  .arguments = {{"escape", "`char(27)`, or NULL for the bare text.", true},
                {"colors", "Any of `bold`, `dim`, `red`, `green`, `yellow` and `cyan`, with blanks between; NULL for none.", true},
                {"text", "NULL gives NULL.", true}}};

const Function jit_like_function = {
  "jit_like", "The pattern with which `LIKE ... ESCAPE '\\'` finds a part of a name.", write_like, .is_pure = true,
  .arguments = {{"part", "Text in which only `*` is a wildcard; NULL gives NULL.", true}}};

const Function jit_lines_function = {
  "jit_lines", "The lines of a text as a JSON array, for `json_each`.", write_lines, .is_pure = true,
  .arguments = {{"text", "It is split at each line feed; NULL gives NULL.", true}}};

const Function jit_backticks_function = {
  "jit_backticks", "A run of backticks longer than any in a text, which therefore cannot end a code span or a fence of them.", write_backticks, .is_pure = true,
  .arguments = {{"text", "What is to be quoted in Markdown; NULL counts as empty.", true}}};
// clang-format on
