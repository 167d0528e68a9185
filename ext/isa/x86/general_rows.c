// The instructions on general registers, the commonest first. A form with one operand more than usual is APX's, with a
// new destination.
#include "isa/x86/rows.h"

#define SIGNED_OR_NOT "o,no,b,c,nae,ae,nb,nc,e,z,ne,nz,be,na,a,nbe,s,ns,l,nge,ge,nl,le,ng,g,nle"
#define CONDITION "{" SIGNED_OR_NOT ",p,pe,np,po}"
#define SOURCE_CONDITION "{" SIGNED_OR_NOT ",t,f}"
#define PUSHES TRAITS(TRAIT_STORES | TRAIT_USES_STACK)
#define POPS TRAITS(TRAIT_LOADS | TRAIT_USES_STACK)

// clang-format off
const Row x86_general_rows[] = {
  // AT&T's `mov` of 64 bits is spelt as SSE's.
  ROW("movq", MOVE, "wr", 64, SCALAR),
  ROW("mov movabs movbe movdiri movrs", MOVE, "wr", SIZED),
  ROW("lea", ARITHMETIC, "wa", SIZED),
  ROW("call", CALL, "r", POINTER, MODIFIES(SP)),
  ROW("ret retn", RETURN, "- r", POINTER, MODIFIES(SP)),
  ROW("jmp jmpabs tail.jmp rex.jmp", JUMP, "r", POINTER),
  ROW("j" CONDITION, BRANCH, "r", PRINTED, READS(FLAGS)),
  ROW("cmp test bt", COMPARE, "rr", SIZED, WRITES(FLAGS)),
  ROW("add sub", ARITHMETIC, "mr wrr", SIZED, WRITES(FLAGS), TRAITS(TRAIT_ADDS)),
  ROW("and or xor", ARITHMETIC, "mr wrr", SIZED, WRITES(FLAGS)),
  ROW("push pushp", STACK, "r", POINTER, MODIFIES(SP), PUSHES),
  ROW("pop popp", STACK, "w", POINTER, MODIFIES(SP), POPS),
  ROW("nop", PADDING, "- a aa", SIZED),
  ROW("align", PADDING, "-", PRINTED, TRAITS(TRAIT_NO_OPERANDS)),
  ROW("int3 int1 icebp ud2 ud2a hlt", TRAP, "-", PRINTED),

  // Moves
  ROW("movzx movsx", MOVE, "wr", SUFFIXED),
  ROW("mov{z,s}b{w,l,q}", MOVE, "wr", 8),
  ROW("mov{z,s}w{w,l,q}", MOVE, "wr", 16),
  ROW("movsxd movslq", MOVE, "wr", 32),
  ROW("set{,zu}" CONDITION, MOVE, "w", 8, READS(FLAGS)),
  ROW("cmov" CONDITION, MOVE, "mr wrr", SIZED, READS(FLAGS)),
  ROW("cfcmov" CONDITION, MOVE, "wr wrr", SIZED, READS(FLAGS)), // clears a register that it does not move to
  ROW("cbw cwde cdqe cbtw cwtl cltq", MOVE, "-", PRINTED, MODIFIES(AX)),
  ROW("cwd cdq cqo cwtd cltd cqto", MOVE, "-", PRINTED, READS(AX), WRITES(DX)),
  ROW("xchg", MOVE, "mm", SIZED, .quirk = EXCHANGE),

  // Arithmetic
  ROW("inc dec neg", ARITHMETIC, "m wr", SIZED, WRITES(FLAGS)),
  ROW("not", ARITHMETIC, "m wr", SIZED),
  ROW("adc sbb adcx adox", ARITHMETIC, "mr wrr", SIZED, MODIFIES(FLAGS)),
  ROW("shl shr sal sar rol ror", ARITHMETIC, "m mr wrr", SIZED, WRITES(FLAGS), .quirk = SHIFT),
  ROW("rcl rcr", ARITHMETIC, "m mr wrr", SIZED, MODIFIES(FLAGS), .quirk = SHIFT),
  ROW("shld shrd", ARITHMETIC, "mrr wrrr", SIZED, WRITES(FLAGS)),
  ROW("imul", ARITHMETIC, "r mr wrr", SIZED, WRITES(FLAGS), .quirk = WIDENING),
  ROW("imulzu", ARITHMETIC, "wrr", SIZED, WRITES(FLAGS)),
  ROW("mul", ARITHMETIC, "r", SIZED, WRITES(FLAGS), .quirk = WIDENING),
  ROW("div idiv", ARITHMETIC, "r mr", SIZED, WRITES(FLAGS), .quirk = DIVIDING), // old binutils name the dividend
  ROW("mulx", ARITHMETIC, "wwr", SIZED, READS(DX)),
  ROW("bswap", ARITHMETIC, "m", SIZED),
  ROW("crc32", ARITHMETIC, "mr", SUFFIXED),

  // Bits
  ROW("bts btr btc", ARITHMETIC, "mr", SIZED, WRITES(FLAGS)),
  ROW("bsf bsr", ARITHMETIC, "mr", SIZED, WRITES(FLAGS)), // a source of zero leaves the destination as it is
  ROW("lzcnt tzcnt popcnt blsi blsr blsmsk", ARITHMETIC, "wr", SIZED, WRITES(FLAGS)),
  ROW("andn bextr bzhi", ARITHMETIC, "wrr", SIZED, WRITES(FLAGS)),
  ROW("pdep pext rorx sarx shlx shrx", ARITHMETIC, "wrr", SIZED),
  ROW("c{cmp,test}" SOURCE_CONDITION, COMPARE, "rr", SIZED, MODIFIES(FLAGS)),

  // Atomics
  ROW("lock", ATOMIC, "-", PRINTED, TRAITS(TRAIT_PREFIX)),
  ROW("xadd", ATOMIC, "mm", SIZED, WRITES(FLAGS)),
  ROW("cmpxchg", ATOMIC, "mr", SIZED, READS(AX), WRITES(AX | FLAGS)),
  ROW("cmpxchg8b", ATOMIC, "m", 64, READS(AX | DX | BX | CX), WRITES(AX | DX | FLAGS)),
  ROW("cmpxchg16b", ATOMIC, "m", 128, READS(AX | DX | BX | CX), WRITES(AX | DX | FLAGS)),
  ROW("a{add,and,or,xor}", ATOMIC, "mr", SIZED),
  ROW("cmp" CONDITION "xadd", ATOMIC, "mmr", SIZED, WRITES(FLAGS)),

  // The stack
  ROW("push2 push2p", STACK, "rr", PRINTED, MODIFIES(SP), PUSHES),
  ROW("pop2 pop2p", STACK, "ww", PRINTED, MODIFIES(SP), POPS),
  ROW("pushf pushfd", STACK, "-", POINTER, READS(SP | FLAGS), WRITES(SP), PUSHES),
  ROW("popf popfd", STACK, "-", POINTER, READS(SP), WRITES(SP | FLAGS), POPS),
  ROW("pusha pushad", STACK, "-", POINTER, READS(AX | CX | DX | BX | SP | BP | SI | DI), WRITES(SP), PUSHES),
  ROW("popa popad", STACK, "-", POINTER, READS(SP), WRITES(AX | CX | DX | BX | SP | BP | SI | DI), POPS),
  ROW("enter", STACK, "rr", POINTER, MODIFIES(SP | BP), PUSHES, .quirk = UNREVERSED),
  ROW("leave", STACK, "-", POINTER, MODIFIES(SP | BP), POPS),

  // Strings, with any of their operands spelt out. `movsd` and `cmpsd` are among SSE's rows.
  ROW("movs", MOVE, "- wr", SIZED, READS(SI | DI | FLAGS), WRITES(SI | DI), TRAITS(TRAIT_LOADS | TRAIT_STORES),
      .quirk = STRING),
  ROW("stos stosd", MOVE, "- w wr", SIZED, READS(AX | DI | FLAGS), WRITES(DI), TRAITS(TRAIT_STORES), .quirk = STRING),
  ROW("lods lodsd", MOVE, "- r wr", SIZED, READS(SI | FLAGS), WRITES(AX | SI), TRAITS(TRAIT_LOADS), .quirk = STRING),
  ROW("cmps", COMPARE, "- rr", SIZED, MODIFIES(SI | DI | FLAGS), TRAITS(TRAIT_LOADS), .quirk = STRING),
  ROW("scas scasd", COMPARE, "- r rr", SIZED, READS(AX | DI | FLAGS), WRITES(DI | FLAGS), TRAITS(TRAIT_LOADS),
      .quirk = STRING),
  ROW("ins insd", OTHER, "- wr", SUFFIXED, READS(DX | DI | FLAGS), WRITES(DI), TRAITS(TRAIT_STORES), .quirk = STRING),
  ROW("outs outsd", OTHER, "- rr", SUFFIXED, READS(DX | SI | FLAGS), WRITES(SI), TRAITS(TRAIT_LOADS), .quirk = STRING),

  // Rarer branches and traps
  ROW("j{,e,r}cxz", BRANCH, "r", PRINTED, READS(CX)),
  ROW("loop", BRANCH, "r", POINTER, MODIFIES(CX)),
  ROW("loop{e,z,ne,nz}", BRANCH, "r", POINTER, READS(CX | FLAGS), WRITES(CX)),
  ROW("int", TRAP, "r", PRINTED),
  ROW("ud0 ud1 ud2b", TRAP, "- rr", SIZED),

  // Flags
  ROW("clc stc cld std", OTHER, "-", PRINTED, WRITES(FLAGS)),
  ROW("cmc", OTHER, "-", PRINTED, MODIFIES(FLAGS)),
  ROW("lahf", OTHER, "-", PRINTED, READS(FLAGS), WRITES(AX)),
  ROW("sahf", OTHER, "-", PRINTED, READS(AX), WRITES(FLAGS)),

  // The processor and the system. `data16` is a prefix that RyuJIT gives a line.
  ROW("pause serialize endbr32 endbr64 data16 cli sti clac stac swapgs xend", OTHER, "-", PRINTED),
  ROW("prefetch{,w,wt1,it0,it1} clflush clflushopt clwb cldemote", OTHER, "a", PRINTED),
  ROW("cpuid", OTHER, "-", PRINTED, READS(AX | CX), WRITES(AX | BX | CX | DX)),
  ROW("rdtsc", OTHER, "-", PRINTED, WRITES(AX | DX)),
  ROW("rdtscp", OTHER, "-", PRINTED, WRITES(AX | CX | DX)),
  ROW("rdpmc rdmsr rdpkru xgetbv", OTHER, "-", PRINTED, READS(CX), WRITES(AX | DX)),
  ROW("wrmsr wrpkru xsetbv", OTHER, "-", PRINTED, READS(AX | CX | DX)),
  ROW("rdrand rdseed", OTHER, "w", SIZED, WRITES(FLAGS)),
  ROW("rdpid rdfsbase rdgsbase", OTHER, "w", SIZED),
  ROW("rdsspd rdsspq", OTHER, "m", PRINTED), // does nothing without a shadow stack
  ROW("wrfsbase wrgsbase umonitor", OTHER, "r", SIZED),
  ROW("tpause umwait", OTHER, "r rrr", PRINTED, READS(AX | DX), WRITES(FLAGS)),
  ROW("xtest", OTHER, "-", PRINTED, WRITES(FLAGS)),
  ROW("syscall", OTHER, "-", PRINTED, READS(FLAGS), WRITES(CX | R11 | FLAGS)),
  ROW("in", OTHER, "wr", SIZED),
  ROW("out", OTHER, "rr", SIZED),
  END_OF_ROWS,
};
// clang-format on
