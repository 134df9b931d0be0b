// SPDX-License-Identifier: MIT
#include "../checkpoint.h"
#include "bare.h"

#define AT_SYSINFO 32

void start(const uintptr_t *stack);

/* i386 enters the kernel through the vDSO, as libc does: int $0x80 is slow. */
static uintptr_t kernel_entry;

uintptr_t system_call(uintptr_t number, uintptr_t a, uintptr_t b, uintptr_t c)
{
#ifdef __i386__
	if (kernel_entry)
		__asm__ volatile("call *%4"
				 : "+a"(number)
				 : "b"(a), "c"(b), "d"(c), "S"(kernel_entry)
				 : "memory");
	else
		__asm__ volatile("int $0x80"
				 : "+a"(number)
				 : "b"(a), "c"(b), "d"(c)
				 : "memory");
	return number;
#else
	uint64_t rax = number | (sizeof(void *) == 4 ? 0x40000000 : 0);

	__asm__ volatile("syscall"
			 : "+a"(rax)
			 : "D"((uint64_t)a), "S"((uint64_t)b), "d"((uint64_t)c)
			 : "rcx", "r11", "memory");
	return (uintptr_t)rax;
#endif
}

void checkpoint(uint64_t value)
{
	if (system_call(WRITE, 1, (uintptr_t)&value, sizeof(value)) !=
		    sizeof(value) ||
	    system_call(READ, 0, (uintptr_t)&value, 1) != 1)
		system_call(EXIT, 0, 0, 0);
}

static uint32_t number_in(const char *text)
{
	uint32_t number = 0;

	while (*text)
		number = number * 10 + (uint32_t)(*text++ - '0');
	return number;
}

/* The stack holds argc, argv, the environment and the auxiliary vector. */
void start(const uintptr_t *stack)
{
	const uintptr_t *next = stack + stack[0] + 2;

	while (*next++)
		;
	for (; *next; next += 2)
		if (*next == AT_SYSINFO)
			kernel_entry = next[1];
	if (stack[0] == 3)
		bare_main(number_in((char *)stack[2]),
			  number_in((char *)stack[3]));
	system_call(EXIT, 1, 0, 0);
}

#ifdef __i386__
__asm__(".text; .globl _start; _start: mov %esp, %eax; sub $12, %esp; push %eax; call start");
#else
__asm__(".text; .globl _start; _start: mov %rsp, %rdi; call start");
#endif
