// Samples that name addresses, not instructions: what `perf script` prints of one run.
#pragma once

#include "formats/format.h"

// The kind of the Record that holds a SampledRun.
extern const char sampled_run_record[];

typedef struct {
  Text name, binary; // as printed; either may be unknown
} SampledSymbol;

// An address that has samples. In a call chain, perf may have made it an offset in the binary's file.
typedef struct {
  uint64_t address;
  int64_t offset; // in its symbol, or UNKNOWN
  uint32_t symbol;
  bool has_address;
} SampledSite;

typedef struct {
  double time;   // in seconds; without times, the sample's number
  double period; // 1 if none is printed
  uint32_t site, event;
} TimedSample;

// From --show-mmap-events: what is added to an offset in the binary's file to give its address.
typedef struct {
  Text binary;
  uint64_t shift;
} Mapping;

typedef struct {
  VECTOR(Text) events;
  VECTOR(SampledSymbol) symbols;
  VECTOR(SampledSite) sites;
  VECTOR(TimedSample) samples;
  VECTOR(Mapping) mappings;
  bool has_times;
} SampledRun;

// Whether a profiler's name for the memory at an address leaves it open that code was compiled there. `process` is
// then the process that the name gives, or UNKNOWN.
bool may_be_jitted(Text binary, int64_t *process);
// Whether the profiler's path and a Placement's base name may be of one file. Either may be unknown.
bool may_be_same_binary(Text path, Text base_name);
// Whether a profiler's symbol may be of the listing with that name. Either may be unknown.
bool may_name_function(Text symbol, Text listing_name);
bool may_name_method(Text symbol, Text listing_name);
