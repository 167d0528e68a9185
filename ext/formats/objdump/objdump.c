// The index pass over objdump's output: a listing for each symbol. Code is indented, so the scan stops only at the
// other lines, and looks back from each for the end of the function before it.
#include "formats/objdump/objdump.h"

#include "formats/native_code.h"
#include "isa/syntax/places.h"

// Places are offsets in the file, because the text moves between runs.
typedef struct {
  bool is_open;
  uint64_t start, code, line;
  int64_t address;
  Text name;
  bool lacks_start;
} Function;

typedef struct {
  Batch *batch;
  uint64_t line;
  Traits traits;
  Function function;
  Buffer name, section;
  Text binary;          // the base name of the file being disassembled, in batch->kept
  size_t binaries;      // so far
  size_t first_listing; // of this text
  uint64_t binary_line; // of the first
  bool is_in_archive, knows_printer, knows_base;
  // A piece starts at its first heading, and goes on to the first one past its end.
  uint64_t end;
  bool is_seeking, is_done, lacks_context;
} Reader;

static uint64_t offset_of(const Reader *reader, const char *at) {
  return reader->batch->text_offset + (uint64_t)(at - reader->batch->text_start);
}

static const char *text_at_offset(const Reader *reader, uint64_t offset) {
  return reader->batch->text_start + (offset - reader->batch->text_offset);
}

static void finish_function(Reader *reader, const char *end, int64_t next_address, bool ends_text) {
  Function *function = &reader->function;
  Batch *batch = reader->batch;
  if (!function->is_open) return;
  function->is_open = false;
  const char *start = text_at_offset(reader, function->start);
  Text code = text_between(MIN_OF(text_at_offset(reader, function->code), end), end);
  ObjdumpExtent extent = objdump_find_extent(code, &reader->traits, function->address, next_address);
  if (!extent.end) {
    if (ends_text && !text_contains(code, LITERAL("..."))) {
      batch_add_problem(batch, NULL, (int64_t)function->line, PROBLEM_CUT_OFF,
                        "no instructions follow the header of %.*s", TEXT_ARGS(name_to_show(function->name)));
    }
    return;
  }
  Extras extras = NO_EXTRAS;
  Placement *placement = arena_array(&batch->kept, Placement, 1);
  if (!placement) return;
  *placement = (Placement){function->address, UNKNOWN, reader->binary, NAN, .is_jitted = false};
  extras.context = placement;
  Listing listing = blank_listing;
  listing.traits = batch_traits(batch, &reader->traits);
  listing.extras = batch_extras(batch, &extras);
  listing.line = function->line <= UINT32_MAX ? (uint32_t)function->line : 0;
  listing.code_start = (uint32_t)(code.data - start);
  listing.code_end = (uint32_t)(extent.end - start);
  listing.extent = function->lacks_start ? EXTENT_EXCERPT : EXTENT_WHOLE;
  listing.size = function->lacks_start ? UNKNOWN : extent.size;
  Listing *added =
      listing.extras ? batch_add_listing(batch, &listing, function->name, text_between(start, extent.end)) : NULL;
  if (!added) return;
  if (!function->name.data) {
    batch_add_problem(batch, added, (int64_t)function->line, PROBLEM_NO_HEADER,
                      "the code starts without objdump's line that names it");
  } else if (ends_text && !function->lacks_start && extent.runs_on) {
    mark_damaged(added);
    batch_add_problem(batch, added, (int64_t)function->line, PROBLEM_CUT_OFF, "the text stops in the middle of %.*s",
                      TEXT_ARGS(function->name));
  }
}

