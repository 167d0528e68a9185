# Small random edits of instructions in RyuJIT's syntax. They know nothing of what the code means.

# Each register's names, from the widest.
set register_names {
  x64 {{rax eax ax al} {rbx ebx bx bl} {rcx ecx cx cl} {rdx edx dx dl} {rsi esi si sil} {rdi edi di dil}}
  arm64 {}
}
for {set n 8} {$n < 16} {incr n} {dict lappend register_names x64 [list r$n r${n}d r${n}w r${n}b]}
for {set n 0} {$n < 29} {incr n} {dict lappend register_names arm64 [list x$n w$n]}
for {set n 0} {$n < 16} {incr n} {
  dict lappend register_names x64 xmm$n
  dict lappend register_names arm64 [list d$n s$n q$n]
}

proc use_registers {arch} {
  array unset ::names_of
  foreach names [dict get $::register_names $arch] {
    foreach name $names {set ::names_of($name) $names}
  }
}

# The register at the width of another.
proc sized_like {register model} {lindex $::names_of($register) [lsearch $::names_of($model) $model]}
proc is_vector {register} {regexp {^(xmm|[dsq])\d+$} $register}

proc registers_in {text} {
  lmap word [regexp -all -inline {\w+} $text] {expr {[info exists ::names_of($word)] ? $word : [continue]}}
}

# Maps whole words.
proc reworded {text mapping} {
  join [lmap word [regexp -all -inline {\w+|\W+} $text] {
    if {[dict exists $mapping $word]} {dict get $mapping $word} else {set word}
  }] ""
}

# The mapping that gives all names of one register to another, and back.
proc exchange {one other} {
  concat {*}[lmap a $::names_of($one) b $::names_of($other) {list $a $b $b $a}]
}

# One mention of a register becomes one of the candidates.
proc other_register {line candidates} {
  set words [regexp -all -inline {\w+|\W+} $line]
  set at -1
  set place [pick [lmap word $words {incr at; expr {[info exists ::names_of($word)] ? $at : [continue]}}]]
  if {$place eq ""} {return $line}
  set old [lindex $words $place]
  set new [pick $candidates]
  if {$new eq "" || [is_vector $new] != [is_vector $old]} {return $line}
  join [lset words $place [sized_like $new $old]] ""
}

# The last two operands change places, if they are registers of one width.
proc swapped_operands {line} {
  if {![regexp {^(.* )(\w+), (\w+)$} $line -> start a b] || [llength [registers_in "$a $b"]] < 2} {return $line}
  if {[is_vector $a] != [is_vector $b] || [sized_like $a $b] ne $a} {return $line}
  return "$start$b, $a"
}

# 64 bits become 32, or 32 become 64, outside the address.
proc other_width {line} {
  if {![regexp {^(mov|add|sub|and|x?orr?|eor|cmp|test|neg|ldr|str) } $line] || [regexp -nocase {xt|lsl|zr|\m[re]?[sbf]p\M[^\]]*$} $line]} {return $line}
  set mapping {qword dword dword qword}
  foreach register [registers_in $line] {
    set width [lsearch $::names_of($register) $register]
    if {$width > 1 || [is_vector $register]} {return $line}
    lappend mapping $register [lindex $::names_of($register) [expr {1 - $width}]]
  }
  regexp {^([^\[]*)(\[.*\])?(.*)$} $line -> before address after
  string cat [reworded $before $mapping] $address [reworded $after $mapping]
}

proc other_condition {line} {
  if {[regexp {^(j|set|cmov)(?:n?e|[lgab]e?)( .*)} $line -> start rest]} {return $start[pick {e ne l le g ge a ae b be}]$rest}
  if {[regexp {^(b|cs[a-z]+ .*, )(?:eq|ne|[lg][te]|h[is]|l[os])( .*|$)} $line -> start rest]} {
    return $start[pick {eq ne lt le gt ge hi hs lo ls}]$rest
  }
  reworded $line {cbz cbnz cbnz cbz tbz tbnz tbnz tbz}
}

# A displacement moves by a word, or by half of one.
proc other_offset {line} {
  if {![regexp {^(.*\[.*(?:[-+]|, ?#))(0x[0-9A-F]+|\d+)(\].*)$} $line -> start offset rest]} {return $line}
  set steps [expr {[regexp {^(ld|st)p } $line] ? {8 -8} : {8 -8 8 -8 4 -4}}]
  format %s0x%02X%s $start [expr {abs($offset + [pick $steps])}] $rest
}

# The lines with one edit between two indexes, and its name. The edit may change nothing.
proc edited {lines first last} {
  set at [expr {$first + [below [expr {$last - $first + 1}]]}]
  set line [lindex $lines $at]
  if {[string match *: $line]} {return [list $lines none]}
  set near [lrange $lines [expr {max($first, $at - 6)}] [expr {min($last, $at + 6)}]]
  set kind [pick {register register register swapped_operands other_width other_condition other_offset drop move move repeat}]
  # These operands take only certain registers.
  if {[regexp {\m(ah|cl)\M} $line] && $kind in {register swapped_operands other_width}} {return [list $lines none]}
  switch $kind {
    register {lset lines $at [other_register $line [registers_in $near]]}
    drop {set lines [lreplace $lines $at $at]}
    move - repeat {
      if {$kind eq "move"} {set lines [lreplace $lines $at $at]}
      set lines [linsert $lines [expr {max($first, min($last, $at + [pick {-3 -2 -1 -1 1 1 2 3}]))}] $line]
    }
    default {lset lines $at [$kind $line]}
  }
  list $lines $kind
}
