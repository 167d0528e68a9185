// Each item first gets a kind: by how it differs from its counterpart, or, if it has none, by whether it is the frame's
// or turns up elsewhere on the other side. One walk along both sides then cuts the runs.
#include "analysis/diff/hunks.h"

#include <assert.h>

#include "analysis/flow/unseen_flow.h"
#include "base/hash.h"
#include "base/hash_map.h"

const char *const hunk_kind_names[] = {"code", "frame", "target", "move", "renaming"};

enum { NO_KIND = 0xFF };

typedef struct {
  Hunks *hunks;
  const Alignment *alignment;
  Arena *arena;
  uint8_t *kinds[SIDES];        // for each item; NO_KIND if it has a partner
  VECTOR(uint32_t) lone[SIDES]; // the items without counterparts
  size_t item[SIDES], block[SIDES];
  int32_t hunk_count, frame_hunk;
  bool is_open; // no paired line has come since the last run
} Cutter;

static bool is_alone(const Cutter *cutter, int side, size_t item) {
  return cutter->alignment->counterparts[side][item] == UNKNOWN;
}

// An instruction without a counterpart that is so far taken for real code.
static bool is_unexplained(const Cutter *cutter, int side, size_t item) {
  return cutter->kinds[side][item] == HUNK_CODE && cutter->alignment->outlines[side].items[item].instruction != UNKNOWN;
}

// Unexplained instructions, up to one that control does not pass, or also up to the end of their block.
typedef enum { WITHIN_BLOCKS, ACROSS_BLOCKS } Reach;

typedef struct {
  uint32_t from, to;
  uint64_t key;
} Piece;

typedef VECTOR(Piece) PieceList;

// Also a spill or a reload.
static bool is_copy(const Meaning *meaning) {
  return meaning->category == CATEGORY_MOVE &&
         (meaning->uses_stack == 1 || (!meaning->reads_memory && !meaning->writes_memory));
}

static PieceList find_pieces(const Cutter *cutter, int side, Reach reach) {
  const Outline *outline = &cutter->alignment->outlines[side];
  const Body *body = outline->body;
  PieceList pieces = {0};
  for (size_t lone = 0; lone < cutter->lone[side].count; lone++) {
    uint32_t i = cutter->lone[side].items[lone];
    if (!is_unexplained(cutter, side, i)) continue;
    Piece piece = {i, i, 0};
    for (bool ends = false; !ends && piece.to < outline->count && is_unexplained(cutter, side, piece.to); piece.to++) {
      const Item *item = &outline->items[piece.to];
      piece.key = hash_mix(piece.key, outline->loose_keys[piece.to] + item->annotation);
      const Block *block = &body->blocks.items[body->instructions.items[item->instruction].block];
      ends = ends_flow(&body->meanings[item->instruction]) ||
             (reach == WITHIN_BLOCKS && (uint32_t)item->instruction + 1 == block->first + block->count);
    }
    // One instruction is too little to be known again without its registers, unless they are all that it is about.
    if (piece.to == i + 1 && !is_copy(&body->meanings[outline->items[i].instruction]))
      piece.key = hash_mix(piece.key, outline->keys[i]);
    arena_push(cutter->arena, &pieces, piece);
    lone += piece.to - i - 1;
  }
  return pieces;
}

static void mark_moves(const Cutter *cutter, Reach reach) {
  PieceList pieces[SIDES] = {find_pieces(cutter, BASE, reach), find_pieces(cutter, DIFF, reach)};
  for (int side = BASE; side < SIDES && pieces[BASE].count && pieces[DIFF].count; side++) {
    const PieceList *own = &pieces[side];
    const PieceList *other = &pieces[!side];
    HashMap unclaimed;
    if (!hash_map_init(&unclaimed, cutter->arena, own->count + other->count)) return;
    for (size_t i = 0; i < other->count; i++) ++*hash_map_slot(&unclaimed, other->items[i].key);
    for (const Piece *piece = own->items; piece != own->items + own->count; piece++) {
      uint32_t *count = hash_map_slot(&unclaimed, piece->key);
      if (!*count) continue;
      --*count;
      memset(cutter->kinds[side] + piece->from, HUNK_MOVE, piece->to - piece->from);
    }
  }
}

static bool is_frame_code(const Cutter *cutter, int side, size_t item) {
  int32_t instruction = cutter->alignment->outlines[side].items[item].instruction;
  return instruction != UNKNOWN && cutter->hunks->frames[side].is_frame_code[instruction];
}

static bool has_lone_item(const Cutter *cutter, HunkKind kind) {
  for (int side = BASE; side < SIDES; side++) {
    for (size_t i = 0; i < cutter->lone[side].count; i++) {
      if (cutter->kinds[side][cutter->lone[side].items[i]] == kind) return true;
    }
  }
  return false;
}

