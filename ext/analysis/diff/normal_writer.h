// What normalising RyuJIT's operands and a disassembler's have in common.
#pragma once

#include "analysis/diff/normalise.h"
#include "base/hash.h"

typedef struct {
  const Normaliser *normaliser;
  Normal normal;
  bool has_shown;
} Writer;

typedef struct {
  bool all_are_addresses; // its numbers
  bool is_annotated;
  bool adjusts_frame;
  bool in_slot; // now between the brackets of a frame slot
  bool has_bare_hex;
  char previous;
} Context;

static inline uint64_t hash_token(Text token) {
  uint64_t hash = token.length;
  for (size_t i = 0; i < token.length; i++) hash = hash * 131 + (uint8_t)token.data[i];
  return hash;
}

// Writes `shown` in the place of the token `original`.
static inline void write_as(Writer *writer, Text original, Text shown, uint64_t hash) {
  writer->normal.key = hash_mix(writer->normal.key, hash);
  Buffer *text = writer->normaliser->shown;
  if (!text) return;
  if (writer->has_shown && is_blank(original.data[-1])) buffer_append_char(text, ' ');
  buffer_append(text, shown);
  writer->has_shown = true;
}

static inline void replace(Writer *writer, Text original, Text shown) {
  write_as(writer, original, shown, hash_token(shown));
}

// normalise.c
size_t find_built_address(const Body *body, size_t index, uint64_t *value);
bool adjusts_frame(const Body *body, size_t index);
void write_number(Writer *writer, Context *context, Text token, uint64_t value, Text rest);
void write_operands(Writer *writer, Context *context, Text operands);

// normalise_disassembled.c
void write_disassembled(Normaliser *normaliser, Writer *writer, size_t index);
