// The x87 instructions. Their registers are a stack, so one family stands for all of it and for its status, and each
// instruction reads and writes that.
#include "isa/x86/rows.h"

// clang-format off
const Row x86_x87_rows[] = {
  ROW("fld", MOVE, "r", X87_REAL, MODIFIES(X87)),
  ROW("fst fstp", MOVE, "w", X87_REAL, MODIFIES(X87)),
  ROW("fild", MOVE, "r", X87_INTEGER, MODIFIES(X87)),
  ROW("fist fistp fisttp", MOVE, "w", X87_INTEGER, MODIFIES(X87)),
  ROW("fildll", MOVE, "r", 64, MODIFIES(X87)),
  ROW("fistpll fisttpll", MOVE, "w", 64, MODIFIES(X87)),
  ROW("fbld", MOVE, "r", 80, MODIFIES(X87)),
  ROW("fbstp", MOVE, "w", 80, MODIFIES(X87)),
  ROW("fld{1,z,pi,l2e,l2t,lg2,ln2}", MOVE, "-", PRINTED, MODIFIES(X87)),
  ROW("fxch", MOVE, "- m mm", PRINTED, MODIFIES(X87)),
  ROW("fcmov{,n}{b,e,be,u}", MOVE, "r mr", PRINTED, READS(X87 | FLAGS), WRITES(X87)),

  ROW("f{add,sub,subr,mul,div,divr}", ARITHMETIC, "r mr", X87_REAL, MODIFIES(X87)),
  ROW("f{add,sub,subr,mul,div,divr}p", ARITHMETIC, "- m mr", PRINTED, MODIFIES(X87)),
  ROW("fi{add,sub,subr,mul,div,divr}", ARITHMETIC, "r", X87_INTEGER, MODIFIES(X87)),
  ROW("f{abs,chs,sqrt,rndint,scale,xtract,prem,prem1,sin,cos,sincos,ptan,patan,2xm1,yl2x,yl2xp1}", ARITHMETIC, "-",
      PRINTED, MODIFIES(X87)),

  ROW("f{,u}com{,p}", COMPARE, "- r rr", X87_REAL, MODIFIES(X87)),
  ROW("ficom{,p}", COMPARE, "r", X87_INTEGER, MODIFIES(X87)),
  ROW("f{,u}compp ftst fxam", COMPARE, "-", PRINTED, MODIFIES(X87)),
  ROW("f{,u}com{i,ip,pi}", COMPARE, "r rr", PRINTED, READS(X87), WRITES(X87 | FLAGS)),

  ROW("fldcw", MOVE, "r", 16, MODIFIES(X87)),
  ROW("f{,n}st{cw,sw}", MOVE, "w", 16, MODIFIES(X87)),
  ROW("f{ldenv,rstor}{,s,w}", MOVE, "r", PRINTED, MODIFIES(X87)),
  ROW("f{,n}{stenv,save}{,s,w}", MOVE, "w", PRINTED, MODIFIES(X87)),
  ROW("ffree ffreep", OTHER, "w", PRINTED, MODIFIES(X87)),
  ROW("f{,n}{init,clex} fincstp fdecstp fnop fwait", OTHER, "-", PRINTED, MODIFIES(X87)),
  END_OF_ROWS,
};
// clang-format on
