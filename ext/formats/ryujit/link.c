// What the operands refer to: a group, a line of data, or the frame.
#include "base/hash.h"
#include "base/hash_map.h"
#include "formats/ryujit/ryujit.h"

bool ryujit_uses_frame_pointer(const Body *body) {
  const char *stated = text_find(text_head(body_head(body), 4096), LITERAL("p based frame"));
  if (stated && stated != body->text.data) return stated[-1] != 's';
  for (size_t i = 0; i < body->instructions.count; i++) {
    if (text_matches(body->instructions.items[i].operands, LITERAL("*bp, *sp*"))) return true;
  }
  // Without a prolog to tell: locals lie below the frame pointer, and fields above an object.
  Text code = body_code(body);
  return text_contains(code, LITERAL("bp-")) || text_contains(code, LITERAL("[fp")) ||
         text_contains(code, LITERAL(" fp,"));
}

typedef struct {
  Body *body;
  HashMap groups; // made when a group is first found out of its place
} Linker;

static int32_t find_block(Linker *linker, int32_t number) {
  Body *body = linker->body;
  if (number > 0 && (size_t)number <= body->blocks.count && body->blocks.items[number - 1].number == number) {
    return number - 1;
  }
  if (!linker->groups.mask && hash_map_init(&linker->groups, body->arena, body->blocks.count)) {
    for (size_t i = body->blocks.count; i-- > 0;) {
      *hash_map_slot(&linker->groups, hash_mix(0, (uint32_t)body->blocks.items[i].number)) = (uint32_t)i + 1;
    }
  }
  if (!linker->groups.keys || !linker->groups.values) return UNKNOWN;
  return (int32_t)*hash_map_slot(&linker->groups, hash_mix(0, (uint32_t)number)) - 1;
}

static Target find_label(Linker *linker, Text text) {
  Target target = NO_TARGET;
  const char *start = text_find(text, LITERAL("G_M"));
  Text rest = start ? text_between(start, text_end(text)) : NO_TEXT;
  int32_t number = ryujit_take_label(&rest);
  if (number == UNKNOWN) return target;
  target.spelling = text_between(start, rest.data);
  target.block = find_block(linker, number);
  if (target.block == UNKNOWN) target.distance = number;
  return target;
}

static Target find_target(Linker *linker, const HashMap *data_labels, Text label) {
  if (!text_starts(label, LITERAL("RWD"))) return find_label(linker, label);
  Target target = NO_TARGET;
  target.data = (int32_t)*hash_map_slot(data_labels, hash_text(label)) - 1;
  if (target.data != UNKNOWN) target.spelling = label;
  return target;
}

void ryujit_link(Body *body) {
  Linker linker = {.body = body};
  HashMap labels;
  if (!hash_map_init(&labels, body->arena, body->data.count)) return;
  for (size_t i = 0; i < body->data.count; i++) {
    Data *data = &body->data.items[i];
    if (data->label.data) *hash_map_slot(&labels, hash_text(data->label)) = (uint32_t)i + 1;
    // An entry of a jump table is `dd G_M1_IG05 - G_M1_IG02`, or that difference as a number and `; case G_M1_IG05`.
    data->target = find_label(&linker, data->value);
    if (!data->target.spelling.data) data->target = find_label(&linker, data->comment);
  }
  for (size_t i = 0; i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    if (meaning->label.data) meaning->target = find_target(&linker, &labels, meaning->label);
  }
}
