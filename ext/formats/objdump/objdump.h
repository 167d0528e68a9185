// The output of `objdump -d`, GNU's and LLVM's:
//
//   k.o:     file format elf64-x86-64
//   Disassembly of section .text:
//   0000000000000070 <main>:
//     70:  e8 00 00 00 00   call   75 <main+0x5>
//             71: R_X86_64_PLT32  sum-0x4
//
// Addresses, bytes and relocations are optional, and source may come between the lines. Blanks and tabs count alike
// wherever a line has an address.
#pragma once

#include "formats/format.h"

// Bits of Traits.dialect.
enum {
  OBJDUMP_BY_LLVM = 1,
  OBJDUMP_HAS_SOURCE = 2,
  OBJDUMP_NO_ADDRESSES = 4,
  OBJDUMP_AT_FIXED_ADDRESS = 8, // the binary's code starts too high for an object file, a PIE or a shared object
};

// Where linkers start a program that is not position-independent: lld here, and GNU's at 0x400000 or higher.
enum { LOWEST_FIXED_ADDRESS = 0x200000 };

static inline bool objdump_has_source(const Body *body) {
  return body->listing->traits->dialect & OBJDUMP_HAS_SOURCE;
}

typedef enum {
  OBJDUMP_OTHER,
  OBJDUMP_INSTRUCTION,
  OBJDUMP_MORE_BYTES,   // of the instruction above
  OBJDUMP_MORE_COMMENT, // likewise
  OBJDUMP_RELOCATION,
  OBJDUMP_SKIP, // `...`, for a run of zeros
} ObjdumpLineKind;

typedef struct {
  ObjdumpLineKind kind;
  int64_t address; // or UNKNOWN
  Text encoding;
  int32_t size; // of the encoding
  Text text;    // from the mnemonic or the relocation's type on
} ObjdumpLine;

// `0000000000000070 <main>:`
typedef struct {
  int64_t address; // or UNKNOWN
  Text symbol;     // without its brackets
  bool has_code;   // with --prefix-addresses, the line is the first instruction's
} ObjdumpHeader;

typedef struct {
  uint32_t instruction;
  bool is_second;  // of its instruction
  int64_t address; // or UNKNOWN
  Text text;
} Relocation;

// lines.c
void objdump_read_line(Text text, const Traits *traits, ObjdumpLine *line);
bool objdump_read_header(Text text, ObjdumpHeader *header);
bool objdump_is_inner_label(Text symbol);
Text objdump_without_file_offset(Text text); // which -F adds to each place
bool objdump_looks_like_source(Text instruction);
bool objdump_hides_code(Text text, int64_t start); // of a line that is none; `start` is the function's address
Text objdump_file_format(Text text, Text *file);   // in `k.o: file format elf64-x86-64`; else unknown
Text objdump_section(Text text);                   // in `Disassembly of section .text:`; else unknown

// recognise.c
bool objdump_recognises(Text text);
bool objdump_remove_margin(Buffer *text);

// relocations.c
bool objdump_is_relocation_type(Text text);
void objdump_apply_relocation(Body *body, const Relocation *relocation);
void objdump_check_for_placeholders(Body *body); // of one without relocations

// reconcile.c
void objdump_reconcile(Body *a, Body *b, MeaningMemo *memo);

// extent.c

typedef struct {
  const char *end; // of the last line that is code, or may be; NULL if there is none
  int32_t size;    // or UNKNOWN
  bool runs_on;    // its last instruction goes on to a next one
} ObjdumpExtent;

// `code` runs up to the next heading. The addresses are those of this function and the next; either may be UNKNOWN.
ObjdumpExtent objdump_find_extent(Text code, const Traits *traits, int64_t start, int64_t next_start);

// count.c
int64_t objdump_count_instructions(const Body *body);

// code.c
void objdump_read_code(Body *body, MeaningMemo *memo);
bool objdump_is_remark(const Body *body, Text text);
void objdump_read_source(Body *body);
void objdump_link(Body *body);

extern const Format objdump_format;
