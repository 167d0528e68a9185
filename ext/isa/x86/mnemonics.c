// What each mnemonic does with its operands.
#include "isa/x86/x86.h"

#define NONE "- a aa"
#define READ "- r rr rrr rrrr"
#define ASSIGN "- w wr wrr wrrr wrrrr"
#define MODIFY "m mr mrr"

static const Mnemonic rows[] = {
    {"call", CATEGORY_CALL, READ, 0, 0, 0},
    {"ret iret* sysret*", CATEGORY_RETURN, READ, 0, 0, 0},
    {"jmp jmpabs tail.jmp rex.jmp", CATEGORY_JUMP, READ, 0, 0, 0},
    {"jirl jalr jal", CATEGORY_OTHER, NULL, 0, 0, 0},
    {"j* loop*", CATEGORY_BRANCH, "r", 0, 0, 0},
    {"int3 int ud1* ud2* hlt", CATEGORY_TRAP, READ, 0, 0, 0},
    {"nop", CATEGORY_PADDING, NONE, 0, 0, 0},
    {"align", CATEGORY_PADDING, NONE, TRAIT_NO_OPERANDS, 0, 0},
    {"popcnt", CATEGORY_ARITHMETIC, ASSIGN, 0, 0, 0},
    {"push* enter", CATEGORY_STACK, READ, TRAIT_STORES | TRAIT_USES_STACK, 0, 0},
    {"pop* leave", CATEGORY_STACK, ASSIGN, TRAIT_LOADS | TRAIT_USES_STACK, 0, 0},
    {"lock", CATEGORY_ATOMIC, NONE, TRAIT_PREFIX, 0, 0},
    {"mfence lfence sfence vmfence vlfence vsfence", CATEGORY_ATOMIC, NONE, 0, 0, 0},
    {"cmpxchg* xadd", CATEGORY_ATOMIC, "m mm", 0, 0, 0},
    {"xchg", CATEGORY_MOVE, "mm", 0, 0, 0},
    {"lea", CATEGORY_ARITHMETIC, "wa", 0, 0, 0},
    {"prefetch* vprefetch* clflush*", CATEGORY_OTHER, NONE, 0, 0, 0},
    {"stos* maskmov* vmaskmovdqu", CATEGORY_MOVE, ASSIGN, TRAIT_STORES, 0, 0},
    {"movs movsb movsw movsl movsq", CATEGORY_MOVE, ASSIGN, TRAIT_LOADS | TRAIT_STORES, 0, 0},
    {"lods*", CATEGORY_MOVE, ASSIGN, TRAIT_LOADS, 0, 0},
    {"cmps cmpsb cmpsw cmpsl cmpsq scas*", CATEGORY_COMPARE, READ, TRAIT_LOADS, 0, 0},
    {"cmp test bt ccmp* ctest* kortest* ktest*", CATEGORY_COMPARE, READ, 0, 0, 0},
    {"*comis* cmp*ss cmp*sd vcmp*ss vcmp*sd", CATEGORY_COMPARE, READ, TRAIT_SCALAR, 0, 0},
    {"cmp* vcmp* pcmp* vpcmp* ptest vptest* vtestp*", CATEGORY_COMPARE, READ, 0, 0, 0},
    {"movss movsd vmovss vmovsd movd movq vmovd vmovq", CATEGORY_MOVE, ASSIGN, TRAIT_SCALAR, 0, 0},
    {"mov* vmov* kmov* pmov* vpmov* cmov* cfcmov* set* *broadcast* *maskmov* *lddqu *gather* *scatter* *insert* "
     "*extract* *pinsr* *pextr* *compress* *expand* cdq cdqe cqo cwde cwd cbw cltd cltq cqto cwtl cwtd cbtw",
     CATEGORY_MOVE, ASSIGN, 0, 0, 0},
    {"fld* fild*", CATEGORY_MOVE, READ, 0, 0, 0},
    {"fst* fist* *stmxcsr", CATEGORY_MOVE, ASSIGN, 0, 0, 0},
    {"add sub", CATEGORY_ARITHMETIC, MODIFY, TRAIT_ADDS, 0, 0},
    {"adc sbb and or xor not neg inc dec shl shr sal sar rol ror rcl rcr shld shrd bts btr btc", CATEGORY_ARITHMETIC,
     MODIFY, 0, 0, 0},
    {"mul imul imulzu div idiv mulx adcx adox andn bls* bextr bzhi bsf bsr bswap lzcnt tzcnt pdep pext crc32 rorx sarx "
     "shlx shrx",
     CATEGORY_ARITHMETIC, "r mr wrr", 0, 0, 0},
    {"vzeroupper", CATEGORY_OTHER, NONE, TRAIT_ENDS_FRAME, 0, 0},
    {"pause vzero* cpuid rd* serialize syscall endbr*", CATEGORY_OTHER, NONE, 0, 0, 0},
    {"p* vp*", CATEGORY_ARITHMETIC, ASSIGN, 0, 0, 0},
    {"*ss *sd *cvt*ss2* *cvt*sd2*", CATEGORY_ARITHMETIC, ASSIGN, TRAIT_SCALAR, 0, 0},
    {"v* k* *ps *pd cvt* aes* sha* gf2p8*", CATEGORY_ARITHMETIC, ASSIGN, 0, 0, 0},
    {"*", CATEGORY_OTHER, NULL, 0, 0, 0},
};

bool x86_is_prefix(Text word) {
  switch (text_at(word, 0)) {
  case 'r':
    return text_at(word, 1) == 'e' &&
           text_is_one_of(word, "rep repe repz repne repnz rex rex64 rex.W* rex.R* rex.X* rex.B");
  case '{': return text_last(word) == '}';
  case 'l': return text_equal(word, LITERAL("lock"));
  case 'd': return text_is_one_of(word, "data16 data32 ds");
  default:
    if (word.length == 2) return word.data[1] == 's' && text_is_one_of(word, "cs es fs gs ss");
    if (word.length < 6) return text_equal(word, LITERAL("bnd"));
    return (word.data[0] == 'n' || word.data[0] == 'a' || word.data[0] == 'x') &&
           text_is_one_of(word, "notrack addr32 xacquire xrelease");
  }
}

// Without prefixes, and without the letter for the operand size that AT&T syntax may add.
static Text plain_mnemonic(Text mnemonic) {
  Text word = text_take_word(&mnemonic);
  while (mnemonic.length) word = text_take_word(&mnemonic);
  if (text_ends(word, LITERAL(".s"))) word.length -= 2; // objdump's mark for the other of two encodings
  Text stem = text_head(word, word.length - 1);
  bool has_suffix =
      text_is_one_of(word, "*b *w *l *q") &&
      text_is_one_of(stem,
                     "call ret jmp nop leave lea xchg xadd cmp test bt bts btr btc add adc sub sbb and or xor not "
                     "neg inc dec shl shr sal sar rol ror rcl rcr shld shrd mul imul div idiv mulx adcx adox andn "
                     "bextr bzhi bsf bsr bswap lzcnt tzcnt popcnt pdep pext crc32 rorx sarx shlx shrx *si2ss *si2sd");
  return has_suffix ? stem : word;
}

const Mnemonic *x86_find_mnemonic(Text printed) {
  return first_row_naming(rows, plain_mnemonic(printed));
}
