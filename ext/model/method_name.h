// The parts of a method's name, and the ways in which runtime versions spell it differently.
#pragma once

#include "base/buffer.h"

Text name_class(Text name);  // unknown if the name has none
Text name_member(Text name); // without class, parameters and return type

// From .NET 10 on, names use C#'s words for primitive types. Before, they used the JIT's, where `byte` is signed.
typedef enum { SPELLING_UNKNOWN, SPELLING_OLD, SPELLING_NEW } Spelling;

Spelling name_spelling(Text name); // what a word that only one of them uses gives away
// The name in the old spelling, where `bool` is `ubyte`: the name itself, or the contents of `scratch`.
Text name_respelled(Text name, Spelling spelling, Buffer *scratch);
// The name without the ordinals that the C# compiler gives to lambdas, closures and state machines: the name itself, or
// the contents of `scratch`, which the name may be already.
Text name_without_ordinals(Text name, Buffer *scratch);
// The name without those, the numbers in Java's made-up names and the suffixes of native clones, in `scratch`.
Text name_folded(Text name, Buffer *scratch);
