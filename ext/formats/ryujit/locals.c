// The table of locals that a Checked build prints:
//
//   ;  V05 loc3     [V05,T00] ( 42,126   )    long  ->  rdi         single-def "reason" <class>
//   ;# V02 OutArgs  [V02    ] (  1,  1   )  struct ( 0) [rsp+0x00]  "OutgoingArgSpace"
//   ;  TEMP_01                                 int  ->  [rbp-0x5C]
#include "formats/ryujit/ryujit.h"

static void read_counts(Text *line, Local *local) {
  text_take_until(line, '[');
  Text numbers = text_after(text_take_until(line, ']'), LITERAL(",T"));
  local->tracked = text_take_int32(&numbers);
  text_take_until(line, '(');
  Text refs = text_trim_start(text_take_until(line, ','));
  Text weight = text_trim_start(text_take_until(line, ')'));
  local->refs = text_take_int32(&refs);
  local->weight = text_take_real(&weight);
}

static void read_home(Text *line, Local *local) {
  *line = text_trim_start(*line);
  if (text_take(line, LITERAL("("))) {
    Text size = text_trim_start(text_take_until(line, ')'));
    local->size = text_take_int32(&size);
  }
  text_take(line, LITERAL("->"));
  *line = text_trim_start(*line);
  const char *start = line->data;
  bool on_stack = text_at(*line, 0) == '[';
  if (on_stack) text_take_until(line, ']');
  if (!on_stack) text_take_word(line);
  if (line->data == start) return;
  local->home = text_between(start, line->data);
  local->home_kind = on_stack                                       ? LITERAL("stack")
                     : text_equal(local->home, LITERAL("zero-ref")) ? LITERAL("none")
                                                                    : LITERAL("register");
}

// The flags are the words around the quoted reason, up to the class.
static void read_flags(Arena *arena, Text rest, Local *local) {
  const char *quote = text_find_char(rest, '"');
  Text after = NO_TEXT;
  if (quote) {
    after = text_between(quote + 1, text_end(rest));
    local->note = text_take_until(&after, '"');
    rest = text_between(rest.data, quote);
  }
  Text *holder = quote ? &after : &rest;
  const char *class_name = text_find_char(*holder, '<');
  if (class_name) {
    local->class_name = text_trim_end(text_between(class_name + 1, text_end(*holder)));
    local->class_name.length -= text_last(local->class_name) == '>';
    *holder = text_between(holder->data, class_name);
  }
  rest = text_trim(rest);
  after = text_trim(after);
  if (rest.length && after.length) {
    local->flags = arena_format(arena, "%.*s %.*s", TEXT_ARGS(rest), TEXT_ARGS(after));
  } else if (rest.length || after.length) {
    local->flags = rest.length ? rest : after;
  }
}

static void read_local(Body *body, Text line) {
  Local local = {.number = UNKNOWN, .tracked = UNKNOWN, .refs = UNKNOWN, .size = UNKNOWN, .weight = NAN};
  Text first = text_take_word(&line);
  if (text_starts(first, LITERAL("TEMP_"))) {
    local.name = first;
  } else if (text_take(&first, LITERAL("V")) && (local.number = text_take_int32(&first)) != UNKNOWN && !first.length) {
    const char *bracket = text_find(line, LITERAL("[V"));
    if (!bracket) return;
    local.name = text_trim(text_between(line.data, bracket));
    line = text_from(line, (size_t)(bracket - line.data));
    read_counts(&line, &local);
  } else {
    return;
  }
  line = text_trim_start(line);
  size_t type_length = 0;
  while (is_word(text_at(line, type_length))) type_length++;
  local.type = text_head(line, type_length);
  line = text_from(line, type_length);
  read_home(&line, &local);
  read_flags(body->arena, line, &local);
  arena_push(body->arena, &body->locals, local);
}

void ryujit_read_locals(Body *body) {
  for (Text rest = body_head(body); rest.length;) {
    Text line = text_take_line(&rest);
    if (!text_take(&line, LITERAL(";"))) continue;
    // A JitDump prints the table several times, and only the last is final.
    if (text_starts(line, LITERAL(" Final local"))) body->locals.count = 0;
    if (!text_take(&line, LITERAL("*"))) text_take(&line, LITERAL("#"));
    read_local(body, line);
  }
}
