# arm64 code as a disassembler prints it.

# Writes a HotSpot listing of these instructions. One more comes first, so that the listing shows its architecture.
proc disassembled_arm64 {path instructions} {
  set lines {{Compiled method (c2) 208  164       4       demo.Sums::total (31 bytes)} {[Disassembly]} {[Entry Point]}}
  set address 0xffff80000000
  foreach instruction [list {mov x0, x1} {*}$instructions] {
    lappend lines [format "  0x%016x:   %s" [incr address 4] $instruction]
  }
  write_file $path [join [list {*}$lines {[/Disassembly]} ""] \n]
}
