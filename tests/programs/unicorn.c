// Usage: unicorn x64|arm64 IMAGE
//
// Runs each function of an image on the same inputs, and prints a line for it: how many of the runs returned, and a
// hash of all that a caller could see. The image starts with 32-bit offsets of its functions, which a zero ends.
//
// A function takes two pointers, which may overlap or be null, then integers, and two doubles.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { RUNS = 12, MOST_STEPS = 4000, PAGE = 4096, IMAGE_BYTES = 32 << 20, HEAP_WORDS = 32, STACK_WORDS = 128 };
enum { CODE = 0x10000000, HEAP = 0x20000000, STACK = 0x30000000, CALLER = 0x40000000, CALLERS_WORDS = 8 };

typedef struct {
  uc_arch arch;
  uc_mode mode;
  int pc, sp, link, result, first_vector;
  int arguments[8], scratch[12], saved[12]; // each ends at the first zero, or at its size
} Machine;

#define R(name) UC_X86_REG_R##name
static const Machine x64 = {UC_ARCH_X86,
                            UC_MODE_64,
                            R(IP),
                            R(SP),
                            0,
                            R(AX),
                            UC_X86_REG_XMM0,
                            {R(DI), R(SI), R(DX), R(CX), R(8), R(9)},
                            {R(AX), R(10), R(11)},
                            {R(BX), R(BP), R(12), R(13), R(14), R(15)}};

#define X(number) UC_ARM64_REG_X##number
static const Machine arm64 = {UC_ARCH_ARM64,
                              UC_MODE_ARM,
                              UC_ARM64_REG_PC,
                              UC_ARM64_REG_SP,
                              X(30),
                              X(0),
                              UC_ARM64_REG_Q0,
                              {X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)},
                              {X(8), X(9), X(10), X(11), X(12), X(13), X(14), X(15)},
                              {X(19), X(20), X(21), X(22), X(23), X(24), X(25), X(26), X(27), X(28), X(29)}};

typedef struct {
  const Machine *machine;
  uc_engine *engine;
  uc_context *fresh;
  uint64_t heap[PAGE / 8], stack[PAGE / 8];
  uint64_t random, hash;
} Emulator;

static void require(uc_err error) {
  if (error == UC_ERR_OK) return;
  (void)fprintf(stderr, "unicorn: %s\n", uc_strerror(error));
  exit(1);
}

static uint64_t scrambled(uint64_t value) {
  value = (value ^ value >> 31) * 0x9E3779B97F4A7C15U;
  return value ^ value >> 29;
}

static uint64_t any_word(Emulator *emulator) {
  return scrambled(scrambled(++emulator->random));
}

// Small numbers make comparisons come out equal, too.
static uint64_t any_argument(Emulator *emulator) {
  uint64_t word = any_word(emulator);
  return word % 3 ? word : (word >> 8) % 5 - 1;
}

static void observe(Emulator *emulator, uint64_t value) {
  emulator->hash = scrambled(emulator->hash + value + 1);
}

static void set(Emulator *emulator, int name, uint64_t value) {
  require(uc_reg_write(emulator->engine, name, &value));
}

static uint64_t get(Emulator *emulator, int name) {
  uint64_t value = 0;
  require(uc_reg_read(emulator->engine, name, &value));
  return value;
}

static void fill(Emulator *emulator, const int *names, size_t count, uint64_t (*source)(Emulator *)) {
  for (size_t i = 0; i < count && names[i]; i++) set(emulator, names[i], source(emulator));
}