// Counterparts may name places that do not pair. Where other code was edited or moved, that may well be why. And where
// the frame changed, its other registers and its other size are a part of that.
static void mark_counterparts(const Cutter *cutter) {
  const Alignment *alignment = cutter->alignment;
  bool has_other_edits = has_lone_item(cutter, HUNK_CODE) || has_lone_item(cutter, HUNK_MOVE);
  bool has_other_frame = has_lone_item(cutter, HUNK_FRAME);
  for (size_t b = 0; b < alignment->outlines[BASE].count; b++) {
    int32_t d = alignment->counterparts[BASE][b];
    if (d == alignment->item_partners[BASE][b]) continue;
    HunkKind kind = HUNK_RENAMING;
    if (has_other_frame && is_frame_code(cutter, BASE, b) && is_frame_code(cutter, DIFF, (size_t)d)) kind = HUNK_FRAME;
    if (!alignment_keeps_target(alignment, b)) kind = has_other_edits ? HUNK_MOVE : HUNK_TARGET;
    cutter->kinds[BASE][b] = cutter->kinds[DIFF][d] = (uint8_t)kind;
  }
}

static bool mark_frames(const Cutter *cutter) {
  for (int side = BASE; side < SIDES; side++) {
    const Outline *outline = &cutter->alignment->outlines[side];
    if (!find_frame_code(outline->body, &cutter->hunks->frames[side])) return false;
    for (size_t i = 0; i < cutter->lone[side].count; i++) {
      uint32_t item = cutter->lone[side].items[i];
      if (is_unexplained(cutter, side, item) && is_frame_code(cutter, side, item))
        cutter->kinds[side][item] = HUNK_FRAME;
    }
  }
  return true;
}

static bool find_kinds(Cutter *cutter) {
  for (int side = BASE; side < SIDES; side++) {
    size_t count = cutter->alignment->outlines[side].count;
    const int32_t *counterparts = cutter->alignment->counterparts[side];
    uint8_t *kinds = cutter->kinds[side] = arena_array(cutter->arena, uint8_t, count + 1);
    if (!kinds) return false;
    memset(kinds, NO_KIND, count);
    for (uint32_t i = 0; i < count; i++) {
      if (counterparts[i] != UNKNOWN) continue;
      kinds[i] = HUNK_CODE;
      arena_push(cutter->arena, &cutter->lone[side], i);
    }
  }
  if (cutter->arena->failed) return false;
  if (has_lone_item(cutter, HUNK_CODE)) {
    // An epilog that only moved is no change of the frame, and one that changed does not hide the move of its block.
    mark_moves(cutter, WITHIN_BLOCKS);
    if (!mark_frames(cutter)) return false;
    mark_moves(cutter, ACROSS_BLOCKS);
  }
  mark_counterparts(cutter);
  return !cutter->arena->failed;
}

static bool is_at_label(const Cutter *cutter, int side) {
  const Outline *outline = &cutter->alignment->outlines[side];
  return cutter->block[side] < outline->body->blocks.count &&
         outline->block_starts[cutter->block[side]] <= cutter->item[side];
}

static void take_item(Cutter *cutter, int side) {
  size_t item = cutter->item[side]++;
  ChangedLine line = {cutter->alignment->outlines[side].items[item].line, (int32_t)item};
  arena_push(cutter->arena, &cutter->hunks->lines[side], line);
}

// Up to the next label or item that stands for one of the other side.
static void take_lone_lines(Cutter *cutter, int side) {
  const Alignment *alignment = cutter->alignment;
  const Outline *outline = &alignment->outlines[side];
  for (;;) {
    if (is_at_label(cutter, side)) {
      size_t block = cutter->block[side];
      if (alignment->label_partners[side][block] != UNKNOWN) return;
      ChangedLine label = {(uint32_t)outline->body->blocks.items[block].line, UNKNOWN};
      if (label_is_edit(alignment, side, block)) arena_push(cutter->arena, &cutter->hunks->lines[side], label);
      cutter->block[side]++;
    } else if (cutter->item[side] < outline->count && is_alone(cutter, side, cutter->item[side])) {
      take_item(cutter, side);
    } else {
      return;
    }
  }
}

