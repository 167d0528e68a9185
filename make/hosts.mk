# make test-hosts   runs tests/hosts, which try jitsql in other programs; HOSTS=name runs one file of them.
#                   It installs their Debian packages, and needs micromamba for what only conda-forge has.

HOSTS ?= $(sort $(basename $(notdir $(wildcard tests/hosts/*.test))))

# The Debian packages of each test file.
HOST_PACKAGES_python = python3 python3-pandas python3-matplotlib python3-nbclient python3-ipykernel
HOST_PACKAGES_chromium = chromium chromium-driver
HOST_PACKAGES_dot = graphviz
HOST_PACKAGES_java = default-jdk-headless
HOST_PACKAGES_perf = linux-perf default-jdk-headless binutils llvm
HOST_PACKAGES_wine = $(WINDOWS_PACKAGES) wine wine64 unzip
HOST_PACKAGES_arm64 = gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

DATASETTE = $(BUILD)/hosts/datasette

.PHONY: test-hosts
test-hosts: all $(if $(filter datasette,$(HOSTS)),$(DATASETTE)/bin/datasette)
	@scripts/setup $(foreach host,$(HOSTS),$(HOST_PACKAGES_$(host)))
	@tclsh tests/run.tcl $(BUILD) $(addprefix hosts/,$(HOSTS))

$(DATASETTE)/bin/datasette:
	micromamba create --quiet --yes --prefix $(abspath $(DATASETTE)) --override-channels --channel conda-forge datasette

# Only its SQLite is put before the system's, not the other libraries that come with it.
test-hosts: $(if $(filter recent_sqlite,$(HOSTS)),test-programs $(BUILD)/hosts/recent-sqlite)
$(BUILD)/hosts/sqlite-libraries: WANTED = 'sqlite>=3.53'
$(BUILD)/hosts/recent-sqlite: $(BUILD)/hosts/sqlite-libraries
	mkdir -p $@
	ln -sf $(abspath $</lib/libsqlite3.so.0 $</bin/sqlite3) $@

# Debian has no .NET.
test-hosts: $(if $(filter dotnet,$(HOSTS)),$(BUILD)/hosts/dotnet8-libraries $(BUILD)/hosts/dotnet10-libraries)
$(BUILD)/hosts/dotnet8-libraries: WANTED = dotnet-sdk=8
$(BUILD)/hosts/dotnet10-libraries: WANTED = dotnet-sdk=10

# Debian has no Windows builds of these, and its arm64 ones would add an architecture to the whole system.
test-hosts: $(if $(filter wine,$(HOSTS)),$(BUILD)/hosts/windows-libraries)
test-hosts: $(if $(filter arm64,$(HOSTS)),$(BUILD)/hosts/arm64-libraries)
$(BUILD)/hosts/windows-libraries: WANTED = --platform win-64 sqlite libarchive
$(BUILD)/hosts/arm64-libraries: WANTED = --platform linux-aarch64 libsqlite
$(BUILD)/hosts/%-libraries:
	micromamba create --quiet --yes --prefix $(abspath $@) --override-channels --channel conda-forge $(WANTED)
