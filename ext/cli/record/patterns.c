// --methods takes a part of a name, as `show` does. The runtimes match class and method apart, and each in full.
#include "cli/record/record.h"

typedef void AppendPattern(Buffer *list, Text class, Text method);

static Text without_outer_stars(Text part) {
  while (text_take(&part, LITERAL("*"))) continue;
  while (text_last(part) == '*') part.length--;
  return part;
}

static void append_word(const Recording *recording, Buffer *list, Text word, AppendPattern *append) {
  Arena *arena = recording->arena;
  if (!text_find_char(word, ':')) {
    word = without_outer_stars(word);
    Text anywhere = word.length ? arena_format(arena, "*%.*s*", (int)word.length, word.data) : LITERAL("*");
    append(list, LITERAL("*"), anywhere);
    if (word.length && !text_find_char(word, '(')) append(list, anywhere, LITERAL("*"));
    return;
  }
  Text class = text_take_until(&word, ':');
  text_take(&word, LITERAL(":"));
  append(list, arena_format(arena, "%s%.*s", text_at(class, 0) == '*' ? "" : "*", (int)class.length, class.data),
         arena_format(arena, "%.*s%s", (int)word.length, word.data, text_last(word) == '*' ? "" : "*"));
}

static const char *translate(const Recording *recording, Buffer *list, AppendPattern *append) {
  const char *value;
  for (size_t i = 0; (value = nth_value_of(recording->invocation, "methods", i)) != NULL; i++) {
    Text rest = text_of(value);
    for (Text word; (word = text_take_word(&rest)).length;) append_word(recording, list, word, append);
  }
  const char *text = list->failed ? NULL : arena_copy(recording->arena, text_trim(buffer_text(list))).data;
  buffer_free(list);
  return text;
}

static void append_for_dotnet(Buffer *list, Text class, Text method) {
  buffer_format(list, " %.*s:%.*s", (int)class.length, class.data, (int)method.length, method.data);
  // The compiler names a method's state machine and lambdas after it, in angle brackets.
  Text name = without_outer_stars(text_take_until(&method, '('));
  class = without_outer_stars(text_take_until(&class, '['));
  if (!name.length || name.data[0] == '<' || !class.length) return;
  buffer_format(list, " *%.*s*+<%.*s*:* *%.*s*:<%.*s*", (int)class.length, class.data, (int)name.length, name.data,
                (int)class.length, class.data, (int)name.length, name.data);
}

const char *dotnet_patterns(const Recording *recording) {
  if (!value_of(recording->invocation, "methods")) return "*";
  return translate(recording, &(Buffer){0}, append_for_dotnet);
}

// HotSpot takes a star only at the ends, and does not start with a pattern that it cannot read. So a part is cut at
// the first character that no Java name has, and then matches more.
static void append_java_part(Buffer *list, Text part, bool is_class) {
  if (text_take(&part, LITERAL("*"))) buffer_append_char(list, '*');
  size_t length = 0;
  for (char c; (c = text_at(part, length)) != 0 && (is_word(c) || c == '$' || (c & 0x80) || (is_class && c == '.'));)
    length++;
  if (!is_class && text_is_one_of(part, "<init>* <clinit>*") && text_last(buffer_text(list)) != '*') {
    buffer_append(list, text_take_until(&part, '>'));
    buffer_append_char(list, '>');
    return;
  }
  buffer_append(list, text_head(part, length));
  bool is_open = length < part.length && (part.data[length] != '(' || !length);
  if (is_open && text_last(buffer_text(list)) != '*') buffer_append_char(list, '*');
}

static void append_for_java(Buffer *list, Text class, Text method) {
  buffer_append(list, LITERAL(" -XX:CompileCommand=print,"));
  append_java_part(list, class, true);
  buffer_append(list, LITERAL("::"));
  append_java_part(list, method, false);
}

const char *java_print_options(const Recording *recording) {
  if (!value_of(recording->invocation, "methods")) return "-XX:+PrintAssembly";
  Buffer list = {0};
  buffer_append(&list, LITERAL("-XX:CompileCommand=quiet"));
  return translate(recording, &list, append_for_java);
}
