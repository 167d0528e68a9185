// perf prints no end to a symbol. Its addresses, branches and shares show whether all of it is there.
#include "formats/hard_wrap.h"
#include "formats/native_code.h"
#include "formats/perf/perf.h"
#include "isa/tokens.h"

// A branch to a place farther on is taken to leave the symbol, whatever objdump calls that place.
enum { LARGEST_SYMBOL = 1 << 18 };

static bool is_conditional_branch(Text mnemonic, Arch arch) {
  if (arch == ARCH_ARM64) return text_is_one_of(mnemonic, "b.* cbz cbnz tbz tbnz");
  return mnemonic.data[0] == 'j' && !text_starts(mnemonic, LITERAL("jmp"));
}

// Where a branch goes that must stay in the symbol; else UNKNOWN. objdump names what lies behind a jitted symbol after
// that symbol, so a jump, which may be a tail call, counts only where perf has marked it as local.
static int64_t local_target(const Draft *draft, const PerfLine *line) {
  Text operands = line->text;
  if (!line->arrow && draft->arch != ARCH_ARM64 && text_at(operands, 0) != 'j') return UNKNOWN;
  Text mnemonic = text_take_word(&operands);
  if (!mnemonic.length || (line->arrow != ARROW_LOCAL_JUMP && !is_conditional_branch(mnemonic, draft->arch)))
    return UNKNOWN;
  while (draft->arch == ARCH_ARM64 && text_is_one_of(text_trim_start(operands), "x*,* w*,* #*,*"))
    text_take_until(&operands, ',');
  operands = text_trim_start(operands);
  int64_t target = text_take_address(&operands);
  if (!draft->has_addresses) return operands.length ? UNKNOWN : target;
  bool names_symbol =
      text_take(&operands, LITERAL(" <")) && text_take(&operands, draft->name) && text_starts(operands, LITERAL("+0x"));
  return names_symbol ? target : UNKNOWN;
}

// The lines between two places must fill the bytes between them.
static void watch_place(Watch *watch, uint64_t place, int64_t number) {
  enum { LONGEST_INSTRUCTION = 15, ARM64_INSTRUCTION_SIZE = 4 };
  uint64_t bytes = place - watch->last_place;
  uint64_t lines = watch->lines_since;
  if (lines && !watch->skips_zeros) {
    if (!watch->gap_line && (bytes < lines || bytes > lines * LONGEST_INSTRUCTION)) watch->gap_line = number;
    if (!watch->arm64_gap_line && bytes != lines * ARM64_INSTRUCTION_SIZE) watch->arm64_gap_line = number;
  }
  watch->last_place = place;
  watch->lines_since = 1;
  watch->skips_zeros = false;
}

void perf_watch_instruction(Draft *draft, const PerfLine *line, int64_t number) {
  Watch *watch = &draft->watch;
  if (!line->text.length && !line->size && !watch->cut_line) watch->cut_line = number;
  if (!watch->broken_line) watch->broken_line = watch->stray_line;
  // glibc jumps over a lock prefix, to a place that no line shows.
  if (watch->last_target && !text_starts(line->text, LITERAL("lock")))
    watch->farthest_target = MAX_OF(watch->farthest_target, watch->last_target);
  uint64_t origin = draft->has_addresses ? (uint64_t)draft->first_place : 0;
  int64_t target = local_target(draft, line);
  watch->last_target = target != UNKNOWN && (uint64_t)target - origin < LARGEST_SYMBOL ? (uint64_t)target - origin : 0;
  if (line->place != UNKNOWN) {
    watch->farthest_place = MAX_OF(watch->farthest_place, (uint64_t)line->place - origin);
    watch_place(watch, (uint64_t)line->place, number);
  } else if (watch->lines_since || (!draft->instructions && draft->has_start)) {
    watch->lines_since++; // a symbol starts at offset 0
  }
}

