// Listings of RyuJIT, the .NET JIT:
//
//   ; Assembly listing for method C:M(int):int (Tier1)    the header
//   ; Emitting BLENDED_CODE for X64 with AVX - Unix       comments, and from a Checked build the locals
//   G_M000_IG01:                                          the code: groups of instructions, then data
//   ; Total bytes of code 4                               the footer
#pragma once

#include "formats/format.h"

#define RYUJIT_HEADER LITERAL("; Assembly listing for method ")
#define RYUJIT_FOOTER LITERAL("; Total bytes of code")
#define DISASMO_HEADER LITERAL("; Method ")
#define JITDUMP_HEADER LITERAL("****** START compiling ")
#define RYUJIT_COLD_CODE LITERAL("************** Beginning of")

enum { DIALECT_JITDUMP = 1 };
enum { X86_INDENT = 7, ARM_INDENT = 12 }; // of an instruction

extern const Format ryujit_format;

// header.c

// The name in a header line of any kind, with its tier; unknown if the line is no header.
Text ryujit_header_name(Text line);
// `C:M(int):int (FullOpts):`, as Compiler Explorer rewrites the header. Before .NET 8 it has no tier.
bool ryujit_is_bare_header(Text line);
// Takes the tier off the name.
Text ryujit_split_tier(Text *name);
// Reads the comments that follow the header line, and returns how many bytes that took. traits->tags[TAG_TIER] holds
// the header's tier, if it has one.
size_t ryujit_read_comments(Text comments, Traits *traits, int32_t *osr_entry);
int32_t ryujit_frame_size(Text head);
// Fills the listing's metrics from a footer line, sets `name` if it gives one, and returns the length of the metrics.
size_t ryujit_read_footer(Text line, Listing *listing, Text *name);
void ryujit_read_details(Body *body);

// locals.c
void ryujit_read_locals(Body *body);

// code.c

// The number of the label that starts the text, or UNKNOWN. Takes the label, but not its colon.
int32_t ryujit_take_label(Text *text);
void ryujit_read_code(Body *body, MeaningMemo *memo);
void ryujit_list_mnemonics(Text code, Arena *arena, Mnemonics *mnemonics);

// columns.c
bool ryujit_is_code_line(Text line); // a label, or an instruction exactly as the JIT lays it out

// remarks.c
bool ryujit_is_remark(const Body *body, Text line);

// splits.c

// `foreign` is a line that is not the JIT's, and `instruction` the line before it, if that was an instruction.
bool ryujit_is_split(Text instruction, Text foreign, bool follows_instruction);
bool ryujit_is_header_split(Text listing);

// layout.c

void ryujit_work_out_layout(Body *body);
// Two of its checks of a footer, which the survey makes too. `padding` is how many of the instructions are `align`.
bool ryujit_size_suits(const Listing *listing, Arch arch);
bool ryujit_count_agrees(const Listing *listing, Arch arch, size_t instructions, size_t padding);

// link.c
bool ryujit_uses_frame_pointer(const Body *body);
void ryujit_link(Body *body);
