// The line is drawn only from inside sqlite3_step, and erased before that returns to the command, so it never mixes
// with a report or an error.
#include "cli/progress.h"

#include <stdio.h>

#include "base/os.h"
#include "cli/command.h"
#include "cli/visible.h"

enum { SECOND_NS = 1000000000, REDRAW_NS = SECOND_NS / 5, STEPS_BETWEEN_LOOKS = 10000 };

static void erase(ProgressLine *line) {
  if (line->shown) (void)fprintf(stderr, "\r%*s\r", line->shown, "");
  line->shown = 0;
}

static int draw(void *context) {
  ProgressLine *line = context;
  int64_t now = os_now_ns();
  if (now < line->next_draw_ns) return 0;
  line->next_draw_ns = now + REDRAW_NS;
  int width = progress_width();
  if (!width) return 0;
  char text[sizeof line->stage + 32];
  (void)snprintf(text, sizeof text, "jitsql: %s (%d s)", now - line->stage_ns < REDRAW_NS ? line->stage : "working",
                 (int)((now - line->started_ns) / SECOND_NS));
  // A line that wraps could not be erased.
  int length = MIN_OF((int)strlen(text), width - 1);
  while ((text[length] & 0xC0) == 0x80) length--;
  (void)fprintf(stderr, "\r%.*s%*s", length, text, MAX_OF(line->shown - length, 0), "");
  line->shown = length;
  return 0;
}

static void note_stage(ProgressLine *line, const char *stage) {
  if (!stage) return;
  line->stage_ns = os_now_ns();
  Buffer visible = {0};
  append_visible_line(&visible, text_of(stage));
  (void)snprintf(line->stage, sizeof line->stage, "%s", buffer_string(&visible) ? visible.data : "working");
  buffer_free(&visible);
}

static bool runs_inside_another(sqlite3 *db, const sqlite3_stmt *statement) {
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(db, other)) != NULL;) {
    if (other != statement && sqlite3_stmt_busy(other)) return true;
  }
  return false;
}

// Called for each row, and at each statement's end.
static int trace(unsigned event, void *context, void *statement, void *detail) {
  ProgressLine *line = context;
  if (!runs_inside_another(line->db, statement)) {
    erase(line);
    // While rows are pouring out, the line would only flicker.
    if (event == SQLITE_TRACE_ROW) line->next_draw_ns = MAX_OF(line->next_draw_ns, os_now_ns() + REDRAW_NS);
  } else if (event == SQLITE_TRACE_ROW && text_ends(text_of(sqlite3_sql(statement)), LITERAL(" AS jit_progress"))) {
    note_stage(line, (const char *)sqlite3_column_text(statement, 0));
    draw(line);
  }
  return 0;
}

void progress_start(ProgressLine *line, sqlite3 *db) {
  int64_t now = os_now_ns();
  *line = (ProgressLine){db, .started_ns = now, .next_draw_ns = now + SECOND_NS};
  if (!progress_width()) return;
  sqlite3_trace_v2(db, SQLITE_TRACE_ROW | SQLITE_TRACE_PROFILE, trace, line);
  sqlite3_progress_handler(db, STEPS_BETWEEN_LOOKS, draw, line);
}

void progress_stop(ProgressLine *line) {
  sqlite3_trace_v2(line->db, 0, NULL, NULL);
  sqlite3_progress_handler(line->db, 0, NULL, NULL);
  erase(line);
}
