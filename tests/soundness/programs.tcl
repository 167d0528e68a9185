# Random programs over variables, and a register allocator that compiles one differently each time.
#
# A program is a list of steps, each a template from machines.tcl and the variables that its letters stand for. The
# variables are the arguments: the pointers p and q, the integers a to e, of which the last is on x64's stack, and the
# doubles f and g. n counts a loop.
namespace eval program {
  variable integers {a b c d e}
  variable signature (long,long,long,long,long,long,long,double,double):long
  variable callees {Mix C:Mix(long,long,long):long Touch C:Touch(byref,long):long}
  variable machine
  variable arch
}

proc program::use_machine {name} {
  variable arch $name
  variable machine
  array set machine $::machines($name)
  use_registers $name
}

proc program::step {template args} {
  variable integers
  variable machine
  set template [string map [list OFFSET [pick {0x08 0x08 0x10 0x18}] SMALL [expr {1 + [below 7]}] CC [pick $machine(conditions)]] $template]
  lassign [shuffled $integers] changed first second
  lassign [shuffled {f g}] changed_double double
  set variables [dict merge [list D $changed W $changed A $first B $second P [pick {p q}] F $changed_double G $double] $args]
  list $template [dict filter $variables script {letter -} {regexp "\\m$letter\\d?\\M" $template}]
}

proc program::straight_steps {kinds} {
  variable machine
  lmap - [lrepeat [expr {1 + [below 4]}] -] {
    switch [set kind [pick $kinds]] {
      call {step {Mix W A B}}
      escape {step {Touch W A}}
      default {step [pick $machine($kind)]}
    }
  }
}

proc program::random {} {
  variable machine
  set kinds [pick {arithmetic {arithmetic memory} {arithmetic memory} {arithmetic memory call} {arithmetic frame}
    {arithmetic memory frame escape call}}]
  set steps [if {"frame" in $kinds} {list [step $machine(fill_local)]}]
  set label 1
  foreach shape [lrange [shuffled {straight straight if else loop loop}] 0 [below 3]] {
    set body [straight_steps $kinds]
    set first L[incr label]
    set second L[incr label]
    set branch [step [string map [list LABEL $first] [pick $machine(branches)]]]
    switch $shape {
      straight {lappend steps {*}$body}
      if {lappend steps $branch {*}$body [step $first:]}
      else {
        lappend steps $branch {*}$body [step [format $machine(jump) $second]] [step $first:] {*}[straight_steps $kinds] [step $second:]
      }
      loop {
        if {[one_in 2]} {set body [list {*}[straight_steps $kinds] $branch {*}$body [step $first:]]}
        lappend steps [step $machine(count) W n] [step $second:] {*}$body [step [string map [list LABEL $second] $machine(repeat)] D n]
      }
    }
  }
  foreach variable [lrange [shuffled {b c d e}] 0 [expr {1 + [below 3]}]] {lappend steps [step $machine(fold) D a A $variable]}
  if {[one_in 2]} {lappend steps [step $machine(fold_vector) D a]}
  return $steps
}

# Two neighbouring steps change places, whether or not one depends on the other.
proc program::reordered {steps} {
  set at [below [expr {[llength $steps] - 1}]]
  if {[regexp {\mL\d} [lrange $steps $at $at+1]]} {return $steps}
  lreplace $steps $at $at+1 [lindex $steps $at+1] [lindex $steps $at]
}

# Where each variable lives. Each has a slot, and most have a register too.
proc program::allocation {} {
  variable machine
  set spare [lassign [shuffled $machine(volatile)] first second third]
  set registers [shuffled [concat $spare $machine(saved)]]
  set vectors [lassign [shuffled [lrange $machine(vectors) 2 end]] first_vector second_vector]
  set spills [pick {1000 6 3}]
  set homes {}
  foreach variable {p q a b c d e n} register [lrange $registers 0 7] {
    dict set homes $variable [expr {[one_in $spills] ? "" : $register}]
  }
  foreach variable {f g} register [lrange $vectors 0 1] {dict set homes $variable [expr {[one_in $spills] ? "" : $register}]}
  dict create homes $homes slots [shuffled {p q a b c d e n f g}] scratch [list $first $second $third] \
    scratch_vectors [list $first_vector $second_vector] base [pick {stack frame}] padding [pick {0 0 16}]
}

# The prolog, the epilog, and the addresses of the slots, of the structure and of the argument on the stack.
proc program::x64_frame {saved allocation} {
  dict with allocation {}
  if {$base eq "frame"} {set saved [linsert $saved 0 rbp]}
  set size [expr {96 + $padding + ([llength $saved] % 2 ? 0 : 8)}]
  set depth [expr {$size + 8 * [llength $saved]}]
  set prolog [list {*}[lmap register $saved {string cat "push " $register}] "sub rsp, $size"]
  if {$base eq "frame"} {lappend prolog [format {lea rbp, [rsp+0x%02X]} [expr {$depth - 8}]]}
  foreach name [list {*}$slots LOCAL LOCAL8 incoming] offset [list 0 8 16 24 32 40 48 56 64 72 80 88 [expr {$depth + 8}]] {
    if {$base eq "frame"} {incr offset [expr {8 - $depth}]}
    lappend addresses $name [format {[%s%s0x%02X]} [expr {$base eq "frame" ? "rbp" : "rsp"}] [expr {$offset < 0 ? "-" : "+"}] [expr {abs($offset)}]]
  }
  list $prolog [list "add rsp, $size" {*}[lmap register [lreverse $saved] {string cat "pop " $register}] ret] $addresses
}

