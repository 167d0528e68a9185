# make test-hosts   runs tests/hosts, which try jitsql in other programs; HOSTS=name runs one file of them.
#                   It installs their Debian packages, and Datasette from conda-forge, for which it needs micromamba.

HOSTS ?= $(sort $(basename $(notdir $(wildcard tests/hosts/*.test))))

# The Debian packages of each test file.
HOST_PACKAGES_python = python3 python3-pandas python3-matplotlib python3-nbclient python3-ipykernel
HOST_PACKAGES_chromium = chromium chromium-driver
HOST_PACKAGES_dot = graphviz

DATASETTE = $(BUILD)/hosts/datasette

.PHONY: test-hosts
test-hosts: all $(if $(filter datasette,$(HOSTS)),$(DATASETTE)/bin/datasette)
	@scripts/setup $(foreach host,$(HOSTS),$(HOST_PACKAGES_$(host)))
	@tclsh tests/run.tcl $(BUILD) $(addprefix hosts/,$(HOSTS))

$(DATASETTE)/bin/datasette:
	micromamba create --quiet --yes --prefix $(abspath $(DATASETTE)) --override-channels --channel conda-forge datasette
