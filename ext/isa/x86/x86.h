// x86 and x64.
#pragma once

#include "isa/isa.h"

// The general registers go by their numbers in the encoding.
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI };

// registers.c
Register x86_find_register(Text word);
extern const char *const x86_family_names[FAMILY_COUNT];

// mnemonics.c
const Mnemonic *x86_find_mnemonic(Text printed);