// Where no symbol starts the code, GNU names it by the nearest: `abort@plt-0x10` at the start of a section, which LLVM
// names by the section; or `main+0x20` with --start-address.
static void name_function(Reader *reader, Text symbol) {
  Text stem = symbol_without_offset(symbol);
  char sign = text_at(symbol, stem.length);
  reader->function.lacks_start = sign == '+';
  reader->lacks_context |= sign == '-' && !reader->section.length;
  if (sign == '-') stem = reader->section.length ? buffer_text(&reader->section) : symbol;
  buffer_clear(&reader->name);
  buffer_append(&reader->name, symbol_without_default_version(stem));
  reader->function.name = buffer_text(&reader->name);
}

// The first line of a function's code shows how the rest is printed.
static void learn_dialect(Reader *reader, Text first) {
  ObjdumpLine line;
  objdump_read_line(first, &reader->traits, &line);
  ObjdumpHeader label;
  if (line.kind == OBJDUMP_OTHER && text_trim(first).length && !objdump_read_header(first, &label) &&
      !objdump_hides_code(first, reader->function.address)) {
    reader->traits.dialect |= OBJDUMP_HAS_SOURCE;
  }
  if (reader->knows_printer || line.kind != OBJDUMP_INSTRUCTION) return;
  Text after_mnemonic = line.text;
  text_take_word(&after_mnemonic);
  bool has_llvms_gap = text_at(text_after(first, LITERAL(":")), 0) == ' ' && text_find_char(first, '\t');
  if (has_llvms_gap && text_at(after_mnemonic, 0) != ' ') reader->traits.dialect |= OBJDUMP_BY_LLVM;
}

static void begin_function(Reader *reader, const ObjdumpHeader *header, Text line, const char *next_line) {
  reader->function = (Function){.is_open = true,
                                .start = offset_of(reader, line.data),
                                .code = offset_of(reader, header->has_code ? line.data : next_line),
                                .line = reader->line,
                                .address = header->address,
                                .lacks_start = true};
  if (header->symbol.data) name_function(reader, header->symbol);
  reader->traits.dialect &= ~(uint32_t)OBJDUMP_NO_ADDRESSES;
  if (header->address == UNKNOWN) {
    reader->traits.dialect |= OBJDUMP_NO_ADDRESSES;
  } else if (!reader->knows_base && (uint64_t)header->address >= LOWEST_FIXED_ADDRESS) {
    reader->traits.dialect |= OBJDUMP_AT_FIXED_ADDRESS;
  }
  reader->knows_base = true;
}

static Arch arch_of_file_format(Text format) {
  if (text_is_one_of(format, "*x86-64*")) return ARCH_X64;
  if (text_is_one_of(format, "*aarch64* *arm64* *ARM64*")) return ARCH_ARM64;
  if (text_is_one_of(format, "*i386*")) return ARCH_X86;
  if (text_is_one_of(format, "elf32-*arm*")) return ARCH_ARM;
  if (text_is_one_of(format, "elf64-*riscv")) return ARCH_RISCV64;
  return text_is_one_of(format, "elf64-loongarch") ? ARCH_LOONGARCH64 : ARCH_UNKNOWN;
}

// Two builds of a program have other file names, so the name takes part in pairing only where there are several.
static void tag_first_binary(Reader *reader) {
  Batch *batch = reader->batch;
  for (size_t i = reader->first_listing; i < batch->listings.count; i++) {
    Traits traits = *batch->listings.items[i].traits;
    traits.tags[TAG_ENTRY_FILE] = reader->binary;
    const Traits *tagged = batch_traits(batch, &traits);
    if (tagged) batch->listings.items[i].traits = tagged;
  }
}

