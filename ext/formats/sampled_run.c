#include "formats/sampled_run.h"

const char sampled_run_record[] = "sampled run";

bool may_be_jitted(Text binary, int64_t *process) {
  Text name = binary_base_name(binary);
  bool has_process = text_is_one_of(name, "perf-*.map jitted-*.so") || text_starts(name, LITERAL("[JIT] tid "));
  while (name.length && !is_digit(name.data[0])) name = text_from(name, 1);
  *process = has_process ? text_take_integer(&name) : UNKNOWN;
  return has_process || !binary.data || text_is_one_of(binary, "//anon [anon* /anon_hugepage* /dev/zero* /memfd:*");
}

// A library is opened by a link, such as libz.so.1, and perf names the file behind it.
static Text without_version(Text name) {
  const char *suffix = text_find(name, LITERAL(".so."));
  return suffix ? text_between(name.data, suffix + LITERAL(".so").length) : name;
}

bool may_be_same_binary(Text path, Text base_name) {
  if (!path.data || !base_name.data) return true;
  if (text_starts(path, LITERAL("[kernel.kallsyms]"))) return text_starts(base_name, LITERAL("vmlinux"));
  return text_equal(without_version(binary_base_name(path)), without_version(base_name));
}

// `push_back` in `std::vector<int>::push_back(int)`.
static Text last_identifier(Text symbol) {
  Text found = NO_TEXT;
  size_t depth = 0;
  for (size_t at = 0; at < symbol.length;) {
    size_t length = 0;
    while (is_word(text_at(symbol, at + length))) length++;
    char c = symbol.data[at];
    if (!depth && found.data && (c == '.' || c == '@' || c == '[' || (c == '(' && symbol.data[at - 1] != ':'))) break;
    if (length && !depth) found = (Text){symbol.data + at, length};
    depth += (size_t)(c == '<') - (size_t)(c == '>' && depth);
    at += MAX_OF(length, 1);
  }
  return found;
}

// perf demangles, and objdump may not have.
bool may_name_function(Text symbol, Text listing_name) {
  if (!symbol.length || !listing_name.length || text_equal(symbol, listing_name)) return true;
  bool may_be_spelt_otherwise = text_is_one_of(listing_name, "_Z* _R* *::* *(*");
  return may_be_spelt_otherwise && text_contains(listing_name, last_identifier(symbol));
}

// `int L.mix(int)` or `LL;::mix` for `L::mix`. A stub has no class, and many spellings.
bool may_name_method(Text symbol, Text listing_name) {
  Text member = text_after(listing_name, LITERAL("::"));
  if (!symbol.length || !member.length) return true;
  for (Text rest = symbol; (rest = text_after(rest, member)).data;) {
    const char *start = rest.data - member.length;
    if (start != symbol.data && !is_word(start[-1]) && !is_word(text_at(rest, 0))) return true;
  }
  return false;
}
