# What the tests of `jitsql html` and `jitsql graph` share.

# Appends a symbol's `perf annotate` text to a file. `code` alternates percentages and instructions of 4 bytes.
proc profile {path symbol code {event cycles} {count 100}} {
  set text " Percent |\tSource code & Disassembly of app for $event ($count samples, percent: local period)\n"
  append text [string repeat - 80] "\n         :\n         : 0    0000000000001000 <$symbol>:\n"
  set address 0x1000
  foreach {percent instruction} $code {
    append text [format "%8s :   %x:   %s\n" $percent $address $instruction]
    incr address 4
  }
  write_bytes $path $text ab
}

# The values that a query finds in one part of a page's data, which it names $part.
proc from_page {page name sql} {
  if {![regexp "id=\"data-$name\">(\[^<\]*)</script>" $page -> part]} {error "the page has no data-$name"}
  db eval $sql
}
