#include "source/packing.h"

static const struct {
  size_t offset;
  Text bytes;
  Packing packing;
} signatures[] = {
    {0, TEXT_INIT("PK\3\4"), PACKING_ARCHIVE},
    {0, TEXT_INIT("PK\5\6"), PACKING_EMPTY_ZIP},
    {0, TEXT_INIT("7z\xBC\xAF\x27\x1C"), PACKING_ARCHIVE},
    {257, TEXT_INIT("ustar\0"), PACKING_ARCHIVE},
    {257, TEXT_INIT("ustar  \0"), PACKING_ARCHIVE},
    {0, TEXT_INIT("\x1F\x8B\x08"), PACKING_GZIP},
    {0, TEXT_INIT("\x28\xB5\x2F\xFD"), PACKING_COMPRESSED}, // zstd
    {0, TEXT_INIT("\x50\x2A\x4D\x18"), PACKING_COMPRESSED}, // zstd, as pzstd starts it
    {0, TEXT_INIT("\3757zXZ\0"), PACKING_COMPRESSED},
    {4, TEXT_INIT("1AY&SY"), PACKING_COMPRESSED}, // bzip2's first block
};

Packing packing_of(Text head) {
  for (size_t i = 0; i < COUNT_OF(signatures); i++) {
    if (text_starts(text_from(head, signatures[i].offset), signatures[i].bytes)) return signatures[i].packing;
  }
  return PACKING_NONE;
}

Text name_without_packing(Text name) {
  static const Text suffixes[] = {TEXT_INIT(".gz"), TEXT_INIT(".zst"), TEXT_INIT(".xz"), TEXT_INIT(".bz2")};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    if (!text_ends(name, suffixes[i])) continue;
    Text stem = text_head(name, name.length - suffixes[i].length);
    return stem.length && text_last(stem) != '/' ? stem : name;
  }
  return name;
}
