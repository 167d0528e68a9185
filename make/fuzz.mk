# make fuzz       runs libFuzzer on each reader and on the aligner and the laying of samples, for SECONDS each; FUZZERS=name runs one.
#                 Inputs that fail are left in build/fuzz, and the corpus stays there for the next run.

SECONDS ?= 600
FUZZERS ?= ryujit report superpmi-details perf-annotate perf-script objdump perfasm hotspot benchmarkdotnet sharplab aligner laying
FUZZ = $(BUILD)/fuzz

.PHONY: fuzz fuzz-programs
fuzz: $(addprefix fuzz/,$(FUZZERS))

fuzz-programs: all
	@scripts/setup clang libclang-rt-dev
	@$(MAKE) --no-print-directory $(addprefix $(FUZZ)/fuzzers/,reader aligner laying) BUILD=$(FUZZ) ASSERTS= CC=clang \
	  CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-coverage=trace-cmp -fno-sanitize-recover=all'
	@tclsh tests/fuzz/seed.tcl $(COMMAND) $(FUZZ)/corpus

$(BUILD)/fuzzers/%: tests/fuzz/%.c tests/fuzz/fuzz.h $(EXACT_OBJECTS)
	@echo "link $@" && mkdir -p $(@D)
	@$(COMPILE) -fsanitize=fuzzer -Wl,--wrap=os_sleep_ns -o $@ $< $(EXACT_OBJECTS) $(COMMAND_LIBS)

# The connection keeps its latest dump, so leaks are looked for at the end, not after each input.
fuzz/%: fuzz-programs
	@cd $(FUZZ) && FUZZ_FORMAT=$* JITSQL_THREADS=1 ASAN_OPTIONS=quarantine_size_mb=8:malloc_context_size=2 \
	  setarch --addr-no-randomize fuzzers/$(or $(filter aligner laying,$*),reader) \
	  -max_total_time=$(SECONDS) -max_len=3000 -entropic=0 -timeout=10 -detect_leaks=0 -artifact_prefix=$*- corpus/$* 2>$*.log \
	  && echo "$*: $$(tail -n 1 $*.log)" || { echo "$*: FAILED, see $(FUZZ)/$*.log"; false; }
