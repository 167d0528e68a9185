// MMX, SSE to SSE4.2, AES, SHA and GFNI.
#include "isa/x86/rows.h"

// clang-format off
const Row x86_sse_rows[] = {
  // Moves
  VECTOR_ROW("mov{a,u,nt}p{s,d} movdq{a,u} movntdq{,a} movs{h,l}dup lddqu", MOVE, UNARY, FULL),
  VECTOR_ROW("movsd", MOVE, "wr wrr", 64, TRAITS(TRAIT_SCALAR | TRAIT_MAY_BE_STRING), .quirk = KEEPS_REST),
  VECTOR_ROW("movss", MOVE, "wr wrr", 32, SCALAR, .quirk = KEEPS_REST),
  VECTOR_ROW("movd", MOVE, UNARY, MOVD, SCALAR),
  VECTOR_ROW("movq", MOVE, UNARY, 64, SCALAR),
  VECTOR_ROW("movddup", MOVE, UNARY, DUPLICATE),
  VECTOR_ROW("mov{h,l}p{s,d} movhlps movlhps", MOVE, BINARY, 64, .quirk = MOVES_HALF),
  VECTOR_ROW("movmskp{s,d} pmovmskb", MOVE, UNARY, PRINTED),
  VECTOR_ROW("pmov{s,z}x{bw,wd,dq}", MOVE, UNARY, HALF),
  VECTOR_ROW("pmov{s,z}x{bd,wq}", MOVE, UNARY, QUARTER),
  VECTOR_ROW("pmov{s,z}xbq", MOVE, UNARY, EIGHTH),
  VECTOR_ROW("pextr{b,w,d,q}", MOVE, UNARY, INTEGER),
  VECTOR_ROW("pinsr{b,w,d,q}", MOVE, BINARY, INTEGER),
  VECTOR_ROW("extractps", MOVE, UNARY, 32),
  VECTOR_ROW("insertps", MOVE, BINARY, 32),
  VECTOR_ROW("maskmovdqu", MOVE, "rr", PRINTED, READS(DI), TRAITS(TRAIT_STORES)),

  // Floating point
  VECTOR_ROW("{add,sub,mul,div,min,max}s{s,d}", ARITHMETIC, BINARY, FLOAT, SCALAR),
  VECTOR_ROW("{add,sub,mul,div,min,max,and,andn,or,xor,addsub,hadd,hsub,dp,blend,shuf,unpckh,unpckl}p{s,d}",
             ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("{sqrt,round}s{s,d} {rcp,rsqrt}ss", ARITHMETIC, BINARY, FLOAT, SCALAR, .quirk = KEEPS_REST),
  VECTOR_ROW("{sqrt,round}p{s,d} {rcp,rsqrt}ps", ARITHMETIC, UNARY, FULL),
  VECTOR_ROW("{,u}comis{s,d}", COMPARE, "rr", FLOAT, WRITES(FLAGS), SCALAR),
  VECTOR_ROW("cmpsd", COMPARE, BINARY, 64, TRAITS(TRAIT_SCALAR | TRAIT_MAY_BE_STRING)),
  VECTOR_ROW("cmp{," SSE_PREDICATES "}s{s,d}", COMPARE, BINARY, FLOAT, SCALAR),
  VECTOR_ROW("cmp{," SSE_PREDICATES "}p{s,d}", COMPARE, BINARY, FULL),

  // Conversions
  VECTOR_ROW("cvtsi2s{s,d}", ARITHMETIC, BINARY, SUFFIXED, SCALAR),
  VECTOR_ROW("cvtss2sd", ARITHMETIC, BINARY, 32, SCALAR),
  VECTOR_ROW("cvtsd2ss", ARITHMETIC, BINARY, 64, SCALAR),
  VECTOR_ROW("cvt{,t}ss2si{,l,q}", ARITHMETIC, UNARY, 32, SCALAR),
  VECTOR_ROW("cvt{,t}sd2si{,l,q}", ARITHMETIC, UNARY, 64, SCALAR),
  VECTOR_ROW("cvtdq2ps cvt{,t}ps2dq", ARITHMETIC, UNARY, FULL),
  VECTOR_ROW("cvt{dq,ps}2pd", ARITHMETIC, UNARY, HALF),
  VECTOR_ROW("cvtpd2ps cvt{,t}pd2dq", ARITHMETIC, UNARY, DOUBLES),

  // Integers
  VECTOR_ROW("p{add,sub}{b,w,d,q,sb,sw,usb,usw} pand pandn por pxor p{min,max}{s,u}{b,w,d} pavg{b,w} psign{b,w,d} "
             "pmul{lw,ld,hw,huw,hrsw,dq,udq} pmadd{wd,ubsw} ph{add,sub}{w,d,sw} psadbw mpsadbw",
             ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("pshufb palignr pblendw pack{ss,us}{wb,dw} punpckh{bw,wd,dq,qdq} punpcklqdq", ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("punpckl{bw,wd,dq}", ARITHMETIC, BINARY, LOW_UNPACK),
  VECTOR_ROW("pabs{b,w,d} pshuf{d,hw,lw} phminposuw", ARITHMETIC, UNARY, FULL),
  ROW("ps{l,r}l{w,d,q,dq} psra{w,d}", ARITHMETIC, BINARY, SHIFT_COUNT),
  VECTOR_ROW("pcmp{eq,gt}{b,w,d,q}", COMPARE, BINARY, FULL),
  VECTOR_ROW("ptest", COMPARE, "rr", FULL, WRITES(FLAGS)),
  VECTOR_ROW("pcmpistri", COMPARE, "rr", 128, WRITES(CX | FLAGS)),
  VECTOR_ROW("pcmpistrm", COMPARE, "rr", 128, WRITES(XMM0 | FLAGS)),
  VECTOR_ROW("pcmpestri{,l,q,64}", COMPARE, "rr", 128, READS(AX | DX), WRITES(CX | FLAGS)),
  VECTOR_ROW("pcmpestrm{,l,q,64}", COMPARE, "rr", 128, READS(AX | DX), WRITES(XMM0 | FLAGS)),

  // Cryptography
  VECTOR_ROW("aes{enc,dec}{,last} pclmul{qdq,lqlqdq,hqlqdq,lqhqdq,hqhqdq} gf2p8{mulb,affineqb,affineinvqb}",
             ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("aesimc aeskeygenassist", ARITHMETIC, UNARY, FULL),

  ROW("ldmxcsr", MOVE, "r", 32),
  ROW("stmxcsr", MOVE, "w", 32),

  // These have no VEX form, but RyuJIT has printed them with a `v`.
  ROW("{l,m,s}fence", ATOMIC, "-", PRINTED),
  ROW("prefetch{t0,t1,t2,nta}", OTHER, "a", PRINTED),
  ROW("movnti", MOVE, "wr", SIZED),
  END_OF_ROWS,
};

const Row x86_legacy_rows[] = {
  VECTOR_ROW("blendvp{s,d} pblendvb sha256rnds2", ARITHMETIC, "mr mrr", FULL, READS(XMM0)),
  VECTOR_ROW("sha1{rnds4,nexte,msg1,msg2} sha256msg{1,2}", ARITHMETIC, "mr", FULL),

  VECTOR_ROW("movnts{s,d}", MOVE, UNARY, FLOAT, SCALAR),
  VECTOR_ROW("movntq movq2dq movdq2q", MOVE, UNARY, 64),
  ROW("emms wait", OTHER, "-", PRINTED, MODIFIES(X87)),
  VECTOR_ROW("maskmovq", MOVE, "rr", PRINTED, READS(DI), TRAITS(TRAIT_STORES)),
  VECTOR_ROW("pshufw cvtpi2pd cvt{,t}ps2pi", ARITHMETIC, UNARY, 64),
  VECTOR_ROW("cvtpi2ps", ARITHMETIC, "mr", 64),
  VECTOR_ROW("cvt{,t}pd2pi", ARITHMETIC, UNARY, 128),
  END_OF_ROWS,
};
// clang-format on
