// What the JVM adds to a method's own code: filling, call stubs, and the exception and deoptimisation handlers.
#pragma once

#include "model/body.h"

bool jvm_names_stubs(Text label); // a section's, such as `Stub Code`
// While the code is read, at its end and before a section of stubs: gives the filling so far a block of its own.
void jvm_split_off_filling(Body *body);
void jvm_mark_stubs(Body *body); // once the blocks are made
