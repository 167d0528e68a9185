// The body of a compiled method or of a hot region. These are Format's hooks.
#pragma once

#include "formats/hotspot/lines.h"
#include "isa/isa.h"

typedef struct {
  Text name;
  int64_t sample_count; // of the whole profile, or UNKNOWN
  double total;         // in the table of totals, where the figures are not percentages; or NAN
} JvmEvent;

// What perfasm says of a profile outside its regions.
typedef struct {
  size_t event_count; // 0 if the lines that name them are missing
  JvmEvent events[MOST_JVM_EVENTS];
} JvmProfile;

// The Extras.context of a listing whose lines have figures.
typedef struct {
  const JvmProfile *profile; // or NULL
  size_t width;              // of all columns together, where a saved log's indentation shows it; else 0
  bool *is_repeated;         // for each line, whether another region counts its samples; or NULL
} JvmFigures;

// The Traits.dialect of a listing whose Extras.context is the Disassembler for its hex.
enum { JVM_DECODED_HEX = 1 };
enum { JVM_MNEMONIC_WIDTH = 8 }; // in decoded hex, with the blanks after it

#define JVM_DATA_DIRECTIVE ".data" // in decoded hex, for bytes amid the code that are known to be none

#define MAIN_CODE LITERAL("main code")
#define REGION_TOTAL LITERAL("<total for region")

// A figure as a percentage of the whole profile, and the samples that this stands for. Either may be NAN.
double jvm_profile_pct(const JvmProfile *profile, size_t column, Text figure);
double jvm_sample_count(const JvmProfile *profile, size_t column, Text figure);

// Gives each figure of a region to its event.
typedef struct {
  Body *body;
  const JvmFigures *figures;
  const JvmProfile *profile;
  size_t count;
  size_t ends[MOST_JVM_EVENTS]; // the position in a line at which each event's figure ends
  VECTOR(uint8_t) of_sample;
  double repeated[MOST_JVM_EVENTS]; // the figures that other regions count
  size_t figure_count;
  bool has_doubts, has_percentages;
} JvmColumns;

void jvm_columns_begin(JvmColumns *columns, Body *body);
void jvm_columns_add(JvmColumns *columns, Text text, const JvmLine *line); // to the last instruction
void jvm_columns_finish(JvmColumns *columns);

bool jvm_is_section_marker(Text text);
bool jvm_line_is_remark(const JvmLine *line);

bool jvm_is_remark(const Body *body, Text text);
void jvm_decode_hex(Body *body, MeaningMemo *memo);
void jvm_read_code(Body *body, MeaningMemo *memo);
void jvm_read_frames(Body *body);
void jvm_link(Body *body);