// LLVM names a member of an archive `lib.a(k.o)`.
static void begin_binary(Reader *reader, Text line, Text file, Text format) {
  if (++reader->binaries == 2 && !reader->is_in_archive) tag_first_binary(reader);
  const char *member = text_last(file) == ')' ? text_find_char(file, '(') : NULL;
  if (member) file = text_between(member + 1, text_end(file) - 1);
  reader->is_in_archive |= member != NULL;
  reader->binary = arena_copy(&reader->batch->kept, binary_base_name(file));
  if (reader->binaries == 1) reader->binary_line = reader->line;
  reader->traits = (Traits){.format = &objdump_format, .arch = arch_of_file_format(format), .optimized = UNKNOWN};
  if (reader->is_in_archive || reader->binaries > 1) reader->traits.tags[TAG_ENTRY_FILE] = reader->binary;
  reader->knows_base = false;
  reader->knows_printer = text_contains(line, LITERAL(":     file format "));
  if (text_contains(line, LITERAL(":\tfile format "))) reader->traits.dialect = OBJDUMP_BY_LLVM;
  buffer_clear(&reader->section);
}

static void read_outside_function(Reader *reader, Text text) {
  ObjdumpLine line;
  objdump_read_line(text, &(Traits){.arch = reader->traits.arch}, &line);
  if (line.kind == OBJDUMP_INSTRUCTION && line.size)
    begin_function(reader, &(ObjdumpHeader){line.address, NO_TEXT, true}, text, NULL);
}

// Any heading ends the function before it. False if it is the next piece's.
static bool pass_heading(Reader *reader, Text line, int64_t address) {
  finish_function(reader, line.data, address, false);
  reader->is_seeking = false;
  reader->is_done = offset_of(reader, line.data) > reader->end;
  return !reader->is_done;
}

static bool goes_on_with_function(const ObjdumpHeader *header) {
  bool has_offset = symbol_without_offset(header->symbol).length != header->symbol.length;
  return objdump_is_inner_label(header->symbol) || (header->has_code && has_offset);
}

static void read_line(Reader *reader, Text line, const char *next_line) {
  bool is_in_function = reader->function.is_open || reader->is_seeking;
  ObjdumpHeader header;
  if (objdump_read_header(line, &header)) {
    if (!(is_in_function && goes_on_with_function(&header)) && pass_heading(reader, line, header.address))
      begin_function(reader, &header, line, next_line);
    return;
  }
  Text file = NO_TEXT;
  Text section = objdump_section(line);
  Text format = section.data ? NO_TEXT : objdump_file_format(line, &file);
  bool starts_archive = text_starts(line, LITERAL("In archive ")) && text_last(text_trim_end(line)) == ':';
  if (!section.data && !format.data && !starts_archive && !text_starts(line, LITERAL("```"))) {
    if (!is_in_function) read_outside_function(reader, line);
    return;
  }
  if (!pass_heading(reader, line, UNKNOWN)) return;
  reader->is_in_archive |= starts_archive;
  if (format.data) begin_binary(reader, line, file, format);
  if (!section.data) return;
  buffer_clear(&reader->section);
  buffer_append(&reader->section, section);
}

static void read_lines(Reader *reader, Text text) {
  static const Stops stops = {.line_starts = SPACING, .lead = ESCAPE};
  const Function *function = &reader->function;
  while (text.length && !reader->is_done && !reader->batch->error.kind) {
    const char *start = text.data;
    bool is_first = function->is_open && offset_of(reader, start) == function->code;
    bool is_indented = is_blank(*start) || *start == '\n';
    if ((function->is_open || reader->is_seeking) && !is_first && is_indented) {
      text = text_between(reader->batch->simd->find_stop(start, text_end(text), &stops, &reader->line), text_end(text));
      continue;
    }
    Text line = text_take_line(&text);
    if (is_first) learn_dialect(reader, line);
    if (!is_first || !is_indented) read_line(reader, line, text.data);
    reader->line++;
  }
}

static Reader begin_text(Batch *batch) {
  return (Reader){.batch = batch,
                  .line = 1,
                  .end = UINT64_MAX,
                  .traits = {.format = &objdump_format, .optimized = UNKNOWN},
                  .first_listing = batch->listings.count};
}

static void free_reader(Reader *reader) {
  if (reader->name.failed || reader->section.failed) fail_memory(&reader->batch->error);
  buffer_free(&reader->name);
  buffer_free(&reader->section);
}

