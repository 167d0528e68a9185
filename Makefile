# make          builds the extension and the command, and installs nothing
# make setup    installs the Debian packages that are missing
# make demo     prints the summary of BASE against DIFF
# make test     runs the tests; TESTS=name runs one file of them
# make/*.mk holds the other targets.

BUILD ?= build
BASE ?= samples/base
DIFF ?= samples/diff
CFLAGS ?= -O2 -g
VERSION := $(shell cat VERSION)
PACKAGES = gcc libc6-dev sqlite3 libsqlite3-dev libxxhash-dev libarchive-dev zlib1g-dev tcl libsqlite3-tcl patch zstd zip

# Callbacks have the parameters that their type has, used or not.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wno-unused-parameter
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Iext -DJITSQL_VERSION='"$(VERSION)"'
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden -pthread -MMD -MP $(CPPFLAGS) $(CFLAGS)

SOURCES := $(sort $(wildcard ext/*.c ext/*/*.c ext/*/*/*.c))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY_OBJECTS = $(call objects,$(filter-out ext/cli/%,$(SOURCES))) $(BUILD)/obj/view_files.o
COMMAND_OBJECTS = $(call objects,$(filter ext/cli/% ext/base/%,$(SOURCES))) $(BUILD)/obj/report_files.o
LIBRARY = $(BUILD)/jitsql.so
COMMAND = $(BUILD)/bin/jitsql

# With `make -j setup test`, nothing is compiled before the packages are there.
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup demo test clean
.DELETE_ON_ERROR:
all: $(LIBRARY) $(COMMAND)

setup:
	@scripts/setup $(PACKAGES)

demo: all
	@$(COMMAND) summary "$$BASE" "$$DIFF"
demo: export BASE := $(BASE)
demo: export DIFF := $(DIFF)

test: all
	@$(TEST_ENVIRONMENT) tclsh tests/run.tcl $(BUILD) $(TESTS)

clean:
	rm -rf $(BUILD)

$(LIBRARY): $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ -lz -lm $(LDLIBS)

$(COMMAND): $(COMMAND_OBJECTS)
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 -lm

$(BUILD)/obj/%.o: %.c VERSION | $(AFTER_SETUP)
	@echo "compile $<" && mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/obj/ext/base/simd_avx2.o: COMPILE += $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),-mavx2 -mpopcnt)

# The directories are prerequisites too, so that removing a file is noticed.
$(BUILD)/obj/view_files.c: sql/views $(sort $(wildcard sql/views/*.sql))
$(BUILD)/obj/report_files.c: sql/reports $(sort $(wildcard sql/reports/*.*))
$(BUILD)/obj/%_files.c: scripts/embed
	@mkdir -p $(@D)
	@scripts/embed $*_files $(filter $(wildcard sql/*/*.*),$^) > $@

$(BUILD)/obj/%_files.o: $(BUILD)/obj/%_files.c | $(AFTER_SETUP)
	@$(COMPILE) -c -o $@ $<

include $(wildcard make/*.mk)
-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d)
