#include "analysis/diff/line_diff.h"

#include "analysis/diff/lcs.h"
#include "base/hash.h"

static void split_lines(LineDiff *diff, int side, const Body *body, Arena *arena) {
  if (!arena_reserve(arena, &diff->lines[side], text_count_char(body->text, '\n') + 1)) return;
  for (Text rest = body->text; rest.length;) {
    arena_push(arena, &diff->lines[side], (Line){text_take_line(&rest), UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, false});
  }
  Line *lines = diff->lines[side].items;
  for (size_t i = 0; i < body->blocks.count; i++) {
    if (body->blocks.items[i].line != UNKNOWN) lines[body->blocks.items[i].line].block = (int32_t)i;
  }
  for (size_t i = 0; i < body->instructions.count; i++) {
    lines[body->instructions.items[i].line].instruction = (int32_t)i;
    lines[body->instructions.items[i].line].block = (int32_t)body->instructions.items[i].block;
  }
}

static void apply_alignment(LineDiff *diff, int side) {
  const Alignment *alignment = &diff->hunks.alignment;
  const Outline *own = &alignment->outlines[side];
  const Outline *other = &alignment->outlines[!side];
  for (size_t i = 0; i < own->body->blocks.count; i++) {
    int32_t partner = alignment->label_partners[side][i];
    if (own->body->blocks.items[i].line == UNKNOWN) continue;
    Line *line = &diff->lines[side].items[own->body->blocks.items[i].line];
    if (partner != UNKNOWN) line->partner = other->body->blocks.items[partner].line;
  }
  for (size_t i = 0; i < own->count; i++) {
    int32_t partner = alignment->item_partners[side][i];
    if (partner != UNKNOWN) diff->lines[side].items[own->items[i].line].partner = (int32_t)other->items[partner].line;
  }
  for (size_t run = 0; run < diff->hunks.runs.count; run++) {
    for (uint32_t i = diff->hunks.runs.items[run].from[side]; i < diff->hunks.runs.items[run].to[side]; i++) {
      Line *line = &diff->lines[side].items[diff->hunks.lines[side].items[i].line];
      line->is_edit = true;
      line->run = (int32_t)run;
    }
  }
}

// Pairs the lines of equal text among those that are no edits, between two lines that already have partners.
static void pair_equal_lines(LineDiff *diff, const size_t from[SIDES], const size_t to[SIDES], bool trims,
                             Arena *arena) {
  if (from[BASE] == to[BASE] || from[DIFF] == to[DIFF]) return;
  Sequence sequences[SIDES];
  int32_t *numbers[SIDES];
  for (int side = BASE; side < SIDES; side++) {
    size_t most = to[side] - from[side];
    uint64_t *keys = arena_array(arena, uint64_t, most);
    numbers[side] = arena_array(arena, int32_t, most);
    sequences[side] = (Sequence){keys, arena_zeros(arena, bool, most), 0};
    if (arena->failed) return;
    for (size_t i = from[side]; i < to[side]; i++) {
      numbers[side][sequences[side].count] = (int32_t)i;
      Text text = diff->lines[side].items[i].text;
      keys[sequences[side].count] = hash_text(trims ? text_trim_end(text) : text);
      sequences[side].count += !diff->lines[side].items[i].is_edit;
    }
  }
  lcs_mark(sequences[BASE], sequences[DIFF], arena);
  for (size_t b = 0, d = 0; !arena->failed && b < sequences[BASE].count; b++) {
    if (sequences[BASE].unmatched[b]) continue;
    while (sequences[DIFF].unmatched[d]) d++;
    diff->lines[BASE].items[numbers[BASE][b]].partner = numbers[DIFF][d];
    diff->lines[DIFF].items[numbers[DIFF][d++]].partner = numbers[BASE][b];
  }
}

typedef struct {
  LineDiff *diff;
  Arena *arena;
  size_t at[SIDES];
  int32_t runs; // at `nothing`, where a run is all the edits between two lines that pair
  bool in_run;
} Merge;

static void add_row(Merge *merge, char op, bool takes_base, bool takes_diff) {
  LinePair row = {
      op,
      UNKNOWN,
      UNKNOWN,
      {takes_base ? (int32_t)merge->at[BASE]++ : UNKNOWN, takes_diff ? (int32_t)merge->at[DIFF]++ : UNKNOWN}};
  if (op == '-' || op == '+') {
    int side = takes_base ? BASE : DIFF;
    int32_t run = merge->diff->lines[side].items[row.lines[side]].run;
    merge->runs += !merge->in_run;
    merge->in_run = true;
    row.run = run == UNKNOWN ? merge->runs : run + 1;
    row.hunk = run == UNKNOWN ? merge->runs : merge->diff->hunks.runs.items[run].hunk;
  }
  arena_push(merge->arena, &merge->diff->rows, row);
}

static void add_partners(Merge *merge) {
  Text base = merge->diff->lines[BASE].items[merge->at[BASE]].text;
  add_row(merge, text_equal(base, merge->diff->lines[DIFF].items[merge->at[DIFF]].text) ? '=' : '~', true, true);
}

// Most likely two versions of one comment.
static bool look_alike(const Line *base, const Line *diff) {
  return (base->instruction == UNKNOWN) == (diff->instruction == UNKNOWN) &&
         text_at(text_trim_start(base->text), 0) == text_at(text_trim_start(diff->text), 0);
}

