#include "catalog/line_runs.h"

#include "source/decode.h"

enum { RUN = 192 << 10, SMALLEST_FILE = 4 * RUN };

typedef struct {
  LineRuns runs; // first, so that `next` can find the rest
  Batch *batch;
  OpenSource file;
  uint64_t size;
  Buffer window;
  uint64_t offset; // of the window in the file
  size_t given;    // its bytes that the reader has had
  bool has_failed;
} Stream;

static bool read_on(Stream *stream) {
  uint64_t next = stream->offset + stream->window.length;
  size_t wanted = (size_t)MIN_OF(stream->size - next, RUN);
  char *space = buffer_space(&stream->window, wanted + TEXT_PADDING);
  size_t got = 0;
  if (!space || source_read(stream->file, next, space, wanted, &got) || got != wanted) return false;
  memset(space + got, '\n', TEXT_PADDING);
  stream->window.length += got;
  return true;
}

static bool needs_decoding(const Simd *simd, Text lines) {
  static const Stops stops = {
      .line_starts = {IN_SET(' '), IN_SET('\n'), IN_SET('\r'), IN_SET('\t'), IN_SET('#'), IN_SET('<')}, .lead = ESCAPE};
  uint64_t ignored = 0;
  for (const char *at = lines.data; at != text_end(lines);
       at = simd->find_stop(at, text_end(lines), &stops, &ignored)) {
    if (*at == ESCAPE || time_stamp_length(text_between(at, text_end(lines)))) return true;
  }
  return false;
}

static Text next_run(LineRuns *runs, uint64_t keep_from) {
  Stream *stream = (Stream *)runs;
  Buffer *window = &stream->window;
  size_t dropped = (size_t)MIN_OF(keep_from - stream->offset, stream->given);
  if (dropped) memmove(window->data, window->data + dropped, window->length - dropped);
  window->length -= dropped;
  stream->offset += dropped;
  size_t start = stream->given -= dropped;
  for (size_t searched = start; stream->given == start && stream->offset + start < stream->size;) {
    stream->has_failed |= !read_on(stream);
    if (stream->has_failed) break;
    size_t end = window->length;
    while (stream->offset + window->length < stream->size && end > searched && window->data[end - 1] != '\n') end--;
    if (end > searched) stream->given = end;
    searched = window->length;
  }
  stream->batch->text_start = window->data;
  stream->batch->text_offset = stream->offset;
  Text lines = text_from(text_head(buffer_text(window), stream->given), start);
  stream->has_failed |= needs_decoding(stream->batch->simd, lines);
  return stream->has_failed ? NO_TEXT : lines;
}

static bool is_untidy(const Format *format, Text head) {
  Buffer copy = {0};
  if (format->tidy) buffer_append(&copy, head);
  bool needs_tidying = format->tidy && (copy.failed || format->tidy(&copy));
  buffer_free(&copy);
  return needs_tidying;
}

bool can_index_in_runs(const Format *format, Text head) {
  return format->index_runs && !utf8_mark_length(head) && !text_find_char(head, '\0') && !is_untidy(format, head);
}

const Format *index_in_runs(const Tree *tree, const SourceFile *source, Batch *batch) {
  Stream stream = {.runs = {next_run}, .batch = batch, .size = source->size};
  if (source->size < SMALLEST_FILE || source_open(tree, source, &stream.file)) return NULL;
  const Format *format = NULL;
  if (read_on(&stream)) {
    Text head = text_head(buffer_text(&stream.window), FORMAT_HEAD);
    format = format_recognise(head);
    if (!can_index_in_runs(format, head)) format = NULL;
  }
  if (format) format->index_runs(batch, &stream.runs);
  source_close(&stream.file);
  buffer_free(&stream.window);
  return stream.has_failed ? NULL : format;
}

bool index_piece_in_runs(const Format *format, OpenSource file, uint64_t size, RunPiece *piece, Buffer *window,
                         Batch *batch) {
  buffer_clear(window);
  Stream stream = {{next_run}, batch, file, size, *window, .offset = piece->start};
  bool is_read = format->index_runs_of_piece(batch, &stream.runs, piece);
  *window = stream.window;
  return is_read && !stream.has_failed;
}
