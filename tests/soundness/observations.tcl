# A judge of edits that shares nothing with the proof, and errs the other way: it says that two runs of straight-line
# code differ only if they plainly do.
#
# It follows a few instructions, gives each computed value a name, and lists what is observed: the heap's addresses,
# what is stored there, and what a branch tests. Whatever comes from outside the run, or from the frame, might be
# any other such value, so all of those are `?`; a copy, at any width, keeps a name.

array set roles {}
foreach {role mnemonics} {
  copy {mov movaps vmovaps fmov ldr}  store {str strb strh}  compare {cmp test tst}
  compute {lea movzx movsx movsxd ldrb ldrh ldrsw sxtw uxtb uxth lsl lsr asr orr eor mul}
  update {add sub and or xor shl shr sar neg not inc dec}
  branch {je jne jl jle jg jge ja jae jb jbe beq bne blt ble bgt bge bhi bhs blo bls cbz cbnz tbz tbnz}
} {
  foreach mnemonic $mnemonics {set roles($mnemonic) $role}
}

proc is_followed {line} {
  expr {[regexp {^(\w+) } $line -> mnemonic] && [info exists ::roles($mnemonic)] && ![regexp {!|\],\s*#|\mv\d|reloc|RWD} $line]}
}
proc is_heap {operand} {expr {[string match {*\[*} $operand] && ![regexp {\[(r[sb]p|[sf]p)\M} $operand]}}

proc value_of {operand values} {
  if {[string match {*\[*} $operand] && ![is_heap $operand]} {return ?}
  set mapping {}
  foreach register [registers_in $operand] {
    set family [lindex $::names_of($register) 0]
    lappend mapping $register [expr {[dict exists $values $family] ? [dict get $values $family] : "?"}]
  }
  regsub -all {\m[gb]word|\m(?:w|x)zr|#} [reworded $operand $mapping] {}
}

# Zero has many spellings, so it is `?` too.
proc name_for {mnemonic inputs} {
  if {$mnemonic eq "xor" && [lindex $inputs 0] eq [lindex $inputs 1]} {return ?}
  if {$mnemonic ni {sub shl shr sar lsl lsr asr cmp}} {set inputs [lsort $inputs]}
  return <[zlib crc32 "$mnemonic $inputs"]>
}

proc observations {lines} {
  set values {}
  set seen {}
  set flags ?
  foreach line $lines {
    regexp {^(\w+) (.*)} $line -> mnemonic text
    set operands [lmap operand [regexp -all -inline {(?:\[[^\]]*\]|[^,])+} $text] {string trim $operand}]
    if {$mnemonic eq "test" && [lindex $operands 0] eq [lindex $operands 1]} {lassign [list cmp [lreplace $operands 1 1 0]] mnemonic operands}
    set role $::roles($mnemonic)
    if {$role eq "store"} {lassign [list copy [lreverse $operands]] role operands}
    if {$role eq "update" && [llength $operands] > 2} {set role compute}
    set inputs [lmap operand $operands {value_of $operand $values}]
    foreach operand $operands input $inputs {
      if {[is_heap $operand] && $mnemonic ne "lea" && [regexp {\[.*\]} $input address]} {lappend seen $address}
    }
    switch $role {
      branch {lappend seen [list $mnemonic $inputs [expr {[regexp {^[ct]b} $mnemonic] ? "" : $flags}]]; continue}
      compare {set flags [name_for $mnemonic $inputs]; continue}
      copy {set result [lindex $inputs 1]}
      compute {set result [name_for $mnemonic [lrange $inputs 1 end]]}
      update {set flags [set result [name_for $mnemonic $inputs]]}
    }
    if {![regexp {^<\d+>$|^-?[1-9]\d*$} $result]} {set result [expr {[is_heap $result] ? [name_for load [list $result]] : "?"}]}
    set destination [lindex $operands 0]
    if {[is_heap $destination]} {lappend seen [list store $result]}
    if {[info exists ::names_of($destination)]} {dict set values [lindex $::names_of($destination) 0] $result}
  }
  return $seen
}

proc seem_alike {before one other} {
  expr {[lsort -unique [observations [concat $before $one]]] eq [lsort -unique [observations [concat $before $other]]]}
}
