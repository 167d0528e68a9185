// The numbers of a CSV, which a spreadsheet may have saved again in its locale: `1,235.5`, `1.235,5` or `1 235,5`.
#pragma once

#include "base/text.h"

typedef struct {
  char digits[48];
} PlainNumber;

// The decimal mark, `.` or `,`, if the cell is a number that can be read in one way only; else 0.
char decimal_mark_in(Text cell, bool is_whole);

// The cell without marks between its thousands, and with a decimal point; the text may lie in `plain`. Unknown if it
// is no number with that decimal mark, or if the mark is 0 and would decide its value.
Text plain_number(Text cell, char decimal_mark, PlainNumber *plain);