static void prepare(Emulator *emulator, size_t run) {
  const Machine *machine = emulator->machine;
  require(uc_context_restore(emulator->engine, emulator->fresh));
  emulator->random = (uint64_t)run << 32;
  for (int i = 0; i < HEAP_WORDS; i++) emulator->heap[i] = any_word(emulator);
  for (size_t i = 1; i <= STACK_WORDS; i++) emulator->stack[COUNT(emulator->stack) - i] = any_word(emulator);
  fill(emulator, machine->arguments, COUNT(machine->arguments), any_argument);
  fill(emulator, machine->scratch, COUNT(machine->scratch), any_word);
  fill(emulator, machine->saved, COUNT(machine->saved), any_word);
  for (int i = 0; i < 8; i++) {
    double lanes[2] = {(double)(any_word(emulator) % 4000) / 7 - 200, i + 0.5};
    require(uc_reg_write(emulator->engine, machine->first_vector + i, lanes));
  }

  static const uint64_t second_pointers[] = {HEAP + 128, HEAP + 64, HEAP + 72, HEAP + 60, HEAP + 128, 0};
  set(emulator, machine->arguments[0], run == RUNS - 2 ? 0 : HEAP + 64);
  set(emulator, machine->arguments[1], second_pointers[run % COUNT(second_pointers)]);

  size_t top = COUNT(emulator->stack) - CALLERS_WORDS;
  if (machine->link) {
    set(emulator, machine->link, CALLER);
  } else {
    emulator->stack[--top] = CALLER;
  }
  set(emulator, machine->sp, STACK + 8 * top);
}

// Says whether the function returned. After a fault only the heap can be seen, and of an endless loop nothing.
static bool run_once(Emulator *emulator, uint64_t entry, size_t run) {
  const Machine *machine = emulator->machine;
  prepare(emulator, run);
  uc_err fault = uc_emu_start(emulator->engine, entry, 0, 0, MOST_STEPS);
  bool returned = get(emulator, machine->pc) == CALLER;
  if (!returned && fault == UC_ERR_OK) return false;

  for (int i = 0; i < HEAP_WORDS; i++) observe(emulator, emulator->heap[i]);
  if (!returned) {
    observe(emulator, fault == UC_ERR_EXCEPTION);
    return false;
  }
  observe(emulator, get(emulator, machine->result));
  observe(emulator, get(emulator, machine->sp));
  for (size_t i = 0; machine->saved[i]; i++) observe(emulator, get(emulator, machine->saved[i]));
  return true;
}

static void stop(uc_engine *engine, uint64_t address, uint32_t size, void *unused) {
  (void)address, (void)size, (void)unused;
  uc_emu_stop(engine);
}

static void start(Emulator *emulator, void *image) {
  require(uc_open(emulator->machine->arch, emulator->machine->mode, &emulator->engine));
  uc_engine *engine = emulator->engine;
  require(uc_mem_map_ptr(engine, CODE, IMAGE_BYTES, UC_PROT_READ | UC_PROT_EXEC, image));
  require(uc_mem_map_ptr(engine, HEAP, PAGE, UC_PROT_READ | UC_PROT_WRITE, emulator->heap));
  require(uc_mem_map_ptr(engine, STACK, PAGE, UC_PROT_READ | UC_PROT_WRITE, emulator->stack));
  require(uc_mem_map(engine, CALLER, PAGE, UC_PROT_READ | UC_PROT_EXEC));
  // Unicorn empties its cache of code after each run that ends at a given address, so a hook ends them.
  require(uc_ctl_exits_enable(engine));
  uc_hook hook;
  require(uc_hook_add(engine, &hook, UC_HOOK_CODE, __extension__(void *) stop, NULL, CALLER, CALLER));
  require(uc_context_alloc(engine, &emulator->fresh));
  require(uc_context_save(engine, emulator->fresh));
}

int main(int argc, char **argv) {
  static _Alignas(PAGE) uint32_t image[IMAGE_BYTES / 4];
  static Emulator emulator;
  FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
  if (!file) return 2;
  size_t length = fread(image, 1, sizeof image, file);
  (void)fclose(file);
  if (length == sizeof image) return 2;

  emulator.machine = strcmp(argv[1], "arm64") == 0 ? &arm64 : &x64;
  start(&emulator, image);
  for (size_t function = 0; image[function]; function++) {
    int returns = 0;
    emulator.hash = 0;
    memset(emulator.heap, 0, sizeof emulator.heap);
    memset(emulator.stack, 0, sizeof emulator.stack);
    for (size_t run = 0; run < RUNS; run++) returns += run_once(&emulator, (uint64_t)CODE + image[function], run);
    printf("%d %016llx\n", returns, (unsigned long long)emulator.hash);
  }
  uc_context_free(emulator.fresh);
  uc_close(emulator.engine);
  return 0;
}
