#include "formats/unread.h"

#include "formats/format.h"

typedef struct {
  Body *body;
  Text rest; // of the code, from `line` on
  uint32_t line;
  size_t block, data; // the first that are not before `line`
} Walk;

static bool is_label_or_data(Walk *walk) {
  const Body *body = walk->body;
  while (walk->block < body->blocks.count && body->blocks.items[walk->block].line < (int64_t)walk->line) walk->block++;
  while (walk->data < body->data.count && body->data.items[walk->data].line < walk->line) walk->data++;
  return (walk->block < body->blocks.count && body->blocks.items[walk->block].line == (int64_t)walk->line) ||
         (walk->data < body->data.count && body->data.items[walk->data].line == walk->line);
}

static void walk_up_to(Walk *walk, uint32_t end) {
  Body *body = walk->body;
  const Format *format = body->listing->traits->format;
  for (; walk->line < end && walk->rest.length; walk->line++) {
    Text line = text_take_line(&walk->rest);
    if (is_label_or_data(walk)) continue;
    Text content = text_trim(line);
    if (!content.length || (format->is_remark && format->is_remark(body, line))) continue;
    arena_push(body->arena, &body->unread, (UnreadLine){content, walk->line});
  }
}

// Moves past the line of an instruction, which most often points to its place in the text.
static void walk_past(Walk *walk, const Instruction *instruction) {
  uintptr_t place = (uintptr_t)instruction->text.data - (uintptr_t)walk->rest.data;
  if (place < walk->rest.length) {
    walk->rest = text_from(walk->rest, place + instruction->text.length);
    walk->line = instruction->line;
  }
  for (; walk->line <= instruction->line; walk->line++) text_take_line(&walk->rest);
}

void find_unread_lines(Body *body) {
  Walk walk = {.body = body, .rest = body_code(body), .line = (uint32_t)text_count_char(body_head(body), '\n')};
  const Instruction *instructions = body->instructions.items;
  for (size_t i = 0; i < body->instructions.count; i++) {
    walk_up_to(&walk, instructions[i].line);
    while (i + 1 < body->instructions.count && instructions[i + 1].line == instructions[i].line + 1) i++;
    walk_past(&walk, &instructions[i]);
  }
  walk_up_to(&walk, UINT32_MAX);
}
