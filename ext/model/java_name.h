// The numbers that the JVM and javac put in the names that they make up, and that say nothing of what is named:
//
//   App$$Lambda$14/0x0000000800c03000::apply    a count of the lambdas so far, and the address of a hidden class
//   jdk.proxy2.$Proxy7::run                     counts of the proxies and their modules
//   App::lambda$main$3                          the lambda's place in the source, which only a new build changes
#pragma once

#include "base/buffer.h"

typedef enum { NUMBERS_OF_RUN, NUMBERS_OF_BUILD } MadeUpNumbers; // the second takes in the first

// The text, which may hold several names, without them: itself, or the contents of `scratch`, which it may be already.
Text java_name_without(MadeUpNumbers numbers, Text name, Buffer *scratch);
