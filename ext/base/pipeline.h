// Runs numbered tasks on several threads and hands their results to one consumer in order, so that nothing depends on
// the number of threads. Each task fills a slot; slots are reused, which bounds both memory and how far workers run
// ahead. The consumer runs tasks too while it waits. No thread outlives its pipeline.
#pragma once

#include <stddef.h>

typedef struct Pipeline Pipeline;

typedef struct {
  size_t slot_size;    // a slot starts zeroed
  size_t scratch_size; // likewise; one for each thread
  void (*run)(void *context, size_t task, void *slot, void *scratch);
  void (*free_slot)(void *slot);       // may be NULL
  void (*free_scratch)(void *scratch); // may be NULL
} Stage;

// JITSQL_THREADS, else the number of processors.
size_t pipeline_default_threads(void);

Pipeline *pipeline_start(const Stage *stage, void *context, size_t tasks, size_t threads); // NULL without memory
void *pipeline_next(Pipeline *pipeline); // the next task's slot, good until the next call; NULL after the last
void pipeline_stop(Pipeline *pipeline);  // at any point; accepts NULL
