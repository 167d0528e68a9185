// How often each mnemonic occurs in a dump. Threads count stretches of listings, and their tallies are added up.
#pragma once

#include "catalog/dump.h"

// Fills dump->mnemonic_counts, unless that has been done.
bool dump_count_mnemonics(Dump *dump, const Engine *engine, Error *error);
