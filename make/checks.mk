# make lint       clang-format, clang-tidy and cppcheck; FILES= narrows it
# make format     applies clang-format
# make reference  writes docs/reference.md from jit_help
# make test-asan  the tests under AddressSanitizer and UndefinedBehaviorSanitizer

FILES ?= $(sort $(wildcard $(foreach tree,ext tests,$(tree)/*.[ch] $(tree)/*/*.[ch] $(tree)/*/*/*.[ch])))
# Windows has its own headers, so only its compiler can check what is written for it.
ANALYSED = $(filter-out %_windows.c,$(filter %.c,$(FILES)))

.PHONY: lint format lint-format lint-cppcheck lint-layers reference test-asan
lint: lint-format lint-layers lint-cppcheck $(addprefix tidy/,$(ANALYSED))

format:
	@clang-format -i $(FILES)

lint-format:
	@clang-format --dry-run -Werror $(FILES)

lint-layers:
	@scripts/check-layers

lint-cppcheck:
	@$(if $(filter ext/%,$(ANALYSED)),cppcheck --quiet --error-exitcode=1 --enable=warning$(comma)performance$(comma)portability \
	  --inline-suppr --std=c11 -Iext -DJITSQL_VERSION='""' -DJITSQL_LIBRARY='""' -DSQLITE_EXTENSION_INIT1= -DSQLITE_EXTENSION_INIT3= $(filter ext/%,$(ANALYSED)))
comma = ,

tidy/%:
	@output=$$(clang-tidy --quiet $* -- $(LANGUAGE) $(if $(findstring avx2,$*),-mavx2) $(if $(findstring avx512,$*),-mavx512bw) 2>&1) || { echo "$$output"; false; }

reference: all
	@sqlite3 -bail :memory: '.load $(LIBRARY)' '.read scripts/reference.sql' > docs/reference.md

# tclsh is not built with the sanitizer, so its runtime must be loaded first.
test-asan:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/asan \
	  CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all' \
	  TEST_ENVIRONMENT="JITSQL_SANITIZER=$$($(CC) -print-file-name=libasan.so) LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0"
