# Usage: tclsh run.tcl BUILD [TOPIC...]    Runs tests/TOPIC.test, or all of them, each in a process of its own,
# as many at a time as there are processors.
set directory [file dirname [file normalize [info script]]]

if {[string match *.test [lindex $argv 1]]} {
  set argv0 [file normalize [lindex $argv 1]]
  unset -nocomplain env(LD_PRELOAD)
  source $directory/harness.tcl
  source $argv0
  puts "tally $tally(passed) $tally(failed) $tally(skipped)"
  return
}

set topics [lrange $argv 1 end]
set files [expr {[llength $topics] ? [lmap topic $topics {string cat $directory/$topic.test}] : [lsort [glob $directory/*.test]]}]
lassign {0 0 0} passed failed skipped
set processors [exec getconf _NPROCESSORS_ONLN]
if {[info exists env(JITSQL_SANITIZER)]} {set env(LD_PRELOAD) $env(JITSQL_SANITIZER)}

proc start_next {} {
  if {![llength $::files]} return
  set ::files [lassign $::files file]
  set pipe [open |[list [info nameofexecutable] $::directory/run.tcl [lindex $::argv 0] $file 2>@1]]
  fconfigure $pipe -blocking 0
  set ::outputs($pipe) ""
  fileevent $pipe readable [list collect $pipe $file]
}

proc collect {pipe file} {
  append ::outputs($pipe) [read $pipe]
  if {![eof $pipe]} return
  fconfigure $pipe -blocking 1
  set crashed [catch {close $pipe} cause]
  report $file $crashed $::outputs($pipe)$cause
  unset ::outputs($pipe)
  start_next
}

proc report {file crashed output} {
  if {![regexp -line {^tally (\d+) (\d+) (\d+)$} $output line passed failed skipped]} {lassign {{} 0 0 0} line passed failed skipped}
  # A file that dies, leaks or holds no test fails as a whole.
  if {$crashed || $passed + $failed + $skipped == 0} {incr failed}
  puts [format "%-24s %s" [file rootname [file tail $file]] [expr {$failed ? "FAILED" : "ok ($passed)"}]]
  set output [string trim [string map [list $line ""] $output]]
  if {$output ne ""} {puts [regsub -all -line ^ $output "  "]}
  foreach outcome {passed failed skipped} {incr ::$outcome [set $outcome]}
}

for {set slot 0} {$slot < $processors} {incr slot} start_next
while {[array size outputs]} {vwait outputs}
puts "$passed passed, $failed failed, $skipped skipped"
exit [expr {$failed > 0}]
