// Finds RyuJIT listings in a stream of text, reading only their headers and footers.
//
// Several threads scan one file, each a piece of it. A piece owns the listings after the first header at or past its
// start, up to and including the first one at or past its end. It reads the listing before its own too, because whether
// that one was finished tells how far to trust the next.
#pragma once

#include "formats/ryujit/survey.h"

// The comments of most listings repeat those of an earlier one, and are then not read again.
typedef struct {
  char text[256];
  size_t length;
  Text tier;
  const Traits *traits;
  int32_t osr_entry;
} KnownComments;

typedef struct {
  Batch *batch;
  uint64_t end;  // of the piece, in the file
  uint64_t line; // at the start of the next window: 1 at the first header of the piece, or at the start of the file
  uint64_t lines_in_piece; // from line 1 to where the next piece counts from; 0 until that is reached
  bool is_seeking;         // its first header
  bool is_owner;           // of what it reads now
  bool is_last_owned;      // the next header ends the piece
  bool is_done;
  bool is_tidy;       // the text has been through decoding and Format.tidy
  bool needs_tidying; // the result is void, and the file must be read that way
  bool may_be_pasted; // the file is small enough to be read again whole, which a paste needs
  bool is_mid_line;   // the next window starts inside a line

  // Known only of tidy text. A paste is a fence, or else a file, in which no listing has a footer.
  bool is_fenced, is_in_paste, is_file_pasted;

  // What came before.
  bool has_listing, was_unfinished, was_interrupting, was_jitdump;
  unsigned indent; // of instructions, for the survey
  size_t latest;   // position in the batch plus one, if the last listing was added

  KnownComments known[8];
  size_t known_count; // ever added; the oldest is replaced
} Scan;

Scan scan_begin(Batch *batch, uint64_t start, uint64_t end);

// Reads what it can of a window, which starts at batch->text_start. Returns how many bytes
// it is done with; the next window must start there. With `is_last` it reads everything.
size_t scan_window(Scan *scan, Text window, bool is_last);

// The length of the blanks and quote marks that start the line.
size_t ryujit_margin(Text line);

// The bounds of one listing, for listing.c.
typedef struct {
  Text text;
  const char *code;   // where the code starts; NULL if there is none
  const char *footer; // NULL if there is none
  Text first_label;   // of a listing without a header
  uint64_t line, last_line;
  bool has_header, has_bare_header, is_jitdump;
  bool starts_mid_line, ends_mid_line; // another writer's text is on the same line
  bool is_pasted;                      // it has no footer, and never had one
  bool may_be_cut;                     // all the same, unless its code is closed
  bool has_odd_line;
  bool lacks_line_end;
  Survey survey;
} Bounds;

extern const Bounds blank_bounds; // copied as blank_listing is

// Adds the listing, with a problem if it is damaged.
void scan_add_listing(Scan *scan, const Bounds *bounds);
void scan_read_debug_info(Scan *scan, Text line);

// pastes.c

bool is_fence(Text line);
void scan_pass_fence(Scan *scan, Text rest); // `rest` follows its line
// Whether a listing ends before this line of its code, though it has had no footer.
bool ends_before(const Scan *scan, Bounds *bounds, Text line);
void judge_missing_footer(const Scan *scan, Bounds *bounds); // sets is_pasted and may_be_cut
// Up to the last line that may belong to the code.
size_t length_without_prose(Text code);
bool stops_inside_line(Text text); // unless that is an instruction that plainly ends a method
// Whether the code can be all of a method: it does not run on at its end, and names no label or data that it lacks.
bool is_closed(const Body *body);
// Undoes the indentation or quoting of Markdown: each listing loses what stands before its first line.
bool ryujit_remove_margins(Buffer *text);
