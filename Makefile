# make          builds the extension and the command, and installs nothing
# make setup    installs the Debian packages that are missing
# make demo     prints the summary of BASE against DIFF
# make test     runs the tests; TESTS=name runs one file of them
# make/*.mk holds the other targets.

BUILD ?= build
BASE ?= samples/base
DIFF ?= samples/diff
CFLAGS ?= -O2 -g
# An assert would end the process of our host, so only the sanitized and fuzzed builds have them.
ASSERTS ?= -DNDEBUG
VERSION := $(shell cat VERSION)
PACKAGES = gcc libc6-dev sqlite3 libsqlite3-dev libxxhash-dev libarchive-dev zlib1g-dev libzydis-dev libcapstone-dev tcl libsqlite3-tcl patch zstd zip xz-utils bzip2 libarchive-tools bsdutils

# What differs between platforms is in files named *_posix.c and *_windows.c, and here.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ifneq ($(findstring mingw,$(TARGET)),)
  include make/platforms/windows.mk
else ifneq ($(findstring darwin,$(TARGET)),)
  include make/platforms/macos.mk
else
  include make/platforms/linux.mk
endif

# Callbacks have the parameters that their type has, used or not.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wno-unused-parameter
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_FILE_OFFSET_BITS=64 -Iext -DJITSQL_VERSION='"$(VERSION)"' \
  -DJITSQL_LIBRARY='"$(LIBRARY_NAME)"' $(PLATFORM_FLAGS)
COMPILE = $(CC) $(WARNINGS) $(LANGUAGE) -fPIC -fvisibility=hidden -pthread -MMD -MP $(ASSERTS) $(CPPFLAGS) $(CFLAGS)

SOURCES := $(filter-out $(FOREIGN_SOURCES),$(sort $(wildcard ext/*.c ext/*/*.c ext/*/*/*.c)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY_OBJECTS = $(call objects,$(filter-out ext/cli/%,$(SOURCES))) $(BUILD)/obj/view_files.o $(BUILD)/obj/guide_files.o
COMMAND_OBJECTS = $(call objects,$(filter ext/cli/% ext/base/% ext/source/packing.c,$(SOURCES))) $(BUILD)/obj/report_files.o
# A view comes after those that it reads, and the help keeps this order.
VIEW_FILES := $(foreach topic,totals changes profiles graphs,$(sort $(wildcard sql/views/$(topic)/*.sql)))
REPORT_FILES := $(sort $(wildcard sql/reports/*.* sql/reports/*/*.* sql/reports/*/*/*.*))
LIBRARY = $(BUILD)/$(LIBRARY_NAME)
COMMAND = $(BUILD)/bin/$(COMMAND_NAME)

# With `make -j setup test`, nothing is compiled before the packages are there.
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

.DEFAULT_GOAL = all
.PHONY: all setup demo test clean
.DELETE_ON_ERROR:
all: $(LIBRARY) $(COMMAND)

setup:
	@scripts/setup $(PACKAGES)

demo: all
	@$(COMMAND) summary "$$BASE" "$$DIFF"
demo: export BASE := $(BASE)
demo: export DIFF := $(DIFF)

test: all test-programs
	@$(TEST_ENVIRONMENT) tclsh tests/run.tcl $(BUILD) $(TESTS)

clean:
	rm -rf $(BUILD)

$(LIBRARY): $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS) $(LDLIBS)

$(COMMAND): $(COMMAND_OBJECTS) $(COMMAND_EXTRAS)
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)

$(BUILD)/obj/%.o: %.c VERSION | $(AFTER_SETUP)
	@echo "compile $<" && mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/obj/ext/base/simd_avx2.o: COMPILE += $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),-mavx2 -mpopcnt -mbmi -mbmi2 $(AVX2_FLAGS))
$(BUILD)/obj/ext/base/simd_avx512.o: COMPILE += $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),-mavx512bw -mpopcnt -mbmi -mbmi2 $(AVX2_FLAGS))

# The directories are prerequisites too, so that removing a file is noticed.
$(BUILD)/obj/view_files.c: $(wildcard sql/views/*/) $(VIEW_FILES)
$(BUILD)/obj/report_files.c: sql/reports $(wildcard sql/reports/*/) $(REPORT_FILES)
$(BUILD)/obj/guide_files.c: sql/guides/start_here.sql
$(BUILD)/obj/%_files.c: scripts/embed
	@mkdir -p $(@D)
	@scripts/embed $*_files sql/$*s $(filter $(VIEW_FILES) $(REPORT_FILES) sql/guides/%,$^) > $@

$(BUILD)/obj/%_files.o: $(BUILD)/obj/%_files.c | $(AFTER_SETUP)
	@$(COMPILE) -c -o $@ $<

include $(wildcard make/*.mk)
-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d)
