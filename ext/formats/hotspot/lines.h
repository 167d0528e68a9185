// A line of HotSpot's disassembly, with what perfasm puts before it:
//
//     4.58%   10.44%  │↗  0x00007ff489232ea0: mov    0xc(%r12,%r9,8),%ecx  ;*getfield modCount
//     figures         gutter  address         text
#pragma once

#include "base/arena.h"

enum { MOST_JVM_EVENTS = 16 };

typedef enum {
  JVM_OTHER,
  JVM_INSTRUCTION,
  JVM_COMMENT,      // the rest of the comment of the instruction before it
  JVM_HEX,          // code bytes, from a JVM without a disassembler
  JVM_CONSTANT,     // a line of the constant pool
  JVM_BARE_ADDRESS, // another thread wrote to the log before the instruction was printed
} JvmLineKind;

typedef struct {
  JvmLineKind kind;
  size_t figure_count;
  Text figures[MOST_JVM_EVENTS]; // with their percent signs
  Text address;                  // its hex digits
  bool is_offset;                // they are an offset in the method: show-offset is on, and show-pc off
  Text label;                    // JITWatch prints one instead of the address
  Text encoding;
  Text text; // what follows all of these
} JvmLine;

void jvm_read_line(Text text, JvmLine *line);
// For a JVM_OTHER without an address: finds one, with code after it, behind a column that no JVM prints.
bool jvm_find_stray_code(const JvmLine *line, JvmLine *code);
int64_t jvm_address(const JvmLine *line, int64_t code_start); // either may be UNKNOWN
// The start of the range in a row of a method's header, such as `main code [0x..., 0x...] = 1128`; or UNKNOWN.
int64_t jvm_range_start(Text row);
// Without indentation, Markdown's quoting and perfasm's arrows.
Text jvm_without_gutter(Text text);
// A whole word that is a number, with a decimal point or comma and perhaps a percent sign; else NAN.
double jvm_number(Text word);
// Ends a message about damage.
#define JVM_OUTPUT_HINT                                                                                                \
  ". A likely cause is the program's own output: keep the log apart with `jitsql record`, or with -XX:+LogVMOutput "   \
  "-XX:-DisplayVMOutput -XX:LogFile=FILE"

// The text itself, or a copy without the XML escapes of a compilation log.
Text jvm_unescaped(Arena *arena, Text text);
// The relocation that ends a line of comment, as in `;   {poll}`, with its braces; else unknown.
Text jvm_relocation_in(Text comment);
// Whether a line that holds `clue`, whose first character should be rare, is wanted.
bool jvm_has_line(Text text, Text clue, bool (*is_wanted)(const JvmLine *line));
