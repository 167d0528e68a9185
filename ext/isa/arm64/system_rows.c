// Hints, system instructions, and what guards pointers. See table.h.
#include "isa/arm64/table.h"

const Mnemonic arm64_system_rows[] = {
    {"yield wfe wfi sev sevl csdb esb sb ssbb pssbb dgh dfb cl{r,ear}bhb", CATEGORY_OTHER, "-", 0, 0, 0},
    {"bti", CATEGORY_OTHER, "- r", 0, 0, 0},
    {"svc hvc smc wfet wfit psb tsb gcsb", CATEGORY_OTHER, "r", 0, 0, 0},
    {"hint", CATEGORY_OTHER, "r", FORM(HINTS), 0, 0},
    {"chkfeat", CATEGORY_OTHER, "m", 0, 0, 0},
    {"mrs msr", CATEGORY_OTHER, "wr", FORM(MOVES_SYSTEM_REGISTER), 0, 0},
    {"dc", CATEGORY_OTHER, "rr", FORM(CLEANS_CACHE), 0, 0},
    {"ic at tlbi cfp cpp dvp cosp", CATEGORY_OTHER, "r rr", 0, 0, 0},
    {"sys", CATEGORY_OTHER, "rrrr rrrrr", 0, 0, 0},
    {"sysl", CATEGORY_OTHER, "wrrrr", 0, 0, 0},
    {"eret drps", CATEGORY_RETURN, "-", 0, 0, FLAGS},
    {"ereta{a,b}", CATEGORY_RETURN, "-", 0, SP, FLAGS},

    // These keep some of the flags.
    {"cfinv axflag xaflag", CATEGORY_ARITHMETIC, "-", 0, FLAGS, FLAGS},
    {"setf{8,16}", CATEGORY_ARITHMETIC, "r", 0, FLAGS, FLAGS},
    {"rmif", CATEGORY_ARITHMETIC, "rrr", 0, FLAGS, FLAGS},

    // Pointer authentication.
    {"paci{a,b}sp", CATEGORY_OTHER, "-", 0, X30 | SP, X30},
    {"auti{a,b}sp", CATEGORY_OTHER, "-", TRAIT_ENDS_FRAME, X30 | SP, X30},
    {"paci{a,b}z xpaclri", CATEGORY_OTHER, "-", 0, X30, X30},
    {"auti{a,b}z", CATEGORY_OTHER, "-", TRAIT_ENDS_FRAME, X30, X30},
    {"{pac,aut}i{a,b}1716", CATEGORY_OTHER, "-", 0, X16 | X17, X17},
    {"{pac,aut}{i,d}{a,b}", CATEGORY_OTHER, "mr", 0, 0, 0},
    {"{pac,aut}{i,d}z{a,b} xpac{i,d}", CATEGORY_OTHER, "m", 0, 0, 0},
    {"pacga", CATEGORY_OTHER, "wrr", 0, 0, 0},

    // Arithmetic on pointers with tags.
    {"irg", CATEGORY_ARITHMETIC, "wr wrr", 0, 0, 0},
    {"gmi subp {add,sub}{g,pt} {madd,msub}pt", CATEGORY_ARITHMETIC, BINARY, 0, 0, 0},
    {"subps", CATEGORY_ARITHMETIC, "wrr", 0, 0, FLAGS},
    {"cmpp", CATEGORY_COMPARE, "rr", 0, 0, FLAGS},
    {0},
};
