// The lines of a listing's code, in MASM's, Intel's or AT&T's syntax, or for arm64.
#include "formats/benchmarkdotnet/benchmarkdotnet.h"
#include "formats/native_code.h"
#include "isa/tokens.h"

static bool read_instruction(Body *body, uint32_t line, Text text) {
  Text address = bdn_take_hex_column(&text);
  Text encoding = bdn_take_hex_column(&text);
  Instruction *instruction = native_add_instruction(body, line, text);
  if (!instruction) return false;
  instruction->address = text_take_address(&address);
  instruction->encoding = encoding;
  if (encoding.data) instruction->size = (int32_t)(encoding.length / 2);
  return true;
}

// The block that a label or a gap starts. A label right after a gap takes that block over.
static Block *begin_block(Body *body, Text label, int32_t line) {
  Block *last = body->blocks.count ? vector_last(&body->blocks) : NULL;
  if (!last || last->count || last->label.data) return body_add_block(body, label, line);
  last->label = label;
  last->line = line;
  return last;
}

static Syntax x86_syntax(const Body *body) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    Text operands = body->instructions.items[i].operands;
    const char *mark = text_find_char(operands, '%');
    if ((mark && is_lower(mark[1])) || text_at(operands, 0) == '*') return SYNTAX_ATT;
    if (text_find_char(operands, '[') && !text_find_char(operands, '(')) break;
  }
  return SYNTAX_INTEL_BARE_HEX;
}

void bdn_read_code(Body *body, MeaningMemo *memo) {
  uint32_t line = (uint32_t)text_count_char(body_head(body), '\n');
  for (Text rest = body_code(body); rest.length && !body->arena->failed; line++) {
    Text content = bdn_content(text_take_line(&rest));
    BdnLine kind = bdn_classify(content);
    if (kind == BDN_BLANK || content.data[0] == ';') continue;
    if (kind == BDN_LABEL) {
      begin_block(body, text_head(content, content.length - 1), (int32_t)line);
    } else if (kind == BDN_GAP) {
      Block *block = begin_block(body, NO_TEXT, UNKNOWN);
      if (block) block->after_gap = true;
    } else if (!read_instruction(body, line, content)) {
      body_add_problem(body, line, PROBLEM_FOREIGN_TEXT,
                       text_starts(content, LITERAL("???")) ? "BenchmarkDotNet could not decode the bytes here: %.*s"
                                                            : "not an instruction: %.*s",
                       TEXT_ARGS(content));
    }
  }
  const Block *last = body->blocks.count ? vector_last(&body->blocks) : NULL;
  if (last && !last->count && !last->label.data) body->blocks.count--;
  body->syntax = x86_syntax(body);
  native_make_blocks(body, memo);
}

bool bdn_is_remark(const Body *body, Text line) {
  Text content = bdn_content(line);
  return !content.length || content.data[0] == ';' || bdn_classify(content) == BDN_GAP;
}

// A label that an excerpt leaves out is still a place in the method, and no callee.
void bdn_link(Body *body) {
  native_link(body);
  for (size_t i = 0; i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    if ((meaning->category != CATEGORY_BRANCH && meaning->category != CATEGORY_JUMP) || meaning->target.spelling.data)
      continue;
    Label label;
    meaning->target.spelling = bdn_find_label(body->instructions.items[i].operands, &label);
    if (!meaning->target.spelling.data) continue;
    meaning->target.distance = (int64_t)label.number + 1;
    meaning->callee = NO_TEXT;
  }
}
