# What the random programs need to know of x64 and arm64.
#
# In an operation, D is an integer that is changed, W one that is only written, A and B are read, and P is a pointer. A
# digit picks a narrower name: 1 for 32 bits, 2 for 16, 3 for 8. F is a double that is changed, and G one that is read.
# OFFSET, SMALL and CC are chosen at random. LOCAL and LOCAL8 are the words of a structure in the frame.
#
# The callees store a mix of their arguments and of the heap, and overwrite every register that they may.

set machines(x64) {
  target {X64 with AVX - Unix}  tools x86_64-linux-gnu  directive {.intel_syntax noprefix}
  arguments {rdi rsi rdx rcx r8 r9}  result rax  volatile {rsi rdi r8 r9 r10 r11}  saved {rbx r12 r13 r14 r15}
  vectors {xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7}
  conditions {e ne l le g ge a ae b be}
  copy {mov %s, %s}  load {mov %s, qword ptr %s}  store {mov qword ptr %2$s, %1$s}
  copy_vector {movaps %s, %s}  load_vector {movsd %s, qword ptr %s}  store_vector {movsd qword ptr %2$s, %1$s}
  call {call %s}  jump {jmp %s}
  branches {{cmp A, B; jCC LABEL} {cmp A1, SMALL; jCC LABEL} {test A3, B3; jne LABEL} {ucomisd F, G; ja LABEL}}
  count {mov W1, 3}  repeat {dec D1; jne LABEL}  fold {imul D, D, 31; add D, A}  fold_vector {movq rax, G; xor D, rax}
  arithmetic {
    {add D, A} {sub D, A} {sub D1, A1} {xor D, A} {and D1, A1} {or D, A} {imul D, A} {neg D} {not D1} {inc D} {add D, SMALL}
    {mov W, A} {mov W1, A1} {mov D2, A2} {mov D3, A3} {add D3, A3} {movzx W1, A3} {movsx W, A2} {movsxd W, A1}
    {mov W1, SMALL} {xor eax, eax; mov W, rax} {lea W, [A+4*B+0x08]} {lea W1, [A+B]} {imul W, A, SMALL} {bswap D}
    {shl D, SMALL} {sar D1, SMALL} {rol D, SMALL} {mov rcx, A; shr D, cl} {xchg D, A; xchg A, D}
    {cmp A, B; setCC D3} {cmp A1, B1; cmovCC D, A} {cmp A, B; cmovCC D1, B1} {add D, A; adc D, B} {cmp A, B; inc D; adc D, A}
    {cmp A, B; mov rcx, B; shl D, cl; setb D3} {bt A, B; sbb D, D} {mov rax, A; mul B; mov W, rdx}
    {mov rax, A; mov ah, 7; mov W, rax} {mov rax, A; movzx ecx, ah; mov W, rcx} {mov rax, A; cqo; xor D, rdx}
    {addsd F, G} {subsd F, G} {mulsd F, G} {minsd F, G} {movaps F, G} {movsd F, G} {movss F, G} {cvtsi2sd F, A1}
    {cvttsd2si W, G} {movq W, G} {movd W1, G}
  }
  memory {
    {mov W, qword ptr [P+OFFSET]} {mov W1, dword ptr [P+OFFSET]} {movzx W1, byte ptr [P+OFFSET]} {add D, qword ptr [P+OFFSET]}
    {mov qword ptr [P+OFFSET], A} {mov dword ptr [P+OFFSET], A1} {mov byte ptr [P+OFFSET], A3} {add qword ptr [P+OFFSET], A}
    {mov eax, A1; and eax, 3; mov W, qword ptr [P+8*rax]} {cmp dword ptr [P+OFFSET], A1} {xchg qword ptr [P+OFFSET], D}
    {movsd qword ptr [P+OFFSET], G} {mov rax, D; cmpxchg qword ptr [P+OFFSET], B; mov D, rax}
    {mov rax, A; xor edx, edx; div B; mov W, rdx}
  }
  frame {
    {mov qword ptr LOCAL, A} {mov dword ptr LOCAL, A1} {mov byte ptr LOCAL8, A3} {add qword ptr LOCAL8, A}
    {mov W, qword ptr LOCAL} {mov W1, dword ptr LOCAL8} {movups xmm15, xmmword ptr LOCAL; psrldq xmm15, 4; movq W, xmm15}
    {lea rax, LOCAL; mov qword ptr [rax+0x08], A; xor eax, eax} {lea rax, LOCAL; mov rax, qword ptr [rax+0x08]; mov W, rax}
  }
  fill_local {mov qword ptr LOCAL, A; mov qword ptr LOCAL8, B}
  callees {
    Touch: mov rax, [rdi+8]; add [rdi], rsi; xor [rdi+8], rsi; mov rdi, [rdi]; mov rdx, rax
    Mix: imul rax, rdi, 33; add rax, rsi; imul rax, rax, 35; add rax, rdx; add rax, [0x20000048]
    imul rcx, [0x20000050], 37; add rcx, rax; mov [0x20000050], rcx
    mov ecx, 101; mov edx, 102; mov esi, 103; mov edi, 104; mov r8d, 105; mov r9d, 106; mov r10d, 107; mov r11d, 108
    movq xmm0, rcx; movq xmm1, rdx; movq xmm2, rsi; movq xmm3, rdi; movq xmm4, r8; movq xmm5, r9; movq xmm6, r10
    movq xmm7, r11; cmp ecx, edx; ret
  }
}

