// The library that decodes an architecture's code. It is loaded when a log of hex is met, as libarchive is for an
// archive, and all else works without it.
#pragma once

#include "base/arena.h"
#include "formats/hotspot/capstone.h"
#include "formats/hotspot/zydis.h"

typedef struct {
  Arch arch;
  union {
    Zydis zydis;
    Capstone capstone;
  };
} Disassembler;

// It stays loaded until the arena is freed. NULL if the library is missing, or without memory.
const Disassembler *disassembler_load(Arena *arena, Arch arch);
const char *disassembler_package(Arch arch); // what to install, in words
