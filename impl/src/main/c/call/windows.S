/* Calls and callbacks by the x64 convention of Windows. In struct registers, the integers start at 0 and the floats at 72. */

#define FUNCTION(name) .globl name; .p2align 4; .seh_proc name; name:
#define ENTER push %rbp; .seh_pushreg %rbp; mov %rsp, %rbp; .seh_setframe %rbp, 0; .seh_endprologue
#define LEAVE lea 0(%rbp), %rsp; pop %rbp; ret; .seh_endproc

    .text
FUNCTION(invoke)
    ENTER
    /* The caller has left a word for each register argument. */
    mov %rcx, 16(%rbp)
    mov %rcx, %r10
    mov %rdx, %r11
    /* The stack must be aligned to 16 bytes at the call. */
    test $1, %r9b
    jz 2f
    push $0
    jmp 2f
1:  push (%r8,%r9,8)
2:  dec %r9
    jns 1b
    sub $32, %rsp
    /* Each of the first four arguments goes into both of its registers, as a variadic function needs it. */
    .irp n, 0, 1, 2, 3
    movq 8*\n(%r10), %xmm\n
    .endr
    mov 0(%r10), %rcx
    mov 8(%r10), %rdx
    mov 16(%r10), %r8
    mov 24(%r10), %r9
    call *%r11
    mov 16(%rbp), %r10
    mov %rax, 0(%r10)
    movq %xmm0, 72(%r10)
    LEAVE

/* The thunk has left its own address in r11. */
FUNCTION(callback_entry)
    ENTER
    sub $176, %rsp
    mov %rcx, 32(%rsp)
    mov %rdx, 40(%rsp)
    mov %r8, 48(%rsp)
    mov %r9, 56(%rsp)
    .irp n, 0, 1, 2, 3
    movq %xmm\n, 32+72+8*\n(%rsp)
    .endr
    mov %r11, %rcx
    lea 32(%rsp), %rdx
    lea 48(%rbp), %r8
    call on_callback
    mov 32(%rsp), %rax
    movq 32+72(%rsp), %xmm0
    LEAVE

    .section .rdata, "dr"
    .p2align 3
    .globl thunk_code
thunk_code:
1:  lea 1b(%rip), %r11
    jmp *2f(%rip)
    .org thunk_code + 24
2:  .quad 0