set machines(arm64) {
  target {generic ARM64 - Unix}  tools aarch64-linux-gnu  directive {}
  arguments {x0 x1 x2 x3 x4 x5 x6 x7}  result x0  volatile {x3 x4 x5 x9 x10 x11 x12}  saved {x19 x20 x21 x22 x23 x24}
  vectors {d0 d1 d2 d3 d4 d5 d6 d7}
  conditions {eq ne lt le gt ge hi hs lo ls}
  copy {mov %s, %s}  load {ldr %s, %s}  store {str %s, %s}
  copy_vector {fmov %s, %s}  load_vector {ldr %s, %s}  store_vector {str %s, %s}
  call {bl %s}  jump {b %s}
  branches {{cmp A, B; bCC LABEL} {cmp A1, #SMALL; bCC LABEL} {cbz A1, LABEL} {tbnz A, #SMALL, LABEL} {fcmp F, G; bgt LABEL}}
  count {mov W1, #3}  repeat {sub D1, D1, #1; cbnz D1, LABEL}  fold {eor D, A, D, ROR #7}  fold_vector {fmov x13, G; eor D, D, x13}
  arithmetic {
    {add W, A, B} {sub W, A, B} {sub W1, A1, B1} {eor W, A, B} {bic W1, A1, B1} {orr W, A, B} {mul W, A, B} {neg W, A}
    {mvn W1, A1} {add W, A, #SMALL} {add W, A, B, LSL #SMALL} {add W, A, B1, SXTW} {msub D, A, B, D} {madd D, A, D, B}
    {mov W, A} {mov W1, A1} {uxtb W1, A1} {sxth W, A1} {sxtw W, A1} {mov W1, #SMALL} {mov W, xzr} {movk D, #SMALL, LSL #16}
    {lsl W, A, B} {asr W1, A1, #SMALL} {bfi D, A, #8, #SMALL} {bfxil D1, A1, #8, #SMALL} {ubfx W, A, #4, #SMALL} {rev W, A}
    {udiv W, A, B} {umulh W, A, B} {extr W, A, B, #SMALL} {cmp A, B; cset W, CC} {cmp A1, B1; csel D, A, D, CC}
    {cmp A, B; csinc W1, A1, B1, CC} {adds D, D, A; adc D, D, B} {cmp A, B; ccmp D, A, #4, CC; cset D, CC}
    {fadd F, F, G} {fsub F, G, F} {fmul F, F, G} {fmov F, G} {fmov F1, G1} {scvtf F, A1} {fcvtzs W, G} {fmov W, G} {fmov W1, G1}
  }
  memory {
    {ldr W, [P, #OFFSET]} {ldr W1, [P, #OFFSET]} {ldrb W1, [P, #OFFSET]} {ldrsw W, [P, #OFFSET]} {ldr wzr, [P, #OFFSET]}
    {str A, [P, #OFFSET]} {str A1, [P, #OFFSET]} {strb A1, [P, #OFFSET]} {stp A, B, [P, #OFFSET]} {str G, [P, #OFFSET]}
    {ldp x13, x14, [P, #OFFSET]; sub W, x13, x14} {and x13, A, #3; ldr W, [P, x13, LSL #3]} {ldar W, [P]}
    {mov x13, P; ldr x14, [x13], #8; str x14, [x13, #8]!; ldr W, [x13, #0x08]}
  }
  frame {
    {str A, LOCAL} {str A1, LOCAL} {strb A1, LOCAL8} {stp A, B, LOCAL} {ldr W, LOCAL} {ldr W1, LOCAL8} {ldrsw W, LOCAL}
    {ldp x13, x14, LOCAL; sub W, x13, x14} {ldp w13, w14, LOCAL; sub W, x13, x14} {ldrsb W1, LOCAL8}
    {lea x13, LOCAL; str A, [x13, #0x08]; mov x13, xzr} {lea x13, LOCAL; ldr x13, [x13, #0x08]; mov W, x13}
  }
  fill_local {stp A, B, LOCAL}
  callees {
    Touch: ldp x3, x2, [x0]; add x3, x3, x1; eor x4, x2, x1; stp x3, x4, [x0]; mov x0, x3
    Mix: add x0, x0, x0, lsl 5; add x0, x0, x1; add x0, x0, x0, lsl 3; add x0, x0, x2
    mov x3, 0x20000000; ldp x4, x5, [x3, 0x48]; add x0, x0, x4; add x5, x5, x5, lsl 2; add x5, x5, x0; str x5, [x3, 0x50]
    .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; mov x\n, 100+\n; .endr
    .irp n, 0,1,2,3,4,5,6,7; movi v\n\().16b, 1+\n; .endr
    cmp x1, x2; ret
  }
}
