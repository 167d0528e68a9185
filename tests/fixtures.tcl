# Small dumps, written in a few words.

proc write_bytes {path bytes {mode wb}} {
  file mkdir [file dirname $path]
  set file [open $path $mode]
  puts -nonewline $file $bytes
  close $file
}

proc read_bytes {path} {
  set file [open $path rb]
  try {read $file} finally {close $file}
}

proc write_file {path text} {write_bytes $path [encoding convertto utf-8 $text]}
proc read_file {path} {encoding convertfrom utf-8 [read_bytes $path]}

# A RyuJIT listing. In the code, `;` or a line break parts the instructions, `#>` starts a comment, `L2:` is a label,
# `L2` names it, and a line that starts with RWD or dd is data. By default each instruction is 4 bytes.
proc listing_text {name code args} {
  set options [dict merge {-size {} -footer {} -head {} -target {X64 with AVX - Unix} -frame rsp} $args]
  set lines [list "; Assembly listing for method $name" "; Emitting BLENDED_CODE for [dict get $options -target]" \
    "; optimized code" "; [dict get $options -frame] based frame" {*}[dict get $options -head] ""]
  if {![string match L1:* [string trim $code]]} {set code "L1:; $code"}
  set size 0
  foreach statement [split [regsub -all {\m(L\d+:)} $code {\1;}] ";\n"] {
    set statement [regsub -all {\mL(\d\d+)\M} [regsub -all {\mL(\d)\M} [string trim $statement] {L0\1}] {G_M000_IG\1}]
    set statement [string map {#> ;} $statement]
    if {[regexp {^(G_M|RWD)} $statement]} {
      lappend lines $statement
    } elseif {[regexp {^((?:rep )?\S+)\s*(.*)$} $statement -> mnemonic operands]} {
      lappend lines [format "       %-8s %s" $mnemonic $operands]
      if {$mnemonic ne "dd" && ![string match ";*" $mnemonic]} {incr size 4}
    }
  }
  if {[dict get $options -size] ne ""} {set size [dict get $options -size]}
  lappend lines "" "; Total bytes of code $size[dict get $options -footer]" "" ""
  join $lines \n
}

# Appends a listing to a file. A path without an extension is a directory, and gets the file a.dasm.
proc listing {path name code args} {
  if {[file extension $path] eq ""} {append path /a.dasm}
  write_bytes $path [encoding convertto utf-8 [listing_text $name $code {*}$args]] ab
}

proc compare {{base base} {diff diff}} {db eval {SELECT 1 FROM jit_compare($base, $diff)}}

# One method, C:M(), before and after, opened as `base` and `diff`.
proc pair {before after args} {
  listing base C:M() $before {*}$args
  listing diff C:M() $after {*}$args
  compare
}

# The same, for a test of `change` alone.
proc test_change {name before after expected args} {
  test_rows $name [list pair $before $after {*}$args] {SELECT change FROM diff} $expected
}

# Rewrites a file with `string map`.
proc edit_file {path mapping} {write_file $path [string map $mapping [read_file $path]]}

# Everything that is read from a dump, but for its name and the names of its files.
proc everything_in {path} {
  lmap sql {
    {SELECT line, extent, name, tier, osr_entry, optimized, arch, os, size, perf_score, instruction_count, prolog_size,
       frame_size, method_hash, pgo_kind FROM methods($path)}
    {SELECT block, label, offset, size, weight, perf_score, kind, instruction_count, loop_depth FROM blocks($path)}
    {SELECT seq, block, line, offset, size, encoding, mnemonic, operands, comment, category, callee, target_block
       FROM instructions($path)}
    {SELECT from_block, to_block, kind FROM edges($path)}
    {SELECT number, name, tracked, refs, weight, type, size, home, note FROM locals($path)}
    {SELECT line, kind FROM problems($path)}
  } {db eval $sql}
}

# Empty if two lists are equal; else where they part, which reads better than both in full.
proc first_difference {expected got} {
  if {$expected eq $got} return
  foreach a $expected b $got {
    if {$a eq $b} continue
    if {[string is list $a] && [string is list $b] && [llength $a] > 20} {return [first_difference $a $b]}
    return "'$a' became '$b'"
  }
  return "[llength $expected] items became [llength $got]"
}

# One method on each side, `base` and `diff`, with these sizes and the same code.
proc resized {name base_size diff_size args} {
  listing base $name ret -size $base_size {*}$args
  listing diff $name ret -size $diff_size {*}$args
}

# What a script of sql/reports prints in the stock shell, after a call that opens its dumps.
proc report_in_shell {opening name} {
  exec_host sqlite3 -bail :memory: ".load '$::library'" "SELECT 1 FROM $opening WHERE dump IS NULL" \
    ".read '$::root/sql/reports/$name.sql'"
}
