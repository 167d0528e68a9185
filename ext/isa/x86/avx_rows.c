// What AVX, AVX2, FMA, AVX-512 and AVX10 add to the VEX forms of SSE.
#include "isa/x86/rows.h"

#define FUSED "f{,n}m{add,sub}{132,213,231}"
#define ALTERNATING "fm{addsub,subadd}{132,213,231}"
#define ANY_PREDICATE "{," SSE_PREDICATES "," AVX_PREDICATES "}"

// clang-format off
const Row x86_avx_rows[] = {
  ROW("vzeroupper", OTHER, "-", PRINTED, TRAITS(TRAIT_ENDS_FRAME)), // leaves the xmm registers as they are
  ROW("vzeroall", OTHER, "-", PRINTED, WRITES(VEX_REGISTERS)),

  // Moves
  VECTOR_ROW("vmovdqa{32,64} vmovdqu{8,16,32,64} vmovrs{b,w,d,q}", MOVE, UNARY, FULL),
  VECTOR_ROW("vmovsh", MOVE, "wr wrr", 16, SCALAR),
  VECTOR_ROW("vmovw", MOVE, UNARY, 16, SCALAR),
  VECTOR_ROW("vbroadcasts{s,d}", MOVE, UNARY, FLOAT),
  VECTOR_ROW("vpbroadcast{b,w,d,q}", MOVE, UNARY, INTEGER),
  VECTOR_ROW("vbroadcast{f,i}32x2", MOVE, UNARY, 64),
  VECTOR_ROW("v{broadcast,extract}{f,i}{128,32x4,64x2}", MOVE, UNARY, 128),
  VECTOR_ROW("v{broadcast,extract}{f,i}{32x8,64x4}", MOVE, UNARY, 256),
  VECTOR_ROW("vinsert{f,i}{128,32x4,64x2}", MOVE, BINARY, 128),
  VECTOR_ROW("vinsert{f,i}{32x8,64x4}", MOVE, BINARY, 256),
  VECTOR_ROW("vpmov{b,w,d,q}2m vpmovm2{b,w,d,q} vpbroadcastm{b2q,w2d}", MOVE, UNARY, PRINTED),
  VECTOR_ROW("vpmov{,s,us}{wb,dw,qd}", MOVE, UNARY, HALF),
  VECTOR_ROW("vpmov{,s,us}{db,qw}", MOVE, UNARY, QUARTER),
  VECTOR_ROW("vpmov{,s,us}qb", MOVE, UNARY, EIGHTH),
  VECTOR_ROW("vmaskmovp{s,d} vpmaskmov{d,q}", MOVE, "wrr", FULL),
  VECTOR_ROW("v{compress,expand}p{s,d} vp{compress,expand}{b,w,d,q}", MOVE, UNARY, FULL),
  VECTOR_ROW("vgather{d,q}p{s,d}", MOVE, "mr mrm", FLOAT, .quirk = CONSUMES_MASK),
  VECTOR_ROW("vpgather{d,q}{d,q}", MOVE, "mr mrm", INTEGER, .quirk = CONSUMES_MASK),
  VECTOR_ROW("vscatter{d,q}p{s,d}", MOVE, "wr wmr", FLOAT, .quirk = CONSUMES_MASK),
  VECTOR_ROW("vpscatter{d,q}{d,q}", MOVE, "wr wmr", INTEGER, .quirk = CONSUMES_MASK),

  // Shuffles and blends. The `var` is RyuJIT's.
  VECTOR_ROW("vperm{b,w,d,ps} vperm2{f,i}128 vpermilp{s,d}var valign{d,q} vshuf{f,i}{32x4,64x2} vpblendd",
             ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("vperm{q,pd} vpermilp{s,d}", ARITHMETIC, "wr wrr", FULL), // by an immediate or by a vector
  VECTOR_ROW("vperm{i,t}2{b,w,d,q,ps,pd}", ARITHMETIC, ACCUMULATES, FULL),
  VECTOR_ROW("vblendvp{s,d} vpblendvb", ARITHMETIC, "wrrr", FULL),
  VECTOR_ROW("vblendmp{s,d} vpblendm{b,w,d,q}", ARITHMETIC, "wrr", FULL, .quirk = SELECTS),

  // Integers
  VECTOR_ROW("vp{and,andn,or,xor}{d,q} vp{min,max}{s,u}q vpmullq vps{ll,rl,ra}v{w,d,q} vpro{l,r}v{d,q} "
             "vpsh{l,r}d{w,d,q} vpmultishiftqb vdbpsadbw vpshufbitqmb", ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("vpabsq vpro{l,r}{d,q} vp{lzcnt,conflict}{d,q} vpopcnt{b,w,d,q}", ARITHMETIC, UNARY, FULL),
  ROW("vpsraq", ARITHMETIC, BINARY, SHIFT_COUNT),
  VECTOR_ROW("vpternlog{d,q} vpsh{l,r}dv{w,d,q} vpmadd52{h,l}uq vpdp{b,w}{ss,su,us,uu}d{,s}",
             ARITHMETIC, ACCUMULATES, FULL),
  VECTOR_ROW("vp2intersect{d,q}", ARITHMETIC, "wrr", FULL, .quirk = WRITES_PAIR),

  // Comparisons
  VECTOR_ROW("vpcmp{,eq,lt,le,false,neq,nlt,nle,true,ge,gt}{,u}{b,w,d,q} vptest{,n}m{b,w,d,q}", COMPARE, "wrr", FULL),
  VECTOR_ROW("vcmp" ANY_PREDICATE "{ps,pd,ph,bf16}", COMPARE, BINARY, FULL),
  VECTOR_ROW("vcmp" ANY_PREDICATE "s{s,d,h}", COMPARE, BINARY, FLOAT, SCALAR),
  VECTOR_ROW("vtestp{s,d}", COMPARE, "rr", FULL, WRITES(FLAGS)),
  VECTOR_ROW("v{,u}comish v{,u}comxs{s,d,h}", COMPARE, "rr", FLOAT, WRITES(FLAGS), SCALAR),
  VECTOR_ROW("vcomisbf16", COMPARE, "rr", 16, WRITES(FLAGS), SCALAR),

  // Floating point. .NET 10 has the fused operations on halves with a second `v`.
  VECTOR_ROW("v" FUSED "{ps,pd,ph,bf16} v" ALTERNATING "p{s,d,h} vv" FUSED "ph vv" ALTERNATING "ph "
             "vfixupimmp{s,d} vf{,c}maddcph vdp{bf16,ph}ps", ARITHMETIC, ACCUMULATES, FULL),
  VECTOR_ROW("v" FUSED "s{s,d,h} vv" FUSED "sh vfixupimms{s,d}", ARITHMETIC, ACCUMULATES, FLOAT, SCALAR),
  VECTOR_ROW("vfmn{add,sub}{132,213,231}p{s,d}", ARITHMETIC, ACCUMULATES, FULL), // as .NET Core 3 spells `vfnm`
  VECTOR_ROW("vfmn{add,sub}{132,213,231}s{s,d}", ARITHMETIC, ACCUMULATES, FLOAT, SCALAR),
  VECTOR_ROW("vf{,n}m{add,sub}p{s,d} vfm{addsub,subadd}p{s,d}", ARITHMETIC, "wrrr", FULL), // FMA4
  VECTOR_ROW("vf{,n}m{add,sub}s{s,d}", ARITHMETIC, "wrrr", FLOAT, SCALAR),
  VECTOR_ROW("vf{,c}maddcsh", ARITHMETIC, ACCUMULATES, 32, SCALAR),
  VECTOR_ROW("vf{,c}mulcsh", ARITHMETIC, "wrr", 32, SCALAR),
  VECTOR_ROW("v{add,sub,mul,div,min,max}{ph,bf16} v{scalef,minmax}{ps,pd,ph,bf16} vrangep{s,d} vf{,c}mulcph",
             ARITHMETIC, BINARY, FULL),
  VECTOR_ROW("v{add,sub,mul,div,min,max}sh v{scalef,minmax}s{s,d,h} vranges{s,d}", ARITHMETIC, BINARY, FLOAT, SCALAR),
  VECTOR_ROW("v{sqrt,rcp,rsqrt}{ph,bf16} v{getexp,getmant,reduce,rndscale}{ps,pd,ph,bf16} v{rcp,rsqrt}{14,28}p{s,d} "
             "vexp2p{s,d}", ARITHMETIC, UNARY, FULL),
  VECTOR_ROW("v{sqrt,rcp,rsqrt}sh v{getexp,getmant,reduce,rndscale}s{s,d,h} v{rcp,rsqrt}{14,28}s{s,d}",
             ARITHMETIC, BINARY, FLOAT, SCALAR, .quirk = KEEPS_REST),
  VECTOR_ROW("vfpclasss{s,d,h}", ARITHMETIC, UNARY, FLOAT, SCALAR),
  VECTOR_ROW("vfpclass{ph,bf16}", ARITHMETIC, UNARY, HALVES),
  VECTOR_ROW("vfpclassps", ARITHMETIC, UNARY, SINGLES),
  VECTOR_ROW("vfpclasspd", ARITHMETIC, UNARY, DOUBLES),

  // Conversions of one element. A last `s` saturates.
  VECTOR_ROW("vcvtusi2s{s,d,h} vcvtsi2sh", ARITHMETIC, BINARY, SUFFIXED, SCALAR),
  VECTOR_ROW("vcvtsh2s{s,d}", ARITHMETIC, BINARY, 16, SCALAR),
  VECTOR_ROW("vcvtss2sh", ARITHMETIC, BINARY, 32, SCALAR),
  VECTOR_ROW("vcvtsd2sh", ARITHMETIC, BINARY, 64, SCALAR),
  VECTOR_ROW("vcvt{,t}sh2{,u}si", ARITHMETIC, UNARY, 16, SCALAR),
  VECTOR_ROW("vcvt{,t}ss2usi{,l,q} vcvttss2{,u}sis", ARITHMETIC, UNARY, 32, SCALAR),
  VECTOR_ROW("vcvt{,t}sd2usi{,l,q} vcvttsd2{,u}sis", ARITHMETIC, UNARY, 64, SCALAR),

  // Conversions of vectors: to elements as wide, to wider ones, and to narrower ones
  VECTOR_ROW("vcvtudq2ps vcvt{,t}ps2udq vcvttps2{,u}dqs vcvt{,u}qq2pd vcvt{,t}pd2{,u}qq vcvttpd2{,u}qqs vcvt{,u}w2ph "
             "vcvt{,t}ph2{,u}w vcvt{,t}{ps,ph,bf16}2i{,u}bs", ARITHMETIC, UNARY, FULL),
  VECTOR_ROW("vcvtudq2pd vcvt{,t}ps2{,u}qq vcvttps2{,u}qqs vcvtph2ps{,x} vcvt{,t}ph2{,u}dq vcvthf82ph",
             ARITHMETIC, UNARY, HALF),
  VECTOR_ROW("vcvtph2pd vcvt{,t}ph2{,u}qq", ARITHMETIC, UNARY, QUARTER),
  VECTOR_ROW("vcvtps2ph", ARITHMETIC, UNARY, HALF), // here the memory is the destination
  VECTOR_ROW("vcvtph2{b,h}f8{,s}", ARITHMETIC, UNARY, HALVES),
  VECTOR_ROW("vcvtps2phx vcvt{,u}dq2ph vcvtneps2bf16", ARITHMETIC, UNARY, SINGLES),
  VECTOR_ROW("vcvt{,t}pd2udq vcvttpd2{,u}dqs vcvt{,u}qq2p{s,h} vcvtpd2ph", ARITHMETIC, UNARY, DOUBLES),
  VECTOR_ROW("vcvtne2ps2bf16 vcvt2ps2phx vcvt{2,bias}ph2{b,h}f8{,s}", ARITHMETIC, "wrr", FULL),
  END_OF_ROWS,
};

const Row x86_mask_rows[] = {
  VECTOR_ROW("kmov{b,w,d,q}", MOVE, UNARY, INTEGER),
  VECTOR_ROW("k{,or}test{b,w,d,q}", COMPARE, "rr", PRINTED, WRITES(FLAGS)),
  VECTOR_ROW("k{not,shiftl,shiftr}{b,w,d,q}", ARITHMETIC, UNARY, PRINTED),
  VECTOR_ROW("k{add,and,andn,or,xor,xnor}{b,w,d,q} kunpck{bw,wd,dq}", ARITHMETIC, BINARY, PRINTED),
  END_OF_ROWS,
};
// clang-format on
