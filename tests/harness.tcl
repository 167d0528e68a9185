# What every test file starts with. Each test runs in a new, empty directory, with a new connection `db` that has the
# real extension loaded.
#
#   test_value NAME SETUP SCRIPT EXPECTED    the script's result is the expected list
#   test_rows  NAME SETUP SQL EXPECTED       the query's values, row after row, are that list; NULL is `NULL`
#   test_error NAME SETUP SQL PATTERN        the query fails with a message that matches the glob pattern
package require sqlite3
encoding system utf-8

set root [file dirname [file dirname [file normalize [info script]]]]
set build [file normalize [lindex $argv 0]]
set library $build/jitsql.so
set command $build/bin/jitsql
set samples $root/samples
set shared [file normalize $root/../shared]
set scratch $build/scratch/[file rootname [file tail $argv0]]-[pid]
array set tally {passed 0 failed 0 skipped 0}

source $root/tests/fixtures.tcl

proc connect {name {path :memory:}} {
  sqlite3 $name $path
  $name nullvalue NULL
  $name enable_load_extension 1
  $name eval {SELECT load_extension($::library)}
}

proc run_test {name setup script check} {
  file delete -force $::scratch
  file mkdir $::scratch
  cd $::scratch
  connect db
  if {[catch {uplevel #0 $setup} message]} {
    set complaint "its setup failed: $::errorInfo"
  } else {
    set complaint [{*}$check [catch {uplevel #0 $script} result] $result]
  }
  catch {db close}
  cd $::root
  file delete -force $::scratch
  incr ::tally([expr {$complaint eq "" ? "passed" : "failed"}])
  if {$complaint ne ""} {puts "FAILED $name\n  $complaint"}
}

proc check_value {expected failed result} {
  if {$failed} {return "error: $result"}
  if {$result eq $expected} return
  if {[string is list $result] && [string is list $expected] && [list {*}$result] eq [list {*}$expected]} return
  return "expected: [string trim $expected]\n  got:      [string range $result 0 3000]"
}

proc check_error {pattern failed result} {
  if {!$failed} {return "expected an error, got: $result"}
  if {![string match $pattern $result]} {return "expected an error like: $pattern\n  got: $result"}
}

proc test_value {name setup script expected} {run_test $name $setup $script [list check_value $expected]}
proc test_rows {name setup sql expected} {test_value $name $setup [list db eval $sql] $expected}
proc test_error {name setup sql pattern} {run_test $name $setup [list db eval $sql] [list check_error $pattern]}

proc skip {why} {
  incr ::tally(skipped)
  puts "skipped: $why"
}

# Runs tests that read ../shared, which is not part of the project, and says whether it did.
proc with_shared {what tests} {
  if {![file isdirectory $::shared]} {return [skip "$what, for want of ../shared"]}
  puts "with ../shared: $what"
  uplevel #0 $tests
}

# The same for its large dumps, which are unpacked once into $::dumps.
proc with_large_dumps {what tests} {
  if {[info exists ::env(JITSQL_SKIP_LARGE_DUMPS)]} {return [skip "$what, as JITSQL_SKIP_LARGE_DUMPS asks"]}
  with_shared $what [list apply {{tests} {
    set ::dumps [exec $::root/scripts/large-dumps]
    uplevel #0 $tests
  }} $tests]
}

# Runs a program that loads the extension, such as sqlite3. Under a sanitizer, it needs that runtime first.
proc exec_host {args} {
  if {![info exists ::env(JITSQL_SANITIZER)]} {return [exec {*}$args]}
  exec env LD_PRELOAD=$::env(JITSQL_SANITIZER) ASAN_OPTIONS=detect_leaks=0 {*}$args
}

# Runs the command. Returns its exit status, standard output and standard error.
proc jitsql {args} {
  set status 0
  if {[catch {exec $::command {*}$args >.stdout 2>.stderr} message options]} {
    set code [dict get $options -errorcode]
    if {[lindex $code 0] ne "CHILDSTATUS"} {error $message}
    set status [lindex $code 2]
  }
  set result [list $status [read_file .stdout] [read_file .stderr]]
  file delete .stdout .stderr
  return $result
}

# The standard output of a command that must succeed.
proc output_of {args} {
  lassign [jitsql {*}$args] status output errors
  if {$status != 0 || $errors ne ""} {error "jitsql $args exited with $status: $errors"}
  return $output
}

# Those of the glob patterns that no line of the text matches.
proc missing_lines {text args} {
  lmap pattern $args {expr {[lsearch -glob [split $text \n] $pattern] < 0 ? $pattern : [continue]}}
}
