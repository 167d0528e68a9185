# make lint       clang-format, clang-tidy and cppcheck, and lint-page; FILES= narrows it to those files of C
# make lint-page  ESLint and TypeScript's checker on the page's scripts; it needs Node, and installs them with npm
# make format     applies clang-format
# make reference  writes docs/reference.md from jit_help
# make test-asan  the tests under AddressSanitizer and UndefinedBehaviorSanitizer
# make test-tsan  several connections at once under ThreadSanitizer
# make coverage   the lines that the tests reach

FILES ?= $(sort $(wildcard $(foreach tree,ext tests,$(tree)/*.[ch] $(tree)/*/*.[ch] $(tree)/*/*/*.[ch] $(tree)/*/*/*/*.[ch])))
# Windows has its own headers, so only its compiler can check what is written for it.
ANALYSED = $(filter-out %_windows.c,$(filter %.c,$(FILES)))

.PHONY: lint format lint-format lint-cppcheck lint-layers lint-page reference test-programs test-asan test-tsan coverage
lint: lint-format lint-layers $(if $(filter file,$(origin FILES)),lint-page) lint-cppcheck $(addprefix tidy/,$(ANALYSED))

format:
	@clang-format -i $(FILES)

lint-format:
	@clang-format --dry-run -Werror $(FILES)

lint-layers:
	@scripts/check-layers

# The last line finds a name that two scripts declare, which is an error once the command has joined them.
PAGE = sql/reports/html/page
lint-page: node_modules/.package-lock.json
	@node_modules/.bin/eslint --max-warnings 0 $(PAGE)
	@node_modules/.bin/tsc
	@sed '/^import {/d' $(PAGE)/*.js | node --check --input-type=module

node_modules/.package-lock.json: package.json package-lock.json
	@npm ci --silent

lint-cppcheck:
	@$(if $(filter ext/%,$(ANALYSED)),cppcheck --quiet --error-exitcode=1 --enable=warning$(comma)performance$(comma)portability \
	  --inline-suppr --std=c11 -Iext -DJITSQL_VERSION='""' -DJITSQL_LIBRARY='""' -DSQLITE_EXTENSION_INIT1= -DSQLITE_EXTENSION_INIT3= $(filter ext/%,$(ANALYSED)))
comma = ,

# The analyzer's budget for a function is a third of its default, with which lint takes twice as long.
ANALYZER_NODES ?= 75000
tidy/%:
	@output=$$(clang-tidy --quiet $* -- $(LANGUAGE) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) \
	  $(if $(findstring avx2,$*),-mavx2 -mbmi) $(if $(findstring avx512,$*),-mavx512bw -mbmi) 2>&1) || { echo "$$output"; false; }

reference: all
	@sqlite3 -bail :memory: '.load $(LIBRARY)' '.read scripts/reference.sql' > docs/reference.md

# tclsh is not built with the sanitizer, so its runtime must be loaded first.
test-asan:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/asan ASSERTS= \
	  CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all' \
	  TEST_ENVIRONMENT="JITSQL_SANITIZER=$$($(CC) -print-file-name=libasan.so) LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0"

# ThreadSanitizer needs addresses that are not randomised, and a host that is built with it.
test-tsan: all
	@$(MAKE) --no-print-directory $(BUILD)/tsan/programs/connections BUILD=$(BUILD)/tsan ASSERTS= CFLAGS='-O1 -g -fsanitize=thread'
	@TSAN_OPTIONS=suppressions=$(CURDIR)/tests/races.supp JITSQL_PROGRAMS=$(abspath $(BUILD)/tsan/programs) \
	  setarch --addr-no-randomize tclsh tests/run.tcl $(BUILD) connections

coverage:
	@scripts/setup gcovr
	@find $(BUILD) -name '*.gcda' -delete 2>/dev/null || true
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/coverage CFLAGS='-O1 -g --coverage -fprofile-update=prefer-atomic'
	@gcovr --filter ext/ --print-summary $(BUILD)/coverage

# An independent decoder of arm64, which links nothing of ours.
$(BUILD)/programs/capstone: tests/programs/capstone.c
	@echo "link $@" && mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $< -lcapstone

# Hosts for what Tcl cannot do. The extension is linked into them, with arenas that allocate item by item.
EXACT_OBJECTS = $(filter-out %/arena.o,$(LIBRARY_OBJECTS)) $(BUILD)/obj/exact_arena.o
test-programs: $(patsubst tests/programs/%.c,$(BUILD)/programs/%,$(wildcard tests/programs/*.c))
$(BUILD)/obj/exact_arena.o: ext/base/arena.c $(BUILD)/obj/ext/base/arena.o
	@$(COMPILE) -DJITSQL_EXACT_ARENAS -c -o $@ $<

$(BUILD)/programs/failing_allocations: LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
$(BUILD)/programs/%: tests/programs/%.c tests/programs/host.h $(EXACT_OBJECTS)
	@echo "link $@" && mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $< $(EXACT_OBJECTS) $(COMMAND_LIBS)

# An independent decoder of x86, which links nothing of ours. Its test also asks objdump.
PACKAGES += binutils
$(BUILD)/programs/zydis: tests/programs/zydis.c
	@echo "link $@" && mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $< -lZydis

# An emulator, which runs the code that the proof calls equivalent, and the assemblers that feed it.
PACKAGES += libunicorn-dev binutils-x86-64-linux-gnu binutils-aarch64-linux-gnu
$(BUILD)/programs/unicorn: tests/programs/unicorn.c
	@echo "link $@" && mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $< -lunicorn
