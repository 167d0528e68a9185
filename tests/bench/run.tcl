# Usage: tclsh run.tcl BUILD [TOPIC...]    Runs tests/bench/TOPIC.bench, or all of them.
set directory [file dirname [file normalize [info script]]]

set topics [lrange $argv 1 end]
if {![llength $topics]} {set topics [lmap file [lsort [glob -tails -directory $directory *.bench]] {file rootname $file}]}

set met 0
set missed 0
foreach topic $topics {
  puts $topic
  # An interpreter of its own keeps one file's variables and procedures from the next.
  interp create group
  group eval [list set argv $argv]
  group eval [list source $directory/harness.tcl]
  group eval {file mkdir $work}
  try {group eval [list source $directory/$topic.bench]} finally {
    group eval {
      cd $root
      file delete -force $work
    }
  }
  incr met [group eval {set tally(met)}]
  incr missed [group eval {set tally(missed)}]
  interp delete group
}
puts "$met targets met, $missed missed"