static void add_run(Cutter *cutter, Run run) {
  if (cutter->is_open) {
    Run *last = vector_last(&cutter->hunks->runs);
    if (last->kind == run.kind && last->is_lined_up == run.is_lined_up) {
      memcpy(last->to, run.to, sizeof run.to);
      return;
    }
  }
  run.hunk = run.kind == HUNK_FRAME && cutter->frame_hunk ? cutter->frame_hunk : ++cutter->hunk_count;
  if (run.kind == HUNK_FRAME) cutter->frame_hunk = run.hunk;
  arena_push(cutter->arena, &cutter->hunks->runs, run);
  cutter->is_open = !cutter->arena->failed;
}

// A label goes with the item that follows it. Without one, there is no kind.
static int kind_from(const Cutter *cutter, int side, uint32_t *line) {
  for (; *line < cutter->hunks->lines[side].count; ++*line) {
    int32_t item = cutter->hunks->lines[side].items[*line].item;
    if (item != UNKNOWN) return cutter->kinds[side][item];
  }
  return UNKNOWN;
}

static uint32_t end_of_kind(const Cutter *cutter, int side, uint32_t from, int kind) {
  for (uint32_t line = from;; from = ++line) {
    int next = kind_from(cutter, side, &line);
    if (next != kind) return next == UNKNOWN ? line : from;
  }
}

// What is no real code is set aside first, so that the real code of both sides comes to face each other.
static void cut_lone_lines(Cutter *cutter) {
  const Hunks *hunks = cutter->hunks;
  Run run = {.to = {(uint32_t)hunks->lines[BASE].count, (uint32_t)hunks->lines[DIFF].count}};
  for (int side = BASE; side < SIDES; side++) take_lone_lines(cutter, side);
  while (run.to[BASE] < hunks->lines[BASE].count || run.to[DIFF] < hunks->lines[DIFF].count) {
    memcpy(run.from, run.to, sizeof run.to);
    int base_kind = kind_from(cutter, BASE, &run.to[BASE]);
    int diff_kind = kind_from(cutter, DIFF, &run.to[DIFF]);
    int kind = MAX_OF(base_kind, diff_kind);
    run.kind = kind == UNKNOWN ? HUNK_RENAMING : (HunkKind)kind;
    for (int side = BASE; side < SIDES; side++) run.to[side] = end_of_kind(cutter, side, run.from[side], (int)run.kind);
    add_run(cutter, run);
  }
}

static void take_counterparts(Cutter *cutter) {
  uint32_t base = (uint32_t)cutter->hunks->lines[BASE].count;
  uint32_t diff = (uint32_t)cutter->hunks->lines[DIFF].count;
  add_run(cutter, (Run){cutter->kinds[BASE][cutter->item[BASE]], 0, {base, diff}, {base + 1, diff + 1}, true});
  for (int side = BASE; side < SIDES; side++) take_item(cutter, side);
}

static size_t items_before_label(const Cutter *cutter, int side) {
  const Outline *outline = &cutter->alignment->outlines[side];
  size_t block = cutter->block[side];
  return (block < outline->body->blocks.count ? outline->block_starts[block] : outline->count) - cutter->item[side];
}

static void skip_partners(Cutter *cutter) {
  size_t most = MIN_OF(items_before_label(cutter, BASE), items_before_label(cutter, DIFF));
  const uint8_t *base = cutter->kinds[BASE] + cutter->item[BASE];
  const uint8_t *diff = cutter->kinds[DIFF] + cutter->item[DIFF];
  size_t count = 1;
  while (count < most && base[count] == NO_KIND && diff[count] == NO_KIND) count++;
  cutter->item[BASE] += count;
  cutter->item[DIFF] += count;
  cutter->is_open = false;
}

static void cut_runs(Cutter *cutter) {
  const Alignment *alignment = cutter->alignment;
  for (cut_lone_lines(cutter); !cutter->arena->failed; cut_lone_lines(cutter)) {
    size_t item = cutter->item[BASE];
    assert(is_at_label(cutter, BASE) == is_at_label(cutter, DIFF));
    if (is_at_label(cutter, BASE)) {
      cutter->block[BASE]++;
      cutter->block[DIFF]++;
      cutter->is_open = false;
    } else if (item == alignment->outlines[BASE].count) {
      return;
    } else if (alignment->item_partners[BASE][item] == UNKNOWN) {
      take_counterparts(cutter);
    } else {
      skip_partners(cutter);
    }
  }
}

bool hunks_find(Workbench *bench, Rung rung, Hunks *hunks, Error *error) {
  *hunks = (Hunks){0};
  if (!workbench_prepare(bench, PART_FLOW, error) || !align(bench, rung, &hunks->alignment, error)) return false;
  Cutter cutter = {.hunks = hunks, .alignment = &hunks->alignment, .arena = &bench->arena};
  if (find_kinds(&cutter)) cut_runs(&cutter);
  return !bench->arena.failed || fail_memory(error);
}
