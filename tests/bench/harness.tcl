# What every benchmark file starts with. A benchmark is a ratio of two whole processes, run in turn with a warm cache.
#
#   bench JOB OURS BASELINE_NAME BASELINE ?OPTION VALUE...?      OURS and BASELINE are commands, as lists
#     -within R      ours may take R times the baseline's time       -faster R   ours must be R times as fast
#     -memory MB     the most that ours may hold resident            -runs N     9 by default; the median counts
#     -prints GLOB   what ours must print, which shows that it did the work
#     -before SCRIPT runs before each command, untimed
#
# $dumps holds the large dumps, and $work is an empty directory for generated input.
encoding system utf-8
set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set build [file normalize [lindex $argv 0]]
set library $build/jitsql.so
set command $build/bin/jitsql
set shared [file normalize $root/../shared]
set dumps [exec $root/scripts/large-dumps]
set work $dumps/bench-[pid]
array set tally {met 0 missed 0}

source $root/tests/fixtures.tcl

# The stock shell, with the extension loaded.
proc sqlite {args} {list sqlite3 :memory: ".load '$::library'" {*}$args}
proc files_in {args} {lsort [split [exec find {*}$args -type f] \n]}
proc xxhsum {args} {list xxhsum -H3 {*}[files_in {*}$args]}

# Copies of a directory, as hard links.
proc multiply {from to copies} {
  for {set copy 1} {$copy <= $copies} {incr copy} {
    file mkdir $to/$copy
    foreach path [files_in $from] {file link -hard $to/$copy/[file tail $path] $path}
  }
}

# The commands are run for their time, and some of them say with their status that files differ.
proc run_once {command before} {
  uplevel #0 $before
  set start [clock microseconds]
  set failed [catch {exec {*}$command >$::work/stdout 2>$::work/stderr} message options]
  set seconds [expr {([clock microseconds] - $start) / 1e6}]
  if {$failed && [lindex [dict get $options -errorcode] 0] ne "CHILDSTATUS"} {error "$command: $message"}
  return $seconds
}

# In MB. The output stays in $work/stdout.
proc peak_memory {command {before {}}} {
  run_once [list /usr/bin/time -q -f %M -o $::work/memory {*}$command] $before
  expr {[read_file $::work/memory] * 1024 / 1e6}
}

# What the last command wrote to standard error, beside its caveats.
proc complaints {} {regsub -all -line {^jitsql: Caveat: .*\n} [read_file $::work/stderr] {}}

proc median {values} {lindex [lsort -real $values] [expr {[llength $values] / 2}]}

proc report {job measured target is_met} {
  if {$target ne ""} {incr ::tally([expr {$is_met ? "met" : "missed"}])}
  puts [format "  %-58s %-62s %s" $job $measured [expr {$target eq "" ? "" : $is_met ? "$target: met" : "$target: MISSED"}]]
}

# Returns the median of our times, in seconds.
proc bench {job ours baseline_name baseline args} {
  array set option [dict merge {-within {} -faster {} -memory {} -runs 9 -prints * -before {}} $args]
  set memory [peak_memory $ours $option(-before)]
  if {![string match $option(-prints) [string trim [read_file $::work/stdout]]] || [complaints] ne ""} {
    error "$job printed: [string range [read_file $::work/stdout] 0 500] [read_file $::work/stderr]"
  }
  run_once $baseline $option(-before)
  for {set run 0} {$run < $option(-runs)} {incr run} {
    lappend our_times [run_once $ours $option(-before)]
    lappend baseline_times [run_once $baseline $option(-before)]
  }
  set seconds [median $our_times]
  set ratio [expr {$seconds / [median $baseline_times]}]
  set figures [format "(%.3f s, %.3f s; %.0f MB)" $seconds [median $baseline_times] $memory]
  if {$option(-faster) ne ""} {
    set measured [format "%.2fx as fast as %s %s" [expr {1 / $ratio}] $baseline_name $figures]
    report $job $measured "at least $option(-faster)x" [expr {1 / $ratio >= $option(-faster)}]
  } else {
    set measured [format "%.2fx %s %s" $ratio $baseline_name $figures]
    report $job $measured [expr {$option(-within) eq "" ? "" : "at most $option(-within)x"}] [expr {$ratio <= $option(-within)}]
  }
  if {$option(-memory) ne ""} {
    report "  its memory" [format "%.0f MB" $memory] "at most $option(-memory) MB" [expr {$memory <= $option(-memory)}]
  }
  return $seconds
}
