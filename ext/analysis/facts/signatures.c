#include "analysis/facts/signatures.h"

// Only the weightiest difference is named, since the others mostly follow from it.
static const char *describe_frames(const FrameCode *base, const FrameCode *diff) {
  bool same_funclets = base->funclets == diff->funclets;
  const struct {
    int32_t growth;
    const char *less, *more;
  } differences[] = {
      {diff->sets_frame_pointer - base->sets_frame_pointer, "frame: drops the frame pointer",
       "frame: gains a frame pointer"},
      {same_funclets ? diff->funclet_instructions - base->funclet_instructions : 0, "frame: shorter funclet prologs",
       "frame: longer funclet prologs"},
      {diff->funclets - base->funclets, "frame: fewer funclets", "frame: more funclets"},
      {diff->saved_registers - base->saved_registers, "frame: saves fewer registers", "frame: saves more registers"},
      {diff->zeroing_instructions - base->zeroing_instructions, "frame: fewer stores to zero it",
       "frame: more stores to zero it"},
      {diff->stack_steps - base->stack_steps, "frame: fewer steps of the stack pointer",
       "frame: more steps of the stack pointer"},
      {diff->epilogs - base->epilogs, "frame: fewer epilogs", "frame: more epilogs"},
  };
  for (size_t i = 0; i < COUNT_OF(differences); i++) {
    if (differences[i].growth) return differences[i].growth < 0 ? differences[i].less : differences[i].more;
  }
  if (base->zeroing_mnemonics != diff->zeroing_mnemonics) return "frame: zeroed with other instructions";
  return "frame: set up or left in another way";
}

// The lines at the last rung, without labels. False if one of them was not read.
static bool write_side(const Hunks *hunks, const Run *run, int side, Buffer *scratch, Buffer *into) {
  const Outline *outline = &hunks->alignment.outlines[side];
  for (uint32_t i = run->from[side]; i < run->to[side]; i++) {
    int32_t index = hunks->lines[side].items[i].item;
    if (index == UNKNOWN) continue;
    const Item *item = &outline->items[index];
    if (is_unread(item)) return false;
    if (into->length) buffer_append_char(into, '\n');
    buffer_append_char(into, side == BASE ? '-' : '+');
    Normaliser normaliser = {.body = outline->body,
                             .rung = RUNG_REGISTERS,
                             .spelling = outline->spelling,
                             .scratch = scratch,
                             .shown = into};
    if (item->data != UNKNOWN) {
      normalise_data(&normaliser, (size_t)item->data);
    } else {
      normalise_instruction(&normaliser, (size_t)item->instruction, &(Normal){0});
    }
  }
  return true;
}

Text signature_of(const Hunks *hunks, const Run *run, Buffer *scratch, Buffer *into) {
  if (run->kind == HUNK_FRAME) return text_of(describe_frames(&hunks->frames[BASE], &hunks->frames[DIFF]));
  if (run->kind == HUNK_TARGET) return LITERAL("(branch targets)");
  if (run->kind == HUNK_MOVE) return run->is_lined_up ? LITERAL("(moved targets)") : LITERAL("(moved code)");
  buffer_clear(into);
  bool is_read = write_side(hunks, run, BASE, scratch, into) && write_side(hunks, run, DIFF, scratch, into);
  return is_read ? buffer_text(into) : LITERAL("(unread lines)");
}
