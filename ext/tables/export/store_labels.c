#include "tables/export/store_labels.h"

#include "formats/format.h"

#define BEFORE_NUMBER LITERAL("G_M")

static Text first_label_start(const Body *body) {
  Text rest = text_after(body_code(body), BEFORE_NUMBER);
  const char *number = rest.data;
  bool is_label = text_take_integer(&rest) > 0 && text_starts(rest, LITERAL("_IG"));
  return is_label ? text_between(number - BEFORE_NUMBER.length, rest.data + 1) : NO_TEXT;
}

static void blank(char *start, size_t length) {
  memset(start + BEFORE_NUMBER.length, '0', length - BEFORE_NUMBER.length - 1);
}

void blank_label_number(Body *body, Text *label, Text *stored_label) {
  *label = *stored_label = LITERAL("");
  if (body->listing->traits->format->runtime != RUNTIME_DOTNET) return;
  Text start = arena_copy(body->arena, first_label_start(body));
  Text blanked = arena_copy(body->arena, start);
  if (!blanked.data) return;
  blank((char *)blanked.data, blanked.length);
  if (text_contains(body->text, blanked)) return;
  for (Text rest = body->text; (rest = text_after(rest, start)).data;)
    blank((char *)rest.data - start.length, start.length);
  *label = start;
  *stored_label = blanked;
}

bool may_hold_blank_label(Text text) {
  return text_contains(text, LITERAL("G_M0"));
}
