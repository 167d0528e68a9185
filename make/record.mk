# What `jitsql record` carries inside the command: the driver's sources, and the hook that it loads into .NET processes.

HOOK_SOURCE = $(filter-out $(FOREIGN_SOURCES),$(wildcard ext/cli/record/hook/*.c))
HOOK = $(BUILD)/obj/record/hook$(if $(findstring mingw,$(TARGET)),.dll,.so)
DRIVER_FILES = $(sort $(wildcard ext/cli/record/driver/*.*))

# It runs in the user's programs, so it takes none of our CFLAGS, which may ask for a sanitizer.
$(HOOK): $(HOOK_SOURCE) ext/cli/record/hook/hook.h ext/base/text.h | $(AFTER_SETUP)
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(WARNINGS) $(LANGUAGE) $(CPPFLAGS) -O2 -fPIC -shared -s -o $@ $< $(LIBRARY_LIBS)

$(BUILD)/obj/record_resources.c: scripts/embed $(HOOK) ext/cli/record/driver $(DRIVER_FILES)
	@rm -rf $(dir $(HOOK))driver && mkdir $(dir $(HOOK))driver && cp $(DRIVER_FILES) $(dir $(HOOK))driver
	@scripts/embed record_files $(BUILD)/obj/record $(HOOK) $(dir $(HOOK))driver/* > $@

$(BUILD)/obj/record_resources.o: $(BUILD)/obj/record_resources.c
	@$(COMPILE) -c -o $@ $<

$(COMMAND): $(BUILD)/obj/record_resources.o

# It stands for a user's program, and so is built like the hook.
$(BUILD)/programs/mock_jit: tests/programs/mock_jit.c
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) $(WARNINGS) $(LANGUAGE) $(CPPFLAGS) -O2 -pthread -o $@ $<
