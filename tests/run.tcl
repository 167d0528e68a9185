# Usage: tclsh run.tcl BUILD [TOPIC...]    Runs tests/TOPIC.test, or all of them, each in a process of its own.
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
if {[info exists env(JITSQL_SANITIZER)]} {set env(LD_PRELOAD) $env(JITSQL_SANITIZER)}
foreach file $files {
  set crashed [catch {exec [info nameofexecutable] [info script] [lindex $argv 0] $file 2>@1} output]
  if {![regexp -line {^tally (\d+) (\d+) (\d+)$} $output line its_passed its_failed its_skipped]} {
    lassign {{} 0 0 0} line its_passed its_failed its_skipped
  }
  # A file that dies, leaks or holds no test fails as a whole.
  if {$crashed || $its_passed + $its_failed + $its_skipped == 0} {incr its_failed}
  puts [format "%-24s %s" [file rootname [file tail $file]] [expr {$its_failed ? "FAILED" : "ok ($its_passed)"}]]
  set output [string trim [string map [list $line ""] $output]]
  if {$output ne ""} {puts [regsub -all -line ^ $output "  "]}
  incr passed $its_passed
  incr failed $its_failed
  incr skipped $its_skipped
}
puts "$passed passed, $failed failed, $skipped skipped"
exit [expr {$failed > 0}]
