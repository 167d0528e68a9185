#include "model/method_name.h"

#include "base/simd.h"
#include "model/java_name.h"

// The position of the first `wanted` outside brackets, or the length.
static size_t find_unbracketed(Text text, char wanted) {
  int depth = 0;
  for (size_t i = 0; i < text.length; i++) {
    char c = text.data[i];
    if (c == wanted && depth <= 0) return i;
    depth += (c == '[' || c == '<' || c == '(') - (c == ']' || c == '>' || c == ')');
  }
  return text.length;
}

// BenchmarkDotNet writes Class.Member(parameters), and a constructor as Class..ctor().
static size_t find_dotted_class_end(Text qualified) {
  size_t end = 0;
  for (size_t at = 0; (at += find_unbracketed(text_from(qualified, at), '.')) + 1 < qualified.length; at++) {
    if (at != end + 1) end = at;
  }
  return end;
}

// .NET writes Class:Member, where the member may hold `::`. Java and C++ write a::b::member.
static size_t find_class_end(Text name) {
  if (text_starts(name, LITERAL("(dynamicClass):"))) return sizeof "(dynamicClass)" - 1;
  Text qualified = text_head(name, find_unbracketed(name, '('));
  size_t end = find_unbracketed(qualified, ':');
  if (end == qualified.length) return text_last(name) == ')' ? find_dotted_class_end(qualified) : 0;
  while (text_at(qualified, end + 1) == ':') {
    size_t next = end + 2 + find_unbracketed(text_from(qualified, end + 2), ':');
    if (next >= qualified.length) break;
    end = next;
  }
  return end;
}

Text name_class(Text name) {
  size_t end = find_class_end(name);
  // The runtime tells perf more than the class: `instance int32 [Assembly] Class::Member()`.
  Text after_assembly = text_after(text_after(text_head(name, end), LITERAL(" [")), LITERAL("] "));
  for (Text later; (later = text_after(after_assembly, LITERAL("] "))).data;) after_assembly = later;
  return after_assembly.data ? after_assembly : end ? text_head(name, end) : NO_TEXT;
}

Text name_member(Text name) {
  size_t class_end = find_class_end(name);
  Text member = text_from(name, class_end);
  if (class_end) text_take(&member, LITERAL("."));
  while (text_take(&member, LITERAL(":"))) continue;
  return text_head(member, find_unbracketed(member, '('));
}

typedef struct {
  Text new_word, old_word;
  bool is_telling; // the old spelling never has the new word
} Respelling;

static const Respelling respellings[] = {
    {TEXT_INIT("bool"), TEXT_INIT("ubyte"), false}, // first, for .NET 8 and earlier have it too
    {TEXT_INIT("byte"), TEXT_INIT("ubyte"), false}, {TEXT_INIT("sbyte"), TEXT_INIT("byte"), true},
    {TEXT_INIT("char"), TEXT_INIT("ushort"), true}, {TEXT_INIT("nint"), TEXT_INIT("long"), true},
    {TEXT_INIT("nuint"), TEXT_INIT("ulong"), true}, {TEXT_INIT("ptr"), TEXT_INIT("ulong"), true},
};

// Passes text in which no `,`, `(`, `[` or `:` comes before a lower-case letter. Names are long, and mostly that.
static size_t skip_to_opening(Text name, size_t at) {
#ifdef __SSE2__
  while (name.length > 16 && at + 1 < name.length) {
    size_t start = MIN_OF(at, name.length - 17);
    __m128i bytes = _mm_loadu_si128((const void *)(name.data + start));
    __m128i opens = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(',')), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('(')));
    opens = _mm_or_si128(opens, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('[')));
    opens = _mm_or_si128(opens, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(':')));
    __m128i lower = _mm_cmpgt_epi8(_mm_loadu_si128((const void *)(name.data + start + 1)), _mm_set1_epi8('a' - 1));
    unsigned found = (unsigned)_mm_movemask_epi8(_mm_and_si128(opens, lower)) >> (at - start);
    if (found) return at + (size_t)__builtin_ctz(found);
    at = start + 16;
  }
#endif
  return at;
}

static bool ends_in_angle_brackets(Text text) {
  size_t depth = 0;
  for (const char *at = text_find_char(text, '<'); at && at < text_end(text); at++) {
    depth += *at == '<';
    depth -= *at == '>' && depth;
  }
  return depth > 0;
}

