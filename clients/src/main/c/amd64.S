/* The thunks for the System V ABI. Only r10 and r11 are free at a call: al counts a variadic function's floats. */
#include "thunks.h"

#define LOAD_LANE(register) movq own_lane@gottpoff(%rip), register; movq %fs:(register), register

    .text
    .globl thunks
    .hidden thunks
    .p2align 4
thunks:
    .set index, 0
    .rept THUNK_COUNT
    leaq thunk_targets + 8 * index(%rip), %r11
    jmp pass_on
    .p2align 4
    .set index, index + 1
    .endr

/* r11 points to the target. An unwinder stops here, since the return address is not on the stack. */
    .p2align 6
    .type pass_on, @function
pass_on:
    .cfi_startproc
    .cfi_undefined rip
    movq %rax, -8(%rsp)
    LOAD_LANE(%r10)
    testq %r10, %r10
    jz .Lfull
    movq LANE_TOP(%r10), %rax
    cmpq LANE_LIMIT(%r10), %rax
    je .Lfull
    addq $CALL_BYTES, LANE_TOP(%r10)
1:  movq (%r11), %r10
    movq %r10, (%rax)
    cmpq (%r11), %r10
    jne 1b
    movq (%rsp), %r11
    movq %r11, 8(%rax)
    movq -8(%rsp), %rax
    addq $8, %rsp
    call *%r10

    /* A callback may have moved the lane's calls. */
    LOAD_LANE(%r10)
    movq LANE_TOP(%r10), %r11
    subq $CALL_BYTES, %r11
    pushq 8(%r11)
    movq $0, (%r11)
    movq %r11, LANE_TOP(%r10)
    ret

/* Saves or restores the registers for arguments. */
    .macro arguments instruction
    .set at, 0
    .irp name, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    \instruction movups, \name
    .set at, at + 16
    .endr
    .irp name, rdi, rsi, rdx, rcx, r8, r9, rax, r11
    \instruction movq, \name
    .set at, at + 8
    .endr
    .endm
    .macro save move, name
    \move %\name, at(%rsp)
    .endm
    .macro restore move, name
    \move at(%rsp), %\name
    .endm

.Lfull:
    movq -8(%rsp), %rax
    subq $200, %rsp
    arguments save
    call make_room
    arguments restore
    addq $200, %rsp
    jmp pass_on
    .cfi_endproc

    .section .note.GNU-stack, "", @progbits
