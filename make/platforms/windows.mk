# A cross-build with mingw-w64, which `make windows` starts.
LIBRARY_NAME = jitsql.dll
COMMAND_NAME = jitsql.exe
FOREIGN_SOURCES = %_posix.c
# The headers of SQLite and xxHash are the same on every platform, so the host's serve. mingw's isnan draws a
# false warning.
PLATFORM_FLAGS = -idirafter /usr/include -Wno-float-conversion
# GCC does not align the stack to 32 bytes on Windows, yet spills vectors to it as if it did.
AVX2_FLAGS = -Wa,-muse-unaligned-vector-move
LIBRARY_LIBS = -static
COMMAND_LIBS = -static
COMMAND_EXTRAS = $(BUILD)/obj/manifest.o $(BUILD)/obj/sqlite3.dll.a

$(BUILD)/obj/manifest.o: ext/cli/windows.manifest
	@mkdir -p $(@D)
	@echo '1 24 "$<"' | $(TARGET)-windres -o $@

# Imports what the command calls from sqlite3.dll, so that linking needs no copy of it.
.SECONDEXPANSION:
$(BUILD)/obj/sqlite3.dll.a: $$(COMMAND_OBJECTS)
	@{ echo EXPORTS; $(TARGET)-nm --undefined-only $^ | grep -o 'sqlite3_.*' | sort -u; } > $@.def
	@$(TARGET)-dlltool --dllname sqlite3.dll --input-def $@.def --temp-prefix $@ --output-lib $@
