// The listings that share a space of addresses: those of one JVM's log, or of one binary.
#pragma once

#include "catalog/catalog.h"
#include "formats/sampled_run.h"

typedef struct {
  const Listing *listing;
  uint64_t start, end;
  double uptime;       // see Placement
  uint64_t *addresses; // of its instructions, once they are needed
  uint32_t count;
} Code;

typedef struct {
  uint64_t start;
  uint64_t reach; // the farthest end of this code and all that starts before it
  uint32_t code;
} CodeStart;

typedef struct {
  uint32_t file;
  Text binary;
  bool is_jitted;
  VECTOR(Code) codes; // as printed
  CodeStart *starts;  // sorted
} CodeMap;

typedef struct {
  Catalog *catalog;
  const Index *index;
  Error *error;
  Arena arena; // holds the maps
  Arena body;
  VECTOR(CodeMap) maps;
} CodeMaps;

bool code_maps_find(CodeMaps *maps); // false after an error
void code_maps_free(CodeMaps *maps);

// The next code that holds the address, or NULL. `*cursor` starts as SIZE_MAX.
Code *code_map_next_at(const CodeMap *map, uint64_t address, size_t *cursor);
// The instruction that starts at the address, or UNKNOWN. An error sticks in maps->error.
int32_t code_instruction_at(CodeMaps *maps, Code *code, uint64_t address);

// An attempt to lay some of a run's samples on one map.
typedef struct {
  Code *code; // NULL if the sample is on none
  uint32_t instruction;
} Spot;

typedef struct {
  CodeMaps *maps;
  const CodeMap *map;
  const SampledRun *run;
  const uint32_t *samples; // places in the run, in order
  size_t count;
  Arena *arena;   // for the attempt alone; it remembers a lack of memory
  Spot *spots;    // one for each of these samples; they start empty
  size_t misfits; // the samples that are within a listing's range, but cannot be of its code
} Trial;

static inline const TimedSample *trial_sample(const Trial *trial, size_t number) {
  return &trial->run->samples.items[trial->samples[number]];
}

void lay_on_binary(Trial *trial);      // binary_code.c
void lay_on_jitted_code(Trial *trial); // jitted_code.c
