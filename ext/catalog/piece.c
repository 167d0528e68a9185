#include "catalog/piece.h"

#include <errno.h>

#include "catalog/line_runs.h"
#include "formats/log_prefix.h"
#include "source/decode.h"

// The window stays in the processor's second-level cache from the read to the hash.
enum { WINDOW = 256 << 10, HEAD = FORMAT_HEAD, OVERRUN = 32 << 10 };

typedef struct {
  size_t listings, problems, records;
} Mark;

static Mark begin_file(PieceReader *reader, const Tree *tree, uint32_t file, Batch *batch) {
  batch->file = file;
  batch->file_name = tree->files.items[file].name;
  batch->scratch = &reader->scratch;
  batch->memo = &reader->memo;
  return (Mark){batch->listings.count, batch->problems.count, batch->records.count};
}

static void roll_back(Batch *batch, Mark mark) {
  batch->listings.count = mark.listings;
  batch->problems.count = mark.problems;
  batch->records.count = mark.records;
}

static PieceResult unreadable(Batch *batch, const char *kind, const char *why) {
  batch_add_problem(batch, NULL, UNKNOWN, kind, "cannot be read: %s", why);
  return (PieceResult){.covers_file = true, .is_unreadable = true};
}

static int read_more(OpenSource file, uint64_t offset, size_t wanted, Buffer *into) {
  char *space = buffer_space(into, wanted + TEXT_PADDING);
  size_t got = 0;
  int code = space ? source_read(file, offset, space, wanted, &got) : ENOMEM;
  into->length += got;
  return code;
}

static PieceResult failed(Batch *batch, int code) {
  if (code == ENOMEM) fail_memory(&batch->error);
  return unreadable(batch, PROBLEM_UNREADABLE, os_reason(code).text);
}

static bool is_binary(Text text) {
  return text_find_char(text_head(text, HEAD), '\0') != NULL;
}

static void report_unrecognised(Batch *batch, Text text) {
  const char *why = "holds no listing, profile or report that jitsql can read";
  if (is_binary(text)) why = "is a binary file, or UTF-16 without a byte-order mark";
  batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_UNRECOGNISED, "%s", why);
}

// The listings of a file that had to be changed are read again from a copy.
static void move_to_spool(Batch *batch, Mark mark, Text text) {
  uint64_t offset = 0;
  bool is_copied = false;
  for (size_t i = mark.listings; i < batch->listings.count; i++) {
    Listing *listing = &batch->listings.items[i];
    if (listing->in_spool) continue;
    if (!is_copied && !spool_append(batch->spool, text, &offset, &batch->error)) return;
    is_copied = listing->in_spool = true;
    listing->offset += offset;
  }
}

static void report_other_encoding(Batch *batch, Text text, bool is_converted) {
  const char *at = is_converted ? find_misread_text(text) : find_wide_text(text);
  if (!at) return;
  batch_add_problem(batch, NULL, (int64_t)text_count_char(text_between(text.data, at), '\n') + 1, PROBLEM_UNREADABLE,
                    "the text changes from %s here, and that part was not read; write the file in one encoding",
                    is_converted ? "UTF-16 to UTF-8" : "UTF-8 to UTF-16 or UTF-32");
}

static PieceResult index_text(Buffer *text, Batch *batch, Mark mark) {
  if (packing_of(buffer_text(text))) {
    batch_add_problem(batch, NULL, UNKNOWN, PROBLEM_UNRECOGNISED,
                      "is an archive, which is read only when a path names it, and not inside another archive");
    return (PieceResult){.covers_file = true};
  }
  bool is_converted = declares_wide_encoding(buffer_text(text));
  bool changed = decode_in_place(text, &batch->error);
  LineOrder order = {0};
  changed |= remove_log_prefixes(text, &order, batch);
  const Format *format = format_recognise(text_head(buffer_text(text), HEAD));
  if (format == format_fallback() && text->length > HEAD && !is_binary(buffer_text(text)))
    format = format_recognise(buffer_text(text));
  if (format->tidy) changed |= format->tidy(text);
  char *padding = buffer_space(text, TEXT_PADDING);
  if (!padding) return failed(batch, ENOMEM);
  memset(padding, '\n', TEXT_PADDING);
  batch->text_start = text->data;
  batch->text_offset = 0;
  format->index(batch, buffer_text(text));
  bool found = format != format_fallback() || batch->listings.count > mark.listings;
  if (found) report_other_encoding(batch, buffer_text(text), is_converted);
  restore_line_numbers(order, buffer_text(text), batch, mark.listings, mark.problems);
  if (changed) move_to_spool(batch, mark, buffer_text(text));
  Text content = buffer_text(text);
  while (content.length && (is_blank(text_last(content)) || text_last(content) == '\n')) content.length--;
  if (!found && content.length && batch->problems.count == mark.problems) report_unrecognised(batch, content);
  return (PieceResult){.format = found ? format : NULL, .covers_file = true};
}

