/* The machine's ROM: from reset to 64-bit mode with AVX-512 on, and the way in for system calls. */
#define ROM 0xF0000
#define TABLES 0x1000 /* three pages, which map the first 4 MB until system.c maps the rest */
#define STACK 0x90000

    .section .boot, "ax"
    .code16
start:
    lgdtl %cs:descriptors - ROM
    movl $TABLES + 0x1003, TABLES
    movl $TABLES + 0x2003, TABLES + 0x1000
    movl $0x83, TABLES + 0x2000
    movl $0x200083, TABLES + 0x2008
    mov $TABLES, %eax
    mov %eax, %cr3
    mov $0x40620, %eax /* CR4: PAE, OSFXSR, OSXMMEXCPT, OSXSAVE */
    mov %eax, %cr4
    mov $0xC0000080, %ecx /* EFER: long mode and syscall */
    mov $0x101, %eax
    xor %edx, %edx
    wrmsr
    mov $0x80000033, %eax /* CR0: paging, protection and the FPU */
    mov %eax, %cr0
    ljmpl $8, $long_mode

    .code64
long_mode:
    mov $STACK, %esp
    fninit
    xor %ecx, %ecx /* XCR0: every register up to zmm31 */
    mov $0xE7, %eax
    xsetbv
    mov $0xC0000082, %ecx /* LSTAR */
    mov $enter, %eax
    wrmsr
    call system_start

/* The program runs in ring 0 too. system.c touches no vector register. */
enter:
    mov %rsp, STACK - 8
    mov $STACK - 8, %esp
    .irp register, r11, rcx, r9, r8, r10, rdx, rsi, rdi, rax
    push %\register
    .endr
    mov %rsp, %rdi
    call system_call
    add $8, %rsp
    .irp register, rdi, rsi, rdx, r10, r8, r9, rcx, r11
    pop %\register
    .endr
    pop %rsp
    jmp *%rcx

    .balign 8
table:
    .quad 0, 0x00209B0000000000
descriptors:
    .word 15
    .long table

    .section .reset, "ax"
    .code16
    ljmp $ROM >> 4, $0
    .balign 16

    .section .note.GNU-stack, ""
