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

# One collection's part of a SuperPMI summary, in which each of so many files has grown by `delta` bytes.
proc posted_summary {collection delta {files 1}} {
  set text "## $collection:\n\nSummary of Code Size diffs:\n(Lower is better)\n\nTotal bytes of base: 100000\n"
  append text "Total bytes of diff: [expr {100000 + $files * $delta}]\nTotal bytes of delta: [expr {$files * $delta}] (0.01% of base)\n"
  foreach {ranking format} {file {%d : %d.dasm (1.00%% of base)} method {%d (1.00%% of base) : %d.dasm - C:M()}} {
    append text "\nTop $ranking regressions (bytes):\n"
    for {set file 1} {$file <= $files} {incr file} {append text "           [format $format $delta $file]\n"}
  }
  return $text\n
}

# JSON as it was before jit_pack.
proc unpacked {json} {
  if {![regexp {^\{"deflate":"(.*)"\}$} $json -> packed]} {return $json}
  encoding convertfrom utf-8 [zlib decompress [binary decode base64 -strict $packed]]
}

# The values that a query finds in one part of a page's data, which it names $part.
proc from_page {page name sql} {
  if {![regexp "id=\"data-$name\">(\[^<\]*)</script>" $page -> part]} {error "the page has no data-$name"}
  set part [unpacked $part]
  db eval $sql
}

# The lines of each diff in a row of `diff_batches`, with each text in place of its number.
proc tagged_lines {diffs} {
  set texts {{}}
  lmap diff [db eval {SELECT value FROM json_each($diffs)}] {
    lmap line [lrange [split $diff \n] 0 end-1] {
      if {[regexp {^([^#@])(\d+)$} $line -> tag number]} {
        set line $tag[lindex $texts $number]
      } elseif {[string index $line 0] ni {# @}} {
        lappend texts [string range $line 1 end]
      }
      set line
    }
  }
}