// What a reader that takes a large file in runs would not notice: a prefix on each line, or an end in UTF-16.
static bool needs_loading(const Tree *tree, const SourceFile *source) {
  if (source->size < WINDOW) return true;
  Buffer ends = {0};
  OpenSource opened;
  bool is_plain = !source_open(tree, source, &opened) && !read_more(opened, 0, HEAD, &ends) &&
                  !has_log_prefix(buffer_text(&ends)) && !read_more(opened, source->size - HEAD, HEAD, &ends) &&
                  !find_wide_text(buffer_text(&ends));
  source_close(&opened);
  buffer_free(&ends);
  return !is_plain;
}

PieceResult piece_read_whole_file(PieceReader *reader, const Tree *tree, uint32_t file, Batch *batch) {
  const SourceFile *source = &tree->files.items[file];
  Mark mark = begin_file(reader, tree, file, batch);
  const Format *streamed = needs_loading(tree, source) ? NULL : index_in_runs(tree, source, batch);
  batch_ok(batch);
  arena_reset(&reader->scratch);
  if (streamed) return (PieceResult){.format = streamed, .covers_file = true};
  roll_back(batch, mark);
  if (source->size > LARGEST_LOADED_FILE) {
    return unreadable(
        batch, PROBLEM_TOO_LARGE,
        "only plain RyuJIT listings, JVM logs, objdump and perf script are read from a file of 2 GiB or more");
  }
  Buffer text = {0};
  OpenSource opened;
  int code = source_open(tree, source, &opened);
  if (!code) code = read_more(opened, 0, (size_t)source->size, &text);
  source_close(&opened);
  PieceResult result = code ? failed(batch, code) : index_text(&text, batch, mark);
  buffer_free(&text);
  batch_ok(batch);
  arena_reset(&reader->scratch);
  return result;
}

static bool is_other_format(Text head) {
  const Format *fallback = format_fallback();
  if (fallback->recognises(head)) return false;
  return declares_wide_encoding(head) || packing_of(head) || format_recognise(text_head(head, HEAD)) != fallback;
}

typedef struct {
  Windows windows; // first, so that `next` can find the rest
  Batch *batch;
  Buffer *buffer; // ends in the window
  OpenSource file;
  uint64_t size;
  uint64_t offset; // of the window in the file
  int code;        // of a read that failed
  bool is_other_format;
} Stream;

static bool next_window(Windows *windows, size_t done) {
  Stream *stream = (Stream *)windows;
  Buffer *buffer = stream->buffer;
  if (windows->is_last || stream->batch->error.kind) return false;
  stream->offset += done;
  size_t kept = buffer->length = windows->text.length - done;
  if (kept) memmove(buffer->data, windows->text.data + done, kept);
  uint64_t next = stream->offset + kept;
  // Doubling keeps the cost of scanning a long listing again in proportion to its length.
  size_t wanted = (size_t)MIN_OF(stream->size - next, MAX_OF(kept, (size_t)(next < windows->end ? WINDOW : OVERRUN)));
  wanted = MIN_OF(wanted, LARGEST_LISTING - kept);
  stream->code = read_more(stream->file, next, wanted, buffer);
  if (stream->code) return false;
  windows->is_last = buffer->length < kept + wanted || next + wanted == stream->size;
  windows->text = buffer_text(buffer);
  if (next == 0) {
    stream->is_other_format = is_other_format(windows->text);
    stream->offset = utf8_mark_length(windows->text);
    windows->text = text_from(windows->text, (size_t)stream->offset);
  }
  stream->batch->text_start = windows->text.data;
  stream->batch->text_offset = stream->offset;
  return !stream->is_other_format;
}

