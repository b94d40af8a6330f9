/* The thunks for the AAPCS64. x9 to x17 are free at a call; x8 points to a large result. */
#include "thunks.h"

    .macro load_lane register
    mrs x17, tpidr_el0
    adrp \register, :gottprel:own_lane
    ldr \register, [\register, :gottprel_lo12:own_lane]
    ldr \register, [x17, \register]
    .endm

/* Loads or stores the registers for arguments, and those that pass_on was entered with. */
    .macro arguments instruction
    \instruction q0, q1, [sp, 0]
    \instruction q2, q3, [sp, 32]
    \instruction q4, q5, [sp, 64]
    \instruction q6, q7, [sp, 96]
    \instruction x0, x1, [sp, 128]
    \instruction x2, x3, [sp, 144]
    \instruction x4, x5, [sp, 160]
    \instruction x6, x7, [sp, 176]
    \instruction x8, x16, [sp, 192]
    \instruction x29, x30, [sp, 208]
    .endm

    .text
    .globl thunks
    .hidden thunks
    .p2align 4
thunks:
    .set index, 0
    .rept THUNK_COUNT
    adrp x16, thunk_targets + 8 * index
    add x16, x16, :lo12:thunk_targets + 8 * index
    b pass_on
    .p2align 4
    .set index, index + 1
    .endr

/* x16 points to the target. An unwinder stops here, since the return address is not on the stack. */
    .type pass_on, %function
pass_on:
    .cfi_startproc
    .cfi_undefined x30
    load_lane x9
    cbz x9, .Lfull
    ldp x10, x11, [x9, LANE_TOP]
    cmp x10, x11
    b.eq .Lfull
    add x11, x10, CALL_BYTES
    str x11, [x9, LANE_TOP]
    str x30, [x10, 8]
1:  ldr x17, [x16]
    str x17, [x10]
    /* Acquires what the new target's JNI_OnLoad has written. */
    ldar x11, [x16]
    cmp x11, x17
    b.ne 1b
    blr x17

    /* A callback may have moved the lane's calls. */
    load_lane x9
    ldr x10, [x9, LANE_TOP]
    sub x10, x10, CALL_BYTES
    ldr x30, [x10, 8]
    stlr xzr, [x10]
    str x10, [x9, LANE_TOP]
    ret

.Lfull:
    sub sp, sp, 224
    arguments stp
    bl make_room
    arguments ldp
    add sp, sp, 224
    b pass_on
    .cfi_endproc

    .section .note.GNU-stack, "", %progbits
