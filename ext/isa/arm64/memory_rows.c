// Loads, stores and atomics, but for SVE's. See table.h.
#include "isa/arm64/table.h"

// The last form has the step of a post-index.
#define LOAD "wr wrr"
#define STORE "rw rwr"

#define SIZE "{,b,h}"
#define SIGNED_SIZE "{,b,h,sb,sh,sw}"
#define ORDER "{,a,l,al}"
#define OPERATION "{add,clr,eor,set,smax,smin,umax,umin}"

const Mnemonic arm64_memory_rows[] = {
    {"ldr ldrsw", CATEGORY_MOVE, LOAD, MAY_BE_LITERAL | FORM(MOVES_REGISTER), 0, 0},
    {"ldr{b,h,sb,sh} ld{ur,tr,apur}" SIGNED_SIZE " ld{ar,apr,lar}" SIZE, CATEGORY_MOVE, LOAD, FORM(MOVES_REGISTER), 0,
     0},
    {"st{r,ur,tr,lr,lur,llr}" SIZE, CATEGORY_MOVE, STORE, FORM(MOVES_REGISTER), 0, 0},
    {"ldp ldpsw ldnp ldiapp", CATEGORY_MOVE, "wwr wwrr", FORM(MOVES_PAIR), 0, 0},
    {"stp stnp stilp stgp", CATEGORY_MOVE, "rrw rrwr", FORM(MOVES_PAIR), 0, 0},
    {"ldraa ldrab", CATEGORY_MOVE, "wr", FORM(MOVES_64), 0, 0},
    {"ld{1,2,3,4} ldap1", CATEGORY_MOVE, LOAD, FORM(MOVES_LIST), 0, 0},
    {"ld{1,2,3,4}r", CATEGORY_MOVE, LOAD, FORM(MOVES_ELEMENTS), 0, 0},
    {"st{1,2,3,4} stl1", CATEGORY_MOVE, STORE, FORM(MOVES_LIST), 0, 0},
    {"prfm prfum", CATEGORY_OTHER, "ra", MAY_BE_LITERAL | FORM(MOVES_UNTOLD), 0, 0},
    {"rprfm", CATEGORY_OTHER, "rra", FORM(MOVES_UNTOLD), 0, 0},
    {"dczva", CATEGORY_MOVE, "w", FORM(ZEROES_LINE), 0, 0}, // RyuJIT's `dc zva`

    {"dmb dsb isb clrex", CATEGORY_ATOMIC, "- r", 0, 0, 0},
    {"ld{,a}xr" SIZE, CATEGORY_ATOMIC, "wr", FORM(MOVES_REGISTER), 0, 0},
    {"ld{,a}xp", CATEGORY_ATOMIC, "wwr", FORM(MOVES_PAIR), 0, 0},
    {"st{,l}xr" SIZE, CATEGORY_ATOMIC, "wrw", FORM(MOVES_REGISTER), 0, 0},
    {"st{,l}xp", CATEGORY_ATOMIC, "wrrw", FORM(MOVES_PAIR), 0, 0},
    {"cas" ORDER SIZE, CATEGORY_ATOMIC, "mrm", FORM(MOVES_REGISTER), 0, 0},
    {"casp" ORDER, CATEGORY_ATOMIC, "mmrrm", FORM(MOVES_PAIR), 0, 0},
    {"swp" ORDER SIZE " ld" OPERATION ORDER SIZE, CATEGORY_ATOMIC, "rwm", FORM(MOVES_REGISTER), 0, 0},
    {"st" OPERATION "{,l}" SIZE, CATEGORY_ATOMIC, "rm", FORM(MOVES_REGISTER), 0, 0},
    {"{swp,ldclr,ldset}p" ORDER, CATEGORY_ATOMIC, "mmm", FORM(MOVES_PAIR), 0, 0},

    // Memory tags.
    {"ldg", CATEGORY_MOVE, "mr", FORM(MOVES_UNTOLD), 0, 0},
    {"ldgm", CATEGORY_MOVE, "wr", FORM(MOVES_UNTOLD), 0, 0},
    {"st{,z}{g,2g,gm}", CATEGORY_MOVE, STORE, FORM(MOVES_UNTOLD), 0, 0},
    {0},
};
