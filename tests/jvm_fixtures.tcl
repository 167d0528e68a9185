# Small outputs of HotSpot's PrintAssembly. Each instruction is 4 bytes, and the first is at 0x7f0000001000.

proc jvm_code {instructions} {
  set address 0x7f0000000ffc
  join [lmap instruction $instructions {format "  0x%016llx:   %s" [incr address 4] $instruction}] \n
}

proc jvm_log {instructions} {
  set size [expr {4 * [llength $instructions]}]
  return "Compiled method (c2) 537 13 4 Hot::bump (4 bytes)
 main code      \[0x00007f0000001000,[format 0x%016llx [expr {0x7f0000001000 + $size}]]\] = $size

\[Disassembly\]\n\[Verified Entry Point\]\n[jvm_code $instructions]\n\[/Disassembly\]\n"
}
