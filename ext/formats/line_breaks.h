// Text copied from a web page or a mail archive can arrive with a blank wherever it had a line break. The breaks are
// put back here, from a grammar that the reader supplies.
#pragma once

#include "base/buffer.h"

// Asked at each run of blanks between two words: does `rest` start a new line, after `line`, the line so far?
// Neither is empty, and neither starts with a blank. It must look at no more than a line's worth of either.
typedef bool (*StartsLine)(void *grammar, Text line, Text rest);

// Takes the first line from `flat`, which holds no line feed. One blank stands for the break; any others are left as
// the next line's indentation.
Text line_breaks_take(Text *flat, StartsLine starts_line, void *grammar);

// Appends all the lines of `flat`, each with a line feed.
void line_breaks_restore(Text flat, StartsLine starts_line, void *grammar, Buffer *lines);

// For writing grammars: whether the text starts with one of the shapes, which are separated by `|`. In a shape,
//   a space  is a run of blanks
//   #        is a number, with any sign, fraction and thousands commas
//   *        is the shortest run within a word, possibly empty, that lets the shape's next character match
//   $        is the end of a word
// and any other character stands for itself.
bool starts_like(Text text, const char *shapes);
