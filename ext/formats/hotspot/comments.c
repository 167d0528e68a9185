// What HotSpot's comments say of an instruction. They run on over the lines that follow it:
//
//     callq  0x00007fd6ec89cb00  ;*invokevirtual consume {reexecute=0 rethrow=0 return_oop=0}
//                                ; - pkg.Class::inlined@37 (line 36)
//                                ; - pkg.Class::caller@17 (line 232)
//                                ;   {optimized virtual_call}
#include "formats/hotspot/barriers.h"
#include "formats/hotspot/code.h"
#include "formats/native_code.h"

typedef struct {
  const Body *body;
  Text rest;
  uint32_t line;
  size_t instruction;
  bool is_at_instruction;
} Comments;

static Comments comments_of(const Body *body) {
  return (Comments){.body = body, .rest = body->text};
}

// Instructions must be taken in order.
static void move_to(Comments *comments, size_t instruction) {
  const Instruction *target = &comments->body->instructions.items[instruction];
  uint32_t line = target->line;
  uintptr_t place = (uintptr_t)target->text.data - (uintptr_t)comments->rest.data;
  if (place < comments->rest.length) { // unless it had escapes, its text is in its line
    comments->rest = text_from(comments->rest, place);
    comments->line = line;
  }
  for (; comments->line <= line; comments->line++) text_take_line(&comments->rest);
  comments->instruction = instruction;
  comments->is_at_instruction = true;
}

// The instruction's next line of comment, from its semicolon on; unknown after the last.
static Text next_comment(Comments *comments) {
  if (comments->is_at_instruction) {
    comments->is_at_instruction = false;
    Text text = comments->body->instructions.items[comments->instruction].text;
    const char *start = text_find_char(text, ';');
    if (start) return text_between(start, text_end(text));
  }
  Text rest = comments->rest;
  JvmLine line;
  jvm_read_line(text_take_line(&rest), &line);
  if (line.kind != JVM_COMMENT) return NO_TEXT;
  comments->rest = rest;
  comments->line++;
  return jvm_unescaped(comments->body->arena, line.text);
}

static Text before(Text text, Text needle) {
  const char *found = text_find(text, needle);
  return found ? text_between(text.data, found) : text;
}

static Text bytecode_in(Text comment) {
  Text bytecode = text_after(comment, LITERAL(";*"));
  return bytecode.length ? text_trim_end(before(before(bytecode, LITERAL("{reexecute")), LITERAL(" ;"))) : NO_TEXT;
}

// A debug build puts the descriptor after the name.
static bool read_frame(Text comment, InlineFrame *frame) {
  Text rest = text_after(comment, LITERAL("; - "));
  if (!text_find_char(rest, '@')) return false;
  text_take(&rest, LITERAL("(reexecute) "));
  Text method = text_take_until(&rest, '@');
  frame->method = text_take_until(&method, '(');
  frame->bci = text_take_int32(&rest);
  rest = text_after(rest, LITERAL("(line "));
  frame->source_line = text_take_int32(&rest);
  return true;
}

void jvm_read_frames(Body *body) {
  Comments comments = comments_of(body);
  for (uint32_t i = 0; i < body->instructions.count; i++) {
    move_to(&comments, i);
    InlineFrame frame = {.instruction = i};
    for (Text comment; (comment = next_comment(&comments)).data;) {
      Text bytecode = bytecode_in(comment);
      if (bytecode.data) frame.bytecode = bytecode;
      if (!read_frame(comment, &frame)) continue;
      if (++frame.depth == 1)
        arena_push(body->arena, &body->source_lines, (SourceLine){frame.method, NO_TEXT, frame.source_line, i});
      arena_push(body->arena, &body->frames, frame);
      frame.bytecode = NO_TEXT;
    }
  }
}

static Text runtime_callee(const Body *body, size_t index) {
  Text relocation = body_relocation(body, index);
  return text_take(&relocation, LITERAL("{runtime_call ")) ? text_trim_end(text_take_until(&relocation, '}')) : NO_TEXT;
}

static Text invoked_method(Comments *comments, size_t call) {
  move_to(comments, call);
  for (Text comment; (comment = next_comment(comments)).data;) {
    Text bytecode = bytecode_in(comment);
    if (text_starts(text_take_word(&bytecode), LITERAL("invoke"))) return text_take_word(&bytecode);
  }
  return NO_TEXT;
}

