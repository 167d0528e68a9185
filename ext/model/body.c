#include "model/body.h"

const char *const category_names[] = {"other",      "call",    "return", "branch", "jump", "move",
                                      "arithmetic", "compare", "stack",  "atomic", "trap", "padding"};
const char *const block_kind_names[] = {"body", "prolog", "epilog", "funclet", "stub"};
const char *const edge_kind_names[] = {"fall", "branch", "jump", "switch"};

void body_init(Body *body, const Listing *listing, Arena *arena, Text text) {
  *body = (Body){.listing = listing, .arena = arena, .text = text, .arch = listing->traits->arch};
  body->code_end = listing->code_end;
  body->takes_shortcuts = true;
  body->details = (Details){UNKNOWN, UNKNOWN, UNKNOWN, NAN, NAN, NAN, UNKNOWN, UNKNOWN, UNKNOWN, NO_TEXT};
}

int64_t body_file_line(const Body *body, size_t line) {
  return listing_line(body->listing, body->origins ? body->origins[line].line : line);
}

Block *body_add_block(Body *body, Text label, int32_t line) {
  if (!arena_reserve(body->arena, &body->blocks, body->blocks.count + 1)) return NULL;
  Block *block = &body->blocks.items[body->blocks.count++];
  *block = (Block){.label = label,
                   .line = line,
                   .number = UNKNOWN,
                   .first = (uint32_t)body->instructions.count,
                   .offset = UNKNOWN,
                   .size = UNKNOWN,
                   .weight = NAN,
                   .perf_score = NAN,
                   .loop_header = UNKNOWN,
                   .outer_loop = UNKNOWN};
  return block;
}

Instruction *body_add_instruction(Body *body, uint32_t line) {
  if (!body->blocks.count && !body_add_block(body, NO_TEXT, UNKNOWN)) return NULL;
  if (!arena_reserve(body->arena, &body->instructions, body->instructions.count + 1)) return NULL;
  vector_last(&body->blocks)->count++;
  Instruction *instruction = &body->instructions.items[body->instructions.count++];
  // Field by field, because GCC clears a struct of this size with a slow string instruction.
  instruction->text = NO_TEXT;
  instruction->mnemonic = NO_TEXT;
  instruction->operands = NO_TEXT;
  instruction->comment = NO_TEXT;
  instruction->encoding = NO_TEXT;
  instruction->address = instruction->offset = instruction->size = UNKNOWN;
  instruction->line = line;
  instruction->block = (uint32_t)body->blocks.count - 1;
  return instruction;
}

void body_add_problem(Body *body, size_t line, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Problem problem = {kind, arena_vformat(body->arena, format, arguments), body_file_line(body, line), UNKNOWN,
                     body->listing->file};
  va_end(arguments);
  arena_push(body->arena, &body->problems, problem);
}

bool body_shows_damage(const Body *body) {
  const char *kinds = PROBLEM_CUT_OFF " " PROBLEM_INTERLEAVED " " PROBLEM_MISMATCH;
  for (size_t i = 0; i < body->problems.count; i++) {
    if (text_is_one_of(text_of(body->problems.items[i].kind), kinds)) return true;
  }
  return body->garbled;
}

const SourceLine *body_source_line(const Body *body, size_t instruction) {
  size_t low = 0;
  size_t high = body->source_lines.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    const SourceLine *line = &body->source_lines.items[middle];
    if (line->instruction == instruction) return line;
    if (line->instruction < instruction) low = middle + 1;
    if (line->instruction > instruction) high = middle;
  }
  return NULL;
}