// The next lower-case word that stands where a type does, at or after `*at`; empty at the end. What is in angle
// brackets, as in `IAdditionOperators<nint,nint,nint>.op_Addition`, is the C# compiler's and the same in any version.
static Text next_type_word(Text name, size_t *at) {
  for (size_t i = *at; (i = skip_to_opening(name, i)) + 1 < name.length; i++) {
    char c = name.data[i];
    bool opens_type = c == ',' || c == '(' || c == '[' || (c == ':' && i && name.data[i - 1] == ')');
    if (!opens_type || !is_lower(name.data[i + 1])) continue;
    size_t end = i + 1;
    while (is_lower(text_at(name, end))) end++;
    if (is_word(text_at(name, end)) || text_at(name, end) == '.') continue;
    if (ends_in_angle_brackets(text_between(name.data + *at, name.data + i))) continue;
    *at = end;
    return text_between(name.data + i + 1, name.data + end);
  }
  return NO_TEXT;
}

static const Respelling *find_respelling(Text word, size_t candidates) {
  for (size_t i = 0; i < candidates; i++) {
    if (word.data[0] == respellings[i].new_word.data[0] && text_equal(word, respellings[i].new_word)) {
      return &respellings[i];
    }
  }
  return NULL;
}

Spelling name_spelling(Text name) {
  size_t at = 0;
  for (Text word; (word = next_type_word(name, &at)).length;) {
    if (text_equal(word, LITERAL("ubyte"))) return SPELLING_OLD;
    const Respelling *respelling = find_respelling(word, COUNT_OF(respellings));
    if (respelling && respelling->is_telling) return SPELLING_NEW;
  }
  return SPELLING_UNKNOWN;
}

Text name_respelled(Text name, Spelling spelling, Buffer *scratch) {
  if (spelling != SPELLING_NEW && !text_contains(name, LITERAL("bool"))) return name;
  buffer_clear(scratch);
  size_t copied = 0;
  size_t at = 0;
  for (Text word; (word = next_type_word(name, &at)).length;) {
    const Respelling *respelling = find_respelling(word, spelling == SPELLING_NEW ? COUNT_OF(respellings) : 1);
    if (!respelling) continue;
    buffer_append(scratch, text_between(name.data + copied, word.data));
    buffer_append(scratch, respelling->old_word);
    copied = at;
  }
  if (!copied) return name;
  buffer_append(scratch, text_from(name, copied));
  return buffer_text(scratch);
}

// As in <M>b__12_0, <M>d__7, <>c__DisplayClass3_0, <M>g__Local|4_1 and <>f__AnonymousType2.
static bool precedes_ordinal(Text before) {
  bool after_letter_code = text_ends(before, LITERAL("__")) && text_at(before, before.length - 4) == '>';
  return after_letter_code || text_last(before) == '|' || text_ends(before, LITERAL("__DisplayClass")) ||
         text_ends(before, LITERAL("__AnonymousType"));
}

// GCC and LLVM name the copies that they specialise f.constprop.0, f.isra.0, f.llvm.123 and so on. `.part` and `.cold`
// are only pieces of a function, and keep their word.
static Text without_clone_suffix(Text name) {
  for (;;) {
    Text stem = name;
    bool is_demangled = text_last(stem) == ']';
    stem.length -= is_demangled;
    while (is_digit(text_last(stem))) stem.length--;
    if (stem.length + is_demangled == name.length || text_last(stem) != '.') return name;
    const char *word_end = stem.data + --stem.length;
    while (is_word(text_last(stem))) stem.length--;
    Text word = text_between(text_end(stem), word_end);
    Text mark = is_demangled ? LITERAL(" [clone .") : LITERAL(".");
    if (!text_ends(stem, mark) || !text_is_one_of(word, "constprop isra lto_priv llvm specialized __uniq")) return name;
    name = text_head(stem, stem.length - mark.length);
  }
}

static void remove_ordinals(Buffer *buffer) {
  if (buffer->failed || !buffer->data) return;
  Text name = buffer_text(buffer);
  char *kept = buffer->data;
  for (size_t i = 0; i < name.length;) {
    if (is_digit(name.data[i]) && precedes_ordinal(text_between(name.data, kept))) {
      while (is_digit(text_at(name, i)) || text_at(name, i) == '_') i++;
    } else {
      *kept++ = name.data[i++];
    }
  }
  buffer->length = (size_t)(kept - buffer->data);
}

Text name_without_ordinals(Text name, Buffer *scratch) {
  if (!text_find_char(name, '>')) return name;
  if (name.data != scratch->data) {
    buffer_clear(scratch);
    buffer_append(scratch, name);
  }
  remove_ordinals(scratch);
  return buffer_text(scratch);
}

Text name_folded(Text name, Buffer *scratch) {
  buffer_clear(scratch);
  buffer_append(scratch, without_clone_suffix(name));
  remove_ordinals(scratch);
  return java_name_without(NUMBERS_OF_BUILD, buffer_text(scratch), scratch);
}