// A thread mostly takes many pieces of one file in turn. False if the head cannot be read.
static bool look_at_head(PieceReader *reader, const Tree *tree, uint32_t file, OpenSource opened) {
  if (reader->head_file == file + 1) return true;
  reader->head_file = 0;
  buffer_free(&reader->head);
  if (read_more(opened, 0, HEAD, &reader->head)) return false;
  Text head = buffer_text(&reader->head);
  reader->head_file = file + 1;
  reader->is_other_format = is_other_format(head);
  const Format *format = reader->is_other_format ? format_recognise(head) : NULL;
  bool is_read_in_pieces = format && format->index_runs_of_piece && can_index_in_runs(format, head) &&
                           !needs_loading(tree, &tree->files.items[file]);
  reader->format_of_pieces = is_read_in_pieces ? format : NULL;
  return true;
}

// For a file of several pieces. False if its head leaves it to the fallback format.
static bool read_piece_of_other_format(PieceReader *reader, const Tree *tree, Piece piece, Batch *batch,
                                       PieceResult *result) {
  const SourceFile *source = &tree->files.items[piece.file];
  OpenSource file;
  bool is_other =
      !source_open(tree, source, &file) && look_at_head(reader, tree, piece.file, file) && reader->is_other_format;
  const Format *format = is_other ? reader->format_of_pieces : NULL;
  RunPiece part = {buffer_text(&reader->head), piece.start, piece.end, 0};
  bool is_read = format && index_piece_in_runs(format, file, source->size, &part, &reader->window, batch);
  *result = is_read ? (PieceResult){.format = format, .lines = part.lines} : (PieceResult){.needs_loading = true};
  source_close(&file);
  return is_other;
}

static PieceResult read_piece(PieceReader *reader, const Tree *tree, Piece piece, Batch *batch, Mark mark) {
  const SourceFile *source = &tree->files.items[piece.file];
  bool is_whole_file = piece.start == 0 && piece.end >= source->size;
  PieceResult result;
  if (!is_whole_file && batch->takes_shortcuts && read_piece_of_other_format(reader, tree, piece, batch, &result))
    return result;
  Stream stream = {.windows = {piece.start, piece.end, is_whole_file, .next = next_window},
                   .batch = batch,
                   .buffer = &reader->window,
                   .size = source->size,
                   .offset = piece.start};
  result = (PieceResult){.format = format_fallback()};
  stream.code = source_open(tree, source, &stream.file);
  bool is_read = !stream.code && result.format->index_piece(batch, &stream.windows, &result.lines);
  source_close(&stream.file);
  if (stream.code) return failed(batch, stream.code);
  bool is_empty_handed = is_whole_file && batch->listings.count == mark.listings;
  return is_read && !stream.is_other_format && !is_empty_handed ? result : (PieceResult){.needs_loading = true};
}

PieceResult piece_read(PieceReader *reader, const Tree *tree, Piece piece, Batch *batch) {
  const SourceFile *source = &tree->files.items[piece.file];
  Mark mark = begin_file(reader, tree, piece.file, batch);
  if (source->trouble) return unreadable(batch, PROBLEM_UNREADABLE, source->trouble);
  if (!source->size) return (PieceResult){.covers_file = true};
  PieceResult result = read_piece(reader, tree, piece, batch, mark);
  if (reader->window.failed || reader->window.capacity > (size_t)64 * WINDOW) buffer_free(&reader->window);
  if (!result.needs_loading) return result;
  roll_back(batch, mark);
  return piece.start ? result : piece_read_whole_file(reader, tree, piece.file, batch);
}

void piece_reader_free(PieceReader *reader) {
  buffer_free(&reader->head);
  buffer_free(&reader->window);
  arena_free(&reader->scratch);
}
