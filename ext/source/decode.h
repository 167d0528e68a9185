// From a file as it was saved to plain UTF-8. Every line keeps its number.
#pragma once

#include "base/buffer.h"

size_t utf8_mark_length(Text head);     // 3 after a UTF-8 byte-order mark, else 0
bool declares_wide_encoding(Text head); // by a UTF-16 or UTF-32 byte-order mark

// Where text in UTF-16 or UTF-32 lies in text that is not, as when PowerShell's `>>` adds to a file. Else NULL.
const char *find_wide_text(Text text);
// The reverse, in text that was converted from UTF-16: where it holds UTF-8 that was misread so.
const char *find_misread_text(Text text);

// The length of the time stamp that a CI system put before the line, or 0.
size_t time_stamp_length(Text line);

// Whether it has the no-break spaces of text copied from a web page, or lines that end in CR alone.
bool has_odd_spacing(Text text);

// Converts what a byte-order mark declares and odd spacing, and removes the mark, colour codes and time stamps. Returns
// whether that changed anything.
bool decode_in_place(Buffer *text, Error *error);
