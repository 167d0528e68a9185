// x86 and x64.
#pragma once

#include "isa/isa.h"

// The general registers go by their numbers in the encoding.
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI };
enum { FAMILY_X87 = FIRST_SPECIAL, FIRST_MMX, FIRST_CONTROL = FIRST_MMX + 8, FIRST_DEBUG = FIRST_CONTROL + 9 };

// registers.c
Register x86_find_register(Text word);
extern const char *const x86_family_names[FAMILY_COUNT];

// mnemonics.c
const Mnemonic *x86_find_mnemonic(Text printed);
