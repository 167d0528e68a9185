// The part of the index pass that runs on any thread: reading a piece of a file into a batch.
#pragma once

#include "catalog/index.h"

enum { LARGEST_LOADED_FILE = INT32_MAX };

typedef struct {
  uint32_t file;
  uint64_t start, end;
} Piece;

typedef struct {
  const Format *format;
  uint64_t lines;     // to add to the line numbers of the file's next piece
  bool covers_file;   // the file's later pieces are void
  bool needs_loading; // all pieces are void: the file must go through piece_read_whole_file
  bool is_unreadable;
} PieceResult;

// A thread's own memory. A zeroed one is empty.
typedef struct {
  Buffer window;
  Arena scratch;
  MeaningMemo memo;
  // What the head of the latest large file showed.
  Buffer head;
  uint32_t head_file; // plus one
  bool is_other_format;
  const Format *format_of_pieces; // NULL if the file must be read as a whole
} PieceReader;

// Streams a piece through a small window, if its format can be read so; anything else goes to piece_read_whole_file.
PieceResult piece_read(PieceReader *reader, const Tree *tree, Piece piece, Batch *batch);
// Loads and decodes a file, and hands it to its format.
PieceResult piece_read_whole_file(PieceReader *reader, const Tree *tree, uint32_t file, Batch *batch);
void piece_reader_free(PieceReader *reader);
