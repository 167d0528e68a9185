# make install       copies the command, the extension, the manual and the samples under DESTDIR and PREFIX
# make uninstall     removes them
# make dist          packs the same files as build/jitsql-VERSION-PLATFORM.tar.gz
# make windows       cross-builds build/windows/jitsql.dll and bin/jitsql.exe with mingw-w64
# make dist-windows  packs those as build/jitsql-VERSION-windows-x86_64.zip

PREFIX ?= /usr/local
STRIP ?= strip
MINGW ?= x86_64-w64-mingw32
WINDOWS_PACKAGES = gcc-mingw-w64-x86-64-win32
MAN_PAGE = $(BUILD)/jitsql.1
PACKAGE = jitsql-$(VERSION)-$(shell uname -s | tr A-Z a-z)-$(firstword $(subst -, ,$(TARGET)))
WINDOWS_PACKAGE = jitsql-$(VERSION)-windows-$(firstword $(subst -, ,$(MINGW)))

.PHONY: install uninstall dist setup-windows windows dist-windows

# The environment carries the place, so that no character in it means anything to the shell.
install uninstall: export PLACE = $(DESTDIR)$(PREFIX)
install: all $(MAN_PAGE)
	@scripts/install "$$PLACE" $(COMMAND) $(LIBRARY) $(MAN_PAGE)
	@printf 'Installed %s/bin/jitsql. In sqlite3: .load %s/lib/jitsql\n' "$$PLACE" "$$PLACE"

uninstall:
	@cd "$$PLACE" && rm -rf bin/$(COMMAND_NAME) lib/$(LIBRARY_NAME) share/man/man1/jitsql.1 share/jitsql

dist: all $(MAN_PAGE)
	@rm -rf $(BUILD)/$(PACKAGE)
	@scripts/install $(BUILD)/$(PACKAGE) $(COMMAND) $(LIBRARY) $(MAN_PAGE)
	@cd $(BUILD)/$(PACKAGE) && $(STRIP) -S bin/* lib/*
	@cd $(BUILD) && tar --owner=0 --group=0 -czf $(PACKAGE).tar.gz $(PACKAGE) && rm -r $(PACKAGE)
	@echo $(BUILD)/$(PACKAGE).tar.gz

setup-windows: | $(AFTER_SETUP)
	@scripts/setup $(WINDOWS_PACKAGES)

windows: | $(AFTER_SETUP) $(filter setup-windows,$(MAKECMDGOALS))
	@$(MAKE) --no-print-directory all BUILD=$(BUILD)/windows CC=$(MINGW)-gcc

dist-windows: windows
	@rm -rf $(BUILD)/$(WINDOWS_PACKAGE) $(BUILD)/$(WINDOWS_PACKAGE).zip
	@scripts/install $(BUILD)/$(WINDOWS_PACKAGE) $(BUILD)/windows/bin/jitsql.exe $(BUILD)/windows/jitsql.dll
	@cd $(BUILD)/$(WINDOWS_PACKAGE) && $(MINGW)-strip bin/* lib/*
	@cd $(BUILD) && zip -qrm $(WINDOWS_PACKAGE).zip $(WINDOWS_PACKAGE)
	@echo $(BUILD)/$(WINDOWS_PACKAGE).zip

$(MAN_PAGE): $(COMMAND) docs/jitsql.1.in scripts/man-page
	@scripts/man-page $(COMMAND) docs/jitsql.1.in > $@
