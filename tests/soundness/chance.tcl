# Seeded choices. JITSQL_PROOF_ROUNDS repeats the random tests of the proof that many times, each with another seed.

proc seeds {} {
  set rounds [expr {[info exists ::env(JITSQL_PROOF_ROUNDS)] ? $::env(JITSQL_PROOF_ROUNDS) : 1}]
  for {set round 1} {$round <= $rounds} {incr round} {lappend seeds [expr {7919 * $round}]}
  return $seeds
}

proc below {limit} {expr {int(rand() * $limit)}}
proc one_in {count} {expr {rand() * $count < 1}}
proc pick {items} {lindex $items [expr {int(rand() * [llength $items])}]}
proc shuffled {items} {lmap pair [lsort -real -index 0 [lmap item $items {list [expr {rand()}] $item}]] {lindex $pair 1}}

# Prints the counts of a larger run.
proc show_counts {what counts} {
  if {![info exists ::env(JITSQL_PROOF_ROUNDS)]} return
  puts "$what: [join [lmap key [lsort [dict keys $counts]] {string cat $key " " [dict get $counts $key]}] {, }]"
}

# Of the counts whose keys match a pattern.
proc total {counts pattern} {tcl::mathop::+ {*}[dict values [dict filter $counts key $pattern]]}
proc share {counts part whole} {expr {double([total $counts $part]) / [total $counts $whole]}}
