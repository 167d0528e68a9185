#include "formats/gathered.h"

void gathered_end_line(Gathered *gathered, Batch *batch, uint32_t line) {
  buffer_append_char(&gathered->text, '\n');
  arena_push(batch->scratch, &gathered->lines, line);
}

Listing *gathered_add_listing(const Gathered *gathered, Batch *batch, Listing *listing, Text name, uint32_t last_line) {
  size_t count = gathered->lines.count;
  uint32_t *line_map = arena_array(&batch->kept, uint32_t, count + 1);
  if (!line_map || gathered->text.failed) {
    fail_memory(&batch->error);
    return NULL;
  }
  for (size_t i = 0; i < count; i++) line_map[i] = gathered->lines.items[i] - listing->line;
  line_map[count] = last_line - listing->line;
  Extras extras = NO_EXTRAS;
  extras.line_map = line_map;
  listing->extras = batch_extras(batch, &extras);
  return batch_ok(batch) ? batch_add_made_listing(batch, listing, name, buffer_text(&gathered->text)) : NULL;
}
