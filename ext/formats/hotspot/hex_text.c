// Writes the rows and comments of decoded hex as a plug-in's output would have them.
#include <assert.h>

#include "base/simd.h"
#include "formats/hotspot/hex.h"

#define PROBLEM_NOT_DISASSEMBLED "not-disassembled"

enum { ADDRESS_COLUMNS = sizeof "  0x0123456789abcdef:   " - 1, COMMENT_COLUMN = 60 };

typedef struct {
  const HexCode *code;
  char *at;
  LineOrigin *origin;                // of the line being written
  size_t hex_line, other_line, note; // the next of each
} Writer;

static void put(Writer *writer, Text text) {
  memcpy(writer->at, text.data, text.length);
  writer->at += text.length;
}

static void put_blanks(Writer *writer, size_t count) {
  memset(writer->at, ' ', count);
  writer->at += count;
}

static void end_line(Writer *writer, LineOrigin origin) {
  *writer->at++ = '\n';
  *writer->origin++ = origin;
}

static void put_address(Writer *writer, uint64_t address) {
  put(writer, LITERAL("  0x"));
  bool is_narrow = writer->code->body->arch == ARCH_X86;
  hex_write_sixteen(writer->at, is_narrow ? address << 32 : address);
  writer->at += is_narrow ? 8 : 16;
  put(writer, LITERAL(":   "));
}

static void put_other_lines(Writer *writer, uint32_t offset) {
  const HexCode *code = writer->code;
  for (; writer->other_line < code->other_lines.count; writer->other_line++) {
    const PlacedLine *line = &code->other_lines.items[writer->other_line];
    if (line->offset > offset) return;
    put(writer, line->text);
    end_line(writer, (LineOrigin){.line = line->line});
  }
}

static const Note *take_note(Writer *writer, uint32_t offset) {
  const HexCode *code = writer->code;
  bool is_due = writer->note < code->notes.count && code->notes.items[writer->note].offset <= offset;
  return is_due ? &code->notes.items[writer->note++] : NULL;
}

static void put_notes(Writer *writer, uint32_t offset) {
  for (const Note *note; (note = take_note(writer, offset)) != NULL;) {
    put_blanks(writer, COMMENT_COLUMN);
    put(writer, note->text);
    end_line(writer, (LineOrigin){.line = note->line});
  }
}

static void put_row(Writer *writer, const Row *row) {
  const HexCode *code = writer->code;
  while (writer->hex_line < code->hex_lines.count && code->hex_lines.items[writer->hex_line].offset <= row->offset)
    writer->hex_line++;
  const char *start = writer->at;
  put_address(writer, code->address + row->offset);
  put(writer, row->text);
  const Note *note = row->kind == ROW_DATA ? NULL : take_note(writer, row->offset);
  if (note) {
    size_t width = (size_t)(writer->at - start);
    put_blanks(writer, width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 1);
    put(writer, note->text);
  }
  end_line(writer, (LineOrigin){code->digits + 2 * (size_t)row->offset,
                                code->hex_lines.items[writer->hex_line - 1].line, row->size});
  put_notes(writer, row->offset);
}

static size_t most_text(const HexCode *code) {
  size_t most = body_head(code->body).length;
  for (size_t i = 0; i < code->notes.count; i++) most += COMMENT_COLUMN + code->notes.items[i].text.length + 1;
  for (size_t i = 0; i < code->other_lines.count; i++) most += code->other_lines.items[i].text.length + 1;
  for (size_t i = 0; i < code->rows.count; i++) most += ADDRESS_COLUMNS + code->rows.items[i].text.length + 1;
  return most;
}

static void replace_text(const HexCode *code) {
  Body *body = code->body;
  Text head = body_head(body);
  size_t head_lines = text_count_char(head, '\n');
  size_t most = most_text(code);
  char *text = arena_array(body->arena, char, most + TEXT_PADDING);
  LineOrigin *origins = arena_array(body->arena, LineOrigin,
                                    head_lines + code->rows.count + code->notes.count + code->other_lines.count + 1);
  if (!text || !origins) return;
  Writer writer = {code, text, origins, 0, 0, 0};
  put(&writer, head);
  for (uint32_t line = 0; line < head_lines; line++) *writer.origin++ = (LineOrigin){.line = line};
  for (size_t i = 0; i < code->rows.count; i++) {
    put_other_lines(&writer, code->rows.items[i].offset);
    put_row(&writer, &code->rows.items[i]);
  }
  put_notes(&writer, UINT32_MAX);
  put_other_lines(&writer, UINT32_MAX);
  assert(writer.at <= text + most);
  writer.at--; // no listing takes in the end of its last line
  memset(writer.at, '\n', TEXT_PADDING);
  body->text = text_between(text, writer.at);
  body->code_end = body->text.length;
  body->origins = origins;
}

// On x86 an instruction that Zydis does not know takes those after it along.
static void report_unknown_rows(const HexCode *code) {
  const Row *first = NULL;
  size_t bytes = 0;
  for (size_t i = code->rows.count; i-- > 0;) {
    if (code->rows.items[i].kind != ROW_UNKNOWN) continue;
    first = &code->rows.items[i];
    bytes += first->size;
  }
  if (!first || code->body->listing->extent != EXTENT_WHOLE || body_shows_damage(code->body)) return;
  const PlacedLine *line = vector_last(&code->hex_lines);
  while (line->offset > first->offset) line--;
  body_add_problem(code->body, line->line, PROBLEM_NOT_DISASSEMBLED,
                   "%llu bytes do not decode, the first at 0x%llx; they are compared as they are",
                   (unsigned long long)bytes, (unsigned long long)code->address + first->offset);
}

void jvm_decode_hex(Body *body, MeaningMemo *memo) {
  if (body->listing->traits->dialect != JVM_DECODED_HEX) return;
  assert(body->code_end == body->text.length);
  HexCode code = {.body = body, .disassembler = body->listing->extras->context, .memo = memo};
  hex_read_lines(&code);
  if (body->arena->failed || !code.size) return;
  (body->arch == ARCH_ARM64 ? hex_decode_arm64 : hex_decode_x86)(&code);
  if (body->arena->failed) return;
  hex_place_notes(&code);
  if (body->arch != ARCH_ARM64) {
    hex_add_marks(&code);
    report_unknown_rows(&code);
  }
  replace_text(&code);
  (void)arena_reserve(body->arena, &body->instructions, code.rows.count);
}
