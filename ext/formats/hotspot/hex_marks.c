// In hex, the JVM marks the start of a handler only if that is a multiple of four. What the handler calls tells the
// rest.
#include "formats/hotspot/hex.h"
#include "formats/hotspot/stubs.h"

static bool marks_stubs(const PlacedLine *line) {
  Text text = text_trim(line->text);
  return jvm_is_section_marker(text) && jvm_names_stubs(text_from(text_head(text, text.length - 1), 1));
}

static void add_mark(HexCode *code, Text mark, uint32_t offset, uint32_t line) {
  size_t at = code->other_lines.count;
  for (; at && code->other_lines.items[at - 1].offset >= offset; at--) {
    const PlacedLine *other = &code->other_lines.items[at - 1];
    if (other->offset == offset && marks_stubs(other)) return;
  }
  if (!arena_reserve(code->body->arena, &code->other_lines, code->other_lines.count + 1)) return;
  PlacedLine *place = code->other_lines.items + at;
  memmove(place + 1, place, (code->other_lines.count++ - at) * sizeof *place);
  *place = (PlacedLine){mark, line, offset};
}

// Where the stub that holds the note's row starts: after the jump or trap that ends the one before.
static uint32_t start_of_stub(const HexCode *code, const Note *note) {
  const Row *row = vector_last(&code->rows);
  while (row->offset > note->offset) row--;
  while (row != code->rows.items && row[-1].category != CATEGORY_JUMP && row[-1].category != CATEGORY_TRAP) row--;
  return row->offset;
}

void hex_add_marks(HexCode *code) {
  uint32_t stubs = UINT32_MAX;
  for (size_t i = 0; i < code->other_lines.count && stubs == UINT32_MAX; i++) {
    if (marks_stubs(&code->other_lines.items[i])) stubs = code->other_lines.items[i].offset;
  }
  static const Text marks[] = {TEXT_INIT("[Exception Handler]"), TEXT_INIT("[Deopt Handler Code]"),
                               TEXT_INIT("[Deopt MH Handler Code]")};
  size_t next = 0;
  for (size_t i = 0; i < code->notes.count && next < COUNT_OF(marks); i++) {
    const Note *note = &code->notes.items[i];
    if (note->offset <= stubs || !text_starts(jvm_relocation_in(note->text), LITERAL("{runtime_call "))) continue;
    if (text_contains(note->text, LITERAL("DeoptimizationBlob"))) {
      next = MAX_OF(next, 1);
    } else if (next || !text_is_one_of(note->text, "*ExceptionBlob* *handle_exception_from_callee*")) {
      continue;
    }
    add_mark(code, marks[next++], MAX_OF(start_of_stub(code, note), stubs), note->line);
  }
}