static void merge_up_to(Merge *merge, const size_t to[SIDES]) {
  while (merge->at[BASE] < to[BASE] || merge->at[DIFF] < to[DIFF]) {
    const Line *base = merge->at[BASE] < to[BASE] ? &merge->diff->lines[BASE].items[merge->at[BASE]] : NULL;
    const Line *diff = merge->at[DIFF] < to[DIFF] ? &merge->diff->lines[DIFF].items[merge->at[DIFF]] : NULL;
    bool base_is_free = base && base->partner == UNKNOWN;
    bool diff_is_free = diff && diff->partner == UNKNOWN;
    if (base && base->is_edit && !(diff && diff->is_edit && diff->run < base->run)) {
      add_row(merge, '-', true, false);
    } else if (diff && diff->is_edit) {
      add_row(merge, '+', false, true);
    } else if (base && diff && base_is_free == diff_is_free && (!base_is_free || look_alike(base, diff))) {
      add_partners(merge);
    } else {
      add_row(merge, '~', base_is_free, !base_is_free);
    }
  }
}

static void merge_lines(LineDiff *diff, bool pairs_comments, Arena *arena) {
  Merge merge = {.diff = diff, .arena = arena};
  size_t count = diff->lines[BASE].count;
  if (!arena_reserve(arena, &diff->rows, count + diff->lines[DIFF].count)) return;
  for (size_t line = 0; line <= count && !arena->failed; line++) {
    if (line < count && diff->lines[BASE].items[line].partner == UNKNOWN) continue;
    size_t to[SIDES] = {line, line < count ? (size_t)diff->lines[BASE].items[line].partner : diff->lines[DIFF].count};
    if (pairs_comments) pair_equal_lines(diff, merge.at, to, true, arena);
    merge_up_to(&merge, to);
    if (line < count) add_partners(&merge);
    merge.in_run = false;
  }
}

static void pair_all_lines(LineDiff *diff, bool trims, Arena *arena) {
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < diff->lines[side].count; i++) diff->lines[side].items[i].partner = UNKNOWN;
  }
  pair_equal_lines(diff, (size_t[]){0, 0}, (size_t[]){diff->lines[BASE].count, diff->lines[DIFF].count}, trims, arena);
}

// Whether the texts differ, and all partners are equal to the byte but some empty lines.
static bool confuses_empty_lines(const LineDiff *diff) {
  bool has_edit = diff->lines[BASE].count != diff->lines[DIFF].count;
  bool is_confused = false;
  for (size_t i = 0; i < diff->lines[BASE].count; i++) {
    const Line *line = &diff->lines[BASE].items[i];
    has_edit |= line->partner == UNKNOWN;
    if (line->partner == UNKNOWN || text_equal(line->text, diff->lines[DIFF].items[line->partner].text)) continue;
    if (text_trim_end(line->text).length) return false;
    is_confused = true;
  }
  return has_edit && is_confused;
}

// Trailing blanks are no edit. But the JIT prints empty lines with and without one, and a patch must tell them apart.
static void compare_lines(LineDiff *diff, Arena *arena) {
  pair_all_lines(diff, true, arena);
  if (confuses_empty_lines(diff)) pair_all_lines(diff, false, arena);
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < diff->lines[side].count; i++)
      diff->lines[side].items[i].is_edit = diff->lines[side].items[i].partner == UNKNOWN;
  }
}

bool line_diff_build(Workbench *bench, Rung rung, LineDiff *diff, Error *error) {
  *diff = (LineDiff){0};
  if (rung == RUNG_NOTHING ? !workbench_prepare(bench, PART_CODE, error)
                           : !hunks_find(bench, rung, &diff->hunks, error)) {
    return false;
  }
  for (int side = BASE; side < SIDES; side++) {
    split_lines(diff, side, &bench->bodies[side], &bench->arena);
    if (bench->arena.failed) return fail_memory(error);
    if (rung != RUNG_NOTHING) apply_alignment(diff, side);
  }
  if (rung == RUNG_NOTHING) compare_lines(diff, &bench->arena);
  merge_lines(diff, rung != RUNG_NOTHING, &bench->arena);
  return !bench->arena.failed || fail_memory(error);
}

static bool is_in_block(const LineDiff *diff, const LinePair *row) {
  for (int side = BASE; side < SIDES; side++) {
    if (row->lines[side] != UNKNOWN && diff->lines[side].items[row->lines[side]].block != UNKNOWN) return true;
  }
  return false;
}

int32_t *line_diff_find_distances(const LineDiff *diff, Arena *arena) {
  size_t count = diff->rows.count;
  int32_t *distances = arena_array(arena, int32_t, count);
  if (!distances) return NULL;
  size_t first = 0;
  for (; first < count && !is_in_block(diff, &diff->rows.items[first]); first++) distances[first] = UNKNOWN;
  int32_t distance = UNKNOWN;
  for (size_t i = first; i < count; i++) {
    distance = diff->rows.items[i].op != '=' ? 0 : distance + (distance != UNKNOWN);
    distances[i] = distance;
  }
  for (size_t i = count; i-- > first + 1;) {
    bool is_nearer = distances[i] != UNKNOWN && (distances[i - 1] == UNKNOWN || distances[i] < distances[i - 1]);
    if (is_nearer) distances[i - 1] = distances[i] + 1;
  }
  return distances;
}
