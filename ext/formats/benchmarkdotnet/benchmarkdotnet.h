// BenchmarkDotNet's disassembly: the report `*-asm.md`, the diff `*-asm.pretty.diff.md`, and pastes of either.
//
//   ## .NET 8.0.0 (8.0.23.53103), X64 RyuJIT AVX2 (Job: Short)    a case: the benchmark, and then what it calls
//   ; Namespace.Class.Method(System.String, Int32)                the name line
//   M01_L02:                                                      the third label of the case's second method
//          add       eax,[rcx+10]
//   ; Total bytes of code 3                                       the footer
#pragma once

#include "base/hash_map.h"
#include "formats/format.h"

#define FOOTER LITERAL("; Total bytes of code")

extern const Format benchmarkdotnet_format;

typedef enum {
  BDN_BLANK,
  BDN_FENCE,
  BDN_HEADING,
  BDN_EXCUSE, // `**Extern method**`, above the names of methods that were not disassembled
  BDN_OTHER,
  BDN_GAP, // a hunk's `@@` line, or `...`
  BDN_COMMENT,
  BDN_NAME, // from here on they belong to a listing
  BDN_FOOTER,
  BDN_LABEL,
  BDN_INSTRUCTION,
} BdnLine;

typedef struct {
  int32_t method, number;
} Label;

enum { MOST_LABELS_TRACKED = 4096 };

// The labels that a method's lines have defined and named so far. Each one that is named is printed.
typedef struct {
  uint64_t defined[MOST_LABELS_TRACKED / 64], named[MOST_LABELS_TRACKED / 64];
  int32_t method, highest, count; // of those defined
  bool is_mixed;                  // one was defined twice, or is another method's
} Labels;

typedef struct {
  Batch *batch;
  Text text;
  VECTOR(Text) jobs;  // each once, as printed
  VECTOR(Text) diffs; // the parts of the text that are diffs, in order
} Document;

// lines.c

Text bdn_content(Text line); // without the indentation or quoting of Markdown
BdnLine bdn_classify(Text content);
Text bdn_take_hex_column(Text *content);         // an address or code bytes; unknown if there is none
Text bdn_find_label(Text content, Label *label); // that the line defines or branches to; unknown if none
void labels_note(Labels *labels, Text content);
int32_t labels_last_missing(const Labels *labels); // the highest that is named but not defined, or UNKNOWN
bool labels_skip_number(const Labels *labels);     // they are numbered from 0, so lines were lost

// cases.c

void bdn_find_jobs(Document *document);
// The traits of a case, from what follows the `##` of its heading.
Traits bdn_read_case(const Document *document, Text description);

// diffs.c

Text bdn_diff_title(Text content); // the method that `**Diff for M method between:**` names; unknown for other lines
void bdn_add_diffs(Document *document);

// listings.c

// Adds the listings outside the diffs, but for those that the batch's listings from `first_side` on repeat.
void bdn_add_listings(const Document *document, size_t first_side);

// code.c

void bdn_read_code(Body *body, MeaningMemo *memo);
bool bdn_is_remark(const Body *body, Text line);
void bdn_link(Body *body);
