#include "cli/visible.h"

#include "base/utf8.h"

enum { ESCAPE = 0x1B, DELETE = 0x7F, MOST_CONTEXT = 16 };

static bool is_hidden(int32_t code) {
  bool is_control = code < ' ' || (code >= DELETE && code <= 0x9F);
  bool is_separator = code == 0x2028 || code == 0x2029;
  bool sets_direction = code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x202A && code <= 0x202E) ||
                        (code >= 0x2066 && code <= 0x2069);
  return is_control || is_separator || sets_direction;
}

size_t plain_length(Text text) {
  size_t length = 0;
  while (length < text.length && is_plain(text.data[length])) length++;
  return length;
}

Character first_character(Text text) {
  uint8_t first = (uint8_t)text.data[0];
  if (first < 0x80) return (Character){1, first, is_hidden(first)};
  Text bytes = text_head(text, first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4);
  if (!utf8_is_valid(bytes)) return (Character){1, UNKNOWN, true};
  int32_t code = first & (0x7F >> bytes.length);
  for (size_t i = 1; i < bytes.length; i++) code = code << 6 | (bytes.data[i] & 0x3F);
  return (Character){bytes.length, code, is_hidden(code)};
}

static bool is_break(char c) {
  return c == '\n' || c == '\t';
}

// Reports and messages may cut a name at a `/`, at its extension or after some length, so the context stops short of
// those. It has a character on each side where the name has one.
static ForeignBreak break_in(Text name, size_t at) {
  size_t start = at - (at > 0);
  while (start > 0 && at - start < MOST_CONTEXT && !strchr("/\\.", name.data[start - 1])) start--;
  size_t end = MIN_OF(at + 2, name.length);
  while (end < name.length && end - at < MOST_CONTEXT && !strchr("/\\.", name.data[end])) end++;
  return (ForeignBreak){text_between(name.data + start, name.data + end), at - start};
}

void names_add(Names *names, Text name) {
  for (size_t at = 0; at < name.length; at++) {
    if (!is_break(name.data[at])) continue;
    ForeignBreak found = break_in(name, at);
    found.text = arena_copy(&names->arena, found.text);
    arena_push(&names->arena, &names->breaks, found);
  }
}

static void add_rows(Names *names, const char *sql) {
  sqlite3_stmt *statement = NULL;
  int code = sqlite3_prepare_v2(names->db, sql, -1, &statement, NULL);
  while (sqlite3_step(statement) == SQLITE_ROW)
    names_add(names, text_of((const char *)sqlite3_column_text(statement, 0)));
  names->arena.failed |= sqlite3_finalize(statement) == SQLITE_NOMEM || code == SQLITE_NOMEM;
}

static void ask_for_names(Names *names) {
  names->has_asked = true;
  if (!names->db) return;
  add_rows(names, "SELECT path FROM jit_dumps UNION ALL SELECT file FROM jit_dumps AS d CROSS JOIN jit_files(d.dump)");
  if (sqlite3_db_filename(names->db, "history")) {
    add_rows(names, "SELECT label FROM history.runs UNION ALL SELECT commit_id FROM history.runs "
                    "UNION ALL SELECT DISTINCT file FROM history.changes");
  }
}

static bool is_own_break(Names *names, Text text, size_t at) {
  if (!names->has_asked) ask_for_names(names);
  if (names->arena.failed) return false;
  for (size_t i = 0; i < names->breaks.count; i++) {
    const ForeignBreak *foreign = &names->breaks.items[i];
    if (at >= foreign->at && text_starts(text_from(text, at - foreign->at), foreign->text)) return false;
  }
  return true;
}

static bool is_layout(Names *names, Text text, size_t at) {
  at += text_starts(text_from(text, at), LITERAL("\r\n"));
  return is_break(text.data[at]) && is_own_break(names, text, at);
}

static bool starts_color(Text text) {
  if (!text_take(&text, LITERAL(COLOR_MARK "["))) return false;
  while (is_digit(text_at(text, 0)) || text_at(text, 0) == ';') text = text_from(text, 1);
  return text_at(text, 0) == 'm';
}

static void spell(Buffer *into, char first, int32_t code) {
  if (is_break(first) || first == '\r') {
    buffer_append(into, first == '\n' ? LITERAL("\\n") : first == '\t' ? LITERAL("\\t") : LITERAL("\\r"));
  } else if (code <= DELETE) {
    buffer_format(into, "\\x%02x", (uint8_t)first);
  } else {
    buffer_format(into, "\\u%04x", (unsigned)code);
  }
}

// Without `names`, the text is one line.
static void append_visible(Buffer *into, Text text, Names *names) {
  size_t copied = 0;
  for (size_t at = 0, length; (at += plain_length(text_from(text, at))) < text.length; at += length) {
    Character character = first_character(text_from(text, at));
    length = character.length;
    if (!character.is_hidden || (names && is_layout(names, text, at))) continue;
    buffer_append(into, text_from(text_head(text, at), copied));
    if (names && starts_color(text_from(text, at))) {
      buffer_append_char(into, ESCAPE);
      length = strlen(COLOR_MARK);
    } else {
      spell(into, text.data[at], character.code);
    }
    copied = at + length;
  }
  buffer_append(into, text_from(text, copied));
}

void append_visible_line(Buffer *into, Text text) {
  append_visible(into, text, NULL);
}

void append_visible_lines(Buffer *into, Text text, Names *names) {
  append_visible(into, text, names);
}

const char *with_marked_colors(Arena *arena, const char *sql) {
  static const char call[] = "char(27)";
  if (!strstr(sql, call)) return sql;
  Buffer marked = {0};
  const char *rest = sql;
  for (const char *found; (found = strstr(rest, call)) != NULL; rest = found + strlen(call)) {
    bool ends_a_word = found > sql && is_word(found[-1]); // as in varchar(27)
    buffer_append(&marked, text_between(rest, found));
    buffer_append(&marked, text_of(ends_a_word ? call : "('" COLOR_MARK "')"));
  }
  buffer_append(&marked, text_of(rest));
  const char *copy = marked.failed ? NULL : arena_copy(arena, buffer_text(&marked)).data;
  buffer_free(&marked);
  return copy;
}
