/* SPDX-License-Identifier: GPL-2.0 */
/* The smallest real x32 or i386 program: it exits with 42, by its own ABI. */
	.globl	_start
_start:
#ifdef __x86_64__
	movl	$0x40000000 + 60, %eax
	movl	$42, %edi
	syscall
#else
	movl	$1, %eax
	movl	$42, %ebx
	int	$0x80
#endif
	.section .note.GNU-stack, "", @progbits
