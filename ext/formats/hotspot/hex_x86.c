// Finds the instructions in x86 code by following its flow, from each place that the log names as a start. A sweep from
// the first byte to the last would be thrown out of step by any byte that is no code.
//
// What flow does not reach is mostly code too: exception handlers, stubs and padding. Each such stretch is decoded if
// it fits in whole, and else stays bytes.
#include <assert.h>
#include <stdio.h>

#include "formats/hotspot/hex.h"
#include "formats/hotspot/x86_text.h"

enum { FREE = 0, INSIDE = UINT32_MAX, LONGEST_ROW = 15 };

typedef struct {
  HexCode *code;
  uint32_t *claims;        // for each byte: FREE, INSIDE a row, or the number of the row that it starts, from 1
  VECTOR(Row) rows;        // as they were found
  VECTOR(uint32_t) starts; // still to follow
} Tracer;

static void add_start(Tracer *tracer, uint64_t offset) {
  if (offset < tracer->code->size && tracer->claims[offset] == FREE)
    arena_push(tracer->code->body->arena, &tracer->starts, (uint32_t)offset);
}

static bool is_free(const Tracer *tracer, uint32_t offset, uint32_t size) {
  for (uint32_t i = 0; i < size; i++) {
    if (offset + i == tracer->code->size || tracer->claims[offset + i] != FREE) return false;
  }
  return true;
}

static void claim(Tracer *tracer, Row row) {
  assert(row.size && is_free(tracer, row.offset, row.size));
  arena_push(tracer->code->body->arena, &tracer->rows, row);
  tracer->claims[row.offset] = (uint32_t)tracer->rows.count;
  for (uint32_t i = 1; i < row.size; i++) tracer->claims[row.offset + i] = INSIDE;
}

static void claim_bytes(Tracer *tracer, uint32_t offset, uint32_t size, RowKind kind) {
  const HexCode *code = tracer->code;
  char text[sizeof ".byte  " + LONGEST_ROW * sizeof " 0x00,"];
  assert(size <= LONGEST_ROW);
  int length = snprintf(text, sizeof text, "%s  ", kind == ROW_DATA ? JVM_DATA_DIRECTIVE : ".byte");
  for (uint32_t i = 0; i < size; i++)
    length += snprintf(text + length, sizeof text - (size_t)length, " 0x%02x,", code->bytes[offset + i]);
  Text kept = arena_copy(code->body->arena, (Text){text, (size_t)length - 1});
  claim(tracer, (Row){kept, offset, (uint8_t)size, (uint8_t)kind, CATEGORY_OTHER});
}

// C1 puts a jump over the first five bytes of an instruction that names a class which is not yet loaded. It leads to a
// call that will restore them, and before that call stands `b8 00 ?? ?? LENGTH`, with the length of the instruction.
static void skip_patched_remains(Tracer *tracer, const Row *jump, uint64_t stub) {
  enum { JUMP = 5, RECORD = 5, MOV = 0xB8, CALL = 0xE8, NOP = 0x90 };
  const HexCode *code = tracer->code;
  if (jump->size != JUMP || stub < (uint64_t)jump->offset + JUMP + RECORD || stub >= code->size) return;
  const uint8_t *record = code->bytes + stub - RECORD;
  uint32_t length = record[RECORD - 1];
  if (record[0] != MOV || record[1] || record[RECORD] != CALL || length < JUMP || length > LONGEST_ROW) return;
  uint32_t remains = jump->offset + JUMP;
  // The stub holds a copy of the instruction, which starts `record[3] + length` bytes before the call.
  uint64_t copy = stub - record[3] - length;
  if (copy > stub || length == JUMP || code->bytes[remains] == NOP || !is_free(tracer, remains, length - JUMP)) return;
  if (memcmp(code->bytes + remains, code->bytes + copy + JUMP, length - JUMP) != 0) return;
  claim_bytes(tracer, remains, length - JUMP, ROW_DATA);
  add_start(tracer, (uint64_t)jump->offset + length);
}

// Follows the code from `offset` to where it goes elsewhere, or meets known code. False if it comes to bytes that do
// not decode, or is out of step with what is known.
static bool follow(Tracer *tracer, uint32_t offset) {
  HexCode *code = tracer->code;
  while (offset < code->size && tracer->claims[offset] == FREE && !code->body->arena->failed) {
    uint64_t target;
    Row row = x86_print(code, offset, &target);
    if (!row.size || !is_free(tracer, offset, row.size)) return false;
    claim(tracer, row);
    add_start(tracer, target);
    if (row.category == CATEGORY_JUMP) skip_patched_remains(tracer, &row, target);
    if (row.category == CATEGORY_JUMP || row.category == CATEGORY_RETURN || row.category == CATEGORY_TRAP) break;
    offset += row.size;
  }
  return true;
}

static void follow_starts(Tracer *tracer) {
  while (tracer->starts.count) follow(tracer, tracer->starts.items[--tracer->starts.count]);
}

static void add_named_starts(Tracer *tracer) {
  const HexCode *code = tracer->code;
  for (size_t i = 0; i < code->notes.count; i++) {
    const Note *note = &code->notes.items[i];
    Text handler = note->kind == NOTE_EXCEPTION ? text_after(note->text, LITERAL("dispatches to ")) : NO_TEXT;
    if (handler.data) add_start(tracer, (uint64_t)text_take_address(&handler) - code->address);
  }
  for (size_t i = 0; i < code->other_lines.count; i++) {
    const PlacedLine *line = &code->other_lines.items[i];
    if (jvm_is_section_marker(text_trim(line->text))) add_start(tracer, line->offset);
  }
  add_start(tracer, 0);
}

static void fill_stretch(Tracer *tracer, uint32_t offset) {
  size_t known = tracer->rows.count;
  if (follow(tracer, offset)) {
    follow_starts(tracer);
    return;
  }
  tracer->starts.count = 0;
  for (; tracer->rows.count > known; tracer->rows.count--) {
    const Row *row = vector_last(&tracer->rows);
    memset(tracer->claims + row->offset, FREE, row->size * sizeof *tracer->claims);
  }
  for (uint32_t size = 0; is_free(tracer, offset, 1); offset += size) {
    for (size = 1; size < 2 * HEX_WORD && is_free(tracer, offset + size, 1);) size++;
    claim_bytes(tracer, offset, size, ROW_UNKNOWN);
    if (tracer->code->body->arena->failed) return;
  }
}

void hex_decode_x86(HexCode *code) {
  enum { USUAL_SIZE = 4 };
  Arena *arena = code->body->arena;
  Tracer tracer = {.code = code, .claims = arena_zeros(arena, uint32_t, code->size)};
  if (!tracer.claims || !arena_reserve(arena, &tracer.rows, code->size / USUAL_SIZE + 1)) return;
  add_named_starts(&tracer);
  follow_starts(&tracer);
  for (uint32_t offset = 0; offset < code->size && !arena->failed; offset++) {
    if (tracer.claims[offset] == FREE) fill_stretch(&tracer, offset);
  }
  if (arena->failed || !arena_reserve(arena, &code->rows, tracer.rows.count)) return;
  for (uint32_t offset = 0; offset < code->size; offset += vector_last(&code->rows)->size) {
    assert(tracer.claims[offset] != FREE && tracer.claims[offset] != INSIDE);
    code->rows.items[code->rows.count++] = tracer.rows.items[tracer.claims[offset] - 1];
  }
}