// The relocation tells a call into the runtime, such as a trap at an `invokevirtual`, from the Java call itself.
static Text find_callee(Comments *comments, size_t call, Meaning *meaning) {
  Text relocation = body_relocation(comments->body, call);
  if (!text_ends(relocation, LITERAL("virtual_call}")) && !text_equal(relocation, LITERAL("{static_call}")))
    return runtime_callee(comments->body, call);
  meaning->traits |= TRAIT_CALLS_JAVA;
  return invoked_method(comments, call);
}

// C2 replaces these methods by one call of a stub, which the log may not name. In other intrinsics, whether a comment
// lands on the call is chance.
static Text find_intrinsic(Comments *comments, size_t call) {
  Text method = invoked_method(comments, call);
  bool is_one_call = text_is_one_of(method, "sin cos tan sinh tanh log log10 exp pow cbrt nanoTime currentTimeMillis");
  return is_one_call ? method : NO_TEXT;
}

// A call into the runtime that may be out of reach goes through a register. The relocation is where that is set.
static Text find_far_callee(const Body *body, size_t call) {
  enum { FARTHEST = 3 }; // arm64 builds the address in up to three steps
  for (size_t i = call; i-- > 0 && call - i <= FARTHEST;) {
    if (is_transfer(body->meanings[i].category) ||
        body->instructions.items[i].block != body->instructions.items[call].block)
      break;
    Text stub = runtime_callee(body, i);
    if (!stub.data) continue;
    const Decoded *decoded = body_decoded(body, call);
    bool sets_register = decoded->operand_count == 1 && decoded->operands[0].kind == OPERAND_REGISTER &&
                         families_have(&body_decoded(body, i)->writes, decoded->operands[0].reg.family);
    return sets_register ? stub : NO_TEXT;
  }
  return NO_TEXT;
}

// A map of references is printed at the instruction that ends where it holds, or on the poll itself.
static bool names_state(const Body *body, size_t index) {
  return body_state(body, index).data || text_equal(body_relocation(body, index), LITERAL("{poll}"));
}

// In x86 hex, an implicit exception is noted only at a multiple of four. The table of them has a word for its length,
// and two for each, and is rounded up to two.
static uint32_t count_unnamed_faults(const Body *body) {
  enum { ENTRY_SIZE = 8 };
  if (!body->origins || body->arch == ARCH_ARM64) return 0;
  Text row = text_after(body_head(body), LITERAL("nul chk table"));
  if (!row.data) return text_contains(body_head(body), MAIN_CODE) ? 0 : UINT32_MAX;
  row = text_after(row, LITERAL("] = "));
  int64_t hidden = text_take_int32(&row) / ENTRY_SIZE - 1;
  for (size_t i = 0; i < body->instructions.count; i++) hidden -= has_implicit_exception(body, i);
  return (uint32_t)hidden;
}

// Any access to an object may be a null check, and a division a check for zero.
static bool may_raise_exception(const Instruction *instruction, const Meaning *meaning) {
  if (instruction->address % 4 == 0) return false;
  if (meaning->reads_memory != 1 && meaning->writes_memory != 1)
    return text_equal(instruction->mnemonic, LITERAL("idiv"));
  Text base = text_after(instruction->operands, LITERAL("["));
  return base.data && !text_starts(base, LITERAL("rsp")) && !text_starts(base, LITERAL("r15")) &&
         !text_starts(base, LITERAL("rip"));
}

void jvm_link(Body *body) {
  Comments comments = comments_of(body);
  body->unnamed_faults = count_unnamed_faults(body);
  for (size_t i = 0; i < body->instructions.count; i++) {
    Meaning *meaning = &body->meanings[i];
    const Instruction *instruction = &body->instructions.items[i];
    if (meaning->category != CATEGORY_CALL &&
        (names_state(body, i) || (body->unnamed_faults && may_raise_exception(instruction, meaning))))
      meaning->traits |= TRAIT_SHOWS_STATE;
    if (meaning->callee.data || !is_transfer(meaning->category)) continue;
    Text callee = meaning->category == CATEGORY_CALL ? find_callee(&comments, i, meaning) : NO_TEXT;
    if (!callee.length && (meaning->traits & TRAIT_INDIRECT) && !(meaning->traits & TRAIT_CALLS_JAVA))
      callee = find_far_callee(body, i);
    if (!callee.length && meaning->category == CATEGORY_CALL && !(meaning->traits & TRAIT_CALLS_JAVA))
      callee = find_intrinsic(&comments, i);
    if (callee.length) meaning->callee = callee;
  }
  native_link(body);
  if (!body->arena->failed) jvm_name_barriers(body);
}