// In --stdio each line says what it is, so a stray one does harm only if it was split off another.
void perf_watch_other_line(Draft *draft, const PerfLine *line, Text content, Text previous, int64_t number) {
  Watch *watch = &draft->watch;
  if (line->kind == LINE_SOURCE) watch->skips_zeros |= perf_is_skip_of_zeros(line);
  if (line->kind != LINE_OTHER || !content.length || watch->stray_line) return;
  bool is_by_rule = text_starts(content, LITERAL("---")) || text_ends(previous, LITERAL("---"));
  bool is_wrapped = !is_by_rule && may_be_wrapped(previous.length, content, watch->widest);
  if (draft->layout.is_stdio && !is_wrapped) return;
  watch->stray_line = number;
  watch->is_wrapped = is_wrapped;
}

static double rounding_of(const Draft *draft) {
  return 0.1 + 0.005 * (double)draft->instructions;
}

static bool lacks_samples(const Draft *draft) {
  if (draft->figures == FIGURES_SAMPLES) return draft->sums[0] < (double)draft->sample_count;
  bool has_samples = draft->sample_count > 0 || draft->sums[0] > 0;
  return draft->figures == FIGURES_LOCAL_PERCENT && has_samples && draft->sums[0] < 100 - rounding_of(draft);
}

// The share of the symbol's samples that its instructions hold in a column; NAN if that is unknown.
static double percent_held(const Draft *draft, size_t column) {
  if (draft->figures < FIGURES_SAMPLES) return draft->sums[column];
  bool has_total = draft->figures == FIGURES_SAMPLES && column == 0 && draft->sample_count > 0;
  return has_total ? 100 * draft->sums[0] / (double)draft->sample_count : NAN;
}

Problem perf_find_damage(const Draft *draft, Arena *arena) {
  const Watch *watch = &draft->watch;
  Problem problem = {.kind = PROBLEM_CUT_OFF, .line = draft->line};
  if (watch->broken_line) {
    Text lost_blanks = LITERAL("this line is in none of perf's columns: its leading blanks were lost, or it is other "
                               "output, so instructions cannot be told from source text");
    return (Problem){PROBLEM_INTERLEAVED, watch->is_wrapped ? LITERAL(HARD_WRAP_MESSAGE) : lost_blanks,
                     .line = watch->broken_line};
  }
  for (size_t column = 0; column < draft->columns; column++) {
    if (!(percent_held(draft, column) > 100 + rounding_of(draft))) continue;
    problem.kind = PROBLEM_MISMATCH;
    problem.message = arena_format(arena, "these instructions' shares add up to %d%%: lines are repeated or mixed in",
                                   (int)fmin(percent_held(draft, column), INT32_MAX));
    return problem;
  }
  if (watch->cut_line) return (Problem){PROBLEM_CUT_OFF, LITERAL(CUT_LINE_MESSAGE), .line = watch->cut_line};
  if (draft->is_cut) {
    problem.message = LITERAL("this symbol ends in `--`, where grep has left out lines, so its end may be missing");
    return problem;
  }
  if (!draft->has_start) return (Problem){0};
  int64_t gap_line = draft->arch == ARCH_ARM64 ? watch->arm64_gap_line : watch->gap_line;
  uint64_t target = MAX_OF(watch->farthest_target, watch->last_target);
  if (lacks_samples(draft)) {
    problem.message =
        arena_format(arena, "lines are missing: these instructions hold only %d%% of the symbol's samples",
                     (int)percent_held(draft, 0));
  } else if (gap_line) {
    problem.line = gap_line;
    problem.message = LITERAL("lines are missing: this instruction cannot follow the one before it");
  } else if (target > watch->farthest_place) {
    problem.message = arena_format(arena, "the symbol is cut off: a branch goes to offset 0x%llx, past its last line",
                                   (unsigned long long)target);
  } else {
    return (Problem){0};
  }
  return problem;
}
