// Text for people. A character that could drive a terminal, or reorder or break a line, is spelt out: \x1b, \n, \u202e.
//
// A report's row mixes the script's text with the dump's, so two things must be told from their look-alikes:
// - A colour. The script's char(27) is run as COLOR_MARK, which is not UTF-8 and so never comes from a table.
// - A line break or tab. Dumps are read line by line, so a foreign one can only come with a name: a file's, or one on
//   the command line. It is known by the text around it in that name.
#pragma once

#include <sqlite3.h>

#include "base/arena.h"
#include "base/buffer.h"

#define COLOR_MARK "\xC0\x9B"

typedef struct {
  Text text; // a part of a name
  size_t at; // of the line break or tab in it
} ForeignBreak;

// Starts zeroed but for `db`, which is asked for its names when they are first needed.
typedef struct {
  sqlite3 *db;
  bool has_asked;
  VECTOR(ForeignBreak) breaks;
  Arena arena; // to be freed
} Names;

void names_add(Names *names, Text name);

typedef struct {
  size_t length;
  int32_t code;   // UNKNOWN for a byte that is not UTF-8
  bool is_hidden; // and so must be spelt out
} Character;

// Printable ASCII, which is nearly all text.
static inline bool is_plain(char c) {
  return c >= ' ' && c <= '~';
}
size_t plain_length(Text text);       // of what is plain at its start
Character first_character(Text text); // of text that is not empty

void append_visible_line(Buffer *into, Text text);
// Keeps the colours, and the line breaks and tabs that are no part of a name.
void append_visible_lines(Buffer *into, Text text, Names *names);
const char *with_marked_colors(Arena *arena, const char *sql); // NULL without memory
