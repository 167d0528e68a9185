# Usage: tclsh seed.tcl COMMAND CORPUS    Cuts the samples into small inputs, in a directory for each fuzzer.
lassign $argv command corpus
set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set samples $root/samples
source $root/tests/fixtures.tcl

proc parts {text marker} {split [string map [list $marker \0$marker] $text] \0}
proc seed {fuzzer text} {write_bytes $::corpus/$fuzzer/seed-[zlib crc32 $text] [string range $text 0 2999]}

foreach path [concat [glob $samples/*/*.dasm] $samples/profiles/net9/listing.dasm] {
  foreach listing [parts [read_bytes $path] "; Assembly listing"] {seed ryujit $listing}
}
foreach {base diff} {base diff net9 net10} {
  foreach file [glob -tails -directory $samples/$base *] {
    foreach before [parts [read_bytes $samples/$base/$file] "; Assembly"] after [parts [read_bytes $samples/$diff/$file] "; Assembly"] {
      if {[string length $before$after] < 3000} {seed aligner $before\f$after}
    }
  }
}
foreach part [parts [exec $command comment $samples/base $samples/diff -U 3] <details>] {
  seed report $part
  seed report [regsub -all {\s+} $part " "]
}
foreach path [glob $samples/profiles/net9/*.txt] {seed perf-annotate [read_bytes $path]}
foreach path [glob $samples/jvm*/print-assembly.txt] {
  foreach method [parts [read_bytes $path] "\n====="] {seed hotspot $method}
}
foreach path [glob $samples/native/*.objdump $root/tests/cases/objdump/*.txt] {
  set text [read_bytes $path]
  seed objdump $text
  foreach function [parts $text "\n\n0"] {seed objdump "a.o:\tfile format elf64-x86-64$function"}
}
foreach {base diff} {gnu llvm-intel gnu-intel llvm-source arm64-gnu arm64-llvm} {
  lassign [lmap style [list $base $diff] {parts [read_bytes $root/tests/cases/objdump/$style.txt] "\n\n0"}] before after
  foreach i {2 3} {seed aligner [lindex $before 0][lindex $before $i]\f[lindex $after 0][lindex $after $i]}
}
foreach method [parts [read_bytes $samples/profiles/jdk17/run.log] "\n====="] {seed hotspot $method}
foreach path [glob $root/tests/fuzz/seeds/*] {seed [file rootname [file tail $path]] [read_bytes $path]}

# Public files have more variety. Their starts and ends are used.
foreach {folder fuzzer} {
  ryujit-checked ryujit ryujit-release ryujit reports report perf-annotate perf-annotate perfasm perfasm hotspot hotspot
  benchmarkdotnet benchmarkdotnet
} {
  foreach path [glob -nocomplain -types f $root/../shared/corpus/$folder/*] {
    set text [read_bytes $path]
    foreach start [list 0 [string first {....[Hottest} $text] [string first {Decoding compiled} $text] end-2999] {
      seed $fuzzer [string range $text $start end]
    }
  }
}
