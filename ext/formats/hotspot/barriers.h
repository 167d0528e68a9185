#pragma once

#include "model/body.h"

// Gives a callee to C2's nameless calls of a write barrier's slow path. Needs the targets of branches.
void jvm_name_barriers(Body *body);
