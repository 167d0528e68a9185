// Gives each comment on a word to its instruction. Of the word at W, the JVM prints
//
//   - an implicit exception, if the instruction at W has one;
//   - the map of references and the first bytecode that hold at an address after W, up to W + 4: they are those of the
//     instruction that ends there;
//   - the first relocation from W up to W + 3: it is that of the instruction that starts there.
//
// On x86 several instructions may start or end in a word. The kind of comment then tells which is meant.
#include "formats/hotspot/hex.h"

typedef struct {
  const Row *first; // holds the word's first byte
  const Row *end;   // of all rows
  uint32_t offset;
} Word;

static bool starts_in(const Word *word, const Row *row) {
  return row != word->end && row->offset < word->offset + HEX_WORD;
}

static bool ends_in(const Word *word, const Row *row) {
  return row != word->end && row->offset + row->size <= word->offset + HEX_WORD;
}

static bool may_poll(const Row *row) {
  return row->category == CATEGORY_COMPARE && text_find_char(row->text, '[');
}

// A map is for a call, or for a poll, where it holds before the instruction. A bytecode alone could be that of any
// instruction that ends here. Against a plug-in's output, the first is right most often, but for these.
static const Row *owner_of_state(const Word *word, bool has_map) {
  for (const Row *row = word->first; ends_in(word, row); row++) {
    if (row->category == CATEGORY_CALL || (has_map && row + 1 != word->end && may_poll(row + 1))) return row;
    bool ends_bytecode = row->category == CATEGORY_RETURN || row->category == CATEGORY_BRANCH;
    if (!has_map && ends_bytecode && !(ends_in(word, row + 1) && row[1].category == CATEGORY_RETURN)) return row;
  }
  return word->first;
}

// An instruction that holds an address is so long that no other starts after it in the word.
static const Row *owner_of_relocation(const Word *word, Text text) {
  text_take_until(&text, '{');
  if (text_starts(text, LITERAL("no_reloc")) || text_starts(text, LITERAL("other"))) return word->first;
  bool is_poll = text_starts(text, LITERAL("poll"));
  bool is_call = text_starts(text, LITERAL("runtime_call"));
  const Row *last = word->first;
  for (const Row *row = word->first + (word->first->offset < word->offset); starts_in(word, row); row++) {
    if ((is_poll && may_poll(row)) || (is_call && row->category == CATEGORY_CALL)) return row;
    last = row;
  }
  return last;
}

static bool comes_before(const Note *a, const Note *b) {
  return a->offset != b->offset ? a->offset < b->offset : a->kind < b->kind;
}

void hex_place_notes(HexCode *code) {
  if (!code->rows.count) return;
  Word word = {code->rows.items, code->rows.items + code->rows.count, UINT32_MAX};
  bool has_map = false;
  Note *notes = code->notes.items;
  for (size_t i = 0; i < code->notes.count; i++) {
    Note note = notes[i];
    if (note.offset != word.offset) has_map = false;
    word.offset = note.offset;
    while (word.first + 1 != word.end && word.first[1].offset <= word.offset) word.first++;
    has_map |= text_starts(note.text, LITERAL("; ImmutableOopMap"));
    const Row *owner = note.kind == NOTE_RELOCATION ? owner_of_relocation(&word, note.text)
                       : note.kind == NOTE_STATE    ? owner_of_state(&word, has_map)
                                                    : word.first;
    note.offset = owner->offset;
    // Only the notes of the last few words can belong after it, unless the input is made up.
    enum { FARTHEST_MOVE = 1024 };
    size_t at = i;
    for (; at && i - at < FARTHEST_MOVE && comes_before(&note, &notes[at - 1]); at--) notes[at] = notes[at - 1];
    notes[at] = note;
  }
}