proc program::arm64_frame {saved allocation} {
  dict with allocation {}
  set size [format 0x%X [expr {160 + $padding}]]
  set offset [expr {112 + $padding}]
  set saves {}
  foreach {one other} $saved {
    lappend saves [format {%s, [sp, #0x%X]} [expr {$other eq "" ? "r $one" : "p $one, $other"}] $offset]
    incr offset 16
  }
  set offset 8
  foreach name [list {*}$slots LOCAL LOCAL8] {
    lappend addresses $name [format {[%s, #0x%02X]} [expr {$base eq "frame" ? "fp" : "sp"}] [incr offset 8]]
  }
  list [list "stp fp, lr, \[sp, #-$size\]!" {*}[lmap save $saves {string cat st $save}] "mov fp, sp"] \
    [list {*}[lmap save $saves {string cat ld $save}] "ldp fp, lr, \[sp\], #$size" "ret lr"] $addresses
}

# The procedures from here to `compiled` share its `code`, `home` and `address`.
proc program::transfer {kind register place} {
  variable machine
  variable code
  lappend code [format $machine($kind[expr {[is_vector $register] ? "_vector" : ""}]) $register $place]
}

proc program::is_kept_over_calls {variable} {
  variable machine
  variable home
  expr {$home($variable) in $machine(saved)}
}

# Moves each volatile variable to or from its slot.
proc program::transfer_volatile {kind} {
  variable home
  variable address
  foreach variable {p q a b c d e n f g} {
    if {$home($variable) ne "" && ![is_kept_over_calls $variable]} {transfer $kind $home($variable) $address($variable)}
  }
}

# These two are for the time around a call, when the volatile variables are in their slots.
proc program::receive {variable register} {
  variable home
  variable address
  if {[is_kept_over_calls $variable]} {transfer copy $home($variable) $register} else {transfer store $register $address($variable)}
}

proc program::send {variable register} {
  variable home
  variable address
  if {[is_kept_over_calls $variable]} {transfer copy $register $home($variable)} else {transfer load $register $address($variable)}
}

proc program::emit_call {callee variables} {
  variable machine
  variable address
  variable code
  variable callees
  lassign $machine(arguments) first second third
  transfer_volatile store
  if {$callee eq "Touch"} {
    lappend code "lea $first, $address(LOCAL)"
  } else {
    send [dict get $variables B] $first
    send [dict get $variables W] $third
  }
  send [dict get $variables A] $second
  lappend code [format $machine(call) [dict get $callees $callee]]
  receive [dict get $variables W] $machine(result)
  transfer_volatile load
}

# A variable without a register is loaded and stored around its use, and now and then one is used through a copy.
proc program::emit_operation {template variables allocation} {
  variable home
  variable address
  variable code
  dict with allocation {}
  set words [list LOCAL $address(LOCAL) LOCAL8 $address(LOCAL8)]
  set write_backs {}
  dict for {letter variable} $variables {
    set register $home($variable)
    if {$register eq "" || [one_in 12]} {
      set pool [expr {$letter in {F G} ? "scratch_vectors" : "scratch"}]
      if {[llength [set $pool]]} {set $pool [lassign [set $pool] register]}
      set is_spilled [expr {$home($variable) eq ""}]
      if {$letter ne "W"} {transfer {*}[expr {$is_spilled ? [list load $register $address($variable)] : [list copy $register $home($variable)]}]}
      if {$letter in {D W F}} {
        lappend write_backs [expr {$is_spilled ? [list store $register $address($variable)] : [list copy $home($variable) $register]}]
      }
    }
    foreach suffix {{} 1 2 3} name $::names_of($register) {lappend words $letter$suffix $name}
  }
  set lines [lmap line [split [reworded $template $words] ";"] {string trim $line}]
  set branches [regexp {\mL\d} [lindex $lines end]]
  lappend code {*}[lrange $lines 0 end-$branches]
  foreach write_back $write_backs {transfer {*}$write_back}
  if {$branches} {lappend code [lindex $lines end]}
}

# The instructions, and the indexes of the first and the last between the prolog and the epilog.
proc program::compiled {steps allocation} {
  variable machine
  variable arch
  variable home
  variable address
  variable code
  array set home [dict get $allocation homes]
  set saved [lmap register $machine(saved) {expr {$register in [dict get $allocation homes] ? $register : [continue]}}]
  lassign [${arch}_frame $saved $allocation] code epilog addresses
  array set address $addresses
  lappend code L20:

  foreach variable {p q a b c d e} register [lrange $machine(arguments) 0 6] {
    if {$register eq ""} {transfer load [set register $machine(result)] $address(incoming)}
    receive $variable $register
  }
  foreach variable {f g} register [lrange $machine(vectors) 0 1] {receive $variable $register}
  receive n [lindex $machine(arguments) 2]
  transfer_volatile load

  set first [llength $code]
  foreach step $steps {
    lassign $step template variables
    if {[regexp {^(Mix|Touch)} $template callee]} {emit_call $callee $variables} else {emit_operation $template $variables $allocation}
  }
  if {$home(a) eq ""} {transfer load $machine(result) $address(a)} else {transfer copy $machine(result) $home(a)}
  set last [expr {[llength $code] - 1}]
  lappend code L21: {*}$epilog
  if {$arch eq "arm64"} {set code [lmap line $code {regsub {^lea (\w+), \[(.*)\]} $line {add \1, \2}}]}
  list $code $first $last
}