static void finish_text(Reader *reader) {
  if (reader->binaries && reader->batch->listings.count == reader->first_listing) {
    batch_add_problem(reader->batch, NULL, (int64_t)reader->binary_line, PROBLEM_NO_CODE,
                      "objdump printed no code; give it -d, and a file for a processor that it knows");
  }
  free_reader(reader);
}

static void index_file(Batch *batch, Text text) {
  Reader reader = begin_text(batch);
  read_lines(&reader, text);
  finish_function(&reader, text_end(text), UNKNOWN, true);
  finish_text(&reader);
}

static void read_runs(Reader *reader, LineRuns *runs, RunPiece *piece) {
  for (uint64_t at = piece->start; !reader->is_done && !reader->batch->error.kind;) {
    Text run = runs->next(runs, reader->function.is_open ? reader->function.start : at);
    if (!run.length) {
      if (run.data) finish_function(reader, run.data, UNKNOWN, true);
      return;
    }
    if (at < piece->end && piece->end - at <= run.length)
      piece->lines = reader->line - 1 + text_count_char(text_head(run, (size_t)(piece->end - at)), '\n');
    bool starts_piece = at && at == piece->start;
    at += run.length;
    if (starts_piece) text_take_line(&run);
    reader->line += starts_piece;
    read_lines(reader, run);
  }
}

static void index_runs(Batch *batch, LineRuns *runs) {
  Reader reader = begin_text(batch);
  read_runs(&reader, runs, &(RunPiece){.end = UINT64_MAX});
  finish_text(&reader);
}

// Up to the first line of the first function. False if there is none.
static bool read_head(Reader *reader, Text head) {
  reader->batch->text_start = head.data;
  reader->batch->text_offset = 0;
  while (head.length && !reader->function.is_open) {
    Text line = text_take_line(&head);
    read_line(reader, line, head.data);
  }
  if (!text_find_char(head, '\n')) return false;
  learn_dialect(reader, text_take_line(&head));
  reader->function.is_open = false;
  buffer_clear(&reader->section);
  return true;
}

// Pieces can be read apart for as long as all that the file's head tells holds for them too.
static bool index_runs_of_piece(Batch *batch, LineRuns *runs, RunPiece *piece) {
  Reader head = begin_text(batch);
  bool is_read = read_head(&head, piece->head) && !head.is_in_archive;
  free_reader(&head);
  Reader reader = piece->start ? head : begin_text(batch);
  reader.name = reader.section = (Buffer){0};
  reader.is_seeking = piece->start > 0;
  reader.end = piece->end;
  if (is_read) read_runs(&reader, runs, piece);
  free_reader(&reader);
  return is_read && reader.binaries == head.binaries && reader.traits.dialect == head.traits.dialect &&
         !reader.lacks_context && !reader.is_in_archive;
}

static void find_placement(const Body *body, Placement *placement) {
  *placement = *(const Placement *)body->listing->extras->context;
  if (placement->start != UNKNOWN && body->listing->size != UNKNOWN)
    placement->end = (int64_t)((uint64_t)placement->start + (uint64_t)body->listing->size);
}

const Format objdump_format = {
    .name = "objdump",
    .runtime = RUNTIME_NATIVE,
    .recognises = objdump_recognises,
    .tidy = objdump_remove_margin,
    .index = index_file,
    .index_runs = index_runs,
    .index_runs_of_piece = index_runs_of_piece,
    .find_placement = find_placement,
    .count_instructions = objdump_count_instructions,
    .read_code = objdump_read_code,
    .is_remark = objdump_is_remark,
    .read_source = objdump_read_source,
    .work_out_layout = native_work_out_layout,
    .uses_frame_pointer = native_uses_frame_pointer,
    .link = objdump_link,
    .reconcile = objdump_reconcile,
};
