#include "model/java_name.h"

// `/0x0000000800c03000`, which is `+0x...` where slashes part the packages. No offset from a symbol is as long.
static size_t hidden_address_length(Text rest) {
  enum { FEWEST_DIGITS = 9 };
  if (!text_take(&rest, LITERAL("/0x")) && !text_take(&rest, LITERAL("+0x"))) return 0;
  size_t digits = 0;
  while (hex_digit(text_at(rest, digits)) != UNKNOWN) digits++;
  return digits >= FEWEST_DIGITS ? sizeof "/0x" - 1 + digits : 0;
}

// The length of a separator and the digits that end a word after it, or 0.
static size_t count_length(Text rest, size_t separator) {
  size_t end = separator;
  while (is_digit(text_at(rest, end))) end++;
  return end > separator && !is_word(text_at(rest, end)) ? end : 0;
}

static Text last_name_in(Text text) {
  size_t start = text.length;
  while (start && (is_word(text.data[start - 1]) || text.data[start - 1] == '$')) start--;
  return text_from(text, start);
}

// javac's lambda$main$3, Kotlin's main$lambda$3 and Scala's $anonfun$main$3.
static bool is_lambda_body(Text name) {
  return text_is_one_of(name, "lambda$* *$lambda $anonfun$*");
}

static size_t number_length(MadeUpNumbers numbers, Text before, Text rest) {
  char first = rest.data[0];
  if (first == '$') {
    size_t length = count_length(rest, 1);
    if (!length || text_ends(before, LITERAL("$$Lambda"))) return length;
    return numbers == NUMBERS_OF_BUILD && is_lambda_body(last_name_in(before)) ? length : 0;
  }
  if (first == '/' || first == '+') {
    size_t length = hidden_address_length(rest);
    // Up to JDK 10 it is a hash, in decimal.
    bool may_be_hash = !length && first == '/' && is_digit(text_at(rest, 1));
    return may_be_hash && text_is_one_of(last_name_in(before), "*$$Lambda LambdaForm$*") ? count_length(rest, 1)
                                                                                         : length;
  }
  bool starts_count = is_digit(first) && is_lower(text_last(before));
  return starts_count && text_is_one_of(before, "*$Proxy *jdk.proxy *jdk/proxy *GeneratedMethodAccessor "
                                                "*Generated*ConstructorAccessor")
             ? count_length(rest, 0)
             : 0;
}

static bool may_have_numbers(Text name) {
  if (text_contains(name, LITERAL("0x")) || text_contains(name, LITERAL("Accessor"))) return true;
  return text_find_char(name, '$') &&
         (text_contains(name, LITERAL("ambda")) || text_contains(name, LITERAL("$Proxy")) ||
          text_contains(name, LITERAL("$anonfun")));
}

Text java_name_without(MadeUpNumbers numbers, Text name, Buffer *scratch) {
  if (!may_have_numbers(name)) return name;
  if (name.data != scratch->data) {
    buffer_clear(scratch);
    buffer_append(scratch, name);
  }
  if (scratch->failed) return name;
  size_t kept = 0;
  for (Text rest = buffer_text(scratch); rest.length;) {
    size_t length = number_length(numbers, (Text){scratch->data, kept}, rest);
    if (!length) scratch->data[kept++] = rest.data[0];
    rest = text_from(rest, MAX_OF(length, 1));
  }
  scratch->length = kept;
  return buffer_text(scratch);
}
