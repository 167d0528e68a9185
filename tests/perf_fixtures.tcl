# Small outputs of `perf annotate --stdio`.

# In the code, `;` or a line break parts the lines. One may start with its figures, as in `12.50: add`; `src TEXT` is a
# line of source. Each instruction is 4 bytes.
proc annotation_text {symbol code args} {
  set options [dict merge {-event cycles -samples 100 -start 0x80 -heading Percent -type {local period}} $args]
  set address [expr {[dict get $options -start]}]
  set lines [list \
    " [dict get $options -heading] |\tSource code & Disassembly of app for [dict get $options -event] ([dict get $options -samples] samples, percent: [dict get $options -type])" \
    [string repeat - 80] "         :" "         : 3   Disassembly of section .text:" "         :" \
    [format "         : 5   %016llx <%s>:" $address $symbol]]
  foreach statement [split $code ";\n"] {
    set statement [string trim $statement]
    if {[regexp {^src (.*)$} $statement -> source]} {
      lappend lines "         : 9   $source"
    } elseif {$statement ne ""} {
      if {![regexp {^([\d. ]+): (.*)$} $statement -> figures statement]} {set figures 0.00}
      lappend lines [format "%8s :   %llx:   %s" $figures $address $statement]
      incr address 4
    }
  }
  return [join $lines \n]\n
}

# Appends a symbol to a file.
proc annotation {path symbol code args} {
  write_bytes $path [encoding convertto utf-8 [annotation_text $symbol $code {*}$args]] ab
}

proc open_dump {path} {db eval {SELECT 1 FROM jit_open('p', $path)}}

# Copies the sample program's listings and one of its profiles into a directory.
proc profiled_run {directory {profile annotate-stdio.txt}} {
  foreach file [list listing.dasm $profile] {
    write_bytes $directory/$file [read_bytes $::samples/profiles/net9/$file]
  }
}

# Instructions that look like something else, each with its mnemonic.
set unusual_instructions {
  {addb $0x5,0xc(%rsi)} addb  {decb (%rax)} decb  {adcb %al,%bl} adcb  {fadd d0, d1, d2} fadd  {fabd s0, s1, s2} fabd
  {dc zva, x10} dc  {dc civac, x0} dc  {{nf} add %eax,%ebx} {{nf} add}  {{vex} vpdpbusd %ymm0,%ymm1,%ymm2} {{vex} vpdpbusd}
  {{evex} {nf} inc %eax} {{evex} {nf} inc}  {{rex2 0x10} push %rax} {{rex2 0x10} push}  {ccmpe {dfv=of, cf} %eax,%ebx} ccmpe
  {{dfv=of, cf} ccmpe %eax,%ebx} {{dfv=of, cf} ccmpe}  (bad) (bad)  <unknown> <unknown>  {.inst 0x00000001} .inst
  {.byte 0x62} .byte  {.long 0x12345678} .long
}
