// The one interface of all readers. A reader knows nothing of SQL, and bad input is a problem row, never a failure.
#pragma once

#include "formats/batch.h"

enum { FORMAT_HEAD = 16 << 10 }; // the first bytes, by which a file is recognised

// A file's text, in runs of whole lines.
typedef struct LineRuns {
  // The next run; empty at the end. Earlier text from the offset `keep_from` on stays, though it may move: the batch's
  // text_start and text_offset say where it is.
  Text (*next)(struct LineRuns *runs, uint64_t keep_from);
} LineRuns;

// The part of a large file that one thread indexes. It owns the lines that follow the line feeds from `start` to `end`.
typedef struct {
  Text head;           // the file's first bytes
  uint64_t start, end; // runs go on past the end for as long as the reader asks
  uint64_t lines;      // for the reader to set: those line feeds
} RunPiece;

// A profile of .NET code is laid over the JIT's own listing of it, if the dump has both.
typedef enum { OVERLAY_NONE, OVERLAY_LISTING, OVERLAY_PROFILE } OverlayRole;
// Where a profiled symbol is from: a JIT, the library of one of these runtimes, or anything else.
typedef enum { ORIGIN_OTHER, ORIGIN_JIT, ORIGIN_JVM, ORIGIN_DOTNET } Origin;

// A piece of a file, seen through a window that moves on. The window runs past the piece's end if the reader asks.
typedef struct Windows {
  uint64_t start, end; // of the piece
  bool is_whole_file;
  // Drops the first `done` bytes of `text`, and reads on. False after the last window, or if reading is given up.
  bool (*next)(struct Windows *windows, size_t done);
  Text text; // as in the file, and not padded; the batch's text_start and text_offset say where it is
  bool is_last;
} Windows;

// Where a listing's code lies.
typedef struct {
  int64_t start, end; // either may be UNKNOWN, and then its instructions tell
  Text binary;        // the base name of its file, if that is printed
  double uptime;      // the seconds for which its process had run when it was compiled, or NAN
  bool is_jitted;     // the addresses are a process's, where other code may come later; else they are a binary's
} Placement;

static inline Text binary_base_name(Text path) {
  size_t start = path.length;
  while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\') start--;
  return text_from(path, start);
}

typedef VECTOR(Text) Mnemonics; // in an arena

typedef struct Format {
  const char *name;    // shown in the `format` columns
  bool is_appended_to; // its producer adds to a file that exists, so that one file may hold several runs
  OverlayRole overlay_role;
  Origin (*origin_of)(const Listing *listing); // for OVERLAY_PROFILE
  Runtime runtime;

  // The index pass. Text is decoded, and followed by TEXT_PADDING line feeds.
  bool (*recognises)(Text text);          // sees a file's first bytes; and all of a file in which nothing was found
  bool (*tidy)(Buffer *text);             // optional: cleans in place, keeping every line; true if it changed anything
  void (*index)(Batch *batch, Text text); // adds the listings, records and problems of a whole file
  void (*index_runs)(Batch *batch, LineRuns *runs); // optional: the same for a large file, which is then not loaded
  // Optional: the same for a piece, with runs from its start. False if the file must be read as a whole after all.
  bool (*index_runs_of_piece)(Batch *batch, LineRuns *runs, RunPiece *piece);
  // Only the fallback format has it: the same for a piece. Sets the lines that the next piece's numbers go on from.
  // False if the file must be loaded and decoded.
  bool (*index_piece)(Batch *batch, Windows *windows, uint64_t *lines);

  // Optional: the mnemonics that read_code would find in the code of a listing that `is_sound`, in less time.
  void (*list_mnemonics)(Text code, Arena *arena, Mnemonics *mnemonics);

  // Optional: how many instructions read_code would find, in less time; or UNKNOWN. Needs no part of the body.
  int64_t (*count_instructions)(const Body *body);

  // Optional: lets samples be laid on its listings by address. Needs no part of the body.
  void (*find_placement)(const Body *body, Placement *placement);

  // The parts of a body. All but read_code are optional.
  void (*read_text)(Body *body, MeaningMemo *memo); // may replace the text by one that reads better
  void (*read_details)(Body *body);
  void (*read_locals)(Body *body);
  void (*read_code)(Body *body, MeaningMemo *memo);
  // Asked of each line of the code that is not blank and gave no label, instruction or data. True only for one that is
  // known not to be code, such as a comment or source text. Any other is unread, and is compared as it stands.
  bool (*is_remark)(const Body *body, Text line);
  void (*read_source)(Body *body); // after read_code
  void (*work_out_layout)(Body *body);
  bool (*uses_frame_pointer)(const Body *body);
  void (*link)(Body *body); // after isa_describe: sets the targets
  // After read_code, for two bodies of this format that are to be compared: evens out how their tools spell code.
  void (*reconcile)(Body *a, Body *b, MeaningMemo *memo);
} Format;

// The last in the list of formats. Its listings may lie anywhere in a program's output, so it takes every file that no
// other recognises.
const Format *format_fallback(void);
const Format *format_recognise(Text text); // never NULL

// Works out the parts up to PART_MEANING that the body lacks, and those that they rest on. False without memory.
bool format_read(Body *body, unsigned parts, MeaningMemo *memo);
// Comes before that for two bodies that are to be compared.
bool format_reconcile(Body *a, Body *b, unsigned parts, MeaningMemo *memo);
