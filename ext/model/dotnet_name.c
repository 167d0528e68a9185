#include "model/dotnet_name.h"

#include "base/hash.h"
#include "model/method_name.h"

static Text before_any(Text text, const char *stops) {
  size_t length = 0;
  while (length < text.length && !text_find_char(text_of(stops), text.data[length])) length++;
  return text_head(text, length);
}

static Text after_last_of(Text text, const char *separators) {
  size_t start = text.length;
  while (start && !text_find_char(text_of(separators), text.data[start - 1])) start--;
  return text_from(text, start);
}

// Up to the first of the separators that is outside brackets. The separator is consumed.
static Text take_balanced(Text *text, char separator) {
  size_t length = 0;
  for (int depth = 0; length < text->length && (depth > 0 || text->data[length] != separator); length++) {
    char c = text->data[length];
    depth += (c == '[' || c == '<' || c == '(') - (c == ']' || c == '>' || c == ')');
  }
  Text taken = text_head(*text, length);
  *text = text_from(*text, length + 1);
  return taken;
}

bool dotnet_name_read(Text name, DotnetName *parts) {
  Text class_name = name_class(name);
  if (!class_name.length) return false;
  if (text_take(&class_name, LITERAL("("))) class_name = text_take_until(&class_name, ')'); // (dynamicClass)
  Text member = name_member(name);
  Text rest = text_between(text_end(member), text_end(name));
  parts->class_name = text_take_until(&class_name, '[');
  parts->type_arguments = take_balanced(&class_name, ']');
  parts->member = before_any(member, "[");
  if (!text_take(&rest, LITERAL("("))) return false;
  parts->parameters = take_balanced(&rest, ')');
  return true;
}

// Before .NET 7 the JIT leaves out the namespace and the enclosing class.
static Text simple_name(Text class_name) {
  return after_last_of(class_name, ".+/");
}

uint64_t dotnet_name_key(const DotnetName *parts) {
  return hash_mix(hash_text(simple_name(parts->class_name)), hash_text(parts->member));
}

// In `class [Assembly]Ns.List`1<int32>[]`, that is List`1.
static Text profiled_type_name(Text type) {
  if (text_take(&type, LITERAL("class ")) || text_take(&type, LITERAL("valuetype "))) {
    if (text_at(type, 0) == '[') text_take_until(&type, ']');
  }
  return simple_name(before_any(type, "[<"));
}

// The JIT's words for a primitive type, in any version; NULL for another type.
static const char *listed_spellings(Text profiled_name) {
  static const struct {
    const char *profiled, *listed;
  } primitives[] = {
      {"bool Boolean", "bool ubyte byte"},
      {"char Char", "char ushort"},
      {"int8 SByte", "byte sbyte"},
      {"uint8 Byte", "ubyte byte"},
      {"int16 Int16", "short"},
      {"uint16 UInt16", "ushort char"},
      {"int32 Int32", "int"},
      {"uint32 UInt32", "uint int"},
      {"int64 Int64", "long"},
      {"uint64 UInt64", "ulong long"},
      {"float32 Single", "float"},
      {"float64 Double", "double"},
      {"native*int *IntPtr", "long ulong nint nuint int uint"},
      {"string", "String"},
      {"object", "Object"},
  };
  for (size_t i = 0; i < COUNT_OF(primitives); i++) {
    if (text_is_one_of(profiled_name, primitives[i].profiled)) return primitives[i].listed;
  }
  return NULL;
}

static bool types_agree(Text listed, Text profiled) {
  Text listed_name = simple_name(before_any(listed, "[<"));
  Text profiled_name = profiled_type_name(profiled);
  bool is_open = text_is_one_of(listed_name, "ref byref struct ptr") || text_is_one_of(profiled_name, "!* method*") ||
                 before_any(profiled, "&*(").length < profiled.length;
  if (is_open || text_equal(listed_name, profiled_name)) return true;
  if (listed_spellings(profiled_name)) return text_is_one_of(listed_name, listed_spellings(profiled_name));
  // The JIT prints an enumeration as its underlying type.
  return !listed_name.length || !profiled_name.length ||
         (is_lower(listed_name.data[0]) && !text_is_one_of(profiled, "class* *__Canon"));
}

static bool lists_agree(Text listed, Text profiled) {
  while (listed.length && profiled.length) {
    if (!types_agree(text_trim(take_balanced(&listed, ',')), text_trim(take_balanced(&profiled, ',')))) return false;
  }
  return !listed.length && !profiled.length;
}

static bool classes_agree(Text listed, Text profiled) {
  Text outer = text_head(profiled, profiled.length - MIN_OF(listed.length, profiled.length));
  return text_ends(profiled, listed) && !is_word(text_last(outer));
}

bool dotnet_names_agree(const DotnetName *listed, const DotnetName *profiled) {
  bool has_type_arguments = listed->type_arguments.length && profiled->type_arguments.length;
  return classes_agree(listed->class_name, profiled->class_name) && text_equal(listed->member, profiled->member) &&
         (!has_type_arguments || lists_agree(listed->type_arguments, profiled->type_arguments)) &&
         lists_agree(listed->parameters, profiled->parameters);
}

bool have_same_type_arguments(const DotnetName *listed, const DotnetName *profiled) {
  Text ours = listed->type_arguments;
  Text theirs = profiled->type_arguments;
  while (ours.length && theirs.length) {
    Text name = before_any(ours, "[],");
    Text other = before_any(theirs, "[],");
    const char *spellings = listed_spellings(simple_name(other));
    if (!text_equal(name, other) && !(spellings && text_is_one_of(name, spellings))) return false;
    ours = text_from(ours, name.length + 1);
    theirs = text_from(theirs, other.length + 1);
  }
  return !ours.length && !theirs.length;
}

// The runtime names the tier that it asked for. The JIT may have added instrumentation, or chosen another.
bool dotnet_tiers_agree(Text listed, Text profiled) {
  if (!listed.data || !profiled.data || text_ends(listed, profiled)) return true;
  return text_is_one_of(listed, "Tier0-* Tier-0*") && text_is_one_of(profiled, "Tier0");
}

bool is_precompiled(Text tier) {
  return text_equal(tier, LITERAL("ReadyToRun"));
}

bool is_dotnet_profile(const Listing *profile) {
  return listing_tag(profile, TAG_TIER).data || text_matches(listing_name(profile), LITERAL("* [*] *::*(*)"));
}
