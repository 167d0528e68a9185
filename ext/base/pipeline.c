#include "base/pipeline.h"

#include <pthread.h>

#include "base/arena.h"
#include "base/os.h"

enum { MOST_THREADS = 64, SLOTS_PER_THREAD = 4, CACHE_LINE = 64 };

typedef struct {
  Pipeline *pipeline;
  pthread_t thread;
  void *scratch;
} Worker;

typedef struct {
  void *content;
  const void *filled_by; // that thread's scratch
  size_t task;           // plus one; it is free again once that task has been released
} Slot;

struct Pipeline {
  const Stage *stage;
  void *context;
  Arena arena;
  Worker *workers; // the first is the consumer
  Slot *slots;
  Slot **ready; // a ring, by task; NULL until that task is done
  size_t worker_count, slot_count, running;
  pthread_mutex_t lock; // guards the rest, `ready`, and who has which slot
  pthread_cond_t slot_freed, slot_ready;
  size_t tasks, claimed, delivered, released;
};

size_t pipeline_default_threads(void) {
  Text setting = text_of(getenv("JITSQL_THREADS"));
  int64_t asked = text_take_integer(&setting);
  size_t threads = asked > 0 ? (size_t)asked : os_processor_count();
  return MIN_OF(threads, MOST_THREADS);
}

// The free slot that this thread filled last, if there is one: its memory is still in this core's cache.
static Slot *choose_slot(const Pipeline *pipeline, const void *scratch) {
  Slot *chosen = pipeline->slots;
  size_t best = 0;
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    size_t merit = slot->filled_by == scratch ? 2 + slot->task : slot->filled_by ? 1 : 2;
    if (slot->task > pipeline->released || merit <= best) continue;
    chosen = slot;
    best = merit;
  }
  return chosen;
}

// Called with the lock held. False if no task can start now.
static bool run_one_task(Pipeline *pipeline, void *scratch) {
  if (pipeline->claimed >= MIN_OF(pipeline->tasks, pipeline->released + pipeline->slot_count)) return false;
  size_t task = pipeline->claimed++;
  Slot *slot = choose_slot(pipeline, scratch);
  slot->filled_by = scratch;
  slot->task = task + 1;
  pthread_mutex_unlock(&pipeline->lock);
  pipeline->stage->run(pipeline->context, task, slot->content, scratch);
  pthread_mutex_lock(&pipeline->lock);
  pipeline->ready[task % pipeline->slot_count] = slot;
  pthread_cond_signal(&pipeline->slot_ready);
  return true;
}

static void *work(void *argument) {
  const Worker *worker = argument;
  Pipeline *pipeline = worker->pipeline;
  pthread_mutex_lock(&pipeline->lock);
  while (pipeline->claimed < pipeline->tasks) {
    if (!run_one_task(pipeline, worker->scratch)) pthread_cond_wait(&pipeline->slot_freed, &pipeline->lock);
  }
  pthread_mutex_unlock(&pipeline->lock);
  return NULL;
}

static bool allocate(Pipeline *pipeline) {
  Arena *arena = &pipeline->arena;
  pipeline->workers = arena_zeros(arena, Worker, pipeline->worker_count);
  pipeline->slots = arena_zeros(arena, Slot, pipeline->slot_count);
  pipeline->ready = arena_zeros(arena, Slot *, pipeline->slot_count);
  if (arena->failed) return false;
  // The extra line keeps one thread's writes out of another's cache.
  for (size_t i = 0; i < pipeline->worker_count; i++) {
    pipeline->workers[i].pipeline = pipeline;
    pipeline->workers[i].scratch = arena_zeroed(arena, 1, pipeline->stage->scratch_size + CACHE_LINE);
  }
  for (size_t i = 0; i < pipeline->slot_count; i++) {
    pipeline->slots[i].content = arena_zeroed(arena, 1, pipeline->stage->slot_size + CACHE_LINE);
  }
  return !arena->failed;
}

Pipeline *pipeline_start(const Stage *stage, void *context, size_t tasks, size_t threads) {
  Pipeline *pipeline = malloc(sizeof *pipeline);
  if (!pipeline) return NULL;
  threads = tasks > 1 ? MIN_OF(threads, tasks) : 1;
  *pipeline = (Pipeline){.stage = stage, .context = context, .tasks = tasks, .worker_count = threads, .running = 1};
  pipeline->slot_count = threads > 1 ? threads * SLOTS_PER_THREAD : 1;
  if (!allocate(pipeline)) {
    arena_free(&pipeline->arena);
    free(pipeline);
    return NULL;
  }
  pthread_mutex_init(&pipeline->lock, NULL);
  pthread_cond_init(&pipeline->slot_freed, NULL);
  pthread_cond_init(&pipeline->slot_ready, NULL);
  // A thread that cannot start only costs time: the consumer does its share.
  for (Worker *worker = pipeline->workers + 1; pipeline->running < threads; worker++, pipeline->running++) {
    if (pthread_create(&worker->thread, NULL, work, worker) != 0) break;
  }
  return pipeline;
}

void *pipeline_next(Pipeline *pipeline) {
  void *content = NULL;
  pthread_mutex_lock(&pipeline->lock);
  pipeline->released = pipeline->delivered;
  pthread_cond_signal(&pipeline->slot_freed);
  if (pipeline->delivered < pipeline->tasks) {
    Slot **slot = &pipeline->ready[pipeline->delivered++ % pipeline->slot_count];
    while (!*slot) {
      if (!run_one_task(pipeline, pipeline->workers[0].scratch)) {
        pthread_cond_wait(&pipeline->slot_ready, &pipeline->lock);
      }
    }
    content = (*slot)->content;
    *slot = NULL;
  }
  pthread_mutex_unlock(&pipeline->lock);
  return content;
}

void pipeline_stop(Pipeline *pipeline) {
  if (!pipeline) return;
  pthread_mutex_lock(&pipeline->lock);
  pipeline->tasks = 0;
  pthread_cond_broadcast(&pipeline->slot_freed);
  pthread_mutex_unlock(&pipeline->lock);
  for (size_t i = 1; i < pipeline->running; i++) pthread_join(pipeline->workers[i].thread, NULL);
  const Stage *stage = pipeline->stage;
  for (size_t i = 0; stage->free_slot && i < pipeline->slot_count; i++) stage->free_slot(pipeline->slots[i].content);
  for (size_t i = 0; stage->free_scratch && i < pipeline->worker_count; i++) {
    stage->free_scratch(pipeline->workers[i].scratch);
  }
  pthread_cond_destroy(&pipeline->slot_ready);
  pthread_cond_destroy(&pipeline->slot_freed);
  pthread_mutex_destroy(&pipeline->lock);
  arena_free(&pipeline->arena);
  free(pipeline);
}
