// The flow of control and integer arithmetic, the most frequent first. See table.h.
#include "isa/arm64/table.h"

#define CONDITION "{eq,ne,hs,cs,lo,cc,mi,pl,vs,vc,hi,ls,ge,lt,gt,le}"

const Mnemonic arm64_base_rows[] = {
    {"mov", CATEGORY_MOVE, UNARY, TRAIT_STARTS_CONSTANT, 0, 0},
    {"movz", CATEGORY_MOVE, "wr", TRAIT_STARTS_CONSTANT, 0, 0},
    {"movk", CATEGORY_MOVE, "mr", TRAIT_EXTENDS_CONSTANT, 0, 0},
    {"movn", CATEGORY_MOVE, "wr", 0, 0, 0},
    {"add sub", CATEGORY_ARITHMETIC, BINARY, TRAIT_ADDS, 0, 0},
    {"cmp cmn tst", CATEGORY_COMPARE, "rr", 0, 0, FLAGS},
    {"adr adrp", CATEGORY_MOVE, "wa", TRAIT_NAMES_PLACE | MAY_BE_LITERAL | FORM(MOVES_UNTOLD), 0, 0},

    {"bl", CATEGORY_CALL, "r", 0, 0, X30},
    {"blr blra{a,b}z", CATEGORY_CALL, "r", TRAIT_INDIRECT, 0, X30},
    {"blra{a,b}", CATEGORY_CALL, "rr", TRAIT_INDIRECT, 0, X30},
    {"ret", CATEGORY_RETURN, "r", FORM(RETURNS), 0, 0},
    {"reta{a,b}", CATEGORY_RETURN, "-", 0, X30 | SP, 0},
    {"b", CATEGORY_JUMP, "r", 0, 0, 0},
    {"br bra{a,b}z", CATEGORY_JUMP, "r", TRAIT_INDIRECT, 0, 0},
    {"bra{a,b}", CATEGORY_JUMP, "rr", TRAIT_INDIRECT, 0, 0},
    // RyuJIT leaves out the dot. SVE has names of its own for the conditions.
    {"b{,.,c.}" CONDITION " b{,c}.{al,nv} b.{none,any,nlast,last,first,nfrst,pmore,plast,tcont,tstop}", CATEGORY_BRANCH,
     "r", 0, FLAGS, 0},
    {"cbz cbnz", CATEGORY_BRANCH, "rr", 0, 0, 0},
    {"tbz tbnz cb{,b,h}{eq,ne,hs,lo,hi,ls,ge,lt,gt,le}", CATEGORY_BRANCH, "rrr", 0, 0, 0},
    {"brk{,_unix,_windows} bkpt udf hlt dcps{1,2,3}", CATEGORY_TRAP, "- r", 0, 0, 0},
    {"nop", CATEGORY_PADDING, "-", 0, 0, 0},
    // Data amid HotSpot's code, as formats/hotspot/hex_arm64.c prints it.
    {".addr", CATEGORY_OTHER, "r", TRAIT_NAMES_PLACE, 0, 0},
    {".addr.hi", CATEGORY_OTHER, "-", 0, 0, 0},
    {".word", CATEGORY_OTHER, "r", 0, 0, 0},
    {"align", CATEGORY_PADDING, "-", TRAIT_NO_OPERANDS, 0, 0},

    {"sxt{b,h,w} uxt{b,h,w}", CATEGORY_MOVE, UNARY, 0, 0, 0},
    {"neg mvn abs cls clz ctz cnt rbit rev{,16,32,64}", CATEGORY_ARITHMETIC, UNARY, 0, 0, 0},
    {"and eor eon orn lsl{,v} lsr{,v} asr{,v} ror{,v} mul mneg {s,u}{div,mulh,mull,mnegl,max,min} crc32{,c}{b,h,w,x}",
     CATEGORY_ARITHMETIC, BINARY, 0, 0, 0},
    {"orr bic", CATEGORY_ARITHMETIC, "mr " BINARY, 0, 0, 0}, // `orr v0.4s, #1`
    {"madd msub {s,u}{maddl,msubl,bfm,bfiz,bfx} extr", CATEGORY_ARITHMETIC, "wrrr", 0, 0, 0},
    {"bfm bfi bfxil", CATEGORY_ARITHMETIC, "mrrr", 0, 0, 0},
    {"bfc", CATEGORY_ARITHMETIC, "mrr", 0, 0, 0},

    {"adds subs ands bics", CATEGORY_ARITHMETIC, BINARY, 0, 0, FLAGS},
    {"negs", CATEGORY_ARITHMETIC, "wr", 0, 0, FLAGS},
    {"csel fcsel", CATEGORY_MOVE, "wrrr", 0, FLAGS, 0},
    {"cset csetm", CATEGORY_MOVE, "wr", 0, FLAGS, 0},
    {"csinc csinv csneg", CATEGORY_ARITHMETIC, "wrrr", 0, FLAGS, 0},
    {"cinc cinv cneg adc sbc", CATEGORY_ARITHMETIC, "wrr", 0, FLAGS, 0},
    {"ngc", CATEGORY_ARITHMETIC, "wr", 0, FLAGS, 0},
    {"adcs sbcs", CATEGORY_ARITHMETIC, "wrr", 0, FLAGS, FLAGS},
    {"ngcs", CATEGORY_ARITHMETIC, "wr", 0, FLAGS, FLAGS},
    {"ccmp ccmn fccmp fccmpe", CATEGORY_COMPARE, "rrrr", FORM(COMPARES_IF), FLAGS, FLAGS},
    {0},
};
