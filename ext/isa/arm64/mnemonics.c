// What each mnemonic does with its operands.
#include "isa/arm64/arm64.h"

#define NONE "- a aa"
#define READ "- r rr rrr rrrr"
#define ASSIGN "- w wr wrr wrrr wrrrr"

static const Mnemonic rows[] = {
    {"bl", CATEGORY_CALL, READ, 0, 0, 0},
    {"blr blra*", CATEGORY_CALL, READ, TRAIT_INDIRECT, 0, 0},
    {"ret reta*", CATEGORY_RETURN, READ, 0, 0, 0},
    {"b", CATEGORY_JUMP, READ, 0, 0, 0},
    {"br braa* brab*", CATEGORY_JUMP, READ, TRAIT_INDIRECT, 0, 0},
    {"b.* beq bne bhs bcs blo bcc bmi bpl bvs bvc bhi bls bge blt bgt ble cbz cbnz tbz tbnz", CATEGORY_BRANCH, READ, 0,
     0, 0},
    {"brk brk_* bkpt udf hlt dcps*", CATEGORY_TRAP, READ, 0, 0, 0},
    {"nop", CATEGORY_PADDING, NONE, 0, 0, 0},
    {"align", CATEGORY_PADDING, NONE, TRAIT_NO_OPERANDS, 0, 0},
    {"dmb dsb isb clrex", CATEGORY_ATOMIC, READ, 0, 0, 0},
    {"ldxr* ldaxr* ldxp ldaxp", CATEGORY_ATOMIC, ASSIGN, 0, 0, 0},
    {"stxr* stlxr* stxp stlxp", CATEGORY_ATOMIC, "wrw wrrw", 0, 0, 0},
    {"cas* swp* ldadd* ldclr* ldset* ldeor* ldsmax* ldsmin* ldumax* ldumin* stadd* stclr* stset* steor*",
     CATEGORY_ATOMIC, "rm mrm", 0, 0, 0},
    {"ldp*", CATEGORY_MOVE, "wwr wwrr", 0, 0, 0},
    {"ld*", CATEGORY_MOVE, ASSIGN, 0, 0, 0},
    {"st*", CATEGORY_MOVE, READ " rrrrr rrrrrr", TRAIT_STORES, 0, 0},
    {"dczva", CATEGORY_MOVE, READ, TRAIT_STORES, 0, 0},
    {"cmp* cmn tst ccmp ccmn fcmp* fccmp* cmeq cmge cmgt cmhi cmhs cmle cmlt cmtst fcm*e fcm*t fcmeq facg* ptest",
     CATEGORY_COMPARE, READ, 0, 0, 0},
    {"mov movz", CATEGORY_MOVE, ASSIGN, TRAIT_STARTS_CONSTANT, 0, 0},
    {"movk", CATEGORY_MOVE, "mr", TRAIT_EXTENDS_CONSTANT, 0, 0},
    {"adr adrp", CATEGORY_MOVE, "wa", TRAIT_NAMES_PLACE, 0, 0},
    {"mov* fmov umov smov mvni dup* ins csel fcsel cset csetm sxt* uxt*", CATEGORY_MOVE, ASSIGN, 0, 0, 0},
    {".*", CATEGORY_OTHER, NULL, 0, 0, 0},
    {"prf* mrs msr yield hint svc wfe wfi sev* bti pac* aut* xpac* dc ic", CATEGORY_OTHER, NONE, 0, 0, 0},
    {"add sub", CATEGORY_ARITHMETIC, ASSIGN, TRAIT_ADDS, 0, 0},
    {"*", CATEGORY_ARITHMETIC, ASSIGN, 0, 0, 0},
};

const Mnemonic *arm64_find_mnemonic(Text printed) {
  return first_row_naming(rows, printed);
}
