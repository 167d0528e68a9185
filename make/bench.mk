# make bench      measures speed and memory against baselines, on the large dumps of ../shared; BENCHES=name runs one file

.PHONY: bench
bench: all
	@scripts/setup xxhash mawk git time
	@tclsh tests/bench/run.tcl $(BUILD) $(BENCHES)
