#include "analysis/search/search.h"
#include "base/hash.h"
#include "tables/driver/listing_walk.h"

enum { PATTERN_ARGUMENT = 1 };

typedef struct {
  ListingWalk listings;
  Arena pattern_arena;
  Pattern pattern;
  uint64_t pattern_hash;
  const Found *found; // in the cursor's listing
  size_t next;
  // For a listing that no thread has searched.
  Arena arena;
  FitMemo memo;
} State;

static bool follows_prefix(const Body *body, uint32_t at) {
  return at && (body->meanings[at - 1].traits & TRAIT_PREFIX);
}

// A prefix with a row of its own starts the match only if the pattern names it.
static Value get_seq(Cursor *cursor, const Column *column) {
  const State *state = cursor->state;
  uint32_t first = ((const Match *)cursor->item)->starts[0];
  return ordinal_value(first - (state->pattern.steps[0].prefix.data && follows_prefix(state->found->body, first)));
}

static void append_instruction(Buffer *into, const Body *body, uint32_t at) {
  const Instruction *instruction = &body->instructions.items[at];
  if (follows_prefix(body, at)) buffer_format(into, "%.*s ", TEXT_ARGS(instruction[-1].mnemonic));
  buffer_append(into, instruction->mnemonic);
  if (instruction->operands.length) buffer_append_char(into, ' ');
  buffer_append(into, instruction->operands);
}

static Value get_match_text(Cursor *cursor, const Column *column) {
  const State *state = cursor->state;
  const Body *body = state->found->body;
  uint32_t steps[MOST_STEPS];
  Bindings bindings;
  match_explain(state->found->search, cursor->item, steps, &bindings);
  for (const StepRun *run = state->pattern.runs; run < state->pattern.runs + state->pattern.run_count; run++) {
    uint32_t first = steps[run->first];
    if (run->first && first - follows_prefix(body, first) > steps[run->first - 1] + 1)
      buffer_append(&cursor->text, LITERAL("; ..."));
    for (unsigned step = run->first; step < run->end; step++) {
      if (step) buffer_append(&cursor->text, LITERAL("; "));
      append_instruction(&cursor->text, body, steps[step]);
    }
  }
  return text_value(buffer_text(&cursor->text));
}

static Value get_bindings(Cursor *cursor, const Column *column) {
  const State *state = cursor->state;
  uint32_t steps[MOST_STEPS];
  Bindings bindings;
  match_explain(state->found->search, cursor->item, steps, &bindings);
  bindings_append_json(&cursor->text, &state->pattern, state->found->body, &bindings);
  return text_value(buffer_text(&cursor->text));
}

// clang-format off
static const Column columns[] = {
  DUMP_COLUMN,
  METHOD_ID_COLUMN,
  {"seq", TYPE_INTEGER, get_seq, .doc = "The place of its first instruction in the listing."},
  {"last_seq", ORDINAL(Match, last), .doc = "That of its last."},
  {"text", TYPE_TEXT, get_match_text, .doc = "The instructions that the pattern names, joined by `;`, with `...` where it skips others."},
  {"bindings", TYPE_TEXT, get_bindings, .doc = "A JSON object with each variable, without its `$`: a register's family, a number, or else the operand as printed."},
};
// clang-format on

static const void *run_search(const void *pattern, void *memo, Loader *loader, const Index *index,
                              const Listing *listing, Arena *arena, Error *error) {
  return search_listing(pattern, memo, loader, index, listing, arena, error);
}

static bool start(Cursor *cursor) {
  static const ListingJob job = {sizeof(FitMemo), run_search};
  State *state = cursor->state;
  Text text = cursor_argument(cursor, PATTERN_ARGUMENT);
  if (!text.data) return fail(&cursor->error, "matches: the argument 'pattern' is NULL");
  if (!pattern_parse(text, &state->pattern_arena, &state->pattern, &cursor->error)) return false;
  state->pattern_hash = hash_text(text);
  state->listings.job = &job;
  state->listings.job_context = &state->pattern;
  return listing_walk_start(&state->listings, cursor, 0);
}

static bool next(Cursor *cursor) {
  State *state = cursor->state;
  while (!state->found || state->next == state->found->matches.count) {
    state->found = NULL;
    state->next = 0;
    if (!listing_walk_next(&state->listings, cursor)) return false;
    state->found = state->listings.job_result;
    if (state->found) continue;
    arena_reset(&state->arena);
    state->found = search_listing(&state->pattern, &state->memo, &cursor->connection->catalog.loader,
                                  cursor->dump->index, cursor->listing, &state->arena, &cursor->error);
    if (!state->found) return false;
  }
  const Match *match = cursor->item = &state->found->matches.items[state->next++];
  cursor->index = match->starts[0];
  cursor->rowid = (int64_t)hash_mix(state->pattern_hash, (uint64_t)body_rowid(cursor));
  return true;
}

static void stop(Cursor *cursor) {
  State *state = cursor->state;
  listing_walk_stop(&state->listings, cursor);
  arena_free(&state->arena);
  arena_free(&state->pattern_arena);
}

const Table matches_table = {
    "matches",
    "A row for each instruction at which a pattern of instructions matches.",
    COLUMNS(columns),
    .arguments = {{"dump", "A path, a glob or the name of an open dump.", true},
                  {"pattern", "Instructions joined by `;`, as in `set* $a; movzx $a, $a; ...; test $a, _; dead $a`.",
                   true}},
    .asks_of_one_dump = true,
    .rows_per_listing = 2,
    .state_size = sizeof(State),
    .start = start,
    .next = next,
    .stop = stop,
};
