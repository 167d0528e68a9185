// A JVM without a disassembler plug-in prints its code as hex:
//
//     0x00007f462cec81dc: ;   {runtime_call UncommonTrapBlob}
//     0x00007f462cec81dc: ff66 90e8 | 9c98 acff
//
// When such a listing is first needed, its text is replaced by what the JVM would have printed with a plug-in. Every
// later step, from reading the code to showing a diff, then treats it as any other.
#pragma once

#include "formats/hotspot/code.h"
#include "formats/hotspot/disassembler.h"

enum { HEX_WORD = 4 }; // the JVM takes each four bytes for an instruction, and comments on them

typedef enum {
  ROW_INSTRUCTION,
  ROW_UNKNOWN, // bytes that may be code, but do not decode
  ROW_DATA,
} RowKind;

// An instruction, or bytes that are none.
typedef struct {
  Text text;
  uint32_t offset;
  uint8_t size;
  uint8_t kind;     // a RowKind
  uint8_t category; // a Category
} Row;

// The order in which the JVM prints what it has to say of an instruction.
typedef enum { NOTE_EXCEPTION, NOTE_STATE, NOTE_RELOCATION } NoteKind;

// A line of the comment on a word.
typedef struct {
  Text text;
  uint32_t line;
  uint32_t offset; // of the word; and once it is placed, of the row
  NoteKind kind;
} Note;

// A line of the listing, and how many bytes of code come before it.
typedef struct {
  Text text;
  uint32_t line, offset;
} PlacedLine;

typedef struct {
  Body *body;
  const Disassembler *disassembler;
  MeaningMemo *memo;
  uint64_t address; // of the first byte
  uint32_t size;
  uint8_t *bytes;
  char *digits; // two for each byte
  VECTOR(PlacedLine) hex_lines, other_lines;
  VECTOR(Note) notes;
  VECTOR(Row) rows; // by offset, and without a gap
} HexCode;

// hex_lines.c

// Which architecture the hex in a listing's text shows; ARCH_UNKNOWN if none that we decode.
Arch hex_find_arch(Text text);
void hex_read_lines(HexCode *code);

// hex_x86.c and hex_arm64.c: these cut the bytes into rows.

void hex_decode_x86(HexCode *code);
void hex_decode_arm64(HexCode *code);

// hex_notes.c

void hex_place_notes(HexCode *code); // leaves them in the order of printing
