#include "formats/report/superpmi_names.h"

static const char architectures[] = "x64 x86 arm arm64 loongarch64 riscv64";

bool is_system(Text word) {
  return text_is_one_of(word, "windows Windows linux Linux osx OSX");
}

// Finds `SYSTEM.ARCH` among the dotted parts, and returns what follows it; unknown if it is not there.
static Text find_target(Text name, Text *system, Text *architecture) {
  for (*architecture = text_take_until(&name, '.'); name.length;) {
    *system = *architecture;
    *architecture = text_take_until(&name, '.');
    if (is_system(*system) && text_is_one_of(*architecture, architectures)) return name;
  }
  return NO_TEXT;
}

Text target_of_collection(Arena *arena, Text collection) {
  Text system;
  Text architecture;
  if (!find_target(collection, &system, &architecture).data) return NO_TEXT;
  // Collections of 2021 spell the system with a capital.
  if (text_equal(system, LITERAL("OSX"))) system = LITERAL("osx");
  return arena_format(arena, "%c%.*s %.*s", system.data[0] | 0x20, TEXT_ARGS(text_from(system, 1)),
                      TEXT_ARGS(architecture));
}

bool is_target(Text text) {
  Text system = text_take_word(&text);
  return is_system(system) && text_is_one_of(text_trim(text), architectures);
}

// `-tag` puts a word before the name of a directory. The published collections are called CONTENT.METHOD.TARGET, so
// whatever stands before such a name is a tag.
static Text without_tag(Text name) {
  for (Text rest = name; rest.length; text_take_until(&rest, '.')) {
    Text parts = rest;
    text_take_until(&parts, '.');
    if (text_is_one_of(text_take_until(&parts, '.'), "run run_* pmi crossgen crossgen2 nativeaot") &&
        is_system(text_take_until(&parts, '.'))) {
      return rest;
    }
  }
  return name;
}

// The collection that one part of a path names, without `.mch`.
static Text stem_of_collection(Text part) {
  Text system;
  Text architecture;
  bool is_output_directory = text_take(&part, LITERAL("asm."));
  if (is_output_directory) part = without_tag(part);
  const char *extension = text_find(part, LITERAL(".mch"));
  if (extension) return text_between(part.data, extension);
  Text rest = find_target(part, &system, &architecture);
  if (!rest.data) return NO_TEXT;
  // The kind of build follows the target. After that come a rerun's number, or the rest of a file's name.
  size_t build = 0;
  while (is_lower(text_at(rest, build)) || is_upper(text_at(rest, build))) build++;
  if (text_is_one_of(text_head(rest, build), "checked Checked release Release debug Debug"))
    return text_between(part.data, rest.data + build);
  return is_output_directory ? part : NO_TEXT;
}

Text collection_in_path(Arena *arena, Text path) {
  Text found = NO_TEXT;
  while (path.length) {
    Text stem = stem_of_collection(text_take_until(&path, '/'));
    if (stem.length) found = stem;
  }
  return found.data ? arena_format(arena, "%.*s.mch", TEXT_ARGS(found)) : NO_TEXT;
}
