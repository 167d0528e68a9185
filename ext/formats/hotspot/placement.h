// Where and when the JVM put a compiled method, by its header.
#pragma once

#include "formats/format.h"

void jvm_find_placement(const Body *body, Placement *placement);
