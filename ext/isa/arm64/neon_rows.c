// Floating point, NEON and cryptography. See table.h.
#include "isa/arm64/table.h"

// With a 2, what narrows fills the upper half of the destination and keeps the lower.
#define NARROWING_UNARY "{xtn,sqxtn,sqxtun,uqxtn,fcvtn,fcvtxn,bfcvtn}"

const Mnemonic arm64_neon_rows[] = {
    {"fmov", CATEGORY_MOVE, UNARY, 0, 0, 0},
    {"movi mvni dup ins {s,u}mov {s,u}xtl{,2}", CATEGORY_MOVE, "wr", 0, 0, 0},
    {"fcmp fcmpe", CATEGORY_COMPARE, "rr", 0, 0, FLAGS},
    {"cm{eq,ge,gt,hi,hs,le,lt,tst} fcm{eq,ge,gt,le,lt} fac{ge,gt}", CATEGORY_COMPARE, BINARY, 0, 0, 0},

    // Floating point.
    {"f{abs,neg,sqrt,recpe,recpx,rsqrte} frint{a,i,m,n,p,x,z} frint{32,64}{x,z} fcvt bfcvt fcvt{a,m,n,p,z}{s,u} "
     "{s,u}cvtf fcvtl{,2} {f,bf}{1,2}cvtl{,2} f{max,min}{,nm}v",
     CATEGORY_ARITHMETIC, UNARY, 0, 0, 0},
    {"f{add,sub,mul,mulx,nmul,div,abd,recps,rsqrts,scale,amax,amin} f{max,min}{,nm}", CATEGORY_ARITHMETIC, BINARY, 0, 0,
     0},
    {"f{,n}{madd,msub}", CATEGORY_ARITHMETIC, "wrrr", 0, 0, 0},
    {"fcadd", CATEGORY_ARITHMETIC, "wrrr wrrrr", 0, 0, 0},
    {"fjcvtzs", CATEGORY_ARITHMETIC, "wr", 0, 0, FLAGS},

    // The destination is replaced.
    {"not sqabs sqneg urecpe ursqrte addv {s,u}{addlp,addlv,maxv,minv} " NARROWING_UNARY, CATEGORY_ARITHMETIC, UNARY, 0,
     0, 0},
    {"addp faddp f{max,min}{,nm}p", CATEGORY_ARITHMETIC, "wr " BINARY, 0, 0, 0},
    {"{s,u}{abd,hadd,rhadd,hsub,qadd,qsub,maxp,minp} {s,u}{abdl,addl,addw,subl,subw}{,2} {s,u}mull2 pmul pmull{,2} "
     "sq{,r}dmulh sqdmull{,2} shl sqshlu {s,u}{,r}{shl,shr} {s,u}q{,r}shl {,s,u}shll{,2} {zip,uzp,trn}{1,2} tbl ext "
     "luti{2,4} " NARROWING_BINARY,
     CATEGORY_ARITHMETIC, BINARY, 0, 0, 0},

    // The destination is added to, or partly kept.
    {"{s,u}adalp " NARROWING_UNARY "2", CATEGORY_ARITHMETIC, UPDATE_BY_ONE, 0, 0, 0},
    {"suqadd usqadd", CATEGORY_ARITHMETIC, "mr wrrr", 0, 0, 0},
    {"{,f}{mla,mls} {s,u,f,sqd}{mlal,mlsl}{,2} sqrdml{a,s}h {s,u}aba {s,u}abal{,2} {s,u}{,r}sra {s,u,us,su,f,bf}dot "
     "{s,u,us,bf}mmla {f,bf}mlal{b,t} fmlall{b,t}{b,t} sli sri bit bif tbx " NARROWING_BINARY "2",
     CATEGORY_ARITHMETIC, UPDATE_BY_TWO, 0, 0, 0},
    {"bsl", CATEGORY_ARITHMETIC, "mrr wrrr", 0, 0, 0},
    {"fcmla", CATEGORY_ARITHMETIC, "mrrr mrrrr", 0, 0, 0},

    // Cryptography.
    {"aesmc aesimc sha1h", CATEGORY_ARITHMETIC, "wr", 0, 0, 0},
    {"rax1 sm4ekey", CATEGORY_ARITHMETIC, "wrr", 0, 0, 0},
    {"eor3 bcax xar sm3ss1", CATEGORY_ARITHMETIC, "wrrr", 0, 0, 0},
    {"aese aesd sm4e", CATEGORY_ARITHMETIC, "mr wrr", 0, 0, 0},
    {"sha1su1 sha{256,512}su0", CATEGORY_ARITHMETIC, "mr", 0, 0, 0},
    {"sha1{c,m,p,su0} sha{256,512}{h,h2,su1} sm3partw{1,2} sm3tt{1,2}{a,b}", CATEGORY_ARITHMETIC, "mrr", 0, 0, 0},
    {0},
};
