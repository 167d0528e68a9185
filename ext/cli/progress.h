// The progress line, on a terminal's standard error, for work that takes over a second.
#pragma once

#include <sqlite3.h>
#include <stdint.h>

typedef struct {
  sqlite3 *db;
  int64_t started_ns, next_draw_ns, stage_ns;
  char stage[128]; // what the extension said at stage_ns
  int shown;       // columns to erase
} ProgressLine;

void progress_start(ProgressLine *line, sqlite3 *db);
void progress_stop(ProgressLine *line);
