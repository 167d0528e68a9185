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

enum { HEX_PADDING = 16 };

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
  uint8_t *bytes; // followed by HEX_PADDING zeros
  char *digits;   // two for each byte
  VECTOR(PlacedLine) hex_lines, other_lines;
  VECTOR(Note) notes;
  VECTOR(Row) rows; // by offset, and without a gap
} HexCode;

// Eight digits at once: each goes to a byte of its own, and those above nine are moved up to the letters.
static inline void hex_write_eight(char *at, uint32_t value) {
  uint64_t digits = value;
  digits = (digits | digits << 16) & 0x0000FFFF0000FFFFU;
  digits = (digits | digits << 8) & 0x00FF00FF00FF00FFU;
  digits = (digits | digits << 4) & 0x0F0F0F0F0F0F0F0FU;
  digits += 0x3030303030303030U + ('a' - '9' - 1) * ((digits + 0x0606060606060606U) >> 4 & 0x0101010101010101U);
  if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) digits = __builtin_bswap64(digits);
  memcpy(at, &digits, sizeof digits);
}

static inline void hex_write_sixteen(char *at, uint64_t value) {
  hex_write_eight(at, (uint32_t)(value >> 32));
  hex_write_eight(at + 8, (uint32_t)value);
}

// hex_lines.c

// Which architecture the hex in a listing's text shows; ARCH_UNKNOWN if none that we decode.
Arch hex_find_arch(Text text);
void hex_read_lines(HexCode *code);

// hex_x86.c and hex_arm64.c: these cut the bytes into rows.

void hex_decode_x86(HexCode *code);
void hex_decode_arm64(HexCode *code);

// hex_notes.c

void hex_place_notes(HexCode *code); // leaves them in the order of printing

// hex_marks.c

void hex_add_marks(HexCode *code); // for x86, once the notes are placed
