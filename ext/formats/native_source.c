#include "formats/native_source.h"

#include "base/hash.h"
#include "base/hash_map.h"

// `hot.c:8` or `hot.c:8 (discriminator 1)`
static bool read_location(Text text, SourceLine *source) {
  const char *remark = text_find(text, LITERAL(" (discriminator "));
  Text file = remark ? text_between(text.data, remark) : text;
  const char *end = text_end(file);
  while (is_digit(text_last(file))) file.length--;
  Text digits = text_between(text_end(file), end);
  if (text_last(file) != ':' || !digits.length || !text_find_char(file, '.')) return false;
  if (file.data[0] != '/' && text_find_char(file, ' ')) return false;
  source->file = text_head(file, file.length - 1);
  source->number = text_take_int32(&digits);
  return true;
}

// perf's --print-line ends each hot instruction with `// file:line`.
static void read_trailing_location(Text instruction, SourceLine *source) {
  Text last = NO_TEXT;
  while ((instruction = text_after(instruction, LITERAL("// "))).data) last = instruction;
  if (last.length && source->number == UNKNOWN) read_location(last, source);
}

// objdump prints a line's text the first time, and not always again.
static void recall_text(Body *body, const HashMap *seen, SourceLine *source) {
  if (source->number == UNKNOWN) return;
  uint32_t *earlier = hash_map_slot(seen, hash_mix(hash_text(source->file), (uint64_t)source->number));
  if (*earlier && body->source_lines.items[*earlier - 1].text.data) {
    source->text = body->source_lines.items[*earlier - 1].text;
  } else {
    *earlier = (uint32_t)body->source_lines.count + 1;
  }
}

void native_read_source(Body *body, Text (*source_in)(const Body *body, Text line)) {
  HashMap seen;
  size_t count = body->instructions.count;
  if (!hash_map_init(&seen, body->arena, count) || !arena_reserve(body->arena, &body->source_lines, count)) return;
  Text code = body_code(body);
  SourceLine current = {.number = UNKNOWN};
  size_t number = text_count_char(body_head(body), '\n');
  for (; code.length && current.instruction < count; number++) {
    Text line = text_take_line(&code);
    const Instruction *instruction = &body->instructions.items[current.instruction];
    if (number == instruction->line) {
      SourceLine source = current;
      read_trailing_location(instruction->text, &source);
      recall_text(body, &seen, &source);
      if (source.file.data || source.text.data) arena_push(body->arena, &body->source_lines, source);
      current.instruction++;
      continue;
    }
    Text text = source_in(body, line);
    if (text.length && !text_ends(text, LITERAL("():"))) current.text = read_location(text, &current) ? NO_TEXT : text;
  }
}
