// The mnemonics that only SVE and SVE2 have. See table.h.
#include "isa/arm64/table.h"

#define SIZE "{b,h,w,d}"
#define SIGNED_SIZE "{b,h,w,d,sb,sh,sw}"

// With a t, what narrows fills the odd elements and keeps the even.
#define NARROWING_UNARY "{sqxtn,sqxtun,uqxtn,fcvtn}"

const Mnemonic arm64_sve_rows[] = {
    // Memory, with gathers and scatters.
    {"ld{,nt}1" SIGNED_SIZE " ld{2,3,4}" SIZE " ld{1,2,3,4}q", CATEGORY_MOVE, "wrr", FORM(MOVES_UNTOLD), 0, 0},
    {"ld{ff,nf}1" SIGNED_SIZE, CATEGORY_MOVE, "wrr", FORM(MOVES_UNTOLD), FFR, FFR},
    {"ld1r{,s}{b,h,w}", CATEGORY_MOVE, "wrr", FORM(MOVES_REGISTER), 0, 0},
    {"ld1rd", CATEGORY_MOVE, "wrr", FORM(MOVES_64), 0, 0},
    {"ld1rq" SIZE, CATEGORY_MOVE, "wrr", FORM(MOVES_128), 0, 0},
    {"ld1ro" SIZE, CATEGORY_MOVE, "wrr", FORM(MOVES_256), 0, 0},
    {"st{1,2,3,4,nt1}" SIZE " st{1,2,3,4}q", CATEGORY_MOVE, "rrw", FORM(MOVES_UNTOLD), 0, 0},
    {"prf" SIZE, CATEGORY_OTHER, "rra", FORM(MOVES_UNTOLD), 0, 0},

    // Predicates.
    {"ptrue pfalse", CATEGORY_ARITHMETIC, "w wr", 0, 0, 0},
    {"ptrues", CATEGORY_ARITHMETIC, "w wr", 0, 0, FLAGS},
    {"punpk{hi,lo} pext brka brkb", CATEGORY_ARITHMETIC, UNARY, 0, 0, 0},
    {"nand nor brkn brkp{a,b} psel", CATEGORY_ARITHMETIC, BINARY, 0, 0, 0},
    {"movs", CATEGORY_MOVE, UNARY, 0, 0, FLAGS},
    {"while{ge,gt,hi,hs,le,lo,ls,lt,rw,wr} {not,eor,orr,orn,nand,nor}s brk{a,b,n,pa,pb}s pfirst pnext",
     CATEGORY_ARITHMETIC, BINARY, 0, 0, FLAGS},
    {"setffr", CATEGORY_OTHER, "-", 0, 0, FFR},
    {"wrffr", CATEGORY_MOVE, "r", 0, 0, FFR},
    {"rdffr", CATEGORY_MOVE, "w wr", 0, FFR, 0},
    {"rdffrs", CATEGORY_MOVE, "wr", 0, FFR, FLAGS},

    // Of the comparisons, those of floating point leave the flags alone.
    {"cmp{eq,ne,ge,gt,le,lt,hs,hi,ls,lo} match nmatch", CATEGORY_COMPARE, "wrrr", 0, 0, FLAGS},
    {"fcm{ne,uo} fac{le,lt}", CATEGORY_COMPARE, "wrrr", 0, 0, 0},
    {"ptest", CATEGORY_COMPARE, "rr", 0, 0, FLAGS},
    {"cterm{eq,ne}", CATEGORY_COMPARE, "rr", 0, FLAGS, FLAGS}, // reads C, and keeps it and Z

    // Counting elements. A pattern is optional, and `sqincb x0, w0` names its register at two widths.
    {"cnt" SIZE, CATEGORY_ARITHMETIC, "w wr", 0, 0, 0},
    {"{,sq,uq}{inc,dec}{b,h,w,d,p}", CATEGORY_ARITHMETIC, "m mr mrr", 0, 0, 0},
    {"rd{,s}vl", CATEGORY_ARITHMETIC, "wr", 0, 0, 0},
    {"add{,s}{vl,pl} cntp index", CATEGORY_ARITHMETIC, "wrr", 0, 0, 0},

    // The destination is replaced, but for what a predicate keeps.
    {"movprfx cpy fcpy fdup dupm dupq pmov", CATEGORY_MOVE, UNARY, 0, 0, 0},
    {"cnot rev{b,h,w,d} {s,u}unpk{hi,lo} compact last{a,b} fexpa flogb fcvt{x,lt} {f,bf}{1,2}cvt{,lt} {sq,uq}cvtn "
     "sqcvtun "
     "{s,u,f}addv {and,or,eor}v {add,and,or,eor,smax,smin,umax,umin,fadd}qv f{max,min}{,nm}qv " NARROWING_UNARY "b",
     CATEGORY_ARITHMETIC, UNARY, 0, 0, 0},
    {"sel splice clast{a,b} extq tblq {zip,uzp}q{1,2} hist{cnt,seg} bdep bext bgrp bsl{1,2}n nbsl asrd {asr,lsl,lsr}r "
     "{,f,sh,uh,sq,uq}subr {s,u,f}divr {s,u}{q,r,qr}shlr cadd sqcadd fadda ftmad ftsmul ftssel "
     "bf{add,sub,mul} bf{max,min}{,nm} {s,u}{abdl,addl,addw,subl,subw,mull,shll}{b,t} {p,sqd}mull{b,t} saddlbt "
     "ssubl{bt,tb} " NARROWING_BINARY "b",
     CATEGORY_ARITHMETIC, BINARY, 0, 0, 0},

    // The destination is added to, or partly kept.
    {"insr {fcvtx,bfcvt}nt " NARROWING_UNARY "t", CATEGORY_ARITHMETIC, UPDATE_BY_ONE, 0, 0, 0},
    {"{,f,fn}{mad,msb} {fn,bf}{mla,mls} madpt mlapt fmmla {s,u,sqd}{mlal,mlsl}{b,t} sqdml{a,s}lbt {f,bf}mlsl{b,t} "
     "{s,u}abal{b,t} {adcl,sbcl}{b,t} eor{bt,tb} {s,u,f,bf}clamp cdot cmla sqrdcmlah tbxq " NARROWING_BINARY "t",
     CATEGORY_ARITHMETIC, UPDATE_BY_TWO, 0, 0, 0},
    {0},
};
