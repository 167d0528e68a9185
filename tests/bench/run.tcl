# Usage: tclsh run.tcl BUILD [TOPIC...]    Runs tests/bench/TOPIC.bench, or all of them.
set directory [file dirname [file normalize [info script]]]
source $directory/harness.tcl

set topics [lrange $argv 1 end]
if {![llength $topics]} {set topics [lmap file [lsort [glob -tails -directory $directory *.bench]] {file rootname $file}]}
foreach topic $topics {
  puts $topic
  file mkdir $work
  try {source $directory/$topic.bench} finally {
    cd $root
    file delete -force $work
  }
}
puts "$tally(met) targets met, $tally(missed) missed"
